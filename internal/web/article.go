package web

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/search"
)

// These count paragraphs, lists and tables.
const (
	veryLong      = 2000
	stretchLength = 200
)

// An article is a stored page as HTML.
type article struct {
	Title, Text template.HTML
	Frame       template.HTML // what the site puts before and after the text
	Outline     []outlineEntry
	Page        int // where it opens, if it has pages
}

// An articleWriter writes a page's tree. A page can have tens of thousands of blocks, so no
// template is run for each.
type articleWriter struct {
	*search.Page
	links     linker
	headings  layout.Headings
	passage   *doc.Block // that a result leads to, or nil
	heading   *doc.Block // that a link leads to, or nil
	headingID string     // by which it does

	notes      map[string]*embeddedNote
	embedded   int  // blocks written of those
	isEmbedded bool // this is one of them, so it has no ids

	out     strings.Builder
	used    map[string]bool // ids
	outline []outlineEntry
	page    int32 // of the latest block

	open              []doc.Shape // the containers that are being written
	inHidden, inFrame bool        // an element around them says so already
}

// An opening says which block a link means, where several could have the id in its fragment.
type opening struct {
	passage search.Locator
	heading string // see headingParameter
}

func newArticle(links linker, at opening, notes map[string]*embeddedNote) *article {
	page := links.page
	w := &articleWriter{Page: page, links: links, notes: notes, headings: layout.NewHeadings(page.Document), used: make(map[string]bool, len(page.Blocks))}
	if i := at.passage.Find(page.Blocks); i >= 0 {
		w.passage = &page.Blocks[i]
	}
	if i := layout.FindHeading(page.Blocks, at.heading); i >= 0 {
		w.heading, w.headingID = &page.Blocks[i], pathID(at.heading)
	}
	root := layout.NewTree(page.Blocks)
	text, frame := root.Children, []*layout.Node(nil)
	// Nothing but menus is shown whole, and a running head stays on its page.
	if !root.Frame && page.Blocks[0].Page == 0 {
		start, end := 0, len(text)
		for text[start].Frame {
			start++
		}
		for text[end-1].Frame {
			end--
		}
		text, frame = text[start:end], slices.Concat(text[:start], text[end:])
	}

	a := &article{Title: `<h1 dir="auto">` + marked(page.Heading(), page.TitleMarks) + "</h1>"}
	if w.passage != nil {
		a.Page = int(w.passage.Page)
	} else if len(page.Blocks) > 0 {
		a.Page = int(page.Blocks[0].Page)
	}
	if title := w.headings.Title; title >= 0 {
		w.text("h1", "", &layout.Node{First: title, Pieces: 1, RightToLeft: page.Blocks[title].RightToLeft})
		a.Title = w.take()
	}
	w.inFrame = root.Frame
	w.inStretches(text)
	a.Text, a.Outline = w.take(), shortOutline(w.outline)
	w.inFrame = true
	w.flow(frame)
	a.Frame = w.take()
	return a
}

// take returns what has been written since it was last called.
func (w *articleWriter) take() template.HTML {
	defer w.out.Reset()
	return template.HTML(w.out.String())
}

// inStretches cuts a very long text into stretches, which a browser lays out only when they come into view.
func (w *articleWriter) inStretches(nodes []*layout.Node) {
	if len(nodes) < veryLong {
		w.flow(nodes)
		return
	}
	for stretch := range slices.Chunk(nodes, stretchLength) {
		w.out.WriteString(`<div class="stretch">`)
		w.flow(stretch)
		w.out.WriteString("</div>\n")
	}
}

// flow writes the children of a container that may hold anything. Only there can a run of them be
// folded away, or a page's number be put between two.
func (w *articleWriter) flow(nodes []*layout.Node) {
	for len(nodes) > 0 {
		first, length := nodes[0], 1
		w.turnPage(w.Blocks[first.First].Page)
		switch {
		case first.Hidden && !w.inHidden:
			length = w.setApart(nodes, &w.inHidden, func(n *layout.Node) bool { return n.Hidden },
				`<details class="hidden"><summary lang="en">Hidden in the original</summary>`, "</details>")
		case first.Frame && !w.inFrame:
			length = w.setApart(nodes, &w.inFrame, func(n *layout.Node) bool { return n.Frame }, `<div class="frame">`, "</div>")
		case first.IsBlock():
			w.block(first)
		default:
			w.container(first)
		}
		nodes = nodes[length:]
	}
}

// setApart writes the nodes at the start that are alike inside one element, and returns how many they are.
func (w *articleWriter) setApart(nodes []*layout.Node, inside *bool, alike func(*layout.Node) bool, opening, closing string) int {
	length := 1
	for length < len(nodes) && alike(nodes[length]) && w.Blocks[nodes[length].First].Page <= w.page {
		length++
	}
	w.out.WriteString(opening)
	*inside = true
	w.flow(nodes[:length])
	*inside = false
	w.out.WriteString(closing + "\n")
	return length
}

// turnPage writes the number of a page, slide or sheet where it begins.
func (w *articleWriter) turnPage(page int32) {
	if page <= w.page || w.isEmbedded {
		return
	}
	w.page = page
	id, label := pageID+strconv.Itoa(int(page)), capitalized(w.Type.Place(int(page)))
	w.out.WriteString(`<p class="page" lang="en"`)
	if !w.used[id] {
		w.used[id] = true
		w.out.WriteString(` id="` + id + `"`)
	}
	fmt.Fprintf(&w.out, `><a href="#%s">%s</a></p>`+"\n", id, label)
	w.outline = append(w.outline, outlineEntry{Text: label, Href: "#" + id, Level: pageLevel})
}

func (w *articleWriter) container(n *layout.Node) {
	tag, attributes := containerElement(n, &w.Blocks[n.First])
	if n.Is(doc.Table) {
		w.out.WriteString(`<div class="scrolls">`)
		defer w.out.WriteString("</div>\n")
	}
	w.begin(tag, attributes, n)
	w.out.WriteString(">")
	w.open = append(w.open, n.Shape)
	if n.Is(doc.List, doc.NumberedList, doc.DefinitionList, doc.Table, doc.Row) {
		w.parts(n)
	} else {
		w.flow(n.Children)
	}
	w.open = w.open[:len(w.open)-1]
	w.out.WriteString("</" + tag + ">\n")
}

// parts writes the children of a container that holds only items, terms and definitions, rows or cells.
func (w *articleWriter) parts(n *layout.Node) {
	for i, child := range n.Children {
		switch {
		case child.IsBlock() && n.Is(doc.Table):
			w.text("caption", w.classOf(child), child)
		case child.IsBlock():
			w.text("dt", w.classOf(child), child)
			if i == len(n.Children)-1 {
				w.out.WriteString("<dd></dd>")
			}
		default:
			if i == 0 && child.Is(doc.Definition) {
				w.out.WriteString("<dt></dt>")
			}
			w.container(child)
		}
	}
}

// classOf tells of a hidden term or caption, around which HTML allows no fold.
func (w *articleWriter) classOf(n *layout.Node) string {
	if n.Hidden && !w.inHidden {
		return ` class="was-hidden"`
	}
	return ""
}

func containerElement(n *layout.Node, first *doc.Block) (tag, attributes string) {
	switch n.Shape {
	case doc.List:
		return "ul", ""
	case doc.NumberedList:
		return "ol", ""
	case doc.Item:
		switch {
		case n.Implied:
			return "li", ` class="bare"`
		case first.Label() != "" && first.Kind == doc.Paragraph:
			return "li", ` class="labelled"`
		case n.Numbered:
			return "li", ` value="` + strconv.Itoa(int(n.Number)) + `"`
		}
		return "li", ""
	case doc.DefinitionList:
		return "dl", ""
	case doc.Definition:
		return "dd", ""
	case doc.Quote:
		return "blockquote", ""
	case doc.Table:
		return "table", ""
	case doc.Row:
		return "tr", ""
	case doc.Cell:
		return "td", cellSpan("colspan", n.Columns) + cellSpan("rowspan", n.Rows)
	case doc.HeaderCell:
		return "th", cellSpan("colspan", n.Columns) + cellSpan("rowspan", n.Rows)
	}
	if kind := first.Label(); kind != "" && first.Kind == doc.Caption { // a callout
		return "div", ` role="note" data-kind="` + layout.HeadingKey(kind) + `"`
	}
	return "div", ` role="note"`
}

func cellSpan(attribute string, n uint8) string {
	if n <= 1 {
		return ""
	}
	return fmt.Sprintf(` %s="%d"`, attribute, n)
}
