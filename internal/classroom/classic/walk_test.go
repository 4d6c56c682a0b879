package classic

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"websearch/internal/fetch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// crawled is what a walk printed, with SITE in place of the server's address.
type crawled struct{ out, warnings string }

// crawl walks from paths on a loopback server.
func crawl(t *testing.T, limits fetch.Options, handler http.HandlerFunc, hops int, paths ...string) crawled {
	t.Helper()
	return crawlAs(t, Python2, limits, handler, hops, paths...)
}

func crawlAs(t *testing.T, dialect Dialect, limits fetch.Options, handler http.HandlerFunc, hops int, paths ...string) crawled {
	t.Helper()
	server, client := httptest.NewServer(handler), fetch.New(limits)
	defer server.Close()
	defer client.Close()
	var out, warnings strings.Builder
	walk := Walk{MaxPages: 50, Seed: 1, Read: dialect.Reader(client), Warn: func(m string) { fmt.Fprintln(&warnings, m) }}
	for _, path := range paths {
		walk.Starts = append(walk.Starts, Start{server.URL + path, hops})
	}
	if _, err := walk.Run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	anonymous := strings.NewReplacer(server.URL, "SITE")
	return crawled{anonymous.Replace(out.String()), anonymous.Replace(warnings.String())}
}

// site serves pages in which SITE stands for the server's address.
func site(pages map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.ReplaceAll(pages[r.RequestURI], "SITE", "http://"+r.Host))
	}
}

func (got crawled) check(t *testing.T, out, warnings string) {
	t.Helper()
	if want := (crawled{"Indexing...\n" + out, warnings}); got != want {
		t.Errorf("\n got %.2000q\nwant %.2000q", got, want)
	}
}

func TestEachPageIsFetchedOnceOverOneConnection(t *testing.T) {
	pages := site(map[string]string{"/a": "<a href=SITE/b>one", "/b": "<a href=SITE/a>two"})
	var mutex sync.Mutex
	var peers []string
	crawl(t, fetch.Options{}, func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		peers = append(peers, r.RemoteAddr)
		pages(w, r)
	}, 20, "/a", "/b").check(t, "SITE/a\n\tone\nSITE/b\n\ttwo\n", "")
	if len(peers) != 2 || peers[0] != peers[1] {
		t.Errorf("requests came from %q", peers)
	}
}

func TestLinksRunNothingAndAreEscaped(t *testing.T) {
	t.Chdir(t.TempDir())
	crawl(t, fetch.Options{}, site(map[string]string{
		"/a":                 "<a href='SITE/\";>made;$(>made)'>",
		"/\";>made;$(>made)": "<meta charset=utf-8><a href='SITE/\x1b[2J\n\u009b'>",
		"/%1B[2J%0A%C2%9B":   "arrived",
	}), 5, "/a").check(t, "SITE/a\nSITE/\";>made;$(>made)\nSITE/%1B[2J%0A%C2%9B\n\tarrived\n", "")
	if _, err := os.Stat("made"); err == nil {
		t.Error("the link was run")
	}
}

func TestPagesCannotLeadToLocalFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "own.html")
	if err := os.WriteFile(path, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	local := "file://" + filepath.ToSlash(path)
	got := crawl(t, fetch.Options{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			w.Header().Set("Location", local)
			w.WriteHeader(http.StatusFound)
		}
		fmt.Fprintf(w, "<a href=%q>", local)
	}, 5, "/link", "/moved")
	got.check(t, "SITE/link\nSITE/moved\n", "SITE/moved: is a redirect (302) to "+local+", which is not followed (--dialect browser follows it)\n")
}

func TestLongLinkIsTakenWhole(t *testing.T) {
	long := "/" + strings.Repeat("x", 5000)
	crawl(t, fetch.Options{}, site(map[string]string{"/a": "<a href=SITE" + long + ">", long: "arrived"}), 1, "/a").
		check(t, "SITE/a\nSITE"+long+"\n\tarrived\n", "")
}

func TestDeepPageGivesTermsAndLinks(t *testing.T) {
	crawl(t, fetch.Options{}, site(map[string]string{"/a": strings.Repeat("<font>", 600) + "deep<a href=SITE/b>", "/b": "next"}), 1, "/a").
		check(t, "SITE/a\n\tdeep\nSITE/b\n\tnext\n", "")
}

func TestRelativeLinksAreExplainedOnce(t *testing.T) {
	pages := site(map[string]string{"/a": "<a href=b>", "/b": "<a href=a>"})
	crawl(t, fetch.Options{}, pages, 0, "/a").check(t, "SITE/a\n", "") // it ended for want of hops
	crawl(t, fetch.Options{}, pages, 1, "/a", "/b").check(t, "SITE/a\nSITE/b\n",
		"SITE/a: the walk ends here, because it follows only links that begin http:// or https://, and this page's are relative (--dialect browser follows them)\n")
}

func TestOversizedPagesCostAWarning(t *testing.T) {
	crawl(t, fetch.Options{MaxBytes: 1 << 20}, func(w http.ResponseWriter, r *http.Request) {
		var body io.Writer = w
		if r.URL.Path == "/bomb" {
			w.Header().Set("Content-Encoding", "gzip")
			body = gzip.NewWriter(w)
		}
		for _, err := fmt.Fprint(body, "start"); err == nil && r.Context().Err() == nil; {
			_, err = fmt.Fprintf(body, "%9999s", "")
		}
	}, 0, "/endless", "/bomb").check(t, "SITE/endless\n\tstart\nSITE/bomb\n\tstart\n",
		"SITE/endless: cut short: over the size limit of 1 MiB\nSITE/bomb: cut short: over the size limit of 1 MiB\n")
}

func TestStalledPageCostsAWarning(t *testing.T) {
	stall := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	crawl(t, fetch.Options{Timeout: 50 * time.Millisecond}, stall, 0, "/a", "/b").check(t, "SITE/a\nSITE/b\n",
		"SITE/a: failed, so it has no terms: timed out after 50ms\nSITE/b: failed, so it has no terms: timed out after 50ms\n")
}

func TestBrokenResponsesAreNamed(t *testing.T) {
	crawl(t, fetch.Options{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/short" {
			w.Header().Set("Content-Length", "100")
		} else {
			w.WriteHeader(http.StatusGone)
		}
		fmt.Fprint(w, "text")
	}, 0, "/short", "/gone").check(t, "SITE/short\n\ttext\nSITE/gone\n\ttext\n",
		"SITE/short: cut short: unexpected EOF\nSITE/gone: failed with status 410; the server's error page is indexed\n")
}

func TestCancellingEndsAWalkInCircles(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	walk := Walk{Starts: []Start{{"http://a.test/", 1<<31 - 1}}, MaxPages: 2, Read: func(context.Context, string) (Page, error) {
		return Python2.Page([]byte("<a href=http://a.test/>")), nil
	}}
	if _, err := walk.Run(ctx, io.Discard); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

// TestWalksLeaveNothingBehind is the part of scripts/test_leaks that looks at memory and files.
func TestWalksLeaveNothingBehind(t *testing.T) {
	pages := site(map[string]string{"/a": strings.Repeat("<i>word</i>", 5000) + "<a href=SITE/b>", "/b": "end"})
	held := func(walks int) (heap uint64, files int) {
		for range walks {
			crawl(t, fetch.Options{}, pages, 1, "/a")
		}
		goleak.VerifyNone(t)
		runtime.GC()
		runtime.GC() // pools are emptied in two steps
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		descriptors, _ := os.ReadDir("/proc/self/fd") // none but on Linux
		return stats.HeapAlloc, len(descriptors)
	}
	heap, files := held(2)
	// One page's bytes kept from each walk would come to over 1 MB.
	if heapAfter, filesAfter := held(20); heapAfter > heap+200<<10 || filesAfter > files {
		t.Errorf("the heap went from %d to %d bytes, and open files from %d to %d", heap, heapAfter, files, filesAfter)
	}
}
