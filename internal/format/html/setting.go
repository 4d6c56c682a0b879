package html

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
)

// A setting is what an element passes down to everything inside it.
type setting struct {
	flags flags
	kind  doc.Kind
	level uint8
}

type flags uint32

const (
	inSkipped flags = 1 << iota
	inHidden
	inNav
	inFooter
	inArticle
	inPre
	inSVG
	inMath
	inTitle
	inLineNumber
	inCallout
	inCell
	inTableHead
	inLines // a line's end is a line break
	inRightToLeft
	inLinkedData // JSON-LD
	inForeign    // HTML inside a diagram
)

func (s setting) is(oneOf flags) bool { return s.flags&oneOf != 0 }

func (s setting) role() doc.Role {
	switch {
	case s.is(inNav):
		return doc.Menu
	case s.is(inFooter):
		return doc.Frame
	}
	return doc.Content
}

// within returns the setting inside an element, given the one around it.
func (s setting) within(tag atom.Atom, attrs *attributes) setting {
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Iframe, atom.Noembed, atom.Rt, atom.Rp, atom.Datalist:
		s.flags |= inSkipped
	case atom.Desc:
		if s.is(inSVG) {
			s.flags |= inSkipped
		}
	case atom.Foreignobject:
		s.flags |= inForeign
	case atom.Table, atom.Tbody, atom.Tfoot:
		s.flags &^= inTableHead
	case atom.Thead:
		s.flags |= inTableHead
	case atom.Title:
		s.flags |= inTitle
	case atom.Svg:
		s.flags |= inSVG
	case atom.Math:
		s.flags |= inMath
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		s.kind, s.level = doc.Heading, tag.String()[1]-'0'
		if s.is(inCallout) && s.level > 2 { // "Note" does not head the text after its box
			s.kind = doc.Caption
		}
	case atom.P:
		if s.is(inCallout) && attrs.hasClass("admonition-title") {
			s.kind = doc.Caption
		}
	case atom.Div:
		if attrs.isCallout() {
			s.flags |= inCallout
		}
	case atom.Dt:
		s.kind = doc.Term
	case atom.Dd:
		s.kind = doc.Paragraph
	case atom.Td, atom.Th:
		s.kind = doc.Paragraph
		s.flags |= inCell
	case atom.Caption, atom.Figcaption:
		s.kind = doc.Caption
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext, atom.Textarea:
		s.flags |= inPre
	}
	switch attrs.spacing {
	case keepsAll:
		s.flags |= inPre
	case keepsLines:
		s.flags |= inLines
	}
	if s.is(inPre) {
		s.kind = doc.Code
	}
	if is(attrs.dir, "rtl") && (layoutOf(tag) == block || tag == atom.Html) {
		s.flags |= inRightToLeft
	} else if attrs.dir != nil && layoutOf(tag) == block {
		s.flags &^= inRightToLeft
	}
	switch {
	case tag == atom.Nav || is(attrs.role, "navigation"):
		s.flags |= inNav
	case tag == atom.Main || tag == atom.Article || is(attrs.role, "main"):
		// Content is never part of a menu, even one that was left unclosed.
		s.flags = s.flags&^(inNav|inFooter) | inArticle
	case tag == atom.Footer && !s.is(inArticle) || is(attrs.role, "contentinfo"):
		s.flags |= inFooter
	}
	if attrs.hidden && tag != atom.Body && tag != atom.Html { // a hidden body is shown once it has loaded
		s.flags |= inHidden
	}
	if (tag == atom.Span || tag == atom.Td || s.is(inPre)) && attrs.isLineNumber() || s.is(inPre) && attrs.unselectable {
		s.flags |= inLineNumber
	}
	return s
}

// attributes holds those that matter on any element.
type attributes struct {
	id, class, role, dir []byte
	spacing              spacing

	hidden, ariaHidden, struck, raised, unselectable bool
}

func attributesOf(t *htmltoken.Token) (attrs attributes) {
	for _, attr := range slices.Backward(t.Attrs) { // the first of two with one key counts
		switch string(attr.Key) {
		case "id":
			attrs.id = attr.Value
		case "class":
			attrs.class = attr.Value
		case "role":
			attrs.role = attr.Value
		case "dir":
			attrs.dir = attr.Value
		case "hidden":
			attrs.hidden = true
		case "aria-hidden":
			attrs.ariaHidden = is(attr.Value, "true")
		case "style":
			style := bytes.ToLower(bytes.ReplaceAll(attr.Value, []byte(" "), nil))
			attrs.hidden = attrs.hidden || bytes.Contains(style, []byte("display:none")) || bytes.Contains(style, []byte("visibility:hidden"))
			attrs.struck = bytes.Contains(style, []byte("line-through"))
			attrs.raised = bytes.Contains(style, []byte("vertical-align:super"))
			attrs.unselectable = bytes.Contains(style, []byte("user-select:none"))
			attrs.spacing = spacingIn(style)
			if bytes.Contains(style, []byte("direction:rtl")) {
				attrs.dir = []byte("rtl")
			}
		}
	}
	attrs.hidden = attrs.hidden || t.Tag == atom.Dialog && t.Attr("open") == nil
	return attrs
}

func (a *attributes) hasClass(oneOf ...string) bool {
	for rest := a.class; len(rest) > 0; {
		name := nextClass(&rest)
		for _, wanted := range oneOf {
			if string(name) == wanted {
				return true
			}
		}
	}
	return false
}

// nextClass takes the first name off a list of them.
func nextClass(list *[]byte) []byte {
	names := *list
	for i, c := range names {
		if c == ' ' {
			*list = names[i+1:]
			return names[:i]
		}
	}
	*list = nil
	return names
}

// isLineNumber and isBadge are asked of every <span>, and a switch is far quicker than a list.
func (a *attributes) isLineNumber() bool {
	for rest := a.class; len(rest) > 0; {
		switch string(nextClass(&rest)) {
		case "linenos", "lineno", "linenr", "LineNr", "lnum", "line-number", "linenumber", "lnt", "ln",
			"gutter", "rouge-gutter", "blob-num", "hljs-ln-numbers":
			return true
		}
	}
	return false
}

// isBadge takes the elements that a style sheet draws as boxes side by side.
func (a *attributes) isBadge() bool {
	for rest := a.class; len(rest) > 0; {
		switch string(nextClass(&rest)) {
		case "tag", "badge", "label", "chip", "pill", "category", "post-tag":
			return true
		}
	}
	return false
}

func (a *attributes) isCallout() bool {
	return a.hasClass("admonition", "admonitionblock", "callout", "note", "tip", "important", "caution", "warning")
}

func is(value []byte, keyword string) bool {
	return len(value) == len(keyword) && bytes.EqualFold(value, []byte(keyword))
}

func hasToken(list []byte, keyword string) bool {
	for word := range bytes.FieldsSeq(list) {
		if is(word, keyword) {
			return true
		}
	}
	return false
}
