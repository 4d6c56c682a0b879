package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"websearch/internal/index"
	"websearch/internal/rank"
	"websearch/internal/walk"
)

const (
	// searchTimeout is for all the requests of one search.
	searchTimeout = 30 * time.Second
	// A shard gives up sooner, so that the cluster does not work on for nobody.
	shardTimeout = "20s"

	// mostHits is how many hits one request asks for; the server allows 10,000 unless told otherwise.
	mostHits = 1000
	// mostWeighedSources keeps a census within the server's limit on the buckets of a reply.
	mostWeighedSources = 100

	failedOnShards = "search_phase_execution_exception"
)

// errPartial is also what a search meets when a publish deletes the old index under it.
var errPartial = errors.New("the cluster searched only some of the pages")

var errReplaced = fmt.Errorf("%w: they were replaced during the search", errPartial)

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

// A bucket is the answer to an aggregation, or one group of pages in it.
type bucket struct {
	Key     string
	Pages   int `json:"doc_count"`
	Value   float64
	Buckets []bucket

	// The aggregations within it that have these names.
	Updated, Words struct{ Value float64 }
	Bases, Sources struct{ Buckets []bucket }
}

// ask sends one search to the alias, and accepts only a whole answer.
func (c *Cluster) ask(ctx context.Context, request object) (*answer, error) {
	a := &answer{}
	path := "/" + c.alias + "/_search?allow_partial_search_results=false&timeout=" + shardTimeout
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

// A survey describes all that is published. Indexes never change, so it holds while the alias has the
// same ones. One page of each names it in the field "edition", which makes that cheap to check.
type survey struct {
	rank.Stats
	languages []string
	edition   string
}

var editions = groupedBy("edition", mostHits)

// edition names the indexes that gave an answer with the aggregation editions. Those of older releases
// count only by their shards.
func (a *answer) edition() string {
	return fmt.Sprint(a.Shards.Total, a.Aggregations["editions"].Buckets)
}

func groupedBy(field string, most int) object {
	return object{"terms": object{"field": field, "size": most}}
}

func (c *Cluster) takeSurvey(ctx context.Context) (*survey, error) {
	sources := groupedBy("source", mostWeighedSources)
	sources["aggs"] = object{"words": object{"sum": object{"field": "length"}}}
	a, err := c.ask(ctx, object{"size": 0, "track_total_hits": true, "aggs": object{
		"readable": object{"filter": terms("format", format)},
		"analyses": groupedBy("analysis", mostHits),
		"words":    object{"sum": object{"field": "length"}},
		"sources":  sources, "editions": editions,
	}})
	outdated := fmt.Errorf("%s holds documents that were not published by this release of webSearch; "+
		"check the name, or have each of its publishers publish again with `webSearch publish %[1]s`", c)
	switch r := refused(err); {
	case isMissingIndex(err) && r.Index == c.alias, err == nil && a.Hits.Total.Value == 0:
		return nil, fmt.Errorf("%w at %s yet; make one with `webSearch publish %[2]s`", index.ErrNoIndex, c)
	case r.Type == failedOnShards && r.status == http.StatusBadRequest, // our fields have other types there
		err == nil && a.Aggregations["readable"].Pages != a.Hits.Total.Value:
		return nil, outdated
	case err != nil:
		return nil, err
	}
	s := &survey{edition: a.edition()}
	s.Stats = rank.Stats{Pages: a.Hits.Total.Value, Words: a.Aggregations["words"].Value, Languages: map[string]int{}, Sources: map[string]rank.Size{}}
	for _, b := range a.Aggregations["analyses"].Buckets {
		lang, analysis, _ := strings.Cut(b.Key, " ")
		if analysis != walk.Analysis(lang) {
			return nil, outdated
		}
		s.Languages[lang] = b.Pages
		s.languages = append(s.languages, lang)
	}
	for _, b := range a.Aggregations["sources"].Buckets {
		s.Sources[b.Key] = rank.Size{Pages: b.Pages, Words: b.Words.Value}
	}
	return s, nil
}

// read surveys the alias and runs the requests of one search. If a publish or a busy cluster gets in
// the way, it does it all again.
func (c *Cluster) read(ctx context.Context, run func(context.Context, *survey) error) error {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	return c.retry(ctx, searchAttempts, isPassing, func() error {
		s, err := c.takeSurvey(ctx)
		c.surveyed.Store(s)
		if err == nil {
			err = index.Guard(func() error { return run(ctx, s) })
		}
		if isDamage(err) {
			return fmt.Errorf("a page at %s is damaged; publish it again", c)
		}
		return err
	})
}

// reread is read for requests that check the edition, and so can try the latest survey first.
func (c *Cluster) reread(ctx context.Context, run func(context.Context, *survey) error) error {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	if s := c.surveyed.Load(); s != nil {
		err := index.Guard(func() error { return run(ctx, s) })
		if !isPassing(err) && !isDamage(err) && refused(err).status == 0 {
			return err
		}
	}
	return c.read(ctx, run)
}

func isPassing(err error) bool {
	r := refused(err)
	return isBusy(err) || isMissingIndex(err) || errors.Is(err, errPartial) || r.Type == failedOnShards && r.status != http.StatusBadRequest
}

func isDamage(err error) bool {
	_, damaged := errors.AsType[*index.DamageError](err)
	return damaged
}
