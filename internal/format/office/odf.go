package office

import (
	"cmp"
	"fmt"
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

	list     *odfList // the style of the list that is being read
	depth    int      // how many lists are open
	nextItem func()   // begins an item once it proves to have a paragraph; a numbered heading has none
	comments []*node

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
	r := &odfReader{writer: w, styles: odfStyles{map[string]odfStyle{}, map[string]*odfList{}}}
	styles := w.file.Tree("styles.xml")
	r.styles.add(w, styles.Child("styles"))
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
		for page := range styles.All("master-page") {
			r.apart(func() { r.blocks(page) })
		}
	}
}

// enter goes into the elements that may be too large to hold whole.
func (r *odfReader) enter(n *node) bool {
	switch n.Name {
	case "document-content", "body", "table-row-group", "table-header-rows", "table-rows":
	case "text":
		r.document.Type = doc.ODT
	case "presentation":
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
	case "automatic-styles":
		r.styles.add(r.writer, n)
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
		}
	case "tracked-changes", "content-validations", "forms", "dde-links":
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
		r.aside(func() { r.blocks(n) })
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
		return
	case style.role.kind == doc.Heading:
		r.endLists(0)
	case r.nextItem != nil:
		r.nextItem()
	case len(n.Children) > 0:
		r.endLists(r.depth)
	}
	r.nextItem = nil
	var m marks
	if style.role == (role{}) { // the other roles have a look of their own
		m = style.apply(m)
	}
	r.paragraph(style.role, func() { r.inline(n, m) })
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
			} else if !style.hidden {
				r.inline(n, style.apply(m))
			}
		case "a":
			// A relative address starts from inside the file, as if that were a folder.
			r.inline(n, marks{m.styles, strings.TrimPrefix(n.Attr("href"), "../")})
		case "bookmark", "bookmark-start":
			r.out.Anchor(n.Attr("name"))
		case "note":
			if body := n.Child("note-body"); body != nil {
				r.keep(body)
				r.note(func() { r.blocks(body) })
			}
		case "annotation":
			r.block(n)
		case "frame", "custom-shape", "g", "rect", "ellipse", "caption", "line", "connector", "polygon", "path":
			r.afterwards = append(r.afterwards, func() { r.alone(func() { r.block(n) }) })
		case "ruby-text", "script", "binary-data", "page-number", "page-count":
		default:
			r.inline(n, m)
		}
	}
}

func (r *odfReader) odfList(n *node) {
	outer, level := r.list, min(r.depth, maxLevels-1)
	list := cmp.Or(r.styles.lists[n.Attr("style-name")], outer)
	if list == nil {
		list = newODFList()
	}
	if r.depth == 0 && !isOn(n.Attr("continue-numbering")) && n.Attr("continue-list") == "" {
		list.count = counters{}
	}
	r.list, r.nextItem = list, nil
	r.depth++
	for _, item := range n.Children {
		if item.Name == "list-item" {
			r.nextItem = func() { r.item(level, list.next(level, item.Int("start-value", -1))) }
		}
		r.blocks(item)
	}
	r.list, r.nextItem = outer, nil
	r.depth--
}

// next returns the number of an item, which may have one of its own to go on from.
func (l *odfList) next(level, own int) int {
	if own >= 0 {
		l.count[level] = own - l.starts[level]
	}
	if number := l.count.next(level, l.starts[level]); l.starts[level] != bullet {
		return number
	}
	return bullet
}

func (r *odfReader) frame(n *node) {
	switch n.Attr("class") {
	case "page-number", "date-time", "footer", "header": // the same on every slide
		return
	}
	r.alone(func() {
		if n.Child("image") != nil {
			r.paragraph(role{}, func() { r.image(cmp.Or(n.Child("desc").Text(), n.Child("title").Text()), marks{}) })
		}
		r.blocks(n)
	})
}

// slide writes a slide, its title first wherever that lies among the shapes.
func (r *odfReader) slide(page *node) {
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
}
