package search

import (
	"context"
	"slices"

	"websearch/internal/index"
)

// open opens the lists of a clause's forms, and works out those that depend on positions.
func (m *match) open(ctx context.Context, seg segment, c *clause) {
	for i := range m.forms {
		f := &m.forms[i]
		f.postings = seg.Postings(f.term)
		if f.pages = f.postings; c.Title {
			f.pages = inTitle(seg, &f.postings)
		}
	}
	for _, slot := range c.Sequence {
		term, ok := seg.Lookup(slot.Term)
		if !ok {
			m.slots = nil
			return
		}
		m.slots = append(m.slots, seg.Postings(term))
	}
	if m.slots != nil {
		m.findSequence(ctx, seg, c)
	}
}

// inTitle returns the live pages that have a word in their title.
func inTitle(seg segment, list *index.Postings) index.Postings {
	var pages index.Postings
	var positions []int32
	for i := range list.Len() {
		if positions = list.Positions(i, 1, positions[:0]); positions[0] < index.TitleEnd && !seg.IsDeleted(list.Page(i)) {
			pages.Append(list.Page(i), index.Weight(list.Body[i]), index.Weight(list.Boost[i]))
		}
	}
	return pages
}

// findSequence lists the live pages where the slots line up. A sequence cannot weigh more in a
// page than its weakest word does, which tells a phrase in a heading from one in a footer.
func (m *match) findSequence(ctx context.Context, seg segment, c *clause) {
	rarest := slices.MinFunc(m.slots, func(a, b index.Postings) int { return a.Len() - b.Len() })
	at := make([]int, len(m.slots))
	var starts, scratch []int32
pages:
	for i := range rarest.Len() {
		if i%1024 == 0 && ctx.Err() != nil {
			return
		}
		page := rarest.Page(i)
		body, boost := byte(255), byte(255)
		for n := range m.slots {
			var found bool
			if at[n], found = m.slots[n].Seek(at[n], page); !found {
				continue pages
			}
			body, boost = min(body, m.slots[n].Body[at[n]]), min(boost, m.slots[n].Boost[at[n]])
		}
		if starts, scratch = m.lineUp(c, at, starts[:0], scratch); len(starts) == 0 || seg.IsDeleted(page) {
			continue
		}
		count, share := min(float32(len(starts)), weightValues[body]), float32(1)
		if c.Term != "" {
			share = sequenceWeight
		}
		m.sequence.Append(page, index.NewWeight(count*share), index.NewWeight(weightValues[boost]*share))
	}
}

// lineUp returns the positions where the sequence starts in one page, which is at[n] in slot n.
func (m *match) lineUp(c *clause, at []int, starts, scratch []int32) (_, _ []int32) {
	starts = m.slots[0].Positions(at[0], index.AllPositions, starts)
	if c.Title {
		end, _ := slices.BinarySearch(starts, index.TitleEnd)
		starts = starts[:end]
	}
	for n := 1; n < len(m.slots) && len(starts) > 0; n++ {
		scratch = m.slots[n].Positions(at[n], index.AllPositions, scratch[:0])
		starts = followedBy(starts, scratch, c.Sequence[n].Offset)
	}
	return starts, scratch
}

// followedBy keeps the starts that have one of next at this offset after them.
func followedBy(starts, next []int32, offset int32) []int32 {
	kept, j := starts[:0], 0
	for _, start := range starts {
		for j < len(next) && next[j] < start+offset {
			j++
		}
		if j == len(next) {
			break
		}
		if next[j] == start+offset {
			kept = append(kept, start)
		}
	}
	return kept
}

// A locator finds where clauses are in pages, reusing its memory.
type locator struct{ list, scratch []int32 }

// locate returns, in order and in the memory of positions, where a clause starts in a hit's page.
// The limit is for each form of a word.
func (l *locator) locate(c *clause, h hit, limit int, positions []int32) []int32 {
	m, page := &c.matches[h.segment], int(h.page)
	positions = positions[:0]
	for n := range m.forms {
		if i, ok := m.forms[n].postings.Seek(0, page); ok {
			l.list = m.forms[n].postings.Positions(i, limit, l.list[:0])
			positions = merge(positions, l.list)
		}
	}
	if _, ok := m.sequence.Seek(0, page); ok {
		at := make([]int, len(m.slots))
		for n := range m.slots {
			at[n], _ = m.slots[n].Seek(0, page)
		}
		l.list, l.scratch = m.lineUp(c, at, l.list[:0], l.scratch)
		positions = merge(positions, l.list)
	}
	return slices.Compact(positions)
}

// merge adds one ascending list to another, working from the end so that it needs no third.
func merge(into, from []int32) []int32 {
	i, j := len(into)-1, len(from)-1
	into = append(into, from...)
	for i >= 0 && j >= 0 {
		if into[i] > from[j] {
			into[i+j+1], i = into[i], i-1
		} else {
			into[i+j+1], j = from[j], j-1
		}
	}
	copy(into, from[:j+1])
	return into
}
