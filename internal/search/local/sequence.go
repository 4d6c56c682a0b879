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
	words   []sequenceWord // the rarest first; one that is repeated is read once
	wordOf  []int          // for each slot
	reached []int          // for each slot, how far through its word's mentions
}

type sequenceWord struct {
	term     *term
	cursor   *postings.Cursor
	place    int // of the page, in the cursor
	mentions []rank.Mention
	limit    int  // how many of the page's mentions of the stem those were chosen from
	whole    bool // the page has no more
}

func (w *workspace) sequence(ctx context.Context, m slotted) *sequence {
	c := m.clause
	s := &sequence{ctx: ctx, work: w, clause: c, reached: make([]int, len(m.slots))}
	s.wordOf = make([]int, len(m.slots))
	order := make([]int, len(m.slots))
	for n := range order {
		order[n] = n
	}
	slices.SortStableFunc(order, func(a, b int) int { return m.slots[a].list.Pages - m.slots[b].list.Pages })
	known := map[string]int{}
	for _, n := range order {
		if _, repeated := known[c.Sequence[n].Term]; !repeated {
			word := sequenceWord{term: &m.slots[n], cursor: new(postings.Cursor)}
			word.cursor.Reset(&word.term.list)
			known[c.Sequence[n].Term], s.words = len(s.words), append(s.words, word)
		}
		s.wordOf[n] = known[c.Sequence[n].Term]
	}
	return s
}

func (s *sequence) leads() []*postings.List { return []*postings.List{&s.words[0].term.list} }

// seek turns to a page and reports whether it has every word. A sequence cannot be in a field
// more often than its scarcest word is, which tells a phrase in a heading from one in a footer.
func (s *sequence) seek(page int) (least postings.Counts, ok bool) {
	for n := range s.words {
		word := &s.words[n]
		if word.place, ok = word.cursor.Seek(page); !ok {
			return least, false
		}
	}
	for n := range s.words {
		word := &s.words[n]
		word.mentions, word.limit, word.whole = word.mentions[:0], 0, false
		for field, count := range word.cursor.Counts[word.place] {
			if n == 0 || count < least[field] {
				least[field] = count
			}
		}
	}
	return least, least != postings.Counts{}
}

// readMore adds to a word's mentions in the page, and reports whether there were any left to read.
// A huge page that has the sequence early is not read to its end.
func (s *sequence) readMore(word *sequenceWord) bool {
	const firstRead, growth = 1 << 15, 8
	if word.whole || word.limit > 0 && s.ctx.Err() != nil {
		return false
	}
	word.limit = max(firstRead, min(word.limit, postings.AllMentions/growth)*growth)
	word.mentions, word.whole = s.work.appendAccepted(word.mentions[:0], word.cursor, word.place, word.term, word.limit)
	return true
}

// reach moves a slot on to its first mention at or after a position, and returns where that is.
func (s *sequence) reach(slot int, position int32) (found int32, ok bool) {
	word, i := &s.words[s.wordOf[slot]], s.reached[slot]
	for {
		for mentions := word.mentions; i < len(mentions); i++ {
			if found = mentions[i].Position(); found >= position {
				s.reached[slot] = i
				return found, true
			}
		}
		if !s.readMore(word) {
			return 0, false
		}
	}
}

// checkEvery is how many steps of lining up pass between two looks at the context.
const checkEvery = math.MaxUint16

// appendStarts appends the first places in the page where the sequence starts, up to a limit.
func (s *sequence) appendStarts(starts []rank.Mention, limit int) []rank.Mention {
	clear(s.reached)
	kind := rank.SequenceMention(s.clause)
	steps := 0
next:
	for start, ok := s.reach(0, 0); ok && limit > 0; start, ok = s.reach(0, start+1) {
		for slot := 1; slot < len(s.wordOf); slot++ {
			if steps++; steps%checkEvery == 0 && s.ctx.Err() != nil {
				return starts
			}
			wanted := start + s.clause.Sequence[slot].Offset
			if found, ok := s.reach(slot, wanted); !ok {
				return starts
			} else if found != wanted {
				continue next
			}
		}
		starts, limit = append(starts, kind.At(start)), limit-1
	}
	return starts
}
