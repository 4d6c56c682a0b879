package web

import (
	"html"
	"strconv"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/search"
)

// mostAroundText bounds the nesting in a block with many ids. The others stand before its text.
const mostAroundText = 4

func (w *articleWriter) block(n *layout.Node) {
	switch block := &w.Blocks[n.First]; {
	case n.First == w.headings.Title:
	case block.Kind == doc.Heading:
		w.text("h"+strconv.Itoa(w.headings.Level(block)), "", n)
	case block.Kind == doc.Code:
		w.text("pre", "", n)
	case block.Kind == doc.Term:
		w.text("p", ` class="term"`, n)
	case block.Kind == doc.Caption:
		w.text("p", ` class="caption"`, n)
	case block.Kind == doc.Rule:
		w.emptyTargets(w.newIDs(block))
		w.out.WriteString("<hr>\n")
	default:
		w.text("p", "", n)
	}
	w.writeEmbeds(n)
}

// text writes a block as an element that every one of its ids leads to.
func (w *articleWriter) text(tag, attributes string, n *layout.Node) {
	w.begin(tag, attributes, n)
	for i := n.First; i < n.First+n.Pieces; i++ {
		block := &w.Blocks[i]
		ids := w.newIDs(block)
		if i > n.First {
			w.out.WriteString("<span")
		} else if len(ids) > 0 {
			w.addToOutline(i, ids[0])
		}
		if len(ids) > 0 {
			w.out.WriteString(` id="` + html.EscapeString(ids[0]) + `"`)
			ids = ids[1:]
		}
		w.out.WriteString(">")
		if i == n.First && tag == "pre" {
			w.out.WriteString("\n") // which a browser drops, and so keeps any of the text's own
		}
		w.content(i, ids)
		if i > n.First {
			w.out.WriteString("</span>")
		}
	}
	w.out.WriteString("</" + tag + ">\n")
}

// content writes the text of a block, inside an element for each of some ids.
func (w *articleWriter) content(i int, ids []string) {
	block := &w.Blocks[i]
	text := inline{out: &w.out, text: block.Text, spans: block.Spans, links: &w.links, breakLines: block.Kind != doc.Code}
	if i < len(w.Marks) {
		text.marks = w.Marks[i]
	}
	extra := max(len(ids)-mostAroundText, 0)
	w.emptyTargets(ids[:extra])
	for _, id := range ids[extra:] {
		w.out.WriteString(`<span id="` + html.EscapeString(id) + `">`)
	}
	text.write()
	w.out.WriteString(strings.Repeat("</span>", len(ids[extra:])))
}

// begin writes a start tag but for its end. What is nested runs in the direction of what it is in.
func (w *articleWriter) begin(tag, attributes string, n *layout.Node) {
	w.out.WriteString("<" + tag + attributes)
	if n.RightToLeft {
		w.out.WriteString(` dir="rtl"`)
	} else if len(w.open) == 0 {
		w.out.WriteString(` dir="auto"`)
	}
}

// newIDs returns the ids that lead to a block and to none before it: its own first, its passage's last.
func (w *articleWriter) newIDs(block *doc.Block) (ids []string) {
	if w.isEmbedded {
		return nil
	}
	add := func(id string) {
		if !w.used[id] {
			w.used[id], ids = true, append(ids, id)
		}
	}
	for _, anchor := range block.Anchors {
		add(anchorID(anchor))
	}
	// Of the blocks that share a text, the id goes to the one that was asked for, or else to the first.
	if block == w.heading {
		add(w.headingID)
	}
	if block.Kind == doc.Heading && headingID(block.Text) != w.headingID {
		add(headingID(block.Text))
	}
	if isRival := w.passage != nil && w.passage != block && w.passage.Text == block.Text; block.Text != "" && !isRival {
		add(passageID(search.PassageKey(block.Text)))
	}
	if block.Kind == doc.Heading && len(ids) == 0 { // a repeated heading has its place in the outline too
		add(headingID(block.Text) + "-" + strconv.Itoa(len(w.used)))
	}
	return ids
}

func (w *articleWriter) emptyTargets(ids []string) {
	for _, id := range ids {
		w.out.WriteString(`<span id="` + html.EscapeString(id) + `"></span>`)
	}
}
