package local

import (
	"slices"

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
	for len(candidates) > 0 {
		i, count := segmentOf(candidates[0]), 1
		for count < len(candidates) && segmentOf(candidates[count]) == i {
			count++
		}
		for n := range p.matches {
			if c := &p.query.Clauses[n]; c.Weight > 0 {
				p.locate(candidates[:count], n, &c.Clause, i)
			}
			if err := p.ctx.Err(); err != nil {
				return err
			}
		}
		candidates = candidates[count:]
	}
	return nil
}

// locate finds the mentions of clause n in candidates of segment i.
func (p *plan) locate(candidates []*search.Candidate, n int, clause *query.Clause, i int) {
	w, m := p.work, &p.matches[n][i]
	for t := range m.terms {
		w.cursor.Reset(&m.terms[t].list)
		for _, c := range candidates {
			if place, ok := w.cursor.Seek(pageOf(c)); ok {
				mentions := w.appendMentions(c.Evidence.Mentions[n], &w.cursor, place, &m.terms[t], rank.MostMentions)
				if len(mentions) > 2*rank.MostMentions {
					mentions = rank.FirstMentions(mentions)
				}
				c.Evidence.Mentions[n] = mentions
			}
		}
	}
	for _, s := range w.spans(p.ctx, m) {
		for _, c := range candidates {
			if _, ok := s.seek(pageOf(c)); ok {
				c.Evidence.Mentions[n] = s.appendStarts(c.Evidence.Mentions[n], rank.MostMentions)
			}
		}
	}
	for _, c := range candidates {
		c.Evidence.Mentions[n] = w.inScope(rank.FirstMentions(c.Evidence.Mentions[n]), p.segments[i], pageOf(c), clause)
	}
}

// Fetch implements search.Matches. Every text is at hand.
func (p *plan) Fetch([]*search.Candidate) error { return nil }

// Open implements search.Matches.
func (p *plan) Open(c *search.Candidate, reader *store.BlockReader) (search.Text, error) {
	seg := p.segments[segmentOf(c)]
	record := seg.Record(pageOf(c))
	if title := seg.Title(pageOf(c)); len(title) > 0 {
		record.Fields.Title = string(title)
	}
	reader.Reset(record)
	return search.Text{Fields: record.Fields, Blocks: reader.Blocks}, nil
}
