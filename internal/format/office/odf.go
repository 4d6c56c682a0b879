package office

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"websearch/internal/doc"
)

const (
	odfContent  = "content.xml"
	odfManifest = "META-INF/manifest.xml"
)

type odfReader struct {
	*writer
	styles odfStyles

	list     *numbering    // the style of the list that is being read
	depth    int           // how many lists are open
	nextItem func() marker // counts an item once it proves to have a paragraph
	comments []*node
	footers  []string // of slides, which are declared before the first
	masters  *node    // the pages that hold headers and footers
	isObject bool     // it reads a document that lies in another

	sheet *sheet
	row   int // the last one read
}

func readODF(w *writer) {
	if w.file.Tree(odfManifest).First("encryption-data") != nil {
		w.file.Fail(doc.ErrLocked)
		return
	}
	w.file.Need(odfContent)
	describe(&w.document, w.file.Optional("meta.xml"))
	r := &odfReader{writer: w, styles: newODFStyles()}
	styles := w.file.Tree("styles.xml")
	r.styles.add(w, styles.Child("styles"))
	r.masters = styles
	w.file.Walk(odfContent, r.enter, r.block)
	r.endSheet()
	w.endLists(0)
	w.writeNotes()
	r.writeComments()
	switch w.document.Type {
	case "":
		w.file.Fail(fmt.Errorf("%w: it is no text, presentation or spreadsheet", doc.ErrUnknownType))
	case doc.ODT:
		w.out.Role = doc.Frame
		r.styles.add(w, styles.Child("automatic-styles"))
		for page := range r.masters.All("master-page") {
			r.apart(func() { r.blocks(page) })
		}
	default:
		for page := range r.masters.All("master-page") {
			r.fixedText(page)
		}
	}
}

// fixedText writes what a master page puts around each slide or sheet, without its fields and prompts.
func (r *odfReader) fixedText(parent *node) {
	for _, n := range parent.Children {
		switch {
		case n.Attr("class") != "", isOff(n.Attr("display")), n.Name == "notes":
		case n.Name == "p":
			text := withoutFields(n)
			if n.First("page-number") == nil || saysMoreThanPage(text) {
				r.margin(text)
			}
		default:
			r.fixedText(n)
		}
	}
}

func withoutFields(parent *node) string {
	var text strings.Builder
	for _, n := range parent.Children {
		switch n.Name {
		case "":
			text.WriteString(n.Data)
		case "span", "a":
			text.WriteString(withoutFields(n))
		default:
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// enter goes into the elements that may be too large to hold whole.
func (r *odfReader) enter(n *node) bool {
	switch n.Name {
	case "document", "document-content", "body", "table-row-group", "table-header-rows", "table-rows":
	case "text":
		r.document.Type = doc.ODT
	case "presentation", "drawing":
		r.document.Type = doc.ODP
	case "spreadsheet":
		r.document.Type = doc.ODS
	case "section":
		return n.Attr("display") != "none"
	case "table":
		if r.document.Type != doc.ODS {
			return false
		}
		r.endSheet()
		r.beginSheet(n.Attr("name"), r.styles.resolve("table", n.Attr("style-name")).hidden)
		r.sheet, r.row = newSheet(), 0
	default:
		return false
	}
	return true
}

func (r *odfReader) blocks(parent *node) {
	for _, n := range parent.Children {
		r.block(n)
	}
}

func (r *odfReader) block(n *node) {
	switch n.Name {
	case "automatic-styles", "styles":
		r.styles.add(r.writer, n)
	case "meta": // this and the next are parts of their own, unless the file is flat
		describe(&r.document, n)
	case "master-styles":
		r.masters = n
		r.keep(n)
	case "p", "h":
		r.odfParagraph(n)
	case "list":
		r.odfList(n)
	case "table":
		r.table(n)
	case "table-row":
		r.sheetRow(n)
	case "page":
		r.slide(n)
	case "header-decl", "footer-decl", "date-time-decl":
		r.footers = append(r.footers, n.Text())
		r.keep(n)
	case "forms":
		r.controls(n)
	case "notes":
		r.aside(func() { r.blocks(n) })
	case "shapes", "annotation":
		r.comments = append(r.comments, n)
		r.keep(n)
	case "frame":
		r.frame(n)
	case "section":
		if n.Attr("display") != "none" {
			r.blocks(n)
		} else {
			r.hiddenly(func() { r.blocks(n) })
		}
	case "tracked-changes", "content-validations", "dde-links", "object":
	default:
		r.blocks(n)
	}
}

// keep counts an element that is kept for later against the limit of memory.
func (r *odfReader) keep(n *node) {
	r.file.Keep(len(n.Data))
	for _, attr := range n.Attrs {
		r.file.Keep(len(attr.Value))
	}
	for _, child := range n.Children {
		r.keep(child)
	}
}

// alone writes what stands apart from any list around it.
func (r *odfReader) alone(content func()) {
	list, depth, nextItem := r.list, r.depth, r.nextItem
	r.list, r.depth, r.nextItem = nil, 0, nil
	r.apart(content)
	r.list, r.depth, r.nextItem = list, depth, nextItem
}

func (r *odfReader) writeComments() {
	for _, n := range r.comments {
		r.aside(func() {
			if n.Name == "frame" {
				r.frame(n)
			} else {
				r.blocks(n)
			}
		})
	}
	r.comments = nil
}

func (r *odfReader) odfParagraph(n *node) {
	style := r.styles.resolve("paragraph", n.Attr("style-name"))
	if n.Name == "h" {
		style.role.kind, style.role.level = doc.Heading, n.Int("outline-level", cmp.Or(style.role.level, 1))
	}
	switch {
	case style.hidden:
		r.hiddenly(func() { r.paragraph(role{}, func() { r.inline(n, marks{}) }) })
		return
	case style.role.kind == doc.Heading:
		r.endLists(0)
		if label := r.headingLabel(n, style); len(n.Children) > 0 {
			r.label = label
		}
	case r.nextItem != nil:
		r.item(min(r.depth, maxLevels)-1, r.nextItem())
	case len(n.Children) > 0:
		r.endLists(r.depth)
	}
	r.nextItem = nil
	var m marks
	if style.role == (role{}) { // the other roles have a look of their own
		m = style.apply(m)
	}
	style.role.rightToLeft = strings.HasPrefix(style.direction, "rl")
	r.paragraph(style.role, func() { r.inline(n, m) })
}

// headingLabel counts a heading in the list that holds it, or else in the outline.
func (r *odfReader) headingLabel(n *node, style odfStyle) string {
	if r.nextItem != nil {
		return r.nextItem().label
	}
	if n.Name != "h" || r.depth > 0 || style.isUnnumbered || isOn(n.Attr("is-list-header")) {
		return ""
	}
	return nextFrom(r.styles.outline, min(max(style.role.level, 1), maxLevels)-1, n).label
}

// nextFrom counts an item or a heading, which may have a number of its own to go on from.
func nextFrom(list *numbering, level int, item *node) marker {
	if own := item.Int("start-value", -1); own >= 0 {
		list.count[level] = own - list.levels[level].start
	}
	return list.next(level)
}

func (r *odfReader) inline(parent *node, m marks) {
	const mostSpaces = 256
	for _, n := range parent.Children {
		switch n.Name {
		case "":
			r.text(n.Data, m)
		case "s":
			r.text(strings.Repeat(" ", min(n.Int("c", 1), mostSpaces)), m)
		case "tab":
			r.text("\t", m)
		case "line-break":
			r.lineBreak()
		case "span":
			if style := r.styles.resolve("text", n.Attr("style-name")); style.role.kind == doc.Code {
				r.inline(n, m.with(doc.InlineCode, r.role.kind != doc.Code))
			} else if style.hidden {
				r.hide(n.Text())
			} else {
				r.inline(n, style.apply(m))
			}
		case "a":
			// A relative address starts from inside the file, as if that were a folder.
			r.inline(n, m.linkedTo(strings.TrimPrefix(n.Attr("href"), "../")))
		case "bookmark", "bookmark-start":
			r.out.Anchor(n.Attr("name"))
		case "note":
			if body := n.Child("note-body"); body != nil {
				r.keep(body)
				r.note(func() { r.blocks(body) })
			}
		case "annotation":
			r.block(n)
		case "frame", "custom-shape", "g", "rect", "ellipse", "circle", "caption", "line", "polyline", "connector", "measure",
			"polygon", "regular-polygon", "path":
			r.inlineObject(n)
			n.Children = slices.DeleteFunc(n.Children, func(child *node) bool { return child.Name == "object" })
			r.afterwards = append(r.afterwards, func() { r.alone(func() { r.block(n) }) })
		case "ruby-text":
			r.hide(n.Text() + " ")
		case "hidden-text":
			r.hide(cmp.Or(n.Attr("string-value"), n.Text()) + " ")
		case "number", "script", "binary-data", "page-number", "page-count":
		default:
			r.inline(n, m)
		}
	}
}

func (r *odfReader) odfList(n *node) {
	outer, level := r.list, min(r.depth, maxLevels-1)
	list := cmp.Or(r.styles.lists[n.Attr("style-name")], outer)
	if list == nil {
		list = readODFList(nil)
	}
	if r.depth == 0 && list != r.styles.outline && !isOn(n.Attr("continue-numbering")) && n.Attr("continue-list") == "" {
		*list.count = counters{}
	}
	r.list, r.nextItem = list, nil
	r.depth++
	for _, item := range n.Children {
		if item.Name == "list-item" {
			r.nextItem = func() marker { return nextFrom(list, level, item) }
		}
		r.blocks(item)
	}
	r.list, r.nextItem = outer, nil
	r.depth--
}

func (r *odfReader) frame(n *node) {
	switch n.Attr("class") {
	case "page-number":
		return
	case "date-time", "footer", "header":
		r.fixedText(n)
		return
	}
	r.alone(func() {
		r.paragraph(role{}, func() { r.image(titled(n.Child("title").Text(), n.Child("desc").Text()), marks{}) })
		r.object(n, r.objectBlocks)
		r.blocks(n)
	})
}

// slide writes a slide, its title first wherever that lies among the shapes.
func (r *odfReader) slide(page *node) {
	if r.isObject {
		r.blocks(page)
		return
	}
	r.beginPage(r.styles.resolve("drawing-page", page.Attr("style-name")).hidden)
	for _, shape := range page.Children {
		if shape.Attr("class") == "title" {
			r.paragraph(role{kind: doc.Heading, level: pageHeadingLevel, title: r.out.Page == 1}, func() {
				for p := range shape.All("p") {
					r.inline(p, marks{})
					r.lineBreak()
				}
			})
			shape.Children = nil
			break
		}
	}
	r.blocks(page)
	r.endLists(0)
	r.writeComments()
	for _, footer := range r.footers {
		r.margin(footer)
	}
	r.footers = nil
}
