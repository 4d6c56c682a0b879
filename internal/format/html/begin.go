package html

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
)

// begin does all that an element which is shown does at its start.
func (r *reader) begin(el *element, t *htmltoken.Token, attrs *attributes) {
	r.note(t)
	if el.layout == block {
		el.frame, el.first = frameOf(t.Tag, attrs, el.setting), int32(r.Len())
		r.beginContainer(el, t, attrs)
	}
	r.anchor(el, t, attrs)
	if el.setting.is(inCell) && r.icon == "" && r.fresh {
		r.noteIcon(t)
	}
	if r.now.is(inSVG) {
		r.noteDiagramPart(t)
	}
	switch {
	case t.Tag == atom.Math:
		r.beginFormula()
	case t.Tag == atom.Svg:
		r.beginDiagram(t)
	case t.Tag == atom.Video, t.Tag == atom.Audio, t.Tag == atom.Iframe:
		r.player(t, attrs)
		el.setting.flags |= inHidden // what it holds is for browsers that cannot show it
	case t.Tag == atom.A:
		r.beginLink(el, t)
	case isVoid(t.Tag):
		outer := r.now
		r.now = el.setting
		r.show(t, attrs)
		r.now = outer
	default:
		if t.Tag == atom.Ins && r.ended.family == atom.Del {
			r.Gap()
		}
		if el.layout == inline && !el.setting.is(inPre) && (t.Tag == atom.Time || t.Tag == atom.Kbd || t.Tag == atom.Q || attrs.isBadge()) {
			r.Gap()
			el.layout = spaced
		}
		style, ok := styleOf(t.Tag, attrs)
		repeats := r.styled&(1<<style) != 0 && style != doc.Superscript || style == doc.InlineCode && el.setting.is(inPre)
		if ok && !repeats {
			r.beginStyle(el, style)
		}
	}
}

func (r *reader) beginStyle(el *element, style doc.Style) {
	r.writeLabel(el)
	r.Push(style, "")
	el.hasStyle, el.style, r.styled = true, style, r.styled|1<<style
}

func (r *reader) beginLink(el *element, t *htmltoken.Token) {
	href := t.Attr("href")
	if r.ended.family == atom.A && (href == nil || !bytes.Equal(href, r.href)) {
		r.Gap() // tags side by side, which a style sheet parts
	}
	if href == nil {
		return
	}
	if r.mayMarkNote(t, href) && !el.setting.is(inPre) {
		r.Gap() // a note's number, which a style sheet raises
	}
	r.writeLabel(el)
	r.href = append(r.href[:0], href...)
	r.PushLink(doc.Link{Href: string(href), NoFollow: hasToken(t.Attr("rel"), "nofollow")})
	el.hasStyle, el.style, r.styled = true, doc.Hyper, r.styled|1<<doc.Hyper
}

// mayMarkNote takes a link that says that it marks a note, and any other into the page itself
// that is not raised already. In a script without spaces, all links touch the word before them.
func (r *reader) mayMarkNote(t *htmltoken.Token, href []byte) bool {
	if bytes.HasPrefix(href, []byte("#")) {
		last, _ := utf8.DecodeLastRune(r.Current())
		return !doc.RunsOn(last) && r.styled&(1<<doc.Superscript) == 0
	}
	return hasToken(t.Attr("epub:type"), "noteref") || hasToken(t.Attr("role"), "doc-noteref")
}

// anchor keeps an element's id. A link to a heading uses the heading's own id, else the first one
// inside it, else that of the innermost block around it, else any that comes just before it.
func (r *reader) anchor(el *element, t *htmltoken.Token, attrs *attributes) {
	id, isTitle := attrs.id, el.setting.kind == doc.Heading || el.setting.kind == doc.Term
	if isTitle && el.setting.kind != r.now.kind {
		r.anchored = false
		if el.family == atom.H1 {
			r.anchorSection()
		}
	}
	var name []byte
	if t.Tag == atom.A {
		name = t.Attr("name")
	}
	for _, id := range [...][]byte{id, name} {
		switch {
		case len(id) == 0, el.setting.is(inSVG | inMath), isControl(t.Tag):
		case el.setting.is(inPre) && el.layout != block && id[len(id)-1]-'0' < 10: // every line has one
		case isTitle && !r.anchored, !isTitle && el.layout == block:
			r.OwnAnchor(string(id))
			r.anchored = isTitle
		default:
			r.Anchor(string(id))
		}
	}
	if t.Tag == atom.Section {
		el.id = string(id)
	}
}

// anchorSection gives a section's id to its first heading, even if other text comes before that.
func (r *reader) anchorSection() {
	if i := r.innermost(atom.Section); i >= 0 {
		if section := &r.open[i]; int(section.first) < r.Len() {
			r.Anchor(section.id)
		}
		r.open[i].id = ""
	}
}

func (r *reader) beginContainer(el *element, t *htmltoken.Token, attrs *attributes) {
	shape, ok := shapeOf(t.Tag, attrs)
	if !ok {
		return
	}
	if r.label != "" { // the item begins with this container
		r.beginText()
		r.endBlock()
	}
	if shape == doc.Cell && el.setting.is(inTableHead) {
		shape = doc.HeaderCell
	}
	c := doc.Container{Shape: shape}
	switch shape {
	case doc.NumberedList:
		c.Shape = r.beginNumbering(el, t)
	case doc.Item:
		r.beginItem(el, t)
		return
	case doc.Table:
		if r.hasTable = true; is(attrs.role, "presentation") || is(attrs.role, "none") {
			return
		}
	case doc.Row, doc.Cell, doc.HeaderCell:
		if table := r.innermost(atom.Table); table < 0 || !r.open[table].contains {
			return
		}
		if shape != doc.Row {
			c.Columns, c.Rows = cellSpan(t.Attr("colspan")), cellSpan(t.Attr("rowspan"))
		}
		r.Role, r.Hidden = el.setting.role(), el.setting.is(inHidden) // an empty cell is a block too
		r.RightToLeft = el.setting.is(inRightToLeft)
	}
	r.Open(c)
	el.contains = true
}

func cellSpan(value []byte) uint8 {
	const widest = 255
	if n := number(value, 1); n > 1 {
		return uint8(min(n, widest))
	}
	return 0
}

func number(value []byte, otherwise int) int {
	if value == nil {
		return otherwise
	}
	n, err := strconv.ParseInt(string(bytes.TrimSpace(value)), 10, 32)
	if err != nil {
		return otherwise
	}
	return int(n)
}
