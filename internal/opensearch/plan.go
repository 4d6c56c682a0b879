//go:build ignore

package opensearch

import (
	"context"
	"slices"
	"strconv"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/search"
)

// mostPairs is how many neighbouring words of a query are looked for side by side. It is the
// costly part of a search, and a longer query has enough else to rank by.
const mostPairs = 10

// A plan is a query with its clauses weighed by the whole alias.
type plan struct {
	*survey
	query   *query.Query
	clauses []*clause // those that some page has, or that every result must
	missing []query.Clause
}

func (c *Cluster) newPlan(ctx context.Context, s *survey, q *query.Query) (*plan, error) {
	p := &plan{survey: s, query: q}
	if err := c.resolve(ctx, p, q.Clauses); err != nil {
		return nil, err
	}
	var pairs []query.Clause
	for _, missing := range p.missing {
		pairs = append(pairs, missing.Pairs()...)
	}
	return p, c.resolve(ctx, p, pairs[:min(len(pairs), query.MaxClauses-len(p.clauses))])
}

// resolve counts the pages that have each clause, and adds it to the plan.
func (c *Cluster) resolve(ctx context.Context, p *plan, parsed []query.Clause) error {
	var clauses []*clause
	var matches []object
	filters := object{}
	for n, each := range parsed {
		cl, key := newClause(each, p.languages), strconv.Itoa(n)
		clauses = append(clauses, cl)
		if cl.Role == query.Excluded {
			continue
		}
		anywhere := *cl // a word is no rarer for being asked of titles
		anywhere.Title = cl.Title && cl.Term == ""
		matches = append(matches, anywhere.has())
		filters["has"+key], filters["owns"+key] = cl.has(), anywhere.owns()
		if cl.Term != "" {
			filters["exact"+key] = terms("own", cl.Term)
		}
	}
	var counts struct {
		Counts struct{ Buckets map[string]bucket }
	}
	if len(matches) > 0 {
		request := object{"size": 0, "query": allOf(anyOf(matches...)), "aggs": object{"counts": object{"filters": object{"filters": filters}}}}
		if _, err := c.ask(ctx, request, &counts); err != nil {
			return err
		}
	}
	for n, cl := range clauses {
		count := func(kind string) int { return min(counts.Counts.Buckets[kind+strconv.Itoa(n)].Pages, p.pages) }
		cl.weight, cl.exactWeight = search.Weigh(cl.Clause, p.pages, count("owns"), count("exact"))
		found := count("has") > 0
		if found || cl.Role == query.Required || cl.Role == query.Excluded {
			p.clauses = append(p.clauses, cl)
		}
		if !found && cl.Role <= query.Required {
			p.missing = append(p.missing, cl.Clause)
		}
	}
	return nil
}

// request returns the query that finds and scores the pages, or nil if none can match.
func (p *plan) request(source string) object {
	byRole := map[query.Role][]object{}
	var scores []object
	var total, exact float32
	for _, c := range p.clauses {
		if c.Role == query.Excluded {
			byRole[c.Role] = append(byRole[c.Role], c.owns())
			continue
		}
		byRole[c.Role] = append(byRole[c.Role], c.has())
		scores = append(scores, c.score()...)
		total, exact = total+c.weight, exact+c.exactWeight
	}

	wanted, excluded := byRole[query.Wanted], byRole[query.Excluded]
	filters := append([]object{{"match_all": object{}}}, byRole[query.Required]...)
	switch {
	case len(byRole[query.Required]) > 0:
	case len(wanted) > 0:
		filters = append(filters, anyOf(wanted...))
	case len(byRole[query.Optional]) > 0:
		filters = append(filters, anyOf(byRole[query.Optional]...))
	case len(excluded) < len(p.query.Clauses): // only a query of nothing but filters lists every page
		return nil
	}
	if source != "" {
		filters = append(filters, terms("source", source))
	}
	if len(p.query.Sites) > 0 {
		filters = append(filters, siteFilter(p.query.Sites))
	}
	if len(p.query.NotSites) > 0 {
		excluded = append(excluded, siteFilter(p.query.NotSites))
	}

	request := object{"filter": filters}
	if len(scores) > 0 {
		// The bonus is more than any page can score, so pages with every word come first.
		bonus := total*(1+search.NameWeight+search.AdjacentWeight) + exact
		everyWord := constant(bonus, allOf(append(wanted, filters[0])...))
		request["should"] = append(append(scores, p.adjacent()...), p.name(search.NameWeight*total), everyWord)
	}
	if len(excluded) > 0 {
		request["must_not"] = excluded
	}
	return object{"bool": request}
}

// name rewards a title, heading or link text that says the query and nothing else.
func (p *plan) name(weight float32) object {
	var digests []uint64
	var names []object
	for _, lang := range p.languages {
		var digest uint64
		for _, word := range p.query.Words {
			digest += index.NameDigest(word, analyze.Stem(lang, word))
		}
		if !slices.Contains(digests, digest) {
			digests, names = append(digests, digest), append(names, feature(nameFeature(digest), weight))
		}
	}
	return bestOf(names...)
}

// adjacent rewards neighbouring words of the query that are neighbours in the page.
func (p *plan) adjacent() []object {
	var pairs []object
	var last *clause
	for _, c := range p.clauses {
		if c.Role <= query.Required || c.IsSmall() {
			if last != nil && len(pairs) < mostPairs && len(last.Sequence)+len(c.Sequence) <= 2*mostSlots {
				weight := search.AdjacentWeight * (last.weight + c.weight) / 2
				pairs = append(pairs, mentions("text", last.phraseText()+" "+c.phraseText(), weight))
			}
			last = c
		}
	}
	return pairs
}
