package search

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"websearch/internal/extract"
	"websearch/internal/index"
	"websearch/internal/query"
)

// followingBlocks is how far a passage looks for more text: past a chapter's table of contents.
const followingBlocks = 100

// leadWords is the length from which a block reads as a sentence, not as a label.
const leadWords = 8

// An outline is a page's blocks and where the query is in them, which is all that choosing a
// passage needs. Some pages have tens of thousands of blocks, so nothing is kept for each.
type outline struct {
	layout    index.Layout
	positions [][]int32 // for each clause, in order
	read      func(block int) extract.Block
}

// blockMatches is what one block has of the query.
type blockMatches struct {
	has      uint64 // a bit for each clause
	count    int
	together int // how often one clause stands right next to another
}

func (o *outline) hasMatch(span *index.Span) bool {
	return slices.ContainsFunc(o.positions, func(positions []int32) bool {
		i, _ := slices.BinarySearch(positions, span.Start)
		return i < len(positions) && positions[i] < span.End
	})
}

func isHeading(span *index.Span) bool { return span.Kind() == extract.Heading }

func isOwn(span *index.Span) bool { return !span.IsBoilerplate() }

// isProse reports whether a block can stand for its page or section.
func isProse(span *index.Span) bool {
	return isOwn(span) && !isHeading(span) && span.Kind() != extract.LinkList
}

func sumOf(weights []float32, has uint64) (sum float32) {
	for ; has != 0; has &= has - 1 {
		sum += weights[bits.TrailingZeros64(has)]
	}
	return sum
}

// takeBefore takes from rest the matches before a position, and returns where the next one is.
func (m *marker) takeBefore(end int32, rest [][]int32) (b blockMatches, next int32) {
	next = math.MaxInt32
	var starts, ends uint64 // positions modulo 64; a rare false neighbour does no harm
	for n, positions := range rest {
		otherStarts, otherEnds := starts, ends
		for ; len(positions) > 0 && positions[0] < end; positions = positions[1:] {
			start, end := uint64(1)<<(positions[0]&63), uint64(1)<<((positions[0]+m.clauses[n].Width())&63)
			if otherEnds&start != 0 || otherStarts&end != 0 {
				b.together++
			}
			b.has, b.count, starts, ends = b.has|1<<n, b.count+1, starts|start, ends|end
		}
		if rest[n] = positions; len(positions) > 0 {
			next = min(next, positions[0])
		}
	}
	return b, next
}

// bestBlock returns the block that says most about the query, and the number of the heading
// above it, or -1. Words in a heading count for the blocks under it, so the section about a thing
// beats a passing mention.
func (m *marker) bestBlock(o *outline) (best index.Span, bestHeading int, ok bool) {
	// A word that the page has all over says less about where to look.
	weights := slices.Clone(m.weights)
	for n, positions := range o.positions {
		weights[n] *= 1 + 0.25/float32(max(len(positions), 1))
	}
	var bestScore float32
	var inHeading uint64
	span, rest := o.layout.Before(), slices.Clone(o.positions)
	heading, matchedHeading := -1, -1
	_, next := m.takeBefore(span.End, rest) // those of the title
	for next != math.MaxInt32 && span.Seek(next, &heading) {
		var b blockMatches
		if b, next = m.takeBefore(span.End, rest); isHeading(&span) {
			inHeading, matchedHeading = b.has, heading
		} else if heading != matchedHeading {
			inHeading = 0
		}
		own := sumOf(weights, b.has)
		score := own*(1+0.1*float32(min(b.together, 2))+0.02*float32(min(b.count, 5))) + 0.5*sumOf(weights, inHeading&^b.has)
		switch kind := span.Kind(); {
		case kind == extract.LinkList:
			score /= 5
		case kind == extract.Heading || kind == extract.Term:
			score += own * (0.4 + 0.4*min(1, float32(b.count)/float32(max(span.End-span.Start-1, 1))))
		case span.Block-heading <= 3:
			score += 0.3 * sumOf(weights, inHeading)
		}
		if score > bestScore && isOwn(&span) {
			best, bestHeading, bestScore = span, heading, score
		}
	}
	return best, bestHeading, bestScore > 0
}

// leadBlock returns the block that introduces a page.
func (o *outline) leadBlock() (index.Span, bool) {
	isSentence := func(span *index.Span) bool { return isProse(span) && span.End-span.Start > leadWords }
	// Boilerplate is shown only by a page that has nothing else but headings.
	isRepeatedProse := func(span *index.Span) bool { return span.Kind() <= extract.Code && o.hasMatch(span) }
	for _, accept := range []func(*index.Span) bool{isSentence, isProse, isRepeatedProse, isOwn, o.hasMatch} {
		for span := o.layout.Before(); span.Next(); {
			if accept(&span) {
				return span, true
			}
		}
	}
	return index.Span{}, false
}

// passage returns a block on one line, with the prose after it if it is short.
func (o *outline) passage(best index.Span) string {
	var text strings.Builder
	span := o.pastHeading(best)
	for first, more := true, true; more && text.Len() < snippetSize; first, more = false, span.Next() && span.Block < best.Block+followingBlocks {
		if !first && !isProse(&span) {
			if text.Len() > snippetSize/3 && (!isHeading(&span) || isOwn(&span)) {
				break
			}
			continue
		}
		block := extract.Unwrap(o.read(span.Block).Text)
		text.Grow(len(block) + len("  ·"))
		if text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(block)
		if isHeading(&span) {
			text.WriteString(" ·")
		}
	}
	return strings.TrimSuffix(text.String(), " ·")
}

// pastHeading moves on from a heading, which is shown above the snippet already, if the text
// under it soon has a match of its own.
func (o *outline) pastHeading(best index.Span) index.Span {
	for span, prose := best, 0; isHeading(&best) && prose < 4 && span.Next() && span.Block < best.Block+followingBlocks; {
		switch {
		case isProse(&span) && o.hasMatch(&span):
			return span
		case isProse(&span):
			prose++
		case isHeading(&span) && isOwn(&span) && prose > 0:
			return best
		}
	}
	return best
}

// Describe fills in a result's link, section and snippet from the whole text of its page, for
// an engine that has no positions at hand. Each clause has a weight, and boilerplate says which
// blocks a snippet must not show.
func Describe(result *Result, clauses []query.Clause, weights []float32, lang string, blocks []extract.Block, boilerplate func(block int) bool) {
	m := newMarker(clauses, weights, lang)
	o := &outline{index.NewLayout(0), make([][]int32, len(clauses)), func(n int) extract.Block { return blocks[n] }}
	start := int32(0)
	for i, block := range blocks {
		tokens, words := m.splitter.Split(block.Text)
		for _, f := range m.findIn(tokens) {
			o.positions[f.clause] = append(o.positions[f.clause], start+f.position)
		}
		o.layout, start = o.layout.Append(block.Kind, boilerplate(i), words+1), start+int32(words)+1
	}
	m.describe(result, o)
}
