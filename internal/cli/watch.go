package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"websearch/internal/indexer"
	"websearch/internal/indexer/watch"
	"websearch/internal/printable"
)

// watchFlags are the flags that `index` and `serve` share.
type watchFlags struct {
	on    bool
	every time.Duration
}

func (f *watchFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&f.on, "watch", false, "keep every source fresh until stopped")
	flags.DurationVar(&f.every, "every", watch.DefaultEvery, "with --watch, refresh sites once in this `DURATION`, such as 6h")
}

func (f *watchFlags) check(flags *pflag.FlagSet) error {
	switch {
	case flags.Changed("every") && !f.on:
		return errors.New("--every needs --watch")
	case f.every <= 0:
		return errors.New("--every must be longer than nothing, such as 6h or 30m")
	}
	return nil
}

// run keeps an index fresh until ctx ends. The jobs are those that were named, with their credentials.
func (f *watchFlags) run(ctx context.Context, dir string, jobs []indexer.Job, r *indexRun) {
	headers := map[string]http.Header{}
	for _, job := range jobs {
		headers[job.Location] = job.Header
	}
	say := func(format string, args ...any) {
		if !r.quiet {
			fmt.Fprintln(r.Out, printable.String(fmt.Sprintf(format, args...)))
		}
	}
	watch.Run(ctx, dir, watch.Options{
		Every:   f.every,
		Headers: headers,
		Started: func(location string) { say("Watching %s", location) },
		Warn:    func(err error) { r.warnLine(printable.String(err.Error())) },
		Refreshed: func(done watch.Refresh) {
			report := done.Report
			if printRepair(r.Err, done.Location, report.Repair); done.Err != nil {
				r.printFailure(done.Location, report, done.Err)
				return
			}
			say("Indexed %s: %s in %.1f s; %d added, %d changed, %d removed, %d failed", done.Location,
				plural(report.Pages, "page"), done.Took.Seconds(), report.Added, report.Changed, report.Removed, len(report.Failed))
		},
	})
}

// beside starts watching, if that was asked for, beside a server. It returns a function that ends it.
func (f *watchFlags) beside(ctx context.Context, dir string, streams Streams) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	if f.on {
		watching.Go(func() { f.run(ctx, dir, nil, &indexRun{Streams: streams}) })
	}
	return func() {
		cancel()
		watching.Wait()
	}
}
