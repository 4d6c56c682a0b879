package local

import (
	"slices"

	"websearch/internal/index/postings"
	"websearch/internal/index/store"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
)

// Examine implements search.Matches. It takes each list once through all of its segment's candidates.
func (p *plan) Examine(candidates []*search.Candidate) error {
	candidates = slices.Clone(candidates)
	slices.SortFunc(candidates, func(a, b *search.Candidate) int { return a.Ref - b.Ref })
	for _, c := range candidates {
		c.Evidence = p.work.newEvidence(len(p.matches))
		c.Evidence.Outline, c.Evidence.Secondary = p.segments[segmentOf(c)].Outline(pageOf(c)), c.Secondary
	}
	inSegments := make([][]*search.Candidate, len(p.segments))
	for rest := candidates; len(rest) > 0; {
		i, count := segmentOf(rest[0]), 1
		for count < len(rest) && segmentOf(rest[count]) == i {
			count++
		}
		inSegments[i], rest = rest[:count], rest[count:]
	}
	return p.spread(len(candidates) >= parallelLookups, 0, len(p.segments), func(w *workspace, i int) {
		for n := 0; n < len(p.matches) && len(inSegments[i]) > 0 && p.ctx.Err() == nil; n++ {
			if p.query.Clauses[n].Weight > 0 {
				p.locate(w, inSegments[i], n, i)
			}
		}
	})
}

// locate finds the mentions of clause n in candidates of segment i.
func (p *plan) locate(w *workspace, candidates []*search.Candidate, n, i int) {
	clause, m := &p.query.Clauses[n].Clause, &p.matches[n][i]
	for t := range m.terms {
		w.cursor.Reset(&m.terms[t].list)
		for _, c := range candidates {
			mentions := w.appendMentions(c.Evidence.Mentions[n], pageOf(c), &m.terms[t], rank.MostMentions)
			if len(mentions) > 2*rank.MostMentions {
				mentions = rank.FirstMentions(mentions)
			}
			c.Evidence.Mentions[n] = mentions
		}
	}
	for _, s := range w.spans(p.ctx, m) {
		for _, c := range candidates {
			c.Evidence.Mentions[n] = s.appendStarts(c.Evidence.Mentions[n], pageOf(c), rank.MostMentions)
		}
	}
	for _, c := range candidates {
		c.Evidence.Mentions[n] = w.inScope(rank.FirstMentions(c.Evidence.Mentions[n]), p.segments[i], pageOf(c), clause)
	}
}

// Fetch implements search.Matches. Every text is at hand.
func (p *plan) Fetch([]*search.Candidate) error { return nil }

// Open implements search.Matches.
func (p *plan) Open(c *search.Candidate) store.Record {
	seg := p.segments[segmentOf(c)]
	record := seg.Record(pageOf(c))
	if title := seg.Title(pageOf(c)); len(title) > 0 {
		record.Fields.Title = string(title)
	}
	return record
}

// Starts implements search.Matches.
func (p *plan) Starts(c *search.Candidate, words []query.Slot) (positions []int32, known bool) {
	w := workspaces.Get()
	defer w.release()
	slots := w.slots(p.segments[segmentOf(c)], words)
	if slots == nil {
		return nil, false
	}
	s := w.sequence(p.ctx, slotted{&query.Clause{Sequence: words}, slots})
	w.found = s.appendStarts(w.found[:0], pageOf(c), postings.AllMentions)
	for _, start := range w.found {
		positions = append(positions, start.Position())
	}
	return positions, len(positions) > 0
}
