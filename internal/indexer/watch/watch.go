// Package watch keeps every source of an index fresh: folders as they change, and sites by the clock.
//
// Each source has a goroutine of its own, so a long crawl does not hold up a saved note. The index
// is locked only while one of them is at work, and they all give way to a user's command.
package watch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"websearch/internal/index"
	"websearch/internal/indexer"
)

// DefaultEvery is how often sites are refreshed, unless Options say otherwise.
const DefaultEvery = 24 * time.Hour

// lookInterval is how often the list of sources and the top of each folder are looked at.
const lookInterval = 500 * time.Millisecond

// Options say how often to refresh, and whom to tell. The functions are called one at a time.
type Options struct {
	// Every is how often a site is crawled, and a folder is gone through in case a change went unreported.
	Every time.Duration
	// Headers holds the credentials of the sites that need them, by location.
	Headers map[string]http.Header

	Started   func(location string)
	Refreshed func(Refresh)
	Warn      func(error)
}

// A Refresh is one that changed a source, or failed in a way that the one before did not.
type Refresh struct {
	Location string
	Report   *indexer.Report
	Err      error
	Took     time.Duration
}

type watcher struct {
	Options
	dir    string
	writer *sharedWriter

	telling      sync.Mutex
	outOfWatches sync.Once
}

// A follower is the goroutine of one source.
type follower struct {
	spec []byte
	stop func() // and wait for it
}

// Run keeps the index in dir fresh until ctx ends. It follows the sources that other commands add,
// change and remove meanwhile, and waits for an index that is not there yet.
func Run(ctx context.Context, dir string, options Options) {
	w := &watcher{Options: options, dir: dir, writer: &sharedWriter{dir: dir}}
	followers := map[string]follower{}
	defer func() {
		for _, f := range followers {
			f.stop()
		}
	}()
	var warned error
	for {
		sources, err := w.sources(ctx)
		if err == nil {
			w.follow(ctx, followers, sources)
		} else if ctx.Err() == nil && !sameError(err, warned) {
			w.warn(err)
		}
		if warned = err; !sleep(ctx, lookInterval) {
			return
		}
	}
}

func (w *watcher) sources(ctx context.Context) ([]index.Source, error) {
	sources, err := index.Sources(w.dir)
	if errors.Is(err, index.ErrNoIndex) {
		return nil, nil
	}
	if _, damaged := errors.AsType[*index.DamageError](err); damaged {
		err = w.writer.use(ctx, func(_ context.Context, writer *index.Writer) error { // opening it recovers the list
			sources = writer.Sources()
			return nil
		})
	}
	return sources, err
}

// follow starts and stops followers until there is one for each source as it is now.
func (w *watcher) follow(ctx context.Context, followers map[string]follower, sources []index.Source) {
	specs := map[string][]byte{}
	for _, source := range sources {
		specs[source.Location] = source.Spec
	}
	for location, f := range followers {
		if !bytes.Equal(f.spec, specs[location]) {
			f.stop()
			delete(followers, location)
		}
	}
	for _, source := range sources {
		if _, followed := followers[source.Location]; !followed {
			followers[source.Location] = follower{source.Spec, start(ctx, func(ctx context.Context) { w.keep(ctx, source) })}
		}
	}
}

func (w *watcher) keep(ctx context.Context, source index.Source) {
	spec, err := indexer.SpecOf(source)
	if err != nil {
		w.warn(err)
		return
	}
	w.tell(func() { w.Started(spec.Location) })
	k := &keeper{watcher: w, spec: spec}
	if spec.Kind().IsRemote() {
		k.keepSite(ctx)
	} else {
		k.keepFolder(ctx, openTree(spec))
	}
}

func (w *watcher) tell(call func()) {
	w.telling.Lock()
	defer w.telling.Unlock()
	call()
}

func (w *watcher) warn(err error) { w.tell(func() { w.Warn(err) }) }

// sameError reports whether telling a user of both errors would only repeat the message.
func sameError(a, b error) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

// start runs work in a goroutine, and returns a function that stops it and waits for it.
func start(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { work(ctx) })
	return func() {
		cancel()
		done.Wait()
	}
}

// sleep reports whether ctx is still going after a time.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
