package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"websearch/internal/index"
)

// tidyTimeout is how long a failed or interrupted publish spends on clearing up.
const tidyTimeout = 10 * time.Second

// A Job is one publisher's pages, to take the place of all that it published before.
type Job struct {
	Publisher string
	Sources   []index.OpenSource
	Shards    int                   // 0 leaves it to the cluster
	Progress  func(done, total int) // may be nil
}

// A Report says what a publish did.
type Report struct {
	Pages    int
	Replaced bool     // the publisher had pages under the alias before
	Others   []string // the other publishers under it
	Outdated []string // those of them whose pages another release published
}

// Publish fills a new index, and then in one step puts it under the alias and deletes the
// publisher's old one. A job with no pages only deletes. After an error the alias is as it was,
// unless the error says otherwise.
func (c *Cluster) Publish(ctx context.Context, job Job) (*Report, error) {
	if err := checkPublisher(job.Publisher); err != nil {
		return nil, err
	}
	before, err := c.list(ctx, job.Publisher)
	if err != nil {
		return nil, err
	}
	report := &Report{Replaced: len(before.live) > 0, Others: before.others, Outdated: before.outdated}
	for _, source := range job.Sources {
		report.Pages += source.Pages()
	}
	if report.Pages == 0 {
		return report, c.swap(ctx, job.Publisher, "")
	}

	// A server that could make the swap says that there is no such index yet.
	name, swapping := c.indexName(), false
	if err := c.change(ctx, stopFilling(name)); refused(err).status == http.StatusBadRequest {
		return nil, fmt.Errorf("publishing needs OpenSearch 2.12 or later, and nothing was sent: %w", err)
	}
	if _, err := c.discard(ctx, job.Publisher, before.unfinished); err != nil {
		return nil, err
	}
	if err = c.fill(ctx, name, job, report.Pages); err == nil {
		swapping, err = true, c.swap(ctx, job.Publisher, name)
	}
	if err == nil {
		return report, nil
	}
	if isMissingIndex(err) || refused(err).status == http.StatusNotFound {
		err = errors.New("the new index was deleted before it was full; another publish of the same pages has probably taken over")
	}

	// A swap may have been made although its reply was lost. What cannot be cleared away now is
	// left for the next publish.
	tidy, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
	defer cancel()
	live, tidyErr := c.discard(tidy, job.Publisher, []string{name})
	switch {
	case live:
		return report, nil
	case swapping && tidyErr != nil:
		return nil, fmt.Errorf("%w; %s has either all of the old pages or all of the new, so publish again", err, c.alias)
	}
	return nil, fmt.Errorf("%w; %s is as it was", err, c.alias)
}

// fill makes an index and returns when all of the job's pages can be found in it.
func (c *Cluster) fill(ctx context.Context, name string, job Job, total int) error {
	made := stamp{c.alias, job.Publisher, format, map[string]string{}}
	for _, source := range job.Sources {
		for _, segment := range source.Open {
			made.Analyses[segment.Lang] = segment.Analysis
		}
	}
	create := definition(made, job.Shards)
	create["aliases"] = object{fillingAlias(name): object{}}
	if err := c.insist(ctx, http.MethodPut, "/"+name, create, &object{}); err != nil {
		return err
	}

	var counting sync.Mutex
	done := 0
	err := eachBatch(ctx, job, name, func(batch []item) error {
		err := c.send(ctx, fillingAlias(name), batch)
		counting.Lock()
		defer counting.Unlock()
		done += len(batch)
		if job.Progress != nil {
			job.Progress(done, total)
		}
		return err
	})
	if err != nil {
		return err
	}

	var refreshed struct {
		Shards struct{ Failed int } `json:"_shards"`
	}
	if err := c.insist(ctx, http.MethodPost, "/"+name+"/_refresh", nil, &refreshed); err != nil {
		return err
	}
	var counted struct{ Count int }
	if err := c.insist(ctx, http.MethodGet, "/"+name+"/_count", nil, &counted); err != nil {
		return err
	}
	if refreshed.Shards.Failed > 0 {
		return fmt.Errorf("%d shards of the new index could not be made ready", refreshed.Shards.Failed)
	} else if counted.Count != total {
		return fmt.Errorf("the cluster has %d of the %d pages that it accepted", counted.Count, total)
	}
	return nil
}
