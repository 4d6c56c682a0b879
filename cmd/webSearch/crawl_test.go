package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// crawler runs the real binary on one index.
type crawler struct {
	t     *testing.T
	index string
	env   []string
	said  bytes.Buffer // all output so far
}

func newCrawler(t *testing.T) *crawler {
	t.Parallel()
	return &crawler{t: t, index: filepath.Join(t.TempDir(), "index")}
}

func (c *crawler) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), "webSearch", args...)
	cmd.Env = append(append(os.Environ(), "WEBSEARCH_INDEX="+c.index, "GORACE=atexit_sleep_ms=0"), c.env...)
	return cmd
}

// run checks whether a command succeeds and that its output has a text, and returns the output.
func (c *crawler) run(succeeds bool, part string, args ...string) string {
	c.t.Helper()
	output, err := c.command(args...).CombinedOutput()
	c.said.Write(output)
	if (err == nil) != succeeds || !bytes.Contains(output, []byte(part)) {
		c.t.Fatalf("%q: %v, want %q in:\n%s", args, err, part, output)
	}
	return string(output)
}

func serveHTML(t *testing.T, page func(w http.ResponseWriter, r *http.Request) string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if body := page(w, r); body != "" {
			fmt.Fprint(w, body)
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

// chainedSite has pages /0 to /59 in a row, so a crawl has saved all before the one it asks for.
type chainedSite struct {
	url      string
	word     atomic.Value
	requests atomic.Int32
	holding  atomic.Bool   // requests for /40 get no answer
	held     chan struct{} // such a request has come
}

func newChainedSite(t *testing.T) *chainedSite {
	site := &chainedSite{held: make(chan struct{}, 1)}
	site.word.Store("walrus")
	site.url = serveHTML(t, func(_ http.ResponseWriter, r *http.Request) string {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/%d", &n); err != nil {
			return ""
		}
		if site.requests.Add(1); n == 40 && site.holding.Load() {
			site.held <- struct{}{}
			<-r.Context().Done()
		}
		return fmt.Sprintf("<title>Page %d</title><p>%s word%[1]d <a href=/%[3]d>next</a>", n, site.word.Load(), min(n+1, 59))
	}).URL + "/0"
	return site
}

// startHeld starts a crawl, and returns when it waits for page 40.
func (s *chainedSite) startHeld(c *crawler) *exec.Cmd {
	s.holding.Store(true)
	cmd := c.command("index", s.url)
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	<-s.held
	s.holding.Store(false)
	return cmd
}

func TestCrawlCarriesOnAfterAKill(t *testing.T) {
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		t.Run(signal.String(), func(t *testing.T) {
			if signal == os.Interrupt && runtime.GOOS == "windows" {
				t.Skip("no Ctrl-C can be sent")
			}
			c, site := newCrawler(t), newChainedSite(t)
			cmd := site.startHeld(c)
			if err := cmd.Process.Signal(signal); err != nil || cmd.Wait() == nil {
				t.Fatalf("the crawl was not stopped: %v", err)
			}
			site.requests.Store(0)
			c.run(true, "60 pages", "index", site.url)
			if got := site.requests.Load(); got != 21 { // the start page, and 40 to 59
				t.Errorf("%d pages were fetched after the interruption, want 21", got)
			}
			clean := &crawler{t: t, index: filepath.Join(t.TempDir(), "index")}
			clean.run(true, "60 pages", "index", site.url)
			search := []string{"search", "--json", "--top", "100", "walrus"}
			if c.run(true, "/59", search...) != clean.run(true, "/59", search...) {
				t.Error("the results differ from those of a clean crawl")
			}
		})
	}
}

func TestSearchDuringACrawlUsesThePreviousIndex(t *testing.T) {
	c, site := newCrawler(t), newChainedSite(t)
	c.run(true, "60 added", "index", site.url)
	before := c.run(true, "/7", "search", "--json", "walrus", "word7")

	site.word.Store("narwhal")
	cmd := site.startHeld(c)
	c.run(true, before, "search", "--json", "walrus", "word7")
	c.run(false, "", "search", "narwhal")
	if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
		t.Fatalf("the crawl was not stopped: %v", err)
	}
	c.run(true, "60 changed", "index")
	c.run(true, "narwhal", "search", "narwhal")
}

func TestCrawlReportsAndRefreshes(t *testing.T) {
	c := newCrawler(t)
	var mu sync.Mutex
	const same = `<title>Otters</title><p>otter <a href="/a">a</a>`
	pages := map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /private",
		"/":           "<p>home <a href=/a/index.html>1</a> <a href=/a/>2</a> <a href=/d>3</a> <a href=/private>4</a> <a href=/lost>5</a>",
		"/a":          same, "/a/": same, "/a/index.html": same,
		"/d/": "<link rel=canonical href=/d><p>dolphin <a href=/e>e</a>",
		"/e":  "<link rel=canonical href=/><p>eel",
	}
	server := serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		if r.URL.Path == "/d" {
			http.Redirect(w, r, "/d/", http.StatusMovedPermanently)
			return "moved"
		}
		mu.Lock()
		defer mu.Unlock()
		return pages[r.URL.Path]
	})
	site := server.URL
	report := c.run(true, "4 pages", "index", site)
	if _, failures, _ := strings.Cut(report, site+"/lost"); !strings.Contains(failures, "404") || !strings.Contains(failures, site+"/") {
		t.Errorf("the broken link is not listed with its page:\n%s", report)
	}
	for word, path := range map[string]string{"otter": "/a", "dolphin": "/d/", "eel": "/e"} {
		if found := c.run(true, `"url":"`+site+path+`"`, "search", "--json", word); strings.Count(found, `"url"`) != 1 {
			t.Errorf("more than one result: %s", found)
		}
	}
	if output, _ := c.command("status", site+"/private").CombinedOutput(); !bytes.Contains(output, []byte("robots.txt")) {
		t.Errorf("status says: %s", output)
	}

	mu.Lock()
	delete(pages, "/e")
	mu.Unlock()
	c.run(true, "1 removed", "index")
	c.run(true, "earlier copy", "search", "eel")

	server.Close()
	c.run(false, "nothing was changed", "index")
	c.run(true, "Otters", "search", "otter")
}
