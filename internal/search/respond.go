package search

import (
	"context"
	"slices"

	"websearch/internal/query"
	"websearch/internal/rank"
)

// mostResults keeps sums of offsets and counts from overflowing.
const mostResults = 1 << 28

// Search implements Engine.
func (e engine) Search(ctx context.Context, request Request) (*Response, error) {
	q, err := parse(request.Query, request.Typing)
	if err == nil {
		q, err = e.settleTypes(ctx, q)
	}
	if err != nil {
		return nil, err
	}
	start := min(max(request.Offset, 0), mostResults)
	end := start + min(max(request.Top, 0), mostResults)
	var l listing
	if inMonth := q.InMonth(); inMonth != nil {
		l, err = e.listMonthFirst(ctx, q, inMonth, request, start, end)
	} else {
		l, err = e.list(ctx, q, request, start, end)
	}
	if err != nil {
		return nil, err
	}
	response := &Response{Query: request.Query, Results: l.results, More: l.more, Notes: slices.Concat(q.Notes, l.notes)}
	response.Count, response.CountCut = min(l.count, MaxCount), l.count > MaxCount
	if err := e.explain(ctx, response, q, request.Source, l); err != nil {
		return nil, err
	}
	return response, nil
}

// settleTypes reads each type: that names no known type as text, unless some file has that extension.
func (e engine) settleTypes(ctx context.Context, q *query.Query) (*query.Query, error) {
	var plain []string
	for _, f := range q.Filters {
		if !f.IsGuess() {
			continue
		}
		f.Not = false
		exists, err := e.anyPage(ctx, &query.Query{Filters: []query.Filter{f}}, "")
		if err != nil {
			return nil, err
		}
		if !exists {
			plain = append(plain, f.Text)
		}
	}
	if plain == nil {
		return q, nil
	}
	return q.WithText(plain)
}

// explain adds the words that no page has, a suggestion, and why a filter finds nothing.
func (e engine) explain(ctx context.Context, response *Response, q *query.Query, source string, l listing) error {
	missing, err := e.missing(ctx, l.weighed, source, l.found)
	if err != nil {
		return err
	}
	response.Missing = labels(q, l.weighed.Clauses, missing)
	if missing != 0 {
		err = e.Match(ctx, q, source, func(m Matches) (err error) {
			response.Suggestion, err = suggest(q, m, missing)
			return err
		})
	}
	if err != nil || l.found {
		return err
	}
	return e.explainFilters(ctx, response, q, source)
}

// missing marks the typed clauses that no page has. A back end knows that of words. Whether a
// phrase's words ever stand together is in doubt only when nothing was found.
func (e engine) missing(ctx context.Context, q *rank.Query, source string, found bool) (missing uint64, err error) {
	for n, c := range q.Clauses {
		exists := c.Found
		if exists && !found && c.Role == query.Required {
			if exists, err = e.anyPage(ctx, &query.Query{Clauses: []query.Clause{c.Clause}}, source); err != nil {
				return 0, err
			}
		}
		if !exists && !c.Small && c.Role != query.Optional {
			missing |= 1 << n
		}
	}
	return missing, nil
}

func (e engine) anyPage(ctx context.Context, q *query.Query, source string) (found bool, err error) {
	err = e.Match(ctx, q, source, func(m Matches) error {
		best, err := m.Best(1)
		if names := m.Names(); err == nil && len(best) == 0 && names != nil {
			best, err = names.Best(1)
		}
		found = len(best) > 0
		return err
	})
	return found, err
}

// explainFilters says when a filter alone is why nothing was found.
func (e engine) explainFilters(ctx context.Context, response *Response, q *query.Query, source string) error {
	for _, kind := range []struct {
		field query.Field
		note  string
	}{
		{query.SiteField, "No page has an address that site: matches."},
		{query.InField, "No page is in a folder that in: names."},
		{query.TypeField, "No page is of the type that type: names."},
		{query.FromField, "No message is from anyone whom from: names."},
		{query.ToField, "No message is to anyone whom to: names."},
		{query.DateField, "No page has a date that date: matches."},
		{query.AfterField, "No page is as late as after: asks."},
		{query.BeforeField, "No page is as early as before: asks."},
	} {
		filters := slices.DeleteFunc(slices.Clone(q.Filters), func(f query.Filter) bool { return f.Field != kind.field || f.Not })
		if len(filters) == 0 {
			continue
		}
		found, err := e.anyPage(ctx, &query.Query{Filters: filters}, source)
		if err != nil {
			return err
		}
		if !found {
			response.Notes = append(response.Notes, kind.note)
		}
	}
	return nil
}

// labels returns the marked clauses as they were typed. In a script without spaces clauses
// overlap, so those that do are joined.
func labels(q *query.Query, clauses []rank.Clause, marked uint64) (texts []string) {
	var last Mark // where the last of the texts is in the query
	for n, c := range clauses {
		if marked>>n&1 == 0 {
			continue
		}
		own := Mark{Start: c.Start, End: c.End}
		if !c.Signed { // a page may have a flag's words and lack the flag
			own = uncovered(own, clauses, marked)
		}
		switch {
		case own.Start >= own.End:
		case own.Start >= last.Start && own.Start < last.End:
			last.End = max(last.End, own.End)
			texts[len(texts)-1] = q.Text[last.Start:last.End]
		case own.Start == c.Start && own.End == c.End:
			texts, last = append(texts, c.Label()), own
		default:
			texts, last = append(texts, q.Text[own.Start:own.End]), own
		}
	}
	return texts
}

// uncovered trims from a stretch of the query what the typed clauses that are not marked cover.
func uncovered(own Mark, clauses []rank.Clause, marked uint64) Mark {
	for n, other := range clauses {
		switch {
		case marked>>n&1 != 0 || other.Role == query.Optional || other.End <= own.Start || other.Start >= own.End:
		case other.Start <= own.Start:
			own.Start = other.End
		default:
			own.End = other.Start
		}
	}
	return own
}
