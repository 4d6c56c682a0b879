package search

import (
	"context"
	"math"
	"sync"

	"websearch/internal/index"
	"websearch/internal/query"
)

func (s *snapshot) search(ctx context.Context, q *query.Query, request Request) (*Response, error) {
	response := &Response{Query: request.Query, Results: []Result{}}
	if len(q.Clauses)+len(q.Sites)+len(q.NotSites) == 0 {
		return response, nil
	}
	p, err := s.newPlan(ctx, q)
	if err != nil {
		return nil, err
	}
	response.Notes = p.notes
	for _, c := range p.missing {
		response.Missing = append(response.Missing, c.Label())
	}
	if response.Suggestion, err = p.suggest(ctx); err != nil {
		return nil, err
	}

	start := min(max(request.Offset, 0), s.pages)
	end := start + min(max(request.Top, 0), s.pages)
	hits, err := p.rank(ctx, request.Source, end+1)
	if err != nil {
		return nil, err
	}
	response.More = len(hits) > end
	d, _ := describers.Get().(*describer)
	defer describers.Put(d)
	d.plan, d.markers = p, map[string]*marker{}
	for _, h := range hits[min(start, len(hits)):min(end, len(hits))] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		response.Results = append(response.Results, d.describe(h))
	}
	return response, nil
}

// A describer turns hits into results, reusing its memory from one to the next.
type describer struct {
	*plan
	locator
	markers   map[string]*marker // by language
	positions [query.MaxClauses][]int32
	reader    index.BlockReader
}

var describers = sync.Pool{New: func() any { return new(describer) }}

// describe finds a hit's best block from the positions in the index, so that only the text
// around it is inflated.
func (d *describer) describe(h hit) Result {
	seg := d.segments[h.segment]
	if d.markers[seg.Lang] == nil {
		clauses, weights := make([]query.Clause, len(d.clauses)), make([]float32, len(d.clauses))
		for n, c := range d.clauses {
			clauses[n], weights[n] = c.Clause, c.weight
		}
		d.markers[seg.Lang] = newMarker(clauses, weights, seg.Lang)
	}
	for n, c := range d.clauses {
		if d.positions[n] = d.positions[n][:0]; c.Role != query.Excluded && !c.IsSmall() {
			d.positions[n] = d.locate(c, h, index.AllPositions, d.positions[n])
		}
	}
	url := string(seg.URL(int(h.page)))
	layout, title := seg.OpenPage(int(h.page), &d.reader)
	result := Result{URL: url, Title: index.Title(title, url), Source: seg.source, Score: RoundScore(float64(h.score))}
	d.markers[seg.Lang].describe(&result, &outline{layout, d.positions[:len(d.clauses)], d.reader.Block})
	return result
}

// RoundScore keeps the digits of a score that mean something.
func RoundScore(score float64) float64 { return math.Round(score*1e4) / 1e4 }
