package passage

import (
	"bytes"
	"iter"
	"strings"

	"websearch/internal/doc"
)

const (
	// contextWords is how many words of a neighbouring block a quotation may take as its context.
	contextWords = 4
	// mostNeighbours is how many blocks on each side of a passage may be quoted in its place.
	mostNeighbours = 12
	// mostTried bounds the places of one block that are tried, since each is sought in all that comes before.
	mostTried = 12
	// shortestStride is about two words, in bytes.
	shortestStride = 12
)

// Quotes reports whether a passage's fragment is a quotation, which leads to the first place that has its words.
func (p *Passage) Quotes() bool { return strings.HasPrefix(p.Fragment, textDirective) }

// StandsIn reports whether any of some blocks has the words that the passage's fragment quotes.
func (p *Passage) StandsIn(blocks []doc.Block) bool {
	words := []byte(parseQuotation(p.Fragment).inContext())
	var text []byte
	for i := range blocks {
		text = appendSqueezed(text[:0], blocks[i].Text)
		if bytes.Contains(text, words) {
			return true
		}
	}
	return false
}

// UniqueFragment returns a fragment for a passage whose own words stand earlier in its page. The
// blocks are the page's from its start to a little past the passage, which is in the one with a number.
//
// It quotes other words of that block if it can, then adds the words around the block, and then turns
// to the nearest blocks of the same section, such as the date in a table's row.
func (p *Passage) UniqueFragment(blocks []doc.Block, own int, fileType doc.Type) string {
	page := squeezePage(blocks)
	for _, i := range outwardFrom(blocks, own) {
		first := Mark{}
		if i == own {
			first = p.match
		}
		for q := range quotationsOf(blocks, i, first, fileType) {
			if page.leadsTo(q, i) {
				return q.String()
			}
		}
	}
	return p.Fragment
}

// WithContext is UniqueFragment for just the quotations that add to the passage's own. So the earlier
// blocks need be only those that may have its words, and their neighbours.
func (p *Passage) WithContext(blocks []doc.Block, own int, fileType doc.Type) (fragment string, ok bool) {
	page, words := squeezePage(blocks), parseQuotation(p.Fragment).inContext()
	for q := range quotationsOf(blocks, own, p.match, fileType) {
		if strings.Contains(q.inContext(), words) && page.leadsTo(q, own) {
			return q.String(), true
		}
	}
	return "", false
}

// A squeezedPage is the squeezed texts of some blocks, end to end.
type squeezedPage struct {
	text   []byte
	starts []int
}

func squeezePage(blocks []doc.Block) squeezedPage {
	size := 0
	for i := range blocks {
		size += len(blocks[i].Text)
	}
	page := squeezedPage{make([]byte, 0, size), make([]int, len(blocks))}
	for i := range blocks {
		page.starts[i] = len(page.text)
		page.text = appendSqueezed(page.text, blocks[i].Text)
	}
	return page
}

// leadsTo reports whether a quotation of a block stands nowhere before it.
func (s squeezedPage) leadsTo(q quotation, block int) bool {
	at := bytes.Index(s.text, []byte(q.inContext()))
	return q.text != "" && at >= 0 && at+len(squeezed(q.before)) >= s.starts[block]
}

// outwardFrom lists a block and then its neighbours under the same heading: those in its own row of a
// table before any others, and otherwise the nearest first.
func outwardFrom(blocks []doc.Block, own int) []int {
	from, to := own, own+1
	for from > max(0, own-mostNeighbours) && blocks[from].Kind != doc.Heading && blocks[from-1].Page == blocks[own].Page {
		from--
	}
	for to < min(len(blocks), own+mostNeighbours) && blocks[to].Kind != doc.Heading && blocks[to].Page == blocks[own].Page {
		to++
	}
	var inRow, others []int
	before, after := &inRow, &inRow
	for step := 1; own-step >= from || own+step < to; step++ {
		if i := own - step; i >= from {
			if opensRow(&blocks[i+1]) {
				before = &others
			}
			*before = append(*before, i)
		}
		if i := own + step; i < to {
			if opensRow(&blocks[i]) {
				after = &others
			}
			*after = append(*after, i)
		}
	}
	return append(append([]int{own}, inRow...), others...)
}

func opensRow(block *doc.Block) bool {
	for _, c := range block.Opens {
		if c.Shape == doc.Row {
			return true
		}
	}
	return false
}

// quotationsOf yields ways to quote a block, the best first. Some may be empty.
func quotationsOf(blocks []doc.Block, i int, first Mark, fileType doc.Type) iter.Seq[quotation] {
	block := &blocks[i]
	quoteAt := func(m Mark) quotation { return quotationAt(block, m, fileType) }
	return func(yield func(quotation) bool) {
		if block.Text == "" || block.Hidden || !yield(quoteAt(first)) {
			return
		}
		for _, place := range placesAround(first.Start, len(block.Text)) {
			at := edgeBefore(block.Text, place)
			if !yield(quoteAt(Mark{at, at + 1})) {
				return
			}
		}
		opening, closing := quoteAt(Mark{}), quoteAt(Mark{len(block.Text) - 1, len(block.Text)})
		whole := squeezed(block.Text)
		if strings.HasSuffix(whole, closing.inContext()) && closing.after == "" {
			closing.after = wordsAfter(blocks, i, fileType)
		}
		if strings.HasPrefix(whole, opening.inContext()) && opening.before == "" {
			opening.before = wordsBefore(blocks, i, fileType)
		}
		if squeezed(opening.text) == whole {
			closing.before = opening.before
		}
		_ = yield(opening) && yield(closing)
	}
}

// placesAround returns places all over a text of some size, those nearest to one of them first. The strides
// are short near it, so that a link opens within sight of its passage.
func placesAround(middle, size int) (places []int) {
	longestStride := max(size/mostTried, shortestStride)
	for distance := shortestStride; distance < size; distance += min(distance, longestStride) {
		for _, place := range []int{middle + distance, middle - distance} {
			if place >= 0 && place < size {
				places = append(places, place)
			}
		}
	}
	return places
}

// wordsBefore returns the last words of the block before one, if a browser shows nothing between the two.
func wordsBefore(blocks []doc.Block, i int, fileType doc.Type) string {
	if i == 0 || !adjoin(&blocks[i-1], &blocks[i], fileType) {
		return ""
	}
	text := blocks[i-1].Text
	words := strings.Fields(text[strings.LastIndexByte(text, '\n')+1:])
	return strings.Join(words[max(0, len(words)-mostContext(fileType)):], " ")
}

func wordsAfter(blocks []doc.Block, i int, fileType doc.Type) string {
	if i+1 == len(blocks) || !adjoin(&blocks[i], &blocks[i+1], fileType) {
		return ""
	}
	line, _, _ := strings.Cut(blocks[i+1].Text, "\n")
	words := strings.Fields(line)
	return strings.Join(words[:min(len(words), mostContext(fileType))], " ")
}

// mostContext allows one word in a plain file, where any space may be the end of a line.
func mostContext(fileType doc.Type) int {
	if isShownAsTyped(fileType) {
		return 1
	}
	return contextWords
}

// adjoin reports whether a browser surely has only white space between two blocks. A heading may have
// a sign for its link, and a plain file has the signs of its lists and tables.
func adjoin(a, b *doc.Block, fileType doc.Type) bool {
	for _, block := range []*doc.Block{a, b} {
		isMarkedUp := block.Kind != doc.Paragraph || len(block.Opens) > 0 || len(block.Spans) > 0
		if block.Hidden || block.Role != doc.Content || isShownAsTyped(fileType) && isMarkedUp {
			return false
		}
		for _, span := range block.Spans {
			if span.Style == doc.Image || span.Style == doc.Label {
				return false
			}
		}
	}
	return a.Kind != doc.Heading || len(a.Anchors) == 0
}
