package opensearch

import (
	"context"
	"crypto/rand"
	"flag"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"websearch/internal/search"
)

// It takes a flag as well as the variable, so that `go test` never writes to a cluster unasked.
var useCluster = flag.Bool("cluster", false, "run the TestCluster tests, on the server that $OPENSEARCH_URL names")

// realCluster returns an unused alias on the real server. Every index named after it is deleted
// when the test ends.
func realCluster(t *testing.T) *Cluster {
	t.Helper()
	if !*useCluster {
		t.Skip("needs a server: make test-opensearch")
	}
	c := connect(t, strings.TrimRight(os.Getenv("OPENSEARCH_URL"), "/")+"/websearch-test-"+strings.ToLower(rand.Text()[:10]), os.Getenv)
	c.firstPause = 50 * time.Millisecond
	t.Cleanup(func() {
		for _, name := range indexes(t, c) {
			ask(t, c, http.MethodDelete, "/"+name, nil)
		}
	})
	return c
}

func ask(t *testing.T, c *Cluster, method, path string, body any) (reply object) {
	t.Helper()
	must(t, c.call(context.Background(), method, path, body, &reply))
	return reply
}

// indexes lists the indexes whose names begin with the alias.
func indexes(t *testing.T, c *Cluster) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(ask(t, c, http.MethodGet, "/"+c.alias+"*/_settings?expand_wildcards=all", nil)))
}

// gateway returns the alias's URL behind a handler, which may pass a request on to the server.
func gateway(t *testing.T, c *Cluster, handle func(w http.ResponseWriter, r *http.Request, server http.Handler)) string {
	target, err := url.Parse(c.server)
	must(t, err)
	server := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: c.transport, ErrorLog: log.New(io.Discard, "", 0),
	}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, server) }))
	t.Cleanup(front.Close)
	return front.URL + "/" + c.alias
}

// found returns the names of the files that a query finds, in alphabetical order.
func found(t *testing.T, engine search.Engine, text string) string {
	t.Helper()
	response, err := engine.Search(t.Context(), search.Request{Query: text, Top: 100})
	must(t, err)
	var names []string
	for _, result := range response.Results {
		names = append(names, strings.TrimSuffix(path.Base(result.URL), path.Ext(result.URL)))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// expect checks what the word "fruit" finds, and how many indexes there are.
func expect(t *testing.T, c *Cluster, names string, count int) {
	t.Helper()
	if got := found(t, search.New(c), "fruit"); got != names {
		t.Errorf("found %q, want %q", got, names)
	}
	if got := indexes(t, c); len(got) != count {
		t.Errorf("the indexes are %q, want %d", got, count)
	}
}

func fruit(names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name+".txt"] = "The " + name + " is a fruit."
	}
	return files
}
