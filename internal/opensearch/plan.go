package opensearch

import (
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// plan weighs a query, and makes the request that finds and roughly scores its matches.
func (m *matches) plan(q *query.Query) error {
	var clauses, exclusions []query.Clause
	for _, c := range q.Clauses {
		if c.Role == query.Excluded {
			exclusions = append(exclusions, c)
		} else {
			clauses = append(clauses, c)
		}
	}
	if q.EveryWord {
		clauses = rank.RequireAll(clauses, m.Stats)
	}
	if slices.ContainsFunc(m.languages, analyze.JoinsNouns) {
		clauses = query.WithCompounds(clauses)
	}
	if err := m.weigh(clauses, exclusions); err != nil {
		return err
	}

	scores, byRole := []object{}, map[query.Role][]*query.Clause{}
	named := m.query.NamedSources()
	for n := range m.query.Clauses {
		c := &m.query.Clauses[n]
		if c.Role != query.Required && (!c.Found || c.Small) {
			continue
		}
		weight := c.FindWeight()
		for _, source := range named {
			weight = min(weight, m.query.FindWeightIn(source, n))
		}
		byRole[c.Role] = append(byRole[c.Role], &c.Clause)
		scores = append(scores, object{"bool": object{"must": m.fit(&c.Clause), "boost": weight / fitScale}})
	}
	switch {
	case len(byRole[query.Required]) > 0:
		m.admitting = byRole[query.Required]
	case len(byRole[query.Wanted]) > 0:
		m.admitting = byRole[query.Wanted]
	default:
		m.admitting = byRole[query.Optional]
	}
	var filters []object
	for _, c := range m.admitting {
		filters = append(filters, m.has(c, anywhere))
	}
	if len(clauses) > 0 && len(byRole[query.Required]) == 0 { // only a query of nothing but filters lists every page
		filters = []object{anyOf(filters...)}
	}
	newest := object{"path": "entries"}
	if len(q.Filters) > 0 {
		newest["filter"] = allowedBy(q.Filters)
		filters = append(filters, object{"nested": object{"path": "entries", "query": newest["filter"]}})
	}
	var excluded []object
	for _, c := range exclusions {
		has := m.has(&c, ownWords)
		if c.Title { // such a page's title is the names of all its entries; see named
			has = without(has, allOf(terms("shared", true), terms("untitled", true)))
		}
		excluded = append(excluded, has)
	}
	m.filter = without(m.inSource(allOf(filters...)), excluded...)
	m.request = object{"bool": object{"filter": m.filter, "should": scores}}
	if named != nil {
		others := without(allOf(), terms("source", named...))
		m.request = object{"boosting": object{"positive": m.request, "negative": others, "negative_boost": rank.OtherSource}}
	}
	m.order = object{"_score": "desc"}
	if q.ByDate {
		m.order = object{"entries.date": object{"order": "desc", "mode": "max", "nested": newest}}
	}
	m.keys = m.bucketKeys()
	return nil
}

func (m *matches) inSource(q object) object {
	if m.source == "" {
		return q
	}
	return allOf(q, terms("source", m.source))
}
