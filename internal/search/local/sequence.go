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
	ctx     context.Context
	work    *workspace
	clause  *query.Clause
	words   []sequenceWord // a word that is repeated is read once
	wordOf  []int          // for each slot
	reached []int          // for each slot, how far through its word's mentions
}

type sequenceWord struct {
	term     *term
	cursor   *postings.Cursor
	place    int // of the page, in the cursor
	mentions []rank.Mention
	read     bool
}

func (w *workspace) sequence(ctx context.Context, c *query.Clause, m *match) *sequence {
	s := &sequence{ctx: ctx, work: w, clause: c, reached: make([]int, len(m.slots))}
	for n, slot := range c.Sequence {
		if first := slices.IndexFunc(c.Sequence, func(other query.Slot) bool { return other.Term == slot.Term }); first < n {
			s.wordOf = append(s.wordOf, s.wordOf[first])
			continue
		}
		word := sequenceWord{term: &m.slots[n], cursor: new(postings.Cursor)}
		word.cursor.Reset(&word.term.list)
		s.wordOf, s.words = append(s.wordOf, len(s.words)), append(s.words, word)
	}
	return s
}

// seek turns to a page and reports whether it has every word. A sequence cannot be in a field
// more often than its scarcest word is, which tells a phrase in a heading from one in a footer.
func (s *sequence) seek(page int) (least postings.Counts, ok bool) {
	for n := range s.words {
		word := &s.words[n]
		if word.place, ok = word.cursor.Seek(page); !ok {
			return least, false
		}
		word.read = false
		for field, count := range word.cursor.Counts[word.place] {
			if n == 0 || count < least[field] {
				least[field] = count
			}
		}
	}
	return least, least != postings.Counts{}
}

func (s *sequence) mentions(slot int) []rank.Mention {
	word := &s.words[s.wordOf[slot]]
	if !word.read {
		word.mentions, word.read = s.work.appendMentions(word.mentions[:0], word.cursor, word.place, word.term, postings.AllMentions), true
	}
	return word.mentions
}

// checkEvery is how many steps of lining up pass between two looks at the context.
const checkEvery = math.MaxUint16

// appendStarts appends the first places in the page where the sequence starts, up to a limit.
func (s *sequence) appendStarts(starts []rank.Mention, limit int) []rank.Mention {
	clear(s.reached)
	kind := rank.SequenceMention(s.clause)
	steps, previous := 0, int32(-1)
next:
	for _, first := range s.mentions(0) {
		start := first.Position()
		if start == previous {
			continue
		}
		for slot := 1; slot < len(s.wordOf); slot++ {
			if steps++; steps%checkEvery == 0 && s.ctx.Err() != nil {
				return starts
			}
			mentions, i, wanted := s.mentions(slot), s.reached[slot], start+s.clause.Sequence[slot].Offset
			for i < len(mentions) && mentions[i].Position() < wanted {
				i++
			}
			if s.reached[slot] = i; i == len(mentions) {
				return starts
			} else if mentions[i].Position() != wanted {
				continue next
			}
		}
		starts, previous = append(starts, kind.At(start)), start
		if limit--; limit == 0 {
			break
		}
	}
	return starts
}
