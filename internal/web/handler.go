// Package web serves a search engine to browsers: the search page, the stored text of each
// result, and a JSON API. Every page is rendered here; the script only fetches them sooner.
package web

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/search"
)

// Options say who may use a handler.
type Options struct {
	// Token, if set, must be shown by every visitor.
	Token string
	// Public keeps the full locations of folders off the pages.
	Public bool
	// AnyHost accepts every Host header. Otherwise it must be a loopback address, localhost,
	// or one of Hosts.
	AnyHost bool
	Hosts   []string
	// Origin is where visitors reach the server through a proxy, such as https://search.example.org.
	Origin string
	// Report is told of the engine's failures, whose text no visitor sees.
	Report func(error)
}

// searchTimeout bounds a request's wait for its turn and its search together.
const searchTimeout = 10 * time.Second

type handler struct {
	Options
	engine    search.Engine
	templates *template.Template
	// turns bounds the searches under way, and so their memory. There are more than cores, so that
	// slow searches leave room for quick ones, and a remote engine is kept busy.
	turns chan struct{}

	reportMu   sync.Mutex
	lastReport string
	reportedAt time.Time
}

// NewHandler returns the whole site for an engine.
func NewHandler(engine search.Engine, options Options) http.Handler {
	h := &handler{Options: options, engine: engine, turns: make(chan struct{}, 8*runtime.GOMAXPROCS(0))}
	h.templates = parseTemplates()

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", h.page(h.searchPage))
	mux.Handle("GET /page", h.page(h.storedPage))
	mux.HandleFunc("GET /api/search", h.apiSearch)
	if h.Token != "" {
		mux.HandleFunc("POST /{$}", h.signIn)
		mux.HandleFunc("POST /page", h.signIn)
	}
	// These hold nothing of the index, and browsers ask for some of them without cookies.
	mux.HandleFunc("GET /opensearch.xml", h.description)
	mux.HandleFunc("GET /static/{name}", serveStatic)
	return h.guard(mux)
}

// page turns a function that fills in a view into a handler.
func (h *handler) page(fill func(context.Context, url.Values, *view) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		params, err := parameters(r)
		if !h.admitBrowser(w, r, params) {
			return
		}
		v := &view{Query: strings.ToValidUTF8(params.Get("q"), "\uFFFD")}
		if err == nil {
			err = h.inTurn(r.Context(), func(ctx context.Context) error { return fill(ctx, params, v) })
		}
		status := http.StatusOK
		if errors.Is(err, index.ErrNoIndex) {
			*v = view{Query: v.Query, Title: "Nothing is indexed yet", NoIndex: true}
		} else if err != nil {
			refusal := h.explain(err)
			*v, status = view{Query: v.Query, Title: refusal.message, Problem: refusal.message}, refusal.status
		}
		h.render(w, status, v)
	}
}

// inTurn runs work when there is room for it, within the time limit.
func (h *handler) inTurn(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	select {
	case h.turns <- struct{}{}:
		defer func() { <-h.turns }()
		return work(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A refusal is an error that is fit for a visitor to read.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

// explain says what went wrong without an engine's own words, which may name a path or a cluster.
func (h *handler) explain(err error) *refusal {
	if known, ok := errors.AsType[*refusal](err); ok {
		return known
	}
	switch {
	case errors.Is(err, query.ErrTooLong):
		return &refusal{http.StatusBadRequest, fmt.Sprintf("The query is longer than the limit of %d bytes.", query.MaxLength)}
	case errors.Is(err, search.ErrNoPage):
		return &refusal{http.StatusNotFound, "That page is not in the index."}
	case errors.Is(err, index.ErrNoIndex):
		return &refusal{http.StatusServiceUnavailable, "Nothing is indexed yet. Run `webSearch index FOLDER` or `webSearch index URL`."}
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return &refusal{http.StatusServiceUnavailable, "The search took too long. Try again, or use fewer words."}
	}
	h.report(err)
	return &refusal{http.StatusInternalServerError, "The index could not be read. The server's output says why."}
}

// report passes on a failure, but not again for every key that someone types.
func (h *handler) report(err error) {
	h.reportMu.Lock()
	defer h.reportMu.Unlock()
	if h.Report != nil && (err.Error() != h.lastReport || time.Since(h.reportedAt) > time.Minute) {
		h.lastReport, h.reportedAt = err.Error(), time.Now()
		h.Report(err)
	}
}

// parameters reads a request's query string. URL.Query would drop q=a;b and q=100% in silence.
func parameters(r *http.Request) (url.Values, error) {
	params, err := url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"))
	if err != nil {
		return params, &refusal{http.StatusBadRequest, "The address is malformed. Write a percent sign as %25."}
	}
	return params, nil
}

// number returns a parameter that must lie between least and most.
func number(params url.Values, name string, absent, least, most int) (int, error) {
	if params.Get(name) == "" {
		return absent, nil
	}
	n, err := strconv.Atoi(params.Get(name))
	if err != nil || n < least || n > most {
		return 0, &refusal{http.StatusBadRequest, fmt.Sprintf("The %s parameter must be a number from %d to %d.", name, least, most)}
	}
	return n, nil
}
