package search

import (
	"context"
	"math"
	"slices"

	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A listing is the results of one query, from one number up to another.
type listing struct {
	results []Result
	more    bool // there are results after these
	found   bool // the query has any
	count   int  // of them all, up to one past MaxCount, if that was asked for
	weighed *rank.Query
	notes   []string
}

// list finds, scores, groups and describes the results of a query.
func (e engine) list(ctx context.Context, q *query.Query, request Request, start, end int) (l listing, err error) {
	err = e.Match(ctx, q, request.Source, func(m Matches) error {
		l = listing{weighed: m.Query(), notes: m.Notes(), results: []Result{}}
		if q.IsEmpty() {
			return nil
		}
		rankings := []*ranking{newRanking(ctx, m, q.ByDate)}
		if names := m.Names(); names != nil {
			rankings = append(rankings, newRanking(ctx, names, q.ByDate))
		}
		var hits []*hit
		for i, r := range rankings {
			defer r.release()
			best, err := r.best(end + 1)
			if err != nil {
				return err
			}
			if i == 0 {
				hits = best
			} else {
				hits = interleave(hits, best, r)
			}
		}
		l.found, l.more = len(hits) > 0, len(hits) > end
		shown := hits[min(start, len(hits)):min(end, len(hits))]
		for i, r := range rankings {
			if err := r.chooseEntries(ofRanking(shown, i > 0)); err != nil {
				return err
			}
		}
		l.results = make([]Result, len(shown))
		err := eachHit(ctx, m.Query(), shown, func(w *worker, i int) {
			l.results[i] = w.describe(m, q, shown[i], start+i)
		})
		for i := 0; i < len(rankings) && request.Count && err == nil; i++ {
			var count int
			count, err = rankings[i].count()
			l.count += count
		}
		return err
	})
	return l, err
}

func ofRanking(hits []*hit, nameOnly bool) []*hit {
	return slices.DeleteFunc(slices.Clone(hits), func(h *hit) bool { return h.Tier == index.NameOnly != nameOnly })
}

// interleave merges the files that are known only by name into the documents. A folder may hold thousands
// of pictures, so while there are documents with every word, a name takes at most every third place.
func interleave(texts, names []*hit, r *ranking) (hits []*hit) {
	const textsBetween = 2
	for _, h := range names {
		h.score *= rank.NameOnly
	}
	sinceName, ceiling := textsBetween, float32(math.MaxFloat32)
	for len(texts) > 0 || len(names) > 0 {
		nameIsNext := len(texts) == 0
		if len(texts) > 0 && len(names) > 0 {
			answers := texts[0].judged && r.Query().Lacks(texts[0].verdict) == 0
			nameIsNext = names[0].score > texts[0].score && (sinceName >= textsBetween || !answers)
			if r.byDate {
				nameIsNext = names[0].likeliest.Date > texts[0].likeliest.Date
			}
		}
		var next *hit
		if nameIsNext {
			next, names = names[0], names[1:]
			sinceName = 0
		} else {
			next, texts = texts[0], texts[1:]
			sinceName++
		}
		ceiling = min(ceiling, next.score)
		next.score = ceiling
		hits = append(hits, next)
	}
	return hits
}

// listMonthFirst is list for a query that names a month. That month's entries with all of the other words
// come first, and then the rest of the query's results. By date, they stand in only if there are no others.
func (e engine) listMonthFirst(ctx context.Context, q, inMonth *query.Query, request Request, start, end int) (listing, error) {
	if q.ByDate {
		if l, err := e.list(ctx, q, request, start, end); l.found || err != nil {
			return l, err
		}
	}
	first, err := e.list(ctx, inMonth, request, 0, end)
	if err != nil {
		return listing{}, err
	}
	if !first.found {
		return e.list(ctx, q, request, start, end)
	}
	var named []string
	for _, result := range first.results {
		named = append(append(named, result.URL), result.Copies...)
	}
	rest, err := e.list(ctx, q.Without(named), request, 0, max(1, end-len(first.results)))
	if err != nil {
		return listing{}, err
	}
	for i := 0; i < len(first.results) && len(rest.results) > 0; i++ {
		first.results[i].Score = roundScore(first.results[i].Score + rest.results[0].Score)
	}
	all := slices.Concat(first.results, rest.results)
	if request.Count {
		first.count = len(first.results) + rest.count
	}
	first.results = append([]Result{}, all[min(start, len(all)):min(end, len(all))]...)
	first.more = first.more || rest.more || len(all) > end
	return first, nil
}
