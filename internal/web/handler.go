// Package web serves a search engine to browsers: the search page, the stored copy of each
// result, its original, and a JSON API. Every page is rendered here; the script only fetches them sooner.
package web

import (
	"cmp"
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
	"websearch/internal/search"
	"websearch/internal/weburl"
)

// Options say who may use a handler.
type Options struct {
	// Token, if set, must be shown by every visitor.
	Token string
	// SignOuts is the file that keeps sign-outs across a restart, if there is one.
	SignOuts string
	// Public lets other sites use the API, and keeps the locations of folders out of every answer.
	// No original is served.
	Public bool
	// Remote says that the index is on another machine, so its paths name no originals here.
	Remote bool
	// AnyHost accepts every Host header. Otherwise it must be a loopback address, localhost,
	// or one of Hosts.
	AnyHost bool
	Hosts   []string
	// Origin is where visitors reach the server through a proxy, such as https://example.org.
	Origin string
	// Path is where the server is below Origin, such as /search. It is escaped, and has no final slash.
	Path string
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
	ended endedSessions

	reportMu   sync.Mutex
	lastReport string
	reportedAt time.Time
}

// NewHandler returns the whole site for an engine.
func NewHandler(engine search.Engine, options Options) http.Handler {
	h := &handler{Options: options, engine: engine, turns: make(chan struct{}, 8*runtime.GOMAXPROCS(0))}
	h.templates = h.parseTemplates()
	h.ended.path = options.SignOuts
	if err := h.ended.load(); err != nil {
		h.report(err)
	}

	mux := http.NewServeMux()
	mux.Handle("GET /{$}", h.page(h.searchPage))
	mux.Handle("GET /page", h.page(h.storedPage))
	mux.Handle("GET /api/search", h.api(h.apiSearch))
	mux.Handle("GET /api/page", h.api(h.apiPage))
	if h.Token != "" {
		mux.HandleFunc("POST /{$}", h.signIn)
		mux.HandleFunc("POST /page", h.signIn)
		mux.HandleFunc("POST /original/", h.signIn)
		mux.HandleFunc("POST /sign-out", h.signOut)
	}
	if h.Public {
		mux.HandleFunc("OPTIONS /api/{name}", allowOtherSites)
	} else {
		mux.HandleFunc("GET /original/", h.serveOriginal)
	}
	// These hold nothing of the index, and browsers ask for some of them without cookies.
	mux.HandleFunc("GET /opensearch.xml", h.description)
	mux.HandleFunc("GET /static/{name}", serveStatic)
	mux.HandleFunc(unknownPath, h.notFound)
	return h.guard(h.belowPath(mux))
}

// unknownPath is the route of what has no other.
const unknownPath = "GET /"

// belowPath answers with and without Path, as some proxies pass it on and others take it off.
func (h *handler) belowPath(mux *http.ServeMux) http.Handler {
	if h.Path == "" {
		return mux
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rest, below := strings.CutPrefix(r.URL.Path, weburl.Unescape(h.Path))
		if _, route := mux.Handler(r); below && (rest == "" || rest[0] == '/') && (route == "" || route == unknownPath) {
			r = r.Clone(r.Context())
			r.URL.Path, r.URL.RawPath = cmp.Or(rest, "/"), ""
		}
		mux.ServeHTTP(w, r)
	})
}

// page turns a function that fills in a view into a handler.
func (h *handler) page(fill func(context.Context, url.Values, *view) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		params, err := parameters(r)
		if !h.admitBrowser(w, r, params) {
			return
		}
		v := &view{Query: strings.ToValidUTF8(params.Get("q"), "\uFFFD"), SignedIn: h.Token != ""}
		if err == nil {
			err = h.inTurn(r.Context(), func(ctx context.Context) error { return fill(ctx, params, v) })
		}
		status := http.StatusOK
		if errors.Is(err, index.ErrNoIndex) {
			v.Title, v.NoIndex = "Nothing is indexed yet", true
		} else if err != nil {
			v.Problem = h.explain(err)
			v.Title, status = v.Problem.What, v.Problem.status
		}
		h.render(w, status, v)
	}
}

func (h *handler) notFound(w http.ResponseWriter, r *http.Request) {
	problem := &refusal{http.StatusNotFound, "There is nothing at this address.", "Check how it is spelled, or search for what you want."}
	if strings.HasPrefix(r.URL.Path, "/api/") {
		h.refuse(w, problem)
		return
	}
	h.render(w, problem.status, &view{Title: problem.What, Problem: problem})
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

// parameters reads a request's query string. URL.Query would drop q=a;b and q=100% in silence.
func parameters(r *http.Request) (url.Values, error) {
	params, err := url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"))
	if err != nil {
		return params, &refusal{http.StatusBadRequest, "The address is malformed.", "Write a percent sign as %25."}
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
		return 0, &refusal{http.StatusBadRequest, fmt.Sprintf("The %s parameter must be a number from %d to %d.", name, least, most), "Correct the address."}
	}
	return n, nil
}
