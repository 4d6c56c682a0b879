package local

import (
	"slices"

	"websearch/internal/rank"
)

func (p *plan) hasFilters() bool {
	q := p.typed
	return len(p.exclusions)+len(q.Sites)+len(q.NotSites)+len(q.Types)+len(q.NotTypes) > 0 ||
		slices.ContainsFunc(p.query.Clauses, func(c rank.Clause) bool { return isPhrase(&c.Clause) })
}

// filter returns the test of what scores do not settle, for up to some pages of a segment, in
// ascending order. It is tried only on those that score well enough.
func (p *plan) filter(w *workspace, i, pages int) func(page int) bool {
	seg, q := p.segments[i], p.typed
	if pages == 0 || !p.hasFilters() {
		return func(page int) bool { return !seg.IsDeleted(page) }
	}
	excluded := make([]bool, seg.Pages)
	for n := 0; n < len(p.exclusions) && p.ctx.Err() == nil; n++ {
		c := &p.exclusions[n]
		m := w.match(seg, c, stemmer{}, nil)
		for _, page := range w.gather(p.ctx, seg, c, &m).pages {
			excluded[page] = true
		}
	}
	var phrases []*sequence
	for n := range p.query.Clauses {
		if c := &p.query.Clauses[n].Clause; isPhrase(c) {
			phrases = append(phrases, w.sequence(p.ctx, c, &p.matches[n][i]))
		}
	}
	return func(page int) bool {
		if seg.IsDeleted(page) || excluded[page] || len(q.Types)+len(q.NotTypes) > 0 && !q.AllowsType(seg.Type(page)) ||
			len(q.Sites)+len(q.NotSites) > 0 && !q.Allows(string(seg.URL(page))) {
			return false
		}
		for _, phrase := range phrases {
			if _, ok := phrase.seek(page); !ok {
				return false
			}
			if w.found = phrase.appendStarts(w.found[:0], 1); len(w.found) == 0 {
				return false
			}
		}
		return true
	}
}
