package opensearch

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/rank"
)

const (
	// searchTimeout is for all the requests of one search.
	searchTimeout = 30 * time.Second
	// A shard gives up sooner, so that the cluster does not work on for nobody.
	shardTimeout = "20s"

	// mostHits is how many hits one request asks for; the server allows 10,000 unless told otherwise.
	mostHits = 1000

	failedOnShards = "search_phase_execution_exception"
)

// errPartial is also what a search meets when a publish deletes the old index under it.
var errPartial = errors.New("the cluster searched only some of the pages")

// An answer is the reply to a search.
type answer struct {
	TimedOut bool `json:"timed_out"`
	Shards   struct {
		Total, Successful int
		Failures          []struct{ Reason refusal }
	} `json:"_shards"`
	Hits struct {
		Total struct{ Value int }
		Hits  []hit
	}
	Aggregations map[string]bucket
	Suggest      map[string][]struct{ Options []struct{ Text string } }
}

type hit struct {
	ID     string                `json:"_id"`
	Score  float32               `json:"_score"`
	Source struct{ Page stored } `json:"_source"`
	Fields map[string][]string
	Sort   json.RawMessage
}

func (h *hit) field(name string) string { return strings.Join(h.Fields[name], "") }

func (h *hit) entries() []doc.Entry {
	data, _ := hex.DecodeString(h.field("entries"))
	return index.ReadEntries(nil, data, h.field("url"), doc.Type(h.field("type")))
}

// A bucket is the answer to an aggregation, or one group of pages in it.
type bucket struct {
	Key     string
	Pages   int `json:"doc_count"`
	Value   float64
	Buckets []bucket

	// The aggregations within it that have these names.
	Plain, Repeating struct {
		Pages int `json:"doc_count"`
	}
	Updated        struct{ Value float64 }
	Words          struct{ Value float64 }
	Bases, Sources struct{ Buckets []bucket }
}

// ask sends one search to the alias, and accepts only a whole answer.
func (c *Cluster) ask(ctx context.Context, request object) (*answer, error) {
	a, path := &answer{}, "/"+c.alias+"/_search?allow_partial_search_results=false&timeout="+shardTimeout
	if request["track_scores"] == true {
		path += "&search_type=dfs_query_then_fetch" // or each shard would judge a word's rarity by itself
	}
	if err := c.call(ctx, http.MethodPost, path, request, a); err != nil {
		return nil, err
	}
	switch {
	case a.TimedOut:
		return nil, fmt.Errorf("the search timed out on %s", c.server)
	case len(a.Shards.Failures) > 0:
		return nil, fmt.Errorf("%w: %s", errPartial, c.safe(a.Shards.Failures[0].Reason.root().Reason))
	case a.Shards.Successful < a.Shards.Total:
		return nil, fmt.Errorf("%w: %d of %d shards answered", errPartial, a.Shards.Successful, a.Shards.Total)
	case a.Shards.Total == 0:
		return nil, c.notOpenSearch()
	}
	return a, nil
}

// scan passes yield the pages that a query finds, without their texts, until it returns false.
func (c *Cluster) scan(ctx context.Context, q object, batch int, yield func(*hit) bool) error {
	request := object{"query": q, "size": batch, "sort": []string{"_score", "url", "source", "id"}, "track_scores": true, "track_total_hits": false,
		// Any stored field, even _id, would make the server inflate each page.
		"stored_fields": "_none_", "docvalue_fields": []string{"id", "url", "source", "lang", "type", "face", "keys", "entries"}}
	for {
		a, err := c.ask(ctx, request)
		if err != nil {
			return err
		}
		for _, h := range a.Hits.Hits {
			if request["search_after"] = h.Sort; !yield(&h) {
				return nil
			}
		}
		if len(a.Hits.Hits) < batch {
			return nil
		}
	}
}

// survey is asked before every search. Published indexes never change, so their shards answer
// it from their caches.
func (c *Cluster) survey(ctx context.Context) (stats rank.Stats, err error) {
	a, err := c.ask(ctx, object{"size": 0, "track_total_hits": true, "aggs": object{
		"readable":  object{"filter": terms("format", format)},
		"languages": object{"terms": object{"field": "lang", "size": mostHits}},
		"words":     object{"sum": object{"field": "length"}},
		"sources":   bySource(object{"words": object{"sum": object{"field": "length"}}}),
	}})
	switch r := refused(err); {
	case isMissingIndex(err) && r.Index == c.alias, err == nil && a.Hits.Total.Value == 0:
		return stats, fmt.Errorf("%w at %s yet; make one with `webSearch publish %[2]s`", index.ErrNoIndex, c)
	case r.Type == failedOnShards && r.status == http.StatusBadRequest, // our fields have other types there
		err == nil && a.Aggregations["readable"].Pages != a.Hits.Total.Value:
		return stats, fmt.Errorf("%s holds documents that were not published by this release of webSearch; "+
			"check the name, or have each of its publishers publish again with `webSearch publish %[1]s`", c)
	case err != nil:
		return stats, err
	}
	stats = rank.Stats{Pages: a.Hits.Total.Value, Words: a.Aggregations["words"].Value, Languages: map[string]int{}, Sources: map[string]rank.Size{}}
	for _, b := range a.Aggregations["languages"].Buckets {
		stats.Languages[b.Key] = b.Pages
	}
	for _, b := range a.Aggregations["sources"].Buckets {
		stats.Sources[b.Key] = rank.Size{Pages: b.Pages, Words: b.Words.Value}
	}
	return stats, nil
}

// bySource works out some aggregations for each of the largest sources. A cluster limits the buckets of a request.
func bySource(aggregations object) object {
	const most = 100
	return object{"terms": object{"field": "source", "size": most}, "aggs": aggregations}
}

func (b bucket) census() postings.Census {
	return postings.Census{Pages: b.Pages, InFrame: b.Pages - b.Plain.Pages, Repeating: b.Repeating.Pages}
}

// read runs the requests of one search. If a publish or a busy cluster gets in the way, it runs
// them all again.
func (c *Cluster) read(ctx context.Context, run func(context.Context, rank.Stats) error) error {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	passing := func(err error) bool {
		r := refused(err)
		return isBusy(err) || isMissingIndex(err) || errors.Is(err, errPartial) || r.Type == failedOnShards && r.status != http.StatusBadRequest
	}
	return c.retry(ctx, searchAttempts, passing, func() error {
		stats, err := c.survey(ctx)
		if err == nil {
			err = index.Guard(func() error { return run(ctx, stats) })
		}
		if _, damaged := errors.AsType[*index.DamageError](err); damaged {
			return fmt.Errorf("a page at %s is damaged; publish it again", c)
		}
		return err
	})
}
