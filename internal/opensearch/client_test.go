package opensearch

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"websearch/internal/index"
	"websearch/internal/search"
)

var credentials = []string{usernameVariable + "=reader", passwordVariable + "=hunter2"}

// mock returns a Cluster whose server is a handler.
func mock(t *testing.T, handler http.HandlerFunc, settings ...string) *Cluster {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return connect(t, server.URL+"/docs", environment(settings...))
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func searchError(t *testing.T, c *Cluster) error {
	_, err := search.New(c).Search(t.Context(), search.Request{Query: "word", Top: 10})
	return err
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"http://localhost:9200/docs":          "http://localhost:9200/docs",
		"HTTPS://Search.Test/team.docs-2/":    "https://search.test/team.docs-2",
		"https://search.test/gate%20way/docs": "https://search.test/gate%20way/docs",
		"http://[::1]:9200/docs":              "http://[::1]:9200/docs",
	} {
		if got := connect(t, address, environment()).String(); got != want {
			t.Errorf("%q is read as %q, want %q", address, got, want)
		}
	}
	for want, addresses := range map[string][]string{
		"must end with a name": {"http://h.test:9200", "http://h.test:9200//"},
		"looks like":           {"h.test:9200/docs", "ftp://h.test/docs", "http:///docs", "http://h.test/docs?key=hunter2", "http://h.test:x/docs"},
		"lower-case":           {"http://h.test/Docs", "http://h.test/*", "http://h.test/a,b", "http://h.test/_all", "http://h.test/..", "http://h.test/" + strings.Repeat("a", 129)},
		usernameVariable:       {"https://me:hunter2@h.test/docs", "https://me:hunter2/x@h.test/docs"},
	} {
		for _, address := range addresses {
			if _, err := New(address, environment()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%q: got %v, want an error with %q and no password", address, err, want)
			}
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("https://h.test:9200/gateway/docs/")
	f.Add("http://[::1]/a%2Fb")
	f.Fuzz(func(t *testing.T, address string) {
		server, alias, err := parseAddress(address)
		if err == nil && (server.User != nil || url.PathEscape(alias) != alias || strings.ContainsAny(alias, "*,:") || alias[0] == '_') {
			t.Errorf("%q gives the server %q and the alias %q", address, server, alias)
		}
	})
}

func TestCredentialsNeedHTTPSBeyondLoopback(t *testing.T) {
	for _, host := range []string{"search.test", "192.0.2.1", "localhost.search.test", "127.0.0.1.search.test", "0.0.0.0"} {
		_, err := New("http://"+host+":9200/docs", environment(credentials...))
		wantError(t, err, "plain http")
		if c := connect(t, "https://"+host+":9200/docs", environment(credentials...)); c.transport.Proxy == nil {
			t.Errorf("%s would not be reached through a proxy", host)
		}
	}
	for _, host := range []string{"localhost", "LOCALHOST", "127.0.0.2", "[::1]"} {
		if c := connect(t, "http://"+host+":9200/docs", environment(credentials...)); c.transport.Proxy != nil {
			t.Errorf("the credentials for %s could go to a proxy", host)
		}
	}
	_, err := New("https://search.test/docs", environment(credentials[0]))
	wantError(t, err, "set both")
}

func TestPrivateAuthority(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "reader" || password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		answering(http.StatusNotFound, `{"error":{"type":"index_not_found_exception","index":"docs"}}`)(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	address, path := server.URL+"/docs", filepath.Join(t.TempDir(), "ca.pem")
	authority := caVariable + "=" + path

	wantError(t, searchError(t, connect(t, address, environment(credentials...))), "unknown authority", caVariable)
	must(t, os.WriteFile(path, []byte("not a certificate"), 0o600))
	_, err := New(address, environment(authority))
	wantError(t, err, caVariable, "no PEM certificate")

	text := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		must(t, os.WriteFile(path, []byte(saved), 0o600))
		wantError(t, searchError(t, connect(t, address, environment(authority))), "401", passwordVariable)
		if err := searchError(t, connect(t, address, environment(credentials[0], credentials[1], authority))); !errors.Is(err, index.ErrNoIndex) {
			t.Errorf("got %v, want to be let in and find no index", err)
		}
	}
}

func TestServersWordsAreSafeToPrint(t *testing.T) {
	err := searchError(t, mock(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, `{"error":{"reason":"no permissions \u001b[2J for User [name=reader] hunter2 %s"}}`, r.Header.Get("Authorization"))
	}, credentials...))
	wantError(t, err, "403 Forbidden: no permissions %1B[2J for User [name=…] … Basic …")
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	c := mock(t, http.RedirectHandler(elsewhere.URL+"/login?key=secret", http.StatusTemporaryRedirect).ServeHTTP, credentials...)
	if err := searchError(t, c); err == nil || !strings.HasSuffix(err.Error(), "it leads to "+elsewhere.URL+"/login") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAWholeAnswerIsAccepted(t *testing.T) {
	for body, want := range map[string]string{
		`{"timed_out":true,"_shards":{"total":2,"successful":2}}`:                                  "timed out",
		`{"_shards":{"total":2,"successful":1,"failures":[{"reason":{"reason":"disk on fire"}}]}}`: "only some of the pages: disk on fire",
		`{"_shards":{"total":2,"successful":1}}`:                                                   "1 of 2 shards",
		`{}`:                                                                                       "does not answer as OpenSearch does",
		`<html>Welcome</html>`:                                                                     "does not answer as OpenSearch does",
	} {
		wantError(t, searchError(t, mock(t, answering(http.StatusOK, body))), want)
	}
	if err := searchError(t, mock(t, http.NotFound)); err == nil || errors.Is(err, index.ErrNoIndex) {
		t.Errorf("another server's 404 gives %v", err)
	}
}

func TestSearchGivesUpOnABusyCluster(t *testing.T) {
	var requests atomic.Int32
	err := searchError(t, mock(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	if wantError(t, err, "429"); requests.Load() != searchAttempts {
		t.Errorf("%d requests, want %d", requests.Load(), searchAttempts)
	}
}

func TestServerDown(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	c := connect(t, server.URL+"/docs", environment())
	server.Close()
	_, sourcesErr := c.Sources(t.Context())
	_, pageErr := search.New(c).Page(t.Context(), search.PageRequest{URL: "http://h.test/a.txt", Query: ""})
	_, publishErr := c.Publish(t.Context(), newLibrary(t).put("http://h.test/", map[string]string{"a.txt": "word"}).job())
	for _, err := range []error{searchError(t, c), sourcesErr, pageErr, publishErr} {
		wantError(t, err, "no answer from "+server.URL)
	}
}
