package passage

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/query"
)

const (
	// contextWords is how many words of a neighbouring block a quotation may take as its context.
	contextWords = 4
	// mostNeighbours is how many blocks on each side of a passage may be quoted in its place.
	mostNeighbours = 12
	// Reach is how many blocks on each side of a passage its fragment may take words from.
	Reach = mostNeighbours + 1
	// mostTried bounds the places of one block that are tried, since each is sought in all that comes before.
	mostTried = 12
	// shortestStride is about two words, in bytes.
	shortestStride = 12
)

// Quotes reports whether a passage's fragment is a quotation, which leads to the first place that has its words.
func (p *Passage) Quotes() bool { return p.words != nil }

// Landmarks returns the two longest words of a passage's quotation, or its only one, as a phrase with a gap.
// They are likely to be its rarest, and wherever it stands they do too.
func (m *Marker) Landmarks(p *Passage) (slots []query.Slot) {
	tokens, _ := m.splitter.Split(p.source)
	tokens = slices.DeleteFunc(tokens, func(t analyze.Token) bool { return !t.TakesPosition() })
	slices.SortStableFunc(tokens, func(a, b analyze.Token) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	tokens = tokens[:min(len(tokens), 2)]
	slices.SortFunc(tokens, func(a, b analyze.Token) int { return cmp.Compare(a.Position, b.Position) })
	for _, token := range tokens {
		slots = append(slots, query.Slot{Term: string(m.splitter.Term(token)), Offset: token.Position - tokens[0].Position})
	}
	return slots
}

// Earlier is text that comes before a passage in its page, squeezed. The zero value is empty.
type Earlier struct{ text []byte }

// Reset empties it, and keeps its memory unless a huge page has grown that.
func (e *Earlier) Reset() {
	const mostKept = 4 << 20
	e.text = e.text[:0]
	if cap(e.text) > mostKept {
		e.text = nil
	}
}

// Add adds some texts.
func (e *Earlier) Add(texts iter.Seq[[]byte]) {
	for text := range texts {
		e.text = appendSqueezed(e.text, text)
	}
}

// StandsIn reports whether earlier text has the words that the passage's fragment quotes.
func (p *Passage) StandsIn(earlier *Earlier) bool { return bytes.Contains(earlier.text, p.words) }

// UniqueFragment returns a fragment for a passage whose own words stand earlier in its page. The blocks are
// those within Reach of its own, which is the one with a number. It adds them to earlier, which has all before them.
//
// It quotes other words of that block if it can, then adds the words around the block, and then turns
// to the nearest blocks of the same section, such as the date in a table's row.
func (p *Passage) UniqueFragment(earlier *Earlier, blocks []doc.Block, own int, fileType doc.Type) string {
	page := earlier.withBlocks(blocks)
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

// WithContext is UniqueFragment for just the quotations that add to the passage's own. So earlier
// need have only the blocks that may have its words, and their neighbours.
func (p *Passage) WithContext(earlier *Earlier, blocks []doc.Block, own int, fileType doc.Type) (fragment string, ok bool) {
	page := earlier.withBlocks(blocks)
	for q := range quotationsOf(blocks, own, p.match, fileType) {
		if bytes.Contains(q.inContext(), p.words) && page.leadsTo(q, own) {
			return q.String(), true
		}
	}
	return "", false
}

// A squeezedPage is squeezed text, and where each of its last blocks starts.
type squeezedPage struct {
	text   []byte
	starts []int
}

func (e *Earlier) withBlocks(blocks []doc.Block) squeezedPage {
	starts := make([]int, len(blocks))
	for i := range blocks {
		starts[i] = len(e.text)
		e.text = appendSqueezed(e.text, blocks[i].Text)
	}
	return squeezedPage{e.text, starts}
}

// leadsTo reports whether a quotation of a block stands nowhere before it.
func (s squeezedPage) leadsTo(q quotation, block int) bool {
	at := bytes.Index(s.text, q.inContext())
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
	return func(yield func(quotation) bool) {
		seams := seamsOf(block, fileType)
		quoteAt := func(m Mark) quotation { return quotationAt(block, seams, m) }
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
		if strings.HasSuffix(whole, string(closing.inContext())) && closing.after == "" {
			closing.after = wordsAfter(blocks, i, fileType)
		}
		if strings.HasPrefix(whole, string(opening.inContext())) && opening.before == "" {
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
