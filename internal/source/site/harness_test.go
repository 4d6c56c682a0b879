package site

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index/store"
	"websearch/internal/source"
	"websearch/internal/source/remote"
)

// web is a site on loopback, and the index that crawls of it feed.
type web struct {
	t      *testing.T
	url    string
	server *httptest.Server

	options, previousOptions source.Options
	header                   http.Header
	waits                    tuning

	mu       sync.Mutex
	routes   map[string]http.HandlerFunc // by path and query; "*" takes the rest
	before   func(*http.Request)         // runs ahead of every handler
	requests []string
	bodies   int // pages sent in full

	previous, journal map[string]*source.Page
	result            source.Result
}

func newWeb(t *testing.T, pages map[string]string) *web {
	w := &web{t: t, routes: map[string]http.HandlerFunc{}, journal: map[string]*source.Page{},
		waits: tuning{Waits: remote.Waits{Timeout: 20 * time.Second, BackOff: time.Millisecond}, growth: maxGrowth}}
	for path, body := range pages {
		w.page(path, body)
	}
	w.server = httptest.NewServer(w)
	w.url = w.server.URL
	t.Cleanup(w.server.Close)
	return w
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	w.requests = append(w.requests, r.URL.RequestURI())
	handler, before := w.routes[r.URL.RequestURI()], w.before
	if handler == nil && !isHousekeeping(r.URL.Path) {
		handler = w.routes["*"]
	}
	w.mu.Unlock()
	if before != nil {
		before(r)
	}
	if handler == nil {
		handler = http.NotFound
	}
	handler(out, r)
}

func isHousekeeping(path string) bool {
	return path == "/robots.txt" || strings.Contains(path, "/sitemap")
}

func (w *web) handle(path string, handler http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.routes[path] = handler
}

func (w *web) onRequest(before func(*http.Request)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.before = before
}

// page serves a body with an ETag, as HTML unless the pairs of header names and values say otherwise.
// ORIGIN in it stands for the site's own.
func (w *web) page(path, body string, header ...string) {
	w.handle(path, func(out http.ResponseWriter, r *http.Request) {
		tag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(body)))
		out.Header().Set("Content-Type", "text/html; charset=utf-8")
		out.Header().Set("Etag", tag)
		for pair := range slices.Chunk(header, 2) {
			out.Header().Set(pair[0], pair[1])
		}
		if r.Header.Get("If-None-Match") == tag {
			out.WriteHeader(http.StatusNotModified)
			return
		}
		w.mu.Lock()
		if !isHousekeeping(r.URL.Path) {
			w.bodies++
		}
		w.mu.Unlock()
		fmt.Fprint(out, strings.ReplaceAll(body, "ORIGIN", "http://"+r.Host))
	})
}

// generate serves every other path with what body makes of it.
func (w *web) generate(body func(r *http.Request) string) {
	w.handle("*", func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "text/html")
		fmt.Fprint(out, body(r))
	})
}

func status(code int, header ...string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			out.Header().Set(pair[0], pair[1])
		}
		out.WriteHeader(code)
	}
}

func (w *web) redirect(from, to string) { w.handle(from, status(http.StatusFound, "Location", to)) }

// linking returns a page with a text and links.
func linking(text string, hrefs ...string) string {
	page := "<p>" + text + "</p>"
	for _, href := range hrefs {
		page += `<a href="` + href + `">link</a> `
	}
	return page
}

// tryWith crawls as the index does: a result replaces the previous pages, and an error leaves the journal.
func (w *web) tryWith(ctx context.Context, start string) error {
	w.mu.Lock()
	w.requests, w.bodies = nil, 0
	w.mu.Unlock()
	var journalMu sync.Mutex
	session := source.Session{Previous: slices.SortedFunc(maps.Values(w.previous), source.ByURL), PreviousOptions: w.previousOptions, Resumed: maps.Clone(w.journal), Progress: func(done, known int) {
		if done > known {
			w.t.Errorf("progress: %d of %d", done, known)
		}
	}}
	session.Save = func(page *source.Page, d *doc.Document) error {
		if d != nil {
			page.Text, _ = store.Pack(d, "en", func(doc.ID) bool { return true })
		}
		saved := *page
		journalMu.Lock()
		defer journalMu.Unlock()
		w.journal[page.URL] = &saved
		return nil
	}
	if strings.HasPrefix(start, "/") {
		start = w.url + start
	}
	result, err := crawlSite(ctx, start, w.header, w.options, session, w.waits)
	if err != nil {
		return err
	}
	w.previousOptions = w.options
	w.result, w.previous, w.journal = result, map[string]*source.Page{}, map[string]*source.Page{}
	for _, page := range result.Pages {
		if w.previous[page.URL] != nil {
			w.t.Errorf("%s is in the result twice", page.URL)
		}
		if page.Text == (doc.ID{}) && page.Reason == "" && page.State != source.Redirected && !strings.Contains(page.URL, ".warc") {
			w.t.Errorf("%s is left out with no reason", page.URL)
		}
		w.previous[page.URL] = page
	}
	return nil
}

func (w *web) crawl(start string) {
	w.t.Helper()
	if err := w.tryWith(w.t.Context(), start); err != nil {
		w.t.Fatal(err)
	}
}

func (w *web) wantError(start, part string) {
	w.t.Helper()
	if err := w.tryWith(w.t.Context(), start); err == nil || !strings.Contains(err.Error(), part) {
		w.t.Fatalf("error %v, want one with %q", err, part)
	}
}

func (w *web) forget() { w.previous, w.journal = nil, map[string]*source.Page{} }

func (w *web) indexed() []string {
	var paths []string
	for _, page := range w.result.Pages {
		if page.Text != (doc.ID{}) {
			paths = append(paths, strings.TrimPrefix(page.URL, w.url))
		}
	}
	return paths
}

// fetched returns the requests of the last crawl, but for robots.txt and sitemaps.
func (w *web) fetched() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.requests), isHousekeeping)
}

func (w *web) wantSet(what string, got []string, want string) {
	w.t.Helper()
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
		w.t.Errorf("%s %v, want %s", what, got, want)
	}
}

func (w *web) wantIndexed(paths string) { w.t.Helper(); w.wantSet("indexed", w.indexed(), paths) }
func (w *web) wantFetched(paths string) { w.t.Helper(); w.wantSet("fetched", w.fetched(), paths) }

func (w *web) wantPage(path string, state source.State, reason string) *source.Page {
	w.t.Helper()
	page := cmp.Or(w.previous[w.url+path], &source.Page{Reason: "(no such page)"})
	if page.URL == "" || page.State != state || !strings.Contains(page.Reason, reason) {
		w.t.Errorf("%s has state %d and reason %q, want %d and %q", path, page.State, page.Reason, state, reason)
	}
	return page
}

// wantNote checks for a note with this text, or that there is none at all if it is empty.
func (w *web) wantNote(part string) {
	w.t.Helper()
	if notes := strings.Join(w.result.Notes, "\n"); !strings.Contains(notes, part) || part == "" && notes != "" {
		w.t.Errorf("notes %q, want %q", notes, part)
	}
}

// fan serves a start page that links to /p0 and so on.
func (w *web) fan(pages int) {
	var hrefs []string
	for i := range pages {
		hrefs = append(hrefs, fmt.Sprint("/p", i))
		w.page(hrefs[i], fmt.Sprint("word", i))
	}
	w.page("/", linking("home", hrefs...))
}
