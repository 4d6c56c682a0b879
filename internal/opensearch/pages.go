package opensearch

import (
	"context"
	"slices"
	"time"

	"websearch/internal/rank"
	"websearch/internal/search"
)

// Find implements search.Backend.
func (c *Cluster) Find(ctx context.Context, keys []string) (found [][]search.Place, err error) {
	err = c.read(ctx, func(ctx context.Context, _ rank.Stats) error {
		found = nil
		for batch := range slices.Chunk(keys, mostBuckets) {
			digests, places := make([]string, len(batch)), map[string][]search.Place{}
			for i, key := range batch {
				digests[i] = digest(key)
			}
			err := c.scan(ctx, terms("keys", digests...), mostHits, func(h *hit) bool {
				for _, key := range h.Fields["keys"] {
					places[key] = append(places[key], h.place())
				}
				return true
			})
			if err != nil {
				return err
			}
			for _, key := range digests {
				found = append(found, places[key])
			}
		}
		return nil
	})
	return found, err
}

// Load implements search.Backend. If several publishers have the page, it returns the latest.
func (c *Cluster) Load(ctx context.Context, place search.Place) (page *search.Stored, err error) {
	err = c.read(ctx, func(ctx context.Context, _ rank.Stats) error {
		a, err := c.ask(ctx, object{"query": allOf(terms("url", place.URL), terms("source", place.Source)), "size": 1, "sort": object{"updated": "desc"}}, nil)
		if err != nil {
			return err
		} else if len(a.Hits.Hits) == 0 {
			return search.ErrNoPage
		}
		s := &a.Hits.Hits[0].Stored
		page = &search.Stored{Document: s.listed(s.open().Packed().Unpack()), Lang: s.Lang, Outline: s.Outline}
		return nil
	})
	return page, err
}

// Sources implements search.Backend. A source that several publishers have is listed once.
func (c *Cluster) Sources(ctx context.Context) (sources []search.Source, err error) {
	var found struct{ Sources buckets }
	err = c.read(ctx, func(ctx context.Context, _ rank.Stats) error {
		_, err := c.ask(ctx, object{"size": 0, "aggs": object{"sources": object{
			"terms": object{"field": "source", "size": mostBuckets, "order": object{"_key": "asc"}},
			"aggs":  object{"number": object{"max": object{"field": "updated"}}, "inner": object{"terms": object{"field": "base_url", "size": 1}}},
		}}}, &found)
		return err
	})
	for _, b := range found.Sources.Buckets {
		source := search.Source{Location: b.Key, Pages: b.Pages, Updated: time.UnixMilli(int64(b.Number.Value)).UTC()}
		for _, base := range b.Inner.Buckets {
			source.BaseURL = base.Key
		}
		sources = append(sources, source)
	}
	return sources, err
}
