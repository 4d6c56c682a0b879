package watch

import (
	"context"
	"time"

	"websearch/internal/index"
	"websearch/internal/indexer"
)

const (
	// firstSiteRetry is the wait after a crawl has failed. It doubles each time, up to Every.
	firstSiteRetry = 15 * time.Minute
	// longestSleep is short because a timer stands still while a laptop sleeps.
	longestSleep = time.Minute
)

// A keeper refreshes one source.
type keeper struct {
	*watcher
	spec    indexer.Spec
	failure error // of the last refresh
}

// refresh runs a job on the source as it is saved by then, which another command may have changed
// or removed. It returns an empty report if there was nothing to do.
func (k *keeper) refresh(ctx context.Context, job indexer.Job) Refresh {
	r := Refresh{Location: k.spec.Location, Report: &indexer.Report{}}
	job.Header, job.Progress = k.Headers[r.Location], func(indexer.Step, int, int) {}
	r.Err = k.writer.use(ctx, func(ctx context.Context, writer *index.Writer) (err error) {
		saved, known := writer.Source(r.Location)
		if !known {
			return nil
		}
		if job.Spec, err = indexer.SpecOf(saved); err != nil {
			return err
		}
		start := time.Now()
		r.Report, err = indexer.Run(ctx, writer, job)
		r.Took = time.Since(start)
		return err
	})
	if r.Err != nil && ctx.Err() != nil {
		return r
	}
	if !sameError(r.Err, k.failure) || r.Report.Repair != nil || r.Err == nil && r.Report.HasChanges() {
		k.tell(func() { k.Refreshed(r) })
	}
	k.failure = r.Err
	return r
}

// keepSite crawls a site whenever its last refresh, by any command, is older than Every.
func (k *keeper) keepSite(ctx context.Context) {
	var notBefore time.Time
	retry := firstSiteRetry
	for ctx.Err() == nil {
		if wait := max(time.Until(notBefore), k.Every-k.age()); wait > 0 {
			sleep(ctx, min(wait, longestSleep))
			continue
		}
		pause := k.Every
		if k.refresh(ctx, indexer.Job{}).Err == nil {
			retry = firstSiteRetry
		} else {
			pause, retry = min(retry, k.Every), min(2*retry, k.Every)
		}
		notBefore = time.Now().Add(pause).Round(0) // by the wall clock
	}
}

// age returns how long ago the source was refreshed. A time in the future says nothing.
func (k *keeper) age() time.Duration {
	sources, _ := index.Sources(k.dir)
	for _, source := range sources {
		if age := time.Since(source.Updated); source.Location == k.spec.Location && age >= 0 {
			return age
		}
	}
	return k.Every
}
