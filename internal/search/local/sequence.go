package local

import (
	"context"
	"math"
	"slices"

	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A sequence lines up the slots of a clause, in pages that come in ascending order.
type sequence struct {
	ctx    context.Context
	work   *workspace
	clause *query.Clause
	words  []sequenceWord // the rarest first; one that is repeated is read once
}

type sequenceWord struct {
	text    string
	term    *term
	offsets []int32 // of its slots, in order
	cursor  *postings.Cursor
}

func (w *workspace) sequence(ctx context.Context, m slotted) *sequence {
	s := &sequence{ctx: ctx, work: w, clause: m.clause, words: make([]sequenceWord, 0, len(m.slots))}
	for n, slot := range m.clause.Sequence {
		i := slices.IndexFunc(s.words, func(word sequenceWord) bool { return word.text == slot.Term })
		if i < 0 {
			i = len(s.words)
			s.words = append(s.words, sequenceWord{text: slot.Term, term: &m.slots[n], cursor: new(postings.Cursor)})
			s.words[i].cursor.Reset(&m.slots[n].list)
		}
		s.words[i].offsets = append(s.words[i].offsets, slot.Offset)
	}
	slices.SortStableFunc(s.words, func(a, b sequenceWord) int { return a.term.list.Pages - b.term.list.Pages })
	return s
}

func (s *sequence) leads() []*postings.List { return []*postings.List{&s.words[0].term.list} }

// counts returns the least of each field. A sequence cannot be in one more often than its scarcest
// word is, which tells a phrase in a heading from one in a footer.
func (s *sequence) counts() postings.Counts {
	least := s.words[0].cursor.Counts()
	for _, word := range s.words[1:] {
		least = least.Combine(word.cursor.Counts(), func(a, b uint) uint { return min(a, b) })
	}
	return least
}

func (s *sequence) appendStarts(starts []rank.Mention, page, limit int) []rank.Mention {
	// Most pages lack the second word, and finding that out takes less than reading positions.
	if len(s.words) > 1 && !s.words[1].cursor.Seek(page) || !s.words[0].cursor.Seek(page) {
		return starts
	}
	// A huge page that has the sequence early is not read to its end.
	const firstRead, growth = 1 << 12, 8
	found, whole := s.lineUp(page, firstRead)
	for read := firstRead; !whole && len(found) < limit; {
		read = min(read, postings.AllMentions/growth) * growth
		found, whole = s.lineUp(page, read)
	}
	kind := rank.SequenceMention(s.clause)
	for _, start := range found[:min(len(found), limit)] {
		starts = append(starts, kind.At(start))
	}
	return starts
}

// lineUp returns the starts that some first mentions of the rarest word give, and whether there can be no
// others. A word is read only while some start is left, so the long lists of the commonest seldom are.
func (s *sequence) lineUp(page, limit int) (starts []int32, whole bool) {
	w, rarest := s.work, &s.words[0]
	positions, whole := w.acceptedPositions(rarest.cursor, rarest.term, limit, math.MaxInt32)
	starts = w.starts[:0]
	for i, position := range positions {
		if i == 0 || position != positions[i-1] {
			starts = append(starts, position-rarest.offsets[0])
		}
	}
	w.starts = starts
	for n := 0; n < len(s.words) && len(starts) > 0; n++ {
		word, offsets := &s.words[n], s.words[n].offsets
		if n == 0 {
			offsets = offsets[1:]
		}
		if len(offsets) == 0 {
			continue
		}
		if !word.cursor.Seek(page) {
			return nil, true
		}
		// Another form of its stem may stand at the same position, and come first.
		after := starts[len(starts)-1] + offsets[len(offsets)-1] + 1
		positions, _ = w.acceptedPositions(word.cursor, word.term, postings.AllMentions, after)
		for _, offset := range offsets {
			const longRead = 1 << 10
			if len(positions) > longRead && s.ctx.Err() != nil {
				return nil, true
			}
			starts = keepFollowed(starts, positions, offset)
		}
	}
	return starts, whole
}

// keepFollowed keeps the starts that have one of some positions at an offset. It overwrites the list.
func keepFollowed(starts, positions []int32, offset int32) []int32 {
	kept, i := starts[:0], 0
	for _, start := range starts {
		for i < len(positions) && positions[i] < start+offset {
			i++
		}
		if i < len(positions) && positions[i] == start+offset {
			kept = append(kept, start)
		}
	}
	return kept
}
