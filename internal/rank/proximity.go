package rank

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// addPairs rewards each two of some clauses that are close in the query for standing together in the page.
func (s *Scorer) addPairs(mentions [][]Mention, clauses uint64) {
	var row [64]int
	count := 0
	for ; clauses != 0; clauses &= clauses - 1 {
		row[count] = bits.TrailingZeros64(clauses)
		count++
	}
	pairs := 0
	for i, b := range row[:count] {
		earlier := row[max(0, i-nearInQuery):i]
		pairs += len(earlier)
		if len(mentions[b]) == 0 || i == 0 {
			continue
		}
		s.positions.mark(mentions[b])
		for _, a := range earlier {
			first, second := &s.Clauses[a], &s.Clauses[b]
			weight := (first.Weight + second.Weight) / 2
			if s.own>>a&1 == 0 || s.own>>b&1 == 0 {
				weight *= repeatedText
			}
			near := s.positions.countNear(mentions[a], -nearWords, nearWords)
			share := nearCurve.saturate(near * s.textNorm)
			if (s.inFolder>>a|s.inFolder>>b)&1 != 0 && len(mentions[a]) > 0 {
				share = max(share, nearFolder)
			}
			s.earn(nearSignal, weight, share)
			if a == row[i-1] && near > 0 {
				reach := max(int32(second.Position-first.Position), first.Width())
				next := s.positions.countNear(mentions[a], 1, min(reach, farthestAfter))
				s.earn(nextSignal, weight, nextCurve.saturate(next))
			}
		}
		s.positions.unmark(mentions[b])
	}
	if pairs > 0 { // however many there are, they can earn as much as neighbours alone would
		s.signals[nearSignal] *= float32(count-1) / float32(pairs)
	}
}

// A positionSet has a bit for each position of a page, after nearWords bits that are never set. So one
// load reads all that is around a position: 56 bits or more, from nearWords before it.
type positionSet []byte

// farthestAfter is the greatest distance that such a load covers.
const farthestAfter = 56 - nearWords - 1

// mark adds some mentions to an empty set.
func (p *positionSet) mark(mentions []Mention) {
	const margin = 2 * 8 // for a load that begins at the last of them
	size := int(slices.Max(mentions).Position()+nearWords)/8 + margin
	if size > cap(*p) {
		*p = make([]byte, 2*size)
	}
	set := (*p)[:size]
	for _, m := range mentions {
		bit := uint32(m.Position() + nearWords)
		set[bit/8] |= 1 << (bit % 8)
	}
	*p = set
}

// unmark empties the set, in less time than clearing it would take.
func (p positionSet) unmark(mentions []Mention) {
	for _, m := range mentions {
		p[uint32(m.Position()+nearWords)/8] = 0
	}
}

// countNear counts the mentions that have a marked position at a distance in some range.
func (p positionSet) countNear(mentions []Mention, from, to int32) float32 {
	window := (uint64(1)<<(to-from+1) - 1) << (from + nearWords)
	count := 0
	for _, m := range mentions {
		bit := uint32(m.Position())
		if int(bit/8)+8 > len(p) {
			break
		}
		if binary.LittleEndian.Uint64(p[bit/8:])>>(bit%8)&window != 0 {
			count++
		}
	}
	return float32(count)
}
