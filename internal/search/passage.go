package search

import (
	"math/bits"

	"websearch/internal/extract"
	"websearch/internal/query"
)

// blockMatches is what choosing a passage needs to know about a block.
type blockMatches struct {
	kind        extract.Kind
	boilerplate bool
	words       int32

	has      uint64 // a bit for each clause
	count    int32
	together int32  // how often one clause follows straight after another
	ends     uint64 // where matches end, as positions modulo 64; a rare false neighbour does no harm
	starts   uint64
}

func (b *blockMatches) note(clause int, position, width int32) {
	start, end := uint64(1)<<(position&63), uint64(1)<<((position+width)&63)
	if b.has&^(1<<clause) != 0 && (b.ends&start != 0 || b.starts&end != 0) {
		b.together++
	}
	b.has, b.count, b.starts, b.ends = b.has|1<<clause, b.count+1, b.starts|start, b.ends|end
}

// isProse reports whether a block can stand for its page or section.
func (b *blockMatches) isProse() bool {
	return !b.boilerplate && b.kind != extract.Heading && b.kind != extract.LinkList
}

func (m *marker) weigh(has uint64) (weight float32) {
	for ; has != 0; has &= has - 1 {
		weight += m.weights[bits.TrailingZeros64(has)]
	}
	return weight
}

// bestBlock returns the block that says most about the query, or -1 if none matches. Words in a
// heading count for the blocks under it, so the section about a thing beats a passing mention.
func (m *marker) bestBlock(blocks []blockMatches) int {
	best, bestScore := -1, float32(0)
	var heading uint64
	sinceHeading := 0
	for i := range blocks {
		b := &blocks[i]
		if sinceHeading++; b.kind == extract.Heading {
			heading, sinceHeading = b.has, 0
		}
		if b.has == 0 || b.boilerplate {
			continue
		}
		own := m.weigh(b.has)
		score := own*(1+0.1*float32(min(b.together, 2))+0.02*float32(min(b.count, 5))) + 0.5*m.weigh(heading&^b.has)
		switch {
		case b.kind == extract.LinkList:
			score /= 5
		case b.kind == extract.Heading || b.kind == extract.Term:
			score += own * (0.4 + 0.4*min(1, float32(b.count)/float32(max(b.words-1, 1))))
		case sinceHeading <= 3:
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
func leadBlock(blocks []blockMatches) int {
	for _, accept := range []func(b *blockMatches) bool{
		func(b *blockMatches) bool { return b.isProse() && b.words > leadWords },
		(*blockMatches).isProse,
		func(b *blockMatches) bool { return !b.boilerplate },
		func(b *blockMatches) bool { return b.has != 0 }, // the page has nothing of its own
	} {
		for i := range blocks {
			if accept(&blocks[i]) {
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
	m, matches := newMarker(clauses, weights, lang), make([]blockMatches, len(blocks))
	for i, block := range blocks {
		tokens, words := m.splitter.Split(block.Text)
		matches[i] = blockMatches{kind: block.Kind, boilerplate: boilerplate(i), words: int32(words) + 1}
		for _, f := range m.findIn(tokens) {
			matches[i].note(f.clause, f.position, m.clauses[f.clause].Width())
		}
	}
	m.describe(result, matches, func(n int) extract.Block { return blocks[n] })
}
