package passage

import (
	"slices"
	"strings"

	"websearch/internal/doc"
)

// A Passage is what a result shows of its page.
type Passage struct {
	Block    int // the one with the best match, or else the snippet's first; -1 if none has text
	Snippet  string
	Marks    []Mark // in Snippet
	Fragment string // escaped, with its "#"; empty if the top of the page is as good as any place

	// If it Quotes.
	match  Mark   // the best, in its block
	words  []byte // see quotation.inContext
	source string // see quotation
}

// A section is a few blocks, laid end to end on one line.
type section struct {
	blocks  []doc.Block
	starts  []int // where each block is in text, and then where text ends
	text    string
	matches []match
}

// afterHeading parts a heading from the text under it.
const afterHeading = " · "

// newSection overwrites the one before.
func (m *Marker) newSection(blocks []doc.Block) *section {
	for len(blocks) > 0 && blocks[len(blocks)-1].Text == "" {
		blocks = blocks[:len(blocks)-1]
	}
	s := &m.section
	*s = section{blocks: blocks, starts: m.section.starts[:0], matches: m.section.matches[:0]}
	size := 0
	for i := range blocks {
		size += len(blocks[i].Text) + len(afterHeading)
	}
	var text strings.Builder
	text.Grow(size)
	gap := ""
	for i := range blocks {
		block := &blocks[i]
		if !block.Continued {
			text.WriteString(gap)
		}
		s.starts = append(s.starts, text.Len())
		s.matches = m.find(s.matches, block.Text, text.Len())
		text.WriteString(block.Text)
		switch {
		case block.Text == "":
			gap = ""
		case block.Kind == doc.Heading:
			gap = afterHeading
		default:
			gap = " "
		}
	}
	s.starts, s.text = append(s.starts, text.Len()), text.String()
	return s
}

// sectionInView leaves out hidden text. A note hides what is not meant to be read, but a web page also
// hides its closed tabs, so there the hidden text is shown if nothing else matches.
func (m *Marker) sectionInView(blocks []doc.Block, fileType doc.Type) *section {
	if !slices.ContainsFunc(blocks, func(b doc.Block) bool { return b.Hidden }) {
		return m.newSection(blocks)
	}
	visible := slices.Clone(blocks)
	for i := range visible {
		if visible[i].Hidden {
			visible[i].Text = ""
		}
	}
	if s := m.newSection(visible); len(s.matches) > 0 || fileType == doc.Markdown {
		return s
	}
	return m.newSection(blocks)
}

// blockAt returns the block that an offset of the text is in.
func (s *section) blockAt(at int) int {
	next, _ := slices.BinarySearch(s.starts[:len(s.blocks)], at+1)
	return next - 1
}

// Choose returns the passage to show from the blocks of a section, given the heading above them,
// which may be nil. If they follow the heading directly, it is also the first of them.
func (m *Marker) Choose(blocks []doc.Block, heading *doc.Block, fileType doc.Type) Passage {
	s := m.sectionInView(blocks, fileType)
	if s.text == "" {
		return Passage{Block: -1}
	}
	// The heading is shown above the snippet already.
	from := 0
	if heading != nil && s.beginsWith(heading) && s.starts[1] < len(s.text) {
		from = s.starts[1]
	}
	start, best, matched := m.bestStart(s, from)
	p := Passage{Block: s.blockAt(start)}
	p.Snippet, p.Marks = s.snippet(start)
	if !matched && len(s.matches) > 0 {
		best, matched = s.matches[0], true // in the heading
	} else if matched {
		p.Block = s.blockAt(best.Start)
	}
	if !matched {
		return p
	}
	p.Fragment = s.anchor(best, heading)
	if p.Fragment != "" {
		return p
	}
	block := &s.blocks[p.Block]
	p.match = Mark{best.Start - s.starts[p.Block], best.End - s.starts[p.Block]}
	if q := quotationAt(block, seamsOf(block, fileType), p.match); q.text != "" {
		p.Fragment, p.words, p.source = q.String(), q.inContext(), q.source
	}
	return p
}

func (s *section) beginsWith(heading *doc.Block) bool {
	return s.blocks[0].Kind == doc.Heading && s.blocks[0].Text == heading.Text
}
