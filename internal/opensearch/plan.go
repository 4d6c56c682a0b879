package opensearch

import (
	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// weigh counts the pages that have each clause, over the whole alias.
func (m *matches) weigh(clauses []query.Clause) error {
	var counted, filters []object
	for _, c := range clauses {
		filters = append(filters, allOf(m.has(c, "text"), m.inSource))
		for _, word := range censusWords(c) {
			anywhere, repeated := word, word
			anywhere.Title, repeated.Title, repeated.Sequence = false, false, nil
			if word.Term == "" {
				repeated.Term = word.Sequence[0].Term
			}
			has := m.has(word, "text")
			counted = append(counted, has)
			filters = append(filters, has, allOf(has, anyOf(m.has(anywhere, "own"), m.has(anywhere, "link"))), allOf(has, m.has(repeated, "repeated")))
		}
	}
	var reply struct{ Counts buckets }
	if len(filters) > 0 {
		request := object{"size": 0, "query": anyOf(counted...), "aggs": object{"counts": object{"filters": object{"filters": filters}}}}
		if _, err := m.ask(m.ctx, request, &reply); err != nil {
			return err
		} else if len(reply.Counts.Buckets) != len(filters) {
			return m.notOpenSearch()
		}
	}
	next := func() (pages int) {
		pages, reply.Counts.Buckets = reply.Counts.Buckets[0].Pages, reply.Counts.Buckets[1:]
		return pages
	}
	having := make([]rank.Having, len(clauses))
	for n, c := range clauses {
		having[n].Found = next() > 0
		for i := range censusWords(c) {
			if pages, plain, repeating := next(), next(), next(); i == 0 || pages < having[n].Pages {
				having[n].Census = postings.Census{Pages: pages, Faint: pages - plain, Repeating: repeating}
			}
		}
	}
	m.query = rank.NewQuery(clauses, having, m.stats)
	return nil
}

// censusWords returns the clause itself, or the first words of a phrase, which is taken to be as
// common as the rarest of them.
func censusWords(c query.Clause) (words []query.Clause) {
	if c.Role != query.Required || c.Term != "" || c.Title {
		return []query.Clause{c}
	}
	for _, slot := range c.Sequence[:min(len(c.Sequence), mostSlots)] {
		words = append(words, query.Clause{Term: slot.Term, Stemmed: true})
	}
	return words
}

// plan makes the request that finds and roughly scores the matches of a query.
func (m *matches) plan(q *query.Query) error {
	byRole := map[query.Role][]object{query.Required: {m.inSource}, query.Excluded: {onSites(q.NotSites)}}
	var clauses []query.Clause
	for _, c := range q.Clauses {
		if c.Role == query.Excluded {
			byRole[c.Role] = append(byRole[c.Role], m.has(c, "own"))
		} else {
			clauses = append(clauses, c)
		}
	}
	if err := m.weigh(clauses); err != nil {
		return err
	}
	scores := []object{}
	for _, c := range m.query.Clauses {
		if c.Role == query.Required || c.Found && !c.Small {
			byRole[c.Role], scores = append(byRole[c.Role], m.has(c.Clause, "text")), append(scores, m.score(c))
		}
	}
	filters, excluded := byRole[query.Required], byRole[query.Excluded]
	if len(filters) == 1 && len(byRole[query.Wanted]) > 0 {
		filters = append(filters, anyOf(byRole[query.Wanted]...))
	} else if len(filters) == 1 && len(clauses) > 0 { // only a query of nothing but filters lists every page
		filters = append(filters, anyOf(byRole[query.Optional]...))
	}
	if len(q.Sites) > 0 {
		filters = append(filters, onSites(q.Sites))
	}
	if len(q.Types) > 0 {
		filters = append(filters, terms("type", q.Types...))
	}
	if len(q.NotTypes) > 0 {
		excluded = append(excluded, terms("type", q.NotTypes...))
	}
	m.request = object{"bool": object{"filter": filters, "must_not": excluded, "should": scores}}
	return nil
}
