//go:build ignore

package opensearch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"websearch/internal/query"
	"websearch/internal/search"
)

const (
	// mostHits is how many hits one request asks for; the server allows 10,000 unless told otherwise.
	mostHits = 1000
	// mostTexts is how many pages' texts one request asks for.
	mostTexts = 20
	// mostSources is the server's own limit on the buckets of a reply, less a few.
	mostSources = 65_000
)

// Search implements search.Engine.
func (c *Cluster) Search(ctx context.Context, request search.Request) (*search.Response, error) {
	q, err := query.Parse(request.Query)
	if err != nil {
		return nil, err
	}
	return read(ctx, c, func(ctx context.Context, s *survey) (*search.Response, error) {
		for {
			response, err := c.search(ctx, s, q, request)
			if !isTooManyClauses(err) || len(q.Clauses) < 2 {
				return response, err
			}
			// The cluster's limit is its own, and a word takes more of it with each language.
			q.Clauses, q.Cut = q.Clauses[:len(q.Clauses)/2], true
		}
	})
}

func (c *Cluster) search(ctx context.Context, s *survey, q *query.Query, request search.Request) (*search.Response, error) {
	response := &search.Response{Query: request.Query, Results: []search.Result{}}
	if len(q.Clauses)+len(q.Sites)+len(q.NotSites) == 0 {
		return response, nil
	}
	if q.Cut {
		response.Notes = []string{fmt.Sprintf("Only the first %d words were used.", len(q.Clauses))}
	}
	p, err := c.newPlan(ctx, s, q)
	if err != nil {
		return nil, err
	}
	for _, missing := range p.missing {
		response.Missing = append(response.Missing, missing.Label())
	}
	response.Suggestion, err = search.Suggest(q, p.missing, func(typo string) (string, error) { return c.nearest(ctx, typo) })
	if err != nil {
		return nil, err
	}

	start := min(max(request.Offset, 0), s.pages)
	end := start + min(max(request.Top, 0), s.pages)
	hits, err := c.rank(ctx, p.request(request.Source), end+1)
	if err != nil {
		return nil, err
	}
	response.More = len(hits) > end
	for batch := range slices.Chunk(hits[min(start, len(hits)):min(end, len(hits))], mostTexts) {
		results, err := c.describe(ctx, p, batch)
		if err != nil {
			return nil, err
		}
		response.Results = append(response.Results, results...)
	}
	return response, nil
}

// rank returns at least count of the best pages, if there are that many, without their texts.
// Pages with the same text or the same URL make one result.
func (c *Cluster) rank(ctx context.Context, q object, count int) ([]hit, error) {
	if q == nil {
		return nil, nil
	}
	size := min(2*count, mostHits)
	// All that is needed comes as sort values. Even an _id would make the server inflate each page.
	order := []string{"_score", "url", "source", "text_id", "key"}
	request := object{"query": q, "size": size, "sort": order, "stored_fields": "_none_", "track_total_hits": false}
	var hits []hit
	urls, texts := map[string]bool{}, map[string]bool{}
	for len(hits) < count {
		a, err := c.ask(ctx, request, nil)
		if err != nil {
			return nil, err
		}
		for _, h := range a.Hits.Hits {
			if len(h.Sort) != len(order) {
				return nil, c.notOpenSearch()
			}
			url, text := fmt.Sprint(h.Sort[1]), fmt.Sprint(h.Sort[3])
			if !urls[url] && !texts[text] {
				h.ID = fmt.Sprint(h.Sort[4])
				hits = append(hits, h)
			}
			urls[url], texts[text], request["search_after"] = true, true, h.Sort
		}
		if len(a.Hits.Hits) < size {
			break
		}
	}
	return hits, nil
}

// describe fetches the texts of hits, and finds their passages.
func (c *Cluster) describe(ctx context.Context, p *plan, hits []hit) ([]search.Result, error) {
	var ids []string
	for _, h := range hits {
		ids = append(ids, h.ID)
	}
	a, err := c.ask(ctx, object{"query": object{"ids": object{"values": ids}}, "size": len(ids)}, nil)
	if err != nil {
		return nil, err
	}
	var clauses []query.Clause
	var weights []float32
	for _, each := range p.clauses {
		clauses, weights = append(clauses, each.Clause), append(weights, each.weight)
	}
	var results []search.Result
	for _, h := range hits {
		i := slices.IndexFunc(a.Hits.Hits, func(fetched hit) bool { return fetched.ID == h.ID })
		if i < 0 {
			return nil, fmt.Errorf("%w: they were replaced during the search", errPartial)
		}
		doc := &a.Hits.Hits[i].Document
		page, err := doc.unpack()
		if err != nil {
			return nil, err
		}
		result := search.Result{URL: doc.URL, Title: doc.Title, Source: doc.Source, Score: search.RoundScore(h.Score)}
		search.Describe(&result, clauses, weights, doc.Lang, page.Blocks, func(block int) bool {
			_, found := slices.BinarySearch(page.Boilerplate, block)
			return found
		})
		results = append(results, result)
	}
	return results, nil
}

// nearest returns the word that is fewest slips from typo, and of those the commonest.
func (c *Cluster) nearest(ctx context.Context, typo string) (string, error) {
	a, err := c.ask(ctx, object{"size": 0, "query": terms("words", typo), "suggest": object{"near": object{"text": typo, "term": object{
		"field": "words", "suggest_mode": "always", "size": 100, "accuracy": 0, "prefix_length": 0, "min_word_length": 1,
	}}}}, nil)
	if err != nil {
		return "", err
	}
	if a.Hits.Total.Value > 0 { // as with title:word; the server never suggests the word itself
		return typo, nil
	}
	var best string
	var bestSlips, bestPages int
	for _, entry := range a.Suggest["near"] {
		for _, word := range entry.Options {
			slips, near := search.Slips(typo, word.Text)
			if near && !strings.HasPrefix(word.Text, stemMark) &&
				(best == "" || cmp.Or(slips-bestSlips, bestPages-word.Freq, cmp.Compare(word.Text, best)) < 0) {
				best, bestSlips, bestPages = word.Text, slips, word.Freq
			}
		}
	}
	return best, nil
}

// Page implements search.Engine. Of several pages with one URL, it returns the latest.
func (c *Cluster) Page(ctx context.Context, request search.PageRequest) (*search.Page, error) {
	url, queryText := request.URL, request.Query
	q, err := query.Parse(queryText)
	if err != nil {
		return nil, err
	}
	return read(ctx, c, func(ctx context.Context, _ *survey) (*search.Page, error) {
		a, err := c.ask(ctx, object{"query": terms("url", url), "size": 1, "sort": []object{{"updated": "desc"}, {"source": "asc"}}}, nil)
		if err != nil {
			return nil, err
		} else if len(a.Hits.Hits) == 0 {
			return nil, search.ErrNoPage
		}
		doc := &a.Hits.Hits[0].Document
		page, err := doc.unpack()
		if err != nil {
			return nil, err
		}
		return search.NewPage(q, doc.URL, doc.Source, doc.Title, doc.Lang, page.Blocks), nil
	})
}

// Sources implements search.Engine. A source that several publishers have is listed once.
func (c *Cluster) Sources(ctx context.Context) ([]search.Source, error) {
	return read(ctx, c, func(ctx context.Context, _ *survey) ([]search.Source, error) {
		var found struct {
			Sources struct{ Buckets []bucket }
		}
		_, err := c.ask(ctx, object{"size": 0, "aggs": object{"sources": object{
			"terms": object{"field": "source", "size": mostSources, "order": object{"_key": "asc"}},
			"aggs":  object{"updated": object{"max": object{"field": "updated"}}},
		}}}, &found)
		var sources []search.Source
		for _, b := range found.Sources.Buckets {
			sources = append(sources, search.Source{Location: b.Key, Pages: b.Pages, Updated: time.UnixMilli(int64(b.Updated.Value)).UTC()})
		}
		return sources, err
	})
}
