package opensearch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/search"
)

// mostSources is within the server's limit on the buckets of a reply.
const mostSources = 32_000

// Find implements search.Backend.
func (c *Cluster) Find(ctx context.Context, keys []string) (found [][]search.Place, err error) {
	digests := make([]string, len(keys))
	for i, key := range keys {
		digests[i] = digest(key)
	}
	var places map[string][]search.Place
	err = c.read(ctx, func(ctx context.Context, _ *survey) error {
		places = map[string][]search.Place{}
		return c.scan(ctx, terms("keys", digests...), nil, parts{}, mostHits, func(p *page) bool {
			for key, entry := range p.eachKey {
				places[key] = append(places[key], search.Place{URL: entry.URL, Source: p.source})
			}
			return true
		})
	})
	for _, key := range keys {
		found = append(found, slices.Compact(places[key]))
	}
	return found, err
}

// Load implements search.Backend. If several publishers have the page, it returns the latest.
func (c *Cluster) Load(ctx context.Context, place search.Place) (stored *search.Stored, err error) {
	err = c.read(ctx, func(ctx context.Context, _ *survey) error {
		stored = nil
		request := allOf(terms("keys", digest(index.AddressKey(place.URL))), terms("source", place.Source))
		return c.scan(ctx, request, object{"updated": "desc"}, parts{Whole: true}, 1, func(p *page) bool {
			at := slices.IndexFunc(p.entries, func(e doc.Entry) bool { return e.URL == place.URL })
			if at >= 0 {
				stored = &search.Stored{Document: openRecord(p.record).Packed().Unpack(), Entry: p.entries[at], Lang: p.lang, Outline: p.outline}
				stored.Title = cmp.Or(p.title, stored.Title)
			}
			return at < 0
		})
	})
	if err == nil && stored == nil {
		return nil, search.ErrNoPage
	}
	return stored, err
}

// Sources implements search.Backend. A source that several publishers have is listed once.
func (c *Cluster) Sources(ctx context.Context) (sources []search.Source, err error) {
	err = c.read(ctx, func(ctx context.Context, _ *survey) error {
		a, err := c.ask(ctx, object{"size": 0, "aggs": object{"sources": object{
			"terms": object{"field": "source", "size": mostSources, "order": object{"_key": "asc"}},
			"aggs":  object{"updated": object{"max": object{"field": "updated"}}, "bases": groupedBy("base_url", 1)},
		}}})
		if err != nil {
			return err
		}
		for _, b := range a.Aggregations["sources"].Buckets {
			source := search.Source{Location: b.Key, Pages: b.Pages, Updated: time.UnixMilli(int64(b.Updated.Value)).UTC()}
			for _, base := range b.Bases.Buckets {
				source.BaseURL = base.Key
			}
			sources = append(sources, source)
		}
		return nil
	})
	return sources, err
}
