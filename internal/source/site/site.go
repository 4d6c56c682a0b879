// Package site crawls a web site.
package site

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"websearch/internal/doc"
	"websearch/internal/source"
	"websearch/internal/source/site/robots"
	"websearch/internal/weburl"
)

// Defaults for the Options of a site.
const (
	DefaultConcurrency = 4
	DefaultMaxPages    = 1_000_000
)

// Limits that no option moves. docs/crawling.md lists them.
const (
	maxConcurrency = 256
	maxRedirects   = 10
	maxURLLength   = 2048
	maxWait        = 5 * time.Minute  // the longest Crawl-delay or Retry-After that is sat out
	maxFirstWait   = 10 * time.Second // likewise before the start page has come, while the user is watching
)

// timing holds the waits of a crawl, so that tests can shorten them.
type timing struct {
	timeout time.Duration // for one request
	backOff time.Duration // before the first retry; it doubles for each later one
	quick   time.Duration // a run shorter than this is cheaper to repeat than to record in full
}

// site is one crawl. Its fields are settled before the first worker starts.
type site struct {
	options source.Options
	session source.Session
	timing  timing
	began   time.Time
	host    *host
	robots  *robots.Rules
	scope   scope
}

// Crawl crawls from start, a normalized URL without credentials. The header goes to that URL's
// origin alone. An error means that the site could not be indexed, and the index must stay as it is.
func Crawl(ctx context.Context, start string, header http.Header, options source.Options, session source.Session) (source.Result, error) {
	waits := timing{timeout: 30 * time.Second, backOff: 250 * time.Millisecond, quick: time.Second}
	return crawlSite(ctx, start, header, options, session, waits)
}

func crawlSite(parent context.Context, start string, header http.Header, options source.Options, session source.Session, waits timing) (source.Result, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	session.Resumed = worthResuming(session)
	s := &site{options: options, session: session, timing: waits, began: time.Now()}
	connections := min(max(cmp.Or(options.Concurrency, DefaultConcurrency), 1), maxConcurrency)
	s.host = newHost(weburl.Origin(start), header, connections, waits, stop)
	defer s.host.client.Close()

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
	w := newWalk(s, landing)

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
	w.pardon()
	w.run(ctx)
	// Where --max-depth has left pages out, a sitemap would bring them all back.
	if !w.metDepthLimit() && !w.cutShort() {
		w.addSitemaps(ctx)
		w.run(ctx)
	}
	if w.mayHaveMissedLinks {
		w.addPrevious()
		w.run(ctx)
	}
	result := w.result()
	lost := w.losses(result.Pages)
	if lost.most() || lost.allButStart() { // too much to lose for want of a link
		w.addPrevious()
		w.run(ctx)
		result = w.result()
		lost = w.losses(result.Pages)
	}
	if ctx.Err() != nil {
		return source.Result{}, ctx.Err()
	}
	if err := w.checkLosses(ctx, lost); err != nil {
		return source.Result{}, err
	}
	return result, nil
}

// worthResuming returns the pages of an interrupted run that need not be asked for again. What
// stopped it may have been an outage, so an indexed page that it found redirected, empty or turned
// into a copy of others is not among them.
func worthResuming(session source.Session) map[string]*source.Page {
	copies := map[doc.ID]int{}
	for _, page := range session.Resumed {
		copies[page.Text]++
	}
	if copies[doc.ID{}] == len(session.Resumed) {
		return nil // a run that found nothing to index would fail again, though the site had been put right
	}
	resumed := maps.Clone(session.Resumed)
	maps.DeleteFunc(resumed, func(address string, page *source.Page) bool {
		previous := session.Previous[address]
		return previous != nil && previous.Text != doc.ID{} && previous.Text != page.Text &&
			(page.Text == doc.ID{} || copies[page.Text] > 1)
	})
	return resumed
}

// count writes "1 page" or "2 pages".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
