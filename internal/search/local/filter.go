package local

import (
	"slices"

	"websearch/internal/doc"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
	"websearch/internal/walk"
)

func (p *plan) hasFilters() bool {
	return len(p.exclusions)+len(p.typed.Filters) > 0 ||
		slices.ContainsFunc(p.query.Clauses, func(c rank.Clause) bool { return isPhrase(&c.Clause) })
}

// filter returns the test of what scores do not settle, for up to some pages of a segment, in
// ascending order. It is tried only on those that score well enough.
func (p *plan) filter(w *workspace, i, pages int) func(page int) bool {
	seg := p.segments[i]
	if pages == 0 || !p.hasFilters() {
		return func(page int) bool { return !seg.IsDeleted(page) }
	}
	var excluded []bool
	if len(p.exclusions) > 0 {
		excluded = make([]bool, seg.Pages)
	}
	for n := 0; n < len(p.exclusions) && p.ctx.Err() == nil; n++ {
		c := &p.exclusions[n]
		m := w.match(seg, c, nil)
		for _, page := range w.gather(p.ctx, seg, c, &m).pages {
			excluded[page] = true
		}
	}
	var phrases []*sequence
	for n := range p.query.Clauses {
		if c := &p.query.Clauses[n].Clause; isPhrase(c) {
			phrases = append(phrases, w.sequence(p.ctx, p.matches[n][i].sequences[0]))
		}
	}
	return func(page int) bool {
		if seg.IsDeleted(page) {
			return false
		}
		isExcluded := excluded != nil && excluded[page]
		if isExcluded || len(p.typed.Filters) > 0 {
			w.entries = seg.Entries(w.entries[:0], page)
			if isExcluded && len(w.entries) == 1 || len(p.allowed(w, i, page, w.entries)) == 0 {
				return false
			}
		}
		for _, phrase := range phrases {
			w.found = phrase.appendStarts(w.found[:0], page, 1)
			if len(w.found) == 0 {
				return false
			}
		}
		return true
	}
}

// Entries implements search.Matches.
func (p *plan) Entries(c *search.Candidate) []doc.Entry {
	i, page := segmentOf(c), pageOf(c)
	if entries := p.allowed(p.work, i, page, p.segments[i].Entries(nil, page)); len(entries) > 0 {
		return entries
	}
	return p.segments[i].Entries(nil, page)[:1] // its words were found across the names of several
}

// allowed keeps those of a matching page's entries that are results. It overwrites the list.
func (p *plan) allowed(w *workspace, i, page int, entries []doc.Entry) []doc.Entry {
	isShared := len(entries) > 1
	kept := entries[:0]
	for n := range entries {
		if p.typed.Allows(&entries[n]) {
			kept = append(kept, entries[n])
		}
	}
	if !isShared || len(kept) == 0 {
		return kept
	}
	return p.keepNamed(w, i, page, kept)
}

// keepNamed holds each of a page's entries to the query by itself. The page has the words of all their
// names, but an entry is not found, or left out, for what another is called.
func (p *plan) keepNamed(w *workspace, i, page int, entries []doc.Entry) []doc.Entry {
	seg := p.segments[i]
	untitled := seg.Record(page).Fields.Title == ""
	inText := func(c *query.Clause, m *match) bool {
		mentions := w.mentionsIn(p.ctx, seg, page, c, m)
		w.outline.Read(seg.Outline(page))
		return slices.ContainsFunc(mentions, func(m rank.Mention) bool { return !walk.IsName(&w.outline, m.Position(), untitled) })
	}
	var byName []*query.Clause // the clauses that only a name can meet
	admitted := true
	for _, n := range p.order { // which has those that a page must have first, and extra evidence last
		c := &p.query.Clauses[n].Clause
		if c.Role == query.Optional && n != p.order[0] && p.query.Clauses[p.order[0]].Role != query.Optional {
			break
		}
		admitted = admitted && n != p.order[0]
		if inText(c, &p.matches[n][i]) {
			admitted = true
		} else {
			byName = append(byName, c)
		}
	}
	for n := range p.exclusions {
		c := &p.exclusions[n]
		m := w.match(seg, c, nil)
		if inText(c, &m) {
			return nil
		}
		if len(w.mentionsIn(p.ctx, seg, page, c, &m)) > 0 {
			byName = append(byName, c)
		}
	}
	return query.KeepNamed(entries, seg.Lang, byName, admitted)
}
