package export

import (
	"slices"
	"strconv"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/index"
	"websearch/internal/printable"
	"websearch/internal/search"
)

// largestItemNumber has the nine digits that Markdown allows.
const largestItemNumber = 999_999_999

// A writer writes an excerpt's blocks and containers.
type writer struct {
	Excerpt
	lines
	headings layout.Headings
	anchors  map[string]bool       // the page's own
	setAside map[*layout.Node]bool // the site's header and footer, which come last

	page     int32 // of the latest block
	inHidden bool
}

func (e Excerpt) ownMarkdown() string {
	w := &writer{Excerpt: e, headings: layout.NewHeadings(e.Document), anchors: map[string]bool{}, setAside: map[*layout.Node]bool{}}
	for i := range e.Blocks {
		for _, anchor := range e.Blocks[i].Anchors {
			w.anchors[anchor] = true
		}
	}
	var frame []*layout.Node
	if !e.isAllFrame() {
		for _, n := range e.tree.Children {
			if n.Frame {
				w.setAside[n], frame = true, append(frame, n)
			}
		}
	}
	if e.withTitle {
		w.title()
	}
	if e.from < e.to {
		w.flow(e.root().Children)
	}
	if e.withFrame {
		w.frame(frame)
	}
	return printable.InOrder(w.out.String())
}

// root leaves out the containers that an excerpt lies in the middle of.
func (e Excerpt) root() *layout.Node {
	root := e.tree
	for _, n := range e.pathTo(e.from) {
		if n.Is(doc.Item, doc.Definition, doc.Cell) && n.First < e.from && n.End >= e.to {
			root = n
		}
	}
	return root
}

// title writes the title, and what the page says about itself outside its text.
func (w *writer) title() {
	if title := w.headings.Title; title >= 0 {
		w.heading(1, w.inline(title, title+1))
	} else {
		w.heading(1, escape(w.Heading(), false))
	}
	if w.Mail != nil {
		w.mailHeader()
	}
	if w.Tier == index.NameOnly {
		w.paragraph(escape(search.AboutFile(&w.Entry), false) + ". Only its name is in the index.")
	}
	for _, field := range [][2]string{
		{"Description", w.Description},
		{"Also called", strings.Join(w.Aliases, ", ")},
		{"Keywords", strings.Join(w.Keywords, ", ")},
	} {
		if label, text := field[0], field[1]; text != "" {
			w.paragraph(label + ": " + escape(text, false))
		}
	}
}

// frame writes what the site puts around every page. The running heads of a book are left out.
func (w *writer) frame(nodes []*layout.Node) {
	nodes = slices.DeleteFunc(nodes, func(n *layout.Node) bool { return w.Blocks[n.First].Page > 0 })
	if len(nodes) > 0 {
		w.from, w.to, w.setAside = 0, len(w.Blocks), nil
		w.folded("Header, footer and menus", nodes)
	}
}

func (w *writer) folded(summary string, nodes []*layout.Node) {
	w.block("<details><summary>" + summary + "</summary>")
	w.flow(nodes)
	w.block("</details>")
}

// flow writes the children of a container that may hold anything.
func (w *writer) flow(nodes []*layout.Node) {
	for len(nodes) > 0 {
		n, length := nodes[0], 1
		switch {
		case !w.overlaps(n), w.setAside[n]:
		case n.Hidden && !w.inHidden:
			for length < len(nodes) && nodes[length].Hidden {
				length++
			}
			w.inHidden = true
			w.folded("Hidden in the original", nodes[:length])
			w.inHidden = false
		default:
			w.turnPage(w.Blocks[max(n.First, w.from)].Page)
			w.node(n)
		}
		nodes = nodes[length:]
	}
}

// turnPage writes the number of a page, slide or sheet where it begins.
func (w *writer) turnPage(page int32) {
	if page > w.page {
		w.page = page
		w.block("*[" + w.Type.Place(int(page)) + "]*")
	}
}

func (w *writer) node(n *layout.Node) {
	switch {
	case n.IsBlock():
		w.text(n)
	case n.Is(doc.List, doc.NumberedList, doc.DefinitionList):
		w.list(n)
	case n.Is(doc.Table) && w.holdsData(n):
		w.table(n)
	case n.Is(doc.Quote, doc.Aside):
		w.indented("> ", "> ", func() { w.flow(n.Children) })
	default:
		w.flow(n.Children)
	}
}

// text writes the pieces of a block that are in the excerpt.
func (w *writer) text(n *layout.Node) {
	from, to := max(n.First, w.from), min(n.End, w.to)
	switch block := &w.Blocks[from]; {
	case from == w.headings.Title && w.withTitle:
	case from == w.headings.Title:
		w.heading(1, w.inline(from, to))
	case block.Kind == doc.Heading:
		w.heading(w.headings.Level(block), w.inline(from, to))
	case block.Kind == doc.Code:
		// A line that a cut between parts would break goes whole into the later one.
		before, text := w.brokenLine(n, from), w.joined(from, to).Text
		w.code(before + strings.TrimSuffix(text, w.brokenLine(n, to)))
	case block.Kind == doc.Rule:
		w.block("___") // dashes would be taken for a list's, or for a heading's underline
	default:
		w.paragraph(w.inline(from, to))
	}
}

// brokenLine returns the start of the line that goes on in one of a block's pieces.
func (w *writer) brokenLine(n *layout.Node, piece int) string {
	if piece == n.First || piece == n.End {
		return ""
	}
	if text := w.Blocks[piece-1].Text; strings.Contains(text, "\n") {
		return text[strings.LastIndexByte(text, '\n')+1:]
	}
	return ""
}

// list writes a list of any kind. Terms and their definition make one item.
func (w *writer) list(n *layout.Node) {
	items := slices.Collect(slices.Chunk(n.Children, 1))
	if n.Is(doc.DefinitionList) {
		items = entries(n)
	}
	items = slices.DeleteFunc(items, func(item []*layout.Node) bool { return !slices.ContainsFunc(item, w.overlaps) })
	// Two lists in a row would be read as one if their markers were alike.
	bullet, dot, other := "- ", ". ", w.followsList()
	if other {
		bullet, dot = "+ ", ") "
	}
	for i, item := range items {
		marker := bullet
		if number := item[0].Number; item[0].Numbered && number >= 0 && number <= largestItemNumber {
			marker = strconv.Itoa(int(number)) + dot
		}
		if i > 0 && !n.Is(doc.DefinitionList) || i == 0 && (marker == bullet || marker == "1"+dot) && w.followsItemText() {
			w.gap = false
		}
		w.indented(marker, strings.Repeat(" ", len(marker)), func() { w.flow(item) })
	}
	w.endList(!other)
}
