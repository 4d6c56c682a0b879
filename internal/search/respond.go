package search

import (
	"context"
	"slices"
	"strings"

	"websearch/internal/query"
	"websearch/internal/weburl"
)

// mostResults keeps sums of offsets and counts from overflowing.
const mostResults = 1 << 28

// Search implements Engine.
func (e engine) Search(ctx context.Context, request Request) (*Response, error) {
	response, fallback, err := e.answer(ctx, request)
	if err != nil || fallback == "" || len(fallback) > query.MaxLength {
		return response, err
	}
	request.Query, request.Fallback = fallback, false
	wider, _, err := e.answer(ctx, request)
	if err != nil {
		return nil, err
	}
	wider.Query, wider.Searched = response.Query, fallback
	wider.Missing, wider.Elsewhere, wider.Found = response.Missing, response.Elsewhere, response.Found
	return wider, nil
}

// answer answers a query as it stands. It also returns the query to fall back on, if the request allows one.
func (e engine) answer(ctx context.Context, request Request) (response *Response, fallback string, err error) {
	q, err := parse(request.Query, request.Typing)
	if err == nil {
		q, err = e.settleTypes(ctx, q)
	}
	if err == nil {
		err = e.settlePlaces(ctx, q)
	}
	if err != nil {
		return nil, "", err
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
		return nil, "", err
	}
	response = &Response{Query: request.Query, Results: l.results, More: l.more, Found: l.found, Notes: slices.Concat(q.Notes, l.notes)}
	response.Count, response.CountCut = min(l.count, MaxCount), l.count > MaxCount
	fallback, err = e.explainWords(ctx, response, q, request, l)
	if err == nil && !l.found {
		err = e.explainFilters(ctx, response, q, request.Source)
	}
	if err != nil {
		return nil, "", err
	}
	return response, fallback, nil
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

// settlePlaces reads a site: or in: that no address matches as beginning with a source's short name. That
// is how a result shows it, and it leaves out such folders as html/.
func (e engine) settlePlaces(ctx context.Context, q *query.Query) error {
	for i, f := range q.Filters {
		if f.Field != query.SiteField && f.Field != query.InField {
			continue
		}
		sources, err := e.Sources(ctx)
		if err != nil {
			return err
		}
		source, below, named := CutSourceName(sources, strings.Trim(f.Operand, "/"))
		if !named {
			continue
		}
		f.Not = false
		exists, err := e.anyPage(ctx, &query.Query{Filters: []query.Filter{f}}, "")
		if err != nil {
			return err
		}
		if !exists {
			q.Filters[i].MoveTo(source.Root() + weburl.EscapePath(below))
		}
	}
	return nil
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
