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
	if err != nil {
		return nil, err
	}
	var response *Response
	err = e.Match(ctx, q, request.Source, func(m Matches) error {
		response = &Response{Query: request.Query, Results: []Result{}, Notes: slices.Concat(q.Notes, m.Notes())}
		if len(q.Clauses)+len(q.Sites)+len(q.NotSites)+len(q.Types)+len(q.NotTypes) == 0 {
			return nil
		}
		found, err := addResults(ctx, response, m, q, request)
		if err != nil {
			return err
		}
		missing, err := e.missing(ctx, m.Query(), request.Source, found)
		if err != nil {
			return err
		}
		response.Missing = labels(q, m.Query().Clauses, missing)
		if response.Suggestion, err = suggest(q, m, missing); err != nil || found {
			return err
		}
		return e.explainFilters(ctx, response, q, request.Source)
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}

// addResults adds the results that a request asks for, and reports whether the query has any.
func addResults(ctx context.Context, response *Response, m Matches, q *query.Query, request Request) (bool, error) {
	start := min(max(request.Offset, 0), mostResults)
	end := start + min(max(request.Top, 0), mostResults)
	r := &ranking{Matches: m, ctx: ctx}
	hits, all, err := r.best(end + 1)
	if err != nil {
		return false, err
	}
	shown := hits[min(start, len(hits)):min(end, len(hits))]
	if err := r.judge(shown); err != nil {
		return false, err
	}
	if err := r.showBetterTwins(shown); err != nil {
		return false, err
	}
	response.Results = make([]Result, len(shown))
	err = eachHit(ctx, m.Query(), len(shown), func(w *worker, i int) (err error) {
		response.Results[i], err = w.describe(m, q, shown[i])
		return err
	})
	if err != nil {
		return false, err
	}
	if response.More = len(hits) > end; request.Count {
		count := len(hits)
		if !all {
			count, err = r.count()
		}
		response.Count, response.CountCut = min(count, MaxCount), count > MaxCount
	}
	return len(hits) > 0, err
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
		found = len(best) > 0
		return err
	})
	return found, err
}

// explainFilters says when a filter alone is why nothing was found.
func (e engine) explainFilters(ctx context.Context, response *Response, q *query.Query, source string) error {
	for _, filter := range []struct {
		query.Query
		note string
	}{
		{query.Query{Sites: q.Sites}, "No page has an address that site: matches."},
		{query.Query{Types: q.Types}, "No page is of the type that type: names."},
	} {
		if len(filter.Sites)+len(filter.Types) == 0 {
			continue
		}
		if found, err := e.anyPage(ctx, &filter.Query, source); err != nil {
			return err
		} else if !found {
			response.Notes = append(response.Notes, filter.note)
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
