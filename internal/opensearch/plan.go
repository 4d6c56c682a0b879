package opensearch

import (
	"fmt"
	"maps"

	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// plan weighs a query, and makes the request that finds and roughly scores its matches.
func (m *matches) plan(q *query.Query) error {
	excluded := []object{}
	var clauses []query.Clause
	for _, c := range q.Clauses {
		if c.Role == query.Excluded {
			excluded = append(excluded, m.has(c, "own"))
		} else {
			clauses = append(clauses, c)
		}
	}
	if q.EveryWord {
		clauses = rank.RequireAll(clauses, m.stats)
	}
	if err := m.weigh(clauses); err != nil {
		return err
	}
	scores, byRole := []object{}, map[query.Role][]object{}
	for n, c := range m.query.Clauses {
		if c.Role == query.Required || c.Found && !c.Small {
			byRole[c.Role] = append(byRole[c.Role], m.has(c.Clause, "text"))
			scores = append(scores, object{"bool": object{"must": m.has(c.Clause, "own", "labels", "titled"), "boost": m.query.Boost(n)}})
		}
	}
	filters := []object{m.inSource}
	switch {
	case len(byRole[query.Required]) > 0:
		filters = append(filters, byRole[query.Required]...)
	case len(byRole[query.Wanted]) > 0:
		filters = append(filters, anyOf(byRole[query.Wanted]...))
	case len(clauses) > 0: // only a query of nothing but filters lists every page
		filters = append(filters, anyOf(byRole[query.Optional]...))
	}
	var sites []query.Site
	for _, f := range q.Filters {
		if f.Field == query.SiteField && !f.Not {
			sites = append(sites, f.Site)
		}
	}
	if sites != nil { // the other filters are tried on what comes back
		filters = append(filters, onSites(sites))
	}
	m.request = object{"bool": object{"filter": filters, "must_not": excluded, "should": scores}}
	if named := m.query.NamedSources(); named != nil {
		others := object{"bool": object{"must_not": terms("source", named...)}}
		m.request = object{"boosting": object{"positive": m.request, "negative": others, "negative_boost": rank.OtherSource}}
	}
	return nil
}

// weigh counts the pages that have each clause, over the whole alias.
func (m *matches) weigh(clauses []query.Clause) error {
	var counted []object
	counts := object{}
	for n, c := range clauses {
		counts[fmt.Sprint(n)] = object{"filter": allOf(m.has(c, "text"), m.inSource)}
		for i, word := range censusWords(c) {
			anywhere, repeated := word, word
			anywhere.Title, repeated.Title, repeated.Sequence = false, false, nil
			if word.Term == "" {
				repeated.Term = word.Sequence[0].Term
			}
			counted = append(counted, m.has(word, "text"))
			census := object{"plain": object{"filter": m.has(anywhere, "own", "labels")}, "repeating": object{"filter": m.has(repeated, "repeated")}}
			if len(m.stats.Sources) > 1 && word.Term == c.Term { // a phrase's words are weighed over the whole alias
				census["sources"] = bySource(maps.Clone(census))
			}
			counts[fmt.Sprint(n, i)] = object{"filter": m.has(word, "text"), "aggs": census}
		}
	}
	a, err := m.ask(m.ctx, object{"size": 0, "query": anyOf(counted...), "aggs": counts})
	if err != nil {
		return err
	}
	having := make([]rank.Having, len(clauses))
	for n, c := range clauses {
		having[n].Found = a.Aggregations[fmt.Sprint(n)].Pages > 0
		for i := range censusWords(c) {
			if b := a.Aggregations[fmt.Sprint(n, i)]; i == 0 || b.Pages < having[n].Pages {
				having[n].Census = b.census()
			}
		}
		having[n].BySource = map[string]postings.Census{}
		for _, b := range a.Aggregations[fmt.Sprint(n, 0)].Sources.Buckets {
			having[n].BySource[b.Key] = b.census()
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
