package opensearch

import (
	"context"
	"slices"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/rank"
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
	err = c.read(ctx, func(ctx context.Context, _ rank.Stats) error {
		places = map[string][]search.Place{}
		return c.scan(ctx, terms("keys", digests...), mostHits, func(h *hit) bool {
			entries, own := h.entries(), map[string]bool{}
			for i := range entries {
				for _, key := range index.EntryKeys(&entries[i]) {
					key = digest(key)
					own[key] = true
					places[key] = append(places[key], search.Place{URL: entries[i].URL, Source: h.field("source")})
				}
			}
			for _, key := range h.Fields["keys"] {
				if !own[key] {
					places[key] = append(places[key], search.Place{URL: entries[0].URL, Source: h.field("source")})
				}
			}
			return true
		})
	})
	for _, key := range digests {
		found = append(found, places[key])
	}
	return found, err
}

// Load implements search.Backend. If several publishers have the page, it returns the latest.
func (c *Cluster) Load(ctx context.Context, place search.Place) (page *search.Stored, err error) {
	err = c.read(ctx, func(ctx context.Context, _ rank.Stats) error {
		a, err := c.ask(ctx, object{"query": allOf(terms("keys", digest(index.AddressKey(place.URL))), terms("source", place.Source)), "size": 1, "sort": object{"updated": "desc"}})
		if err != nil {
			return err
		} else if len(a.Hits.Hits) == 0 {
			return search.ErrNoPage
		}
		found := &a.Hits.Hits[0].Source.Page
		d, w := found.open()
		entry := found.Entries[max(0, slices.IndexFunc(found.Entries, func(e doc.Entry) bool { return e.URL == place.URL }))]
		page = &search.Stored{Document: d, Entry: entry, Lang: w.Lang, Outline: w.Outline.Append(nil)}
		return nil
	})
	return page, err
}

// Sources implements search.Backend. A source that several publishers have is listed once.
func (c *Cluster) Sources(ctx context.Context) (sources []search.Source, err error) {
	err = c.read(ctx, func(ctx context.Context, _ rank.Stats) error {
		a, err := c.ask(ctx, object{"size": 0, "aggs": object{"sources": object{
			"terms": object{"field": "source", "size": mostSources, "order": object{"_key": "asc"}},
			"aggs":  object{"updated": object{"max": object{"field": "updated"}}, "bases": object{"terms": object{"field": "base_url", "size": 1}}},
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
