package search

import (
	"math/bits"
	"slices"

	"websearch/internal/extract"
	"websearch/internal/index"
	"websearch/internal/query"
)

// An outline is a page's blocks and their matches: all that choosing a passage needs. A page may
// have tens of thousands of blocks, so only those with a match have more than a few bytes.
type outline struct {
	spans   []index.Span // with one more for the end
	slots   []int32      // for each block, its place in matches
	matches []blockMatches
}

type blockMatches struct {
	has          uint64 // a bit for each clause
	count        int32
	together     int32  // how often one clause follows straight after another
	starts, ends uint64 // of the matches, as positions modulo 64; a rare false neighbour does no harm
}

// reset readies the outline for the matches in its spans.
func (o *outline) reset() {
	o.slots = slices.Grow(o.slots[:0], len(o.spans))[:len(o.spans)-1]
	clear(o.slots)
	o.matches = append(o.matches[:0], blockMatches{}) // for every block that has none
}

// note records a match at a position within a block.
func (o *outline) note(block, clause int, position, width int32) {
	if o.slots[block] == 0 {
		o.slots[block], o.matches = int32(len(o.matches)), append(o.matches, blockMatches{})
	}
	b := &o.matches[o.slots[block]]
	start, end := uint64(1)<<(position&63), uint64(1)<<((position+width)&63)
	if b.has&^(1<<clause) != 0 && (b.ends&start != 0 || b.starts&end != 0) {
		b.together++
	}
	b.has, b.count, b.starts, b.ends = b.has|1<<clause, b.count+1, b.starts|start, b.ends|end
}

// noteAll records a clause's matches from its positions in the page, which are in order.
func (o *outline) noteAll(clause int, positions []int32, width int32) {
	next := 0 // the first block that starts after the position
	for _, position := range positions {
		for next+32 < len(o.spans) && o.spans[next+32].Start <= position {
			next += 32
		}
		for next < len(o.spans) && o.spans[next].Start <= position {
			next++
		}
		if next > 0 && next < len(o.spans) { // not in the title or a link's text
			o.note(next-1, clause, position-o.spans[next-1].Start, width)
		}
	}
}

func (o *outline) hasMatch(block int) bool { return o.slots[block] != 0 }

func (o *outline) words(block int) int32 { return o.spans[block+1].Start - o.spans[block].Start - 1 }

func (o *outline) isHeading(block int) bool { return o.spans[block].Kind == extract.Heading }

func (o *outline) isOwn(block int) bool { return !o.spans[block].Boilerplate }

// isProse reports whether a block can stand for its page or section.
func (o *outline) isProse(block int) bool {
	return o.isOwn(block) && !o.isHeading(block) && o.spans[block].Kind != extract.LinkList
}

func (m *marker) weigh(has uint64) (weight float32) {
	for ; has != 0; has &= has - 1 {
		weight += m.weights[bits.TrailingZeros64(has)]
	}
	return weight
}

// bestBlock returns the block that says most about the query, or -1 if none matches. Words in a
// heading count for the blocks under it, so the section about a thing beats a passing mention.
func (m *marker) bestBlock(o *outline) int {
	best, bestScore := -1, float32(0)
	var heading uint64
	headingAt := 0
	for i, slot := range o.slots {
		kind := o.spans[i].Kind
		if kind == extract.Heading {
			heading, headingAt = o.matches[slot].has, i
		}
		if slot == 0 || !o.isOwn(i) {
			continue
		}
		b := &o.matches[slot]
		own := m.weigh(b.has)
		score := own*(1+0.1*float32(min(b.together, 2))+0.02*float32(min(b.count, 5))) + 0.5*m.weigh(heading&^b.has)
		switch {
		case kind == extract.LinkList:
			score /= 5
		case kind == extract.Heading || kind == extract.Term:
			score += own * (0.4 + 0.4*min(1, float32(b.count)/float32(max(o.words(i), 1))))
		case i-headingAt <= 3:
			score += 0.3 * m.weigh(heading)
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// leadWords is the length from which a block reads as a sentence, not as a label.
const leadWords = 8

// leadBlock returns the block that introduces a page, or -1.
func (o *outline) leadBlock() int {
	isSentence := func(block int) bool { return o.isProse(block) && o.words(block) >= leadWords }
	// Boilerplate is shown only by a page that has nothing else.
	for _, accept := range []func(int) bool{isSentence, o.isProse, o.isOwn, o.hasMatch} {
		for i := range o.slots {
			if accept(i) {
				return i
			}
		}
	}
	return -1
}

// Describe fills in a result's link, section and snippet from the whole text of its page, for
// an engine that has no positions at hand. Each clause has a weight, and boilerplate says which
// blocks a snippet must not show.
func Describe(result *Result, clauses []query.Clause, weights []float32, lang string, blocks []extract.Block, boilerplate func(block int) bool) {
	m, o := newMarker(clauses, weights, lang), &outline{spans: make([]index.Span, len(blocks)+1)}
	o.reset()
	for i, block := range blocks {
		tokens, words := m.splitter.Split(block.Text)
		o.spans[i].Kind, o.spans[i].Boilerplate = block.Kind, boilerplate(i)
		o.spans[i+1].Start = o.spans[i].Start + int32(words) + 1
		for _, f := range m.findIn(tokens) {
			o.note(i, f.clause, f.position, m.clauses[f.clause].Width())
		}
	}
	m.describe(result, o, func(n int) extract.Block { return blocks[n] })
}
