// Package site crawls a web site.
package site

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"websearch/internal/source"
	"websearch/internal/source/remote"
	"websearch/internal/source/site/robots"
	"websearch/internal/weburl"
)

// Defaults for the Options of a site.
const (
	DefaultConcurrency = 4
	DefaultMaxPages    = 1_000_000
)

// MaxConcurrency is far beyond what any site's owner would welcome.
const MaxConcurrency = 256

// tuning holds the waits and the longest limit of a crawl, so that tests can shorten them.
type tuning struct {
	remote.Waits
	quick  time.Duration // a run shorter than this is cheaper to repeat than to record in full
	growth int           // see maxGrowth
}

// site is one crawl. Its fields are settled before the first worker starts.
type site struct {
	options     source.Options
	session     source.Session
	tuning      tuning
	began       time.Time
	connections int
	host        *remote.Host
	stop        context.CancelCauseFunc // ends the crawl with an error
	robots      *robots.Rules
	scope       scope
	archives    *archives
}

// Crawl crawls from start, a normalized URL without credentials. The header goes to that URL's
// origin alone. An error means that the site could not be indexed, and the index must stay as it is.
func Crawl(ctx context.Context, start string, header http.Header, options source.Options, session source.Session) (source.Result, error) {
	return crawlSite(ctx, start, header, options, session, tuning{Waits: remote.UsualWaits(), quick: time.Second, growth: maxGrowth})
}

func crawlSite(parent context.Context, start string, header http.Header, options source.Options, session source.Session, tuned tuning) (source.Result, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	s := &site{options: options, session: session, tuning: tuned, began: time.Now(), stop: stop, archives: newArchives(session.Previous)}
	s.connections = min(max(cmp.Or(options.Concurrency, DefaultConcurrency), 1), MaxConcurrency)
	client := remote.NewClient(s.connections, tuned.Waits)
	defer client.Close()
	s.host = client.NewHost(s.connections, stop).WithHeader(weburl.Origin(start), header)

	result, err := s.crawl(ctx, start)
	if parent.Err() != nil {
		return source.Result{}, parent.Err()
	}
	// Whatever stopped the crawl also broke the requests that were under way.
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return source.Result{}, err
	}
	return result, nil
}

func (s *site) crawl(ctx context.Context, start string) (source.Result, error) {
	landing, err := s.land(ctx, start)
	if err != nil {
		return source.Result{}, err
	}
	w := newWalk(ctx, s, landing)

	var workers sync.WaitGroup
	workCtx, dismiss := context.WithCancel(ctx)
	defer func() { dismiss(); close(w.jobs); workers.Wait() }()
	for range cap(w.jobs) {
		workers.Go(func() {
			for n := range w.jobs {
				w.answers <- answer{n, s.visit(workCtx, n.url)}
			}
		})
	}

	// Linked pages come first, so that --max-pages takes them, and each has a page as its referrer.
	w.run(ctx)
	// Where --max-depth has left pages out, a sitemap would bring them all back.
	if !w.metDepthLimit() && !w.cutShort() {
		w.addSitemaps(ctx)
		w.run(ctx)
	}
	w.leaveOutByOption()
	unlinked := w.revisit(ctx)
	if ctx.Err() != nil {
		return source.Result{}, ctx.Err()
	}
	if err := w.checkStillUp(ctx); err != nil {
		return source.Result{}, err
	}
	return w.result(unlinked), nil
}

// count writes "1 page" or "2 pages".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
