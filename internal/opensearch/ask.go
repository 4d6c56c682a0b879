//go:build ignore

package opensearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"websearch/internal/index"
)

const (
	// searchTimeout is for all the requests of one search.
	searchTimeout = 30 * time.Second
	// A shard gives up sooner, so that the cluster does not work on for nobody.
	shardTimeout = "20s"

	failedOnShards = "search_phase_execution_exception"
)

// errPartial is also what a search meets when a publish deletes the old index under it.
var errPartial = errors.New("the cluster searched only some of the pages")

// An answer is the reply to a search.
type answer struct {
	TimedOut bool `json:"timed_out"`
	Shards   struct {
		Total, Successful int
		Failures          []struct{ Reason cause }
	} `json:"_shards"`
	Hits struct {
		Total struct{ Value int }
		Hits  []hit
	}
	Aggregations json.RawMessage
	Suggest      map[string][]struct {
		Options []struct {
			Text string
			Freq int
		}
	}
}

type hit struct {
	ID       string   `json:"_id"`
	Score    float64  `json:"_score"`
	Document document `json:"_source"`
	Sort     []any
}

type bucket struct {
	Key     string
	Pages   int `json:"doc_count"`
	Updated struct{ Value float64 }
}

// ask sends one search to the alias, and accepts only a whole answer.
func (c *Cluster) ask(ctx context.Context, request object, aggregations any) (*answer, error) {
	a := &answer{}
	if err := c.call(ctx, http.MethodPost, "/"+c.alias+"/_search?allow_partial_search_results=false&timeout="+shardTimeout, request, a); err != nil {
		return nil, err
	}
	switch {
	case a.TimedOut:
		return nil, fmt.Errorf("the search timed out on %s", c.server)
	case len(a.Shards.Failures) > 0:
		return nil, fmt.Errorf("%w: %s", errPartial, c.safe(a.Shards.Failures[0].Reason.String()))
	case a.Shards.Successful < a.Shards.Total:
		return nil, fmt.Errorf("%w: %d of %d shards answered", errPartial, a.Shards.Successful, a.Shards.Total)
	case a.Shards.Total == 0, aggregations != nil && json.Unmarshal(a.Aggregations, aggregations) != nil:
		return nil, c.notOpenSearch()
	}
	return a, nil
}

// A survey is what the alias holds.
type survey struct {
	pages     int
	languages []string
}

// survey is asked before every search. Published indexes never change, so their shards answer
// it from their caches.
func (c *Cluster) survey(ctx context.Context) (*survey, error) {
	var found struct {
		Readable struct {
			Pages     int `json:"doc_count"`
			Languages struct{ Buckets []struct{ Key string } }
		}
	}
	a, err := c.ask(ctx, object{"size": 0, "track_total_hits": true, "aggs": object{"readable": object{
		"filter": object{"term": object{"format": format}},
		"aggs":   object{"languages": object{"terms": object{"field": "lang", "size": 100}}},
	}}}, &found)
	r, _ := errors.AsType[*refusal](err)
	switch {
	case isMissingIndex(err) && r.index == c.alias, err == nil && a.Hits.Total.Value == 0:
		return nil, fmt.Errorf("%w at %s yet; make one with `webSearch publish %[2]s`", index.ErrNoIndex, c)
	case r != nil && r.kind == failedOnShards && r.status == http.StatusBadRequest, // our fields have other types there
		err == nil && found.Readable.Pages != a.Hits.Total.Value:
		return nil, fmt.Errorf("%s holds documents that were not published by this release of webSearch; "+
			"check the name, or publish them again", c)
	case err != nil:
		return nil, err
	}
	s := &survey{pages: found.Readable.Pages}
	for _, language := range found.Readable.Languages.Buckets {
		s.languages = append(s.languages, language.Key)
	}
	return s, nil
}

// read runs the requests of one search. If a publish or a busy cluster gets in the way, it runs
// them all again.
func read[T any](ctx context.Context, c *Cluster, run func(context.Context, *survey) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	passing := func(err error) bool {
		r, refused := errors.AsType[*refusal](err)
		return isBusy(err) || isMissingIndex(err) || errors.Is(err, errPartial) ||
			refused && r.kind == failedOnShards && r.status != http.StatusBadRequest && !isTooManyClauses(err)
	}
	err = c.retry(ctx, searchAttempts, passing, func() error {
		s, err := c.survey(ctx)
		if err == nil {
			result, err = run(ctx, s)
		}
		return err
	})
	return result, err
}
