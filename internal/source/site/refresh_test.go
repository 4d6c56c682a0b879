package site

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"websearch/internal/source"
)

func TestRefreshFollowsStoredLinks(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "a", "dated", "photo.png", "lost"), "/a": linking("a", "b"), "/b": "old"})
	w.handle("/dated", func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-Modified-Since") == "" && w.previous != nil {
			t.Error("no If-Modified-Since")
		}
		http.ServeContent(out, r, "x.html", time.Unix(1e9, 0), strings.NewReader("dated"))
	})
	w.crawl("/")
	first := w.result
	w.crawl("/")
	if w.bodies != 0 || !reflect.DeepEqual(w.result, first) {
		t.Errorf("a refresh downloaded %d pages, or changed the result", w.bodies)
	}

	old := w.wantPage("/b", source.Fetched, "").Text
	w.page("/b", linking("new", "c"))
	w.page("/c", "c")
	w.crawl("/")
	w.wantIndexed("/ /a /b /c /dated")
	if w.bodies != 2 || w.wantPage("/b", source.Fetched, "").Text == old {
		t.Errorf("downloaded %d pages, or kept the old text", w.bodies)
	}
}

func TestRefreshRemovesTheGoneAndKeepsTheFailed(t *testing.T) {
	t.Parallel()
	w := newWeb(t, map[string]string{"/behind": "behind", "/moved": "moved", "/unlinked": "unlinked"})
	w.fan(7)
	w.page("/p2", linking("two", "behind"))
	w.redirect("/p5", "/moved")
	w.page("/p6", linking("six", "unlinked"))
	w.crawl("/")

	w.waits.Timeout = time.Second
	w.handle("/p0", status(404))
	w.handle("/p1", status(410))
	w.handle("/p2", status(503))
	w.handle("/p3", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	w.handle("/p4", status(403))
	w.handle("/p5", status(500))
	w.page("/p6", "six")
	w.crawl("/")
	w.wantIndexed("/ /p2 /p3 /p4 /p6 /behind /moved")
	w.wantPage("/p3", source.Failed, "timed out")

	w.handle("/p3", status(500))
	w.crawl("/") // failing twice is no different
	w.wantIndexed("/ /p2 /p3 /p4 /p6 /behind /moved")

	w.page("/p2", linking("two", "behind"))
	w.crawl("/")
	if w.wantPage("/p2", source.Fetched, "").Reason != "" || w.bodies != 0 {
		t.Errorf("a page that is back still has a reason, or %d were downloaded", w.bodies)
	}
}

func TestRefreshKeepsWhatAFailureHides(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "a"), "/a": "a", "/sitemap.xml": urlset("ORIGIN/b", "ORIGIN/c"), "/b": "b", "/c": "c"})
	w.crawl("/")
	w.handle("/c", status(404))
	for _, broken := range []http.HandlerFunc{status(500), status(403), status(200)} {
		w.handle("/sitemap.xml", broken)
		w.crawl("/")
		w.wantIndexed("/ /a /b")
		w.wantNote("sitemap.xml could not be read")
	}
	w.handle("/sitemap.xml", status(404))
	w.crawl("/")
	w.wantIndexed("/ /a")

	w.page("/", linking("home", "hub")) // a is now linked from a new page, which fails
	w.handle("/hub", status(500))
	for range 2 {
		w.crawl("/")
		w.wantIndexed("/ /a")
	}
}

func TestOutagesRemoveNothing(t *testing.T) {
	everyPage := func(w *web, handler http.HandlerFunc) {
		for i := range 40 {
			w.handle(fmt.Sprint("/p", i), handler)
		}
	}
	partWay := func(handler http.HandlerFunc) func(*web) {
		return func(w *web) {
			w.onRequest(func(r *http.Request) {
				if r.URL.Path == "/p10" {
					w.handle("/", handler)
					everyPage(w, handler)
				}
			})
		}
	}
	for _, c := range []struct {
		want   string
		breaks func(*web)
	}{
		{"nothing was fetched", func(w *web) { w.server.Close() }},
		{"start page answered 404", func(w *web) { w.handle("/", status(404)) }},
		{"stopped answering part way", partWay(status(502))},
		{"stopped answering part way", partWay(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })},
		{"404", func(w *web) {
			for i := range 5 {
				w.handle(fmt.Sprint("/p3", i), func(out http.ResponseWriter, r *http.Request) {
					w.handle("/", status(404))
					http.NotFound(out, r)
				})
			}
		}},
	} {
		w := newWeb(t, nil)
		w.fan(40)
		w.crawl("/")
		c.breaks(w)
		w.wantError("/", c.want)

		if c.want != "nothing was fetched" { // what the failed run saved must not outlast the outage
			w.onRequest(nil)
			w.fan(40)
			before := w.result
			if w.crawl("/"); !reflect.DeepEqual(w.result, before) {
				t.Errorf("after %q the pages differ", c.want)
			}
		}
	}
}

func TestManyBrokenPagesAreNoOutage(t *testing.T) {
	w := newWeb(t, nil)
	w.fan(60)
	w.crawl("/")
	for i := range 50 {
		w.handle(fmt.Sprint("/p", i), status(map[bool]int{true: 500, false: 404}[i < 20]))
	}
	w.crawl("/")
	if got := len(w.indexed()); got != 31 {
		t.Errorf("%d pages, want 31", got)
	}
	w.options.Exclude = []string{"p*"}
	w.crawl("/")
	w.wantIndexed("/")
}

func TestInterruptedCrawlCarriesOn(t *testing.T) {
	w := newWeb(t, nil)
	w.fan(60)
	w.crawl("/")
	clean := w.result
	w.forget()

	ctx, interrupt := context.WithCancel(t.Context())
	var requests atomic.Int32
	w.onRequest(func(*http.Request) {
		if requests.Add(1) == 40 {
			interrupt()
		}
	})
	if err := w.tryWith(ctx, w.url+"/"); !errors.Is(err, context.Canceled) {
		t.Fatalf("error %v", err)
	}
	saved := len(w.journal)
	w.crawl("/")
	// Requests that were cancelled may still reach the server after the second run has begun.
	if !reflect.DeepEqual(w.result, clean) || saved < 30 || len(w.fetched()) > 62-saved+DefaultConcurrency {
		t.Errorf("%d pages saved, then %d fetched; same result: %v", saved, len(w.fetched()), reflect.DeepEqual(w.result, clean))
	}
}

func TestResultDoesNotDependOnTheOrderOfReplies(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := newWeb(t, nil)
		anyPage := func() string { return fmt.Sprint("/n", random.IntN(90)) }
		w.page("/", linking("home", anyPage(), anyPage(), anyPage(), anyPage()))
		w.page("/sitemap.xml", urlset("ORIGIN"+anyPage(), "ORIGIN"+anyPage()))
		for i := range 80 {
			switch path := fmt.Sprint("/n", i); random.IntN(12) {
			case 0, 1:
				w.redirect(path, anyPage())
			case 2:
				w.handle(path, status(500))
			default:
				w.page(path, linking(fmt.Sprint("word", random.IntN(70)), anyPage(), anyPage(), anyPage()))
			}
		}
		for _, options := range []source.Options{{}, {MaxPages: 15}, {MaxDepth: new(2)}} {
			w.onRequest(nil)
			w.options, w.options.Concurrency = options, 1
			w.forget()
			w.crawl("/")
			want := w.result

			w.onRequest(func(*http.Request) { time.Sleep(rand.N(3 * time.Millisecond)) })
			w.options.Concurrency = 8
			w.forget()
			if w.crawl("/"); !reflect.DeepEqual(w.result, want) {
				t.Errorf("seed %d, %+v: the results differ", seed, options)
			}
			seen := map[string]bool{}
			for _, path := range w.fetched() {
				page := w.previous[w.url+path]
				if page == nil || seen[path] && page.State != source.Failed && path != "/" {
					t.Errorf("seed %d, %+v: %s was fetched twice, or for nothing", seed, options, path)
				}
				seen[path] = true
			}
		}
	}
}

func TestOneSlowPageDoesNotHoldUpTheRest(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "slow", "a"), "/a": linking("a", "b"), "/b": linking("b", "c"), "/c": "c"})
	reached := make(chan struct{})
	w.onRequest(func(r *http.Request) {
		if r.URL.Path == "/c" {
			close(reached)
		}
	})
	w.handle("/slow", func(out http.ResponseWriter, r *http.Request) {
		select {
		case <-reached:
			fmt.Fprint(out, linking("slow", "c"))
		case <-r.Context().Done():
		}
	})
	w.crawl("/")
	w.wantFetched("/ /slow /a /b /c")
	if referrer := w.wantPage("/c", source.Fetched, "").Details().Referrer; referrer != w.url+"/slow" {
		t.Errorf("the referrer is %s, as the replies came and not as the links lie", referrer)
	}
}
