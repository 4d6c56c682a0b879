package site

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"websearch/internal/source"
)

func urlset(addresses ...string) string {
	return "<urlset><url><loc>" + strings.Join(addresses, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

func gzipped(text string) string {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	fmt.Fprint(z, text)
	z.Close()
	return out.String()
}

func TestSiteObeysRobots(t *testing.T) {
	for file, want := range map[string]string{
		"\uFEFFUser-agent: *\nDisallow: /a":          "/ /b",
		"# caf\xe9\nUser-agent: *\nDisallow: /a":     "/ /b",
		"User-agent: *\nDisallow: /\nAllow: /$":      "/",
		"User-agent: *\nDisallow: /a\nAllow: /a":     "/ /a /b",
		"User-agent: WEBSEARCH\r\nDisallow: /b\r\n":  "/ /a",
		"<html>a page that is served for every path": "/ /a /b",
	} {
		w := newWeb(t, map[string]string{"/robots.txt": file, "/": linking("home", "a", "b"), "/a": "a", "/b": "b"})
		w.crawl("/")
		w.wantFetched(want)
	}
}

func TestSiteWithoutUsableRobots(t *testing.T) {
	w := newWeb(t, map[string]string{"/": "home"})
	w.crawl("/") // 404
	w.wantIndexed("/")

	w.handle("/robots.txt", status(503))
	w.wantError("/", "robots.txt answered 503")
	w.wantFetched("")

	w.page("/robots.txt", "User-agent: *\nDisallow: /")
	w.wantError("/", "robots.txt does not allow")
	w.page("/robots.txt", "User-agent: *\nCrawl-delay: 86400")
	w.wantError("/", "--delay 24h")
	w.wantFetched("")
}

func TestSiteDelays(t *testing.T) {
	const delay = 30 * time.Millisecond
	for file, option := range map[string]time.Duration{"User-agent: *\nCrawl-delay: 0.03s": time.Millisecond, "": delay} {
		w := newWeb(t, map[string]string{"/robots.txt": file})
		w.fan(5)
		w.options.Delay = option
		began := time.Now()
		w.crawl("/")
		if least := time.Duration(len(w.requests)-1) * delay; time.Since(began) < least {
			t.Errorf("%d requests in %v", len(w.requests), time.Since(began))
		}
	}
}

func TestSiteObeysRobotsTags(t *testing.T) {
	w := newWeb(t, map[string]string{
		"/":   linking("home", "m1", "m2", "h1", "h2", "h3"),
		"/m1": `<meta name=robots content=noindex>` + linking("m1", "a"), "/m2": `<meta name=ROBOTS content=NOFOLLOW>` + linking("m2", "b"),
		"/a": "a", "/b": "b", "/c": "c", "/d": "d",
	})
	w.page("/h1", linking("h1", "c"), "X-Robots-Tag", "noindex")
	w.page("/h2", linking("h2", "d"), "X-Robots-Tag", "websearch: nofollow")
	w.page("/h3", "h3", "X-Robots-Tag", "otherbot: noindex")
	w.crawl("/")
	w.wantIndexed("/ /a /m2 /c /h2 /h3")
	w.wantPage("/m1", source.Skipped, "noindex")

	// The headers change while the files, and so their ETags, do not.
	w.page("/h1", linking("h1", "c"))
	w.page("/h3", "h3", "X-Robots-Tag", "none")
	w.crawl("/")
	w.wantIndexed("/ /a /m2 /c /h2 /h1")
}

func TestSiteReadsGzippedSitemaps(t *testing.T) {
	w := newWeb(t, map[string]string{"/robots.txt": "Sitemap: ORIGIN/sitemap.xml.gz", "/": "home", "/a": "a"})
	list := urlset(w.url + "/a")
	for _, sent := range [][]string{
		{list}, {gzipped(list)}, {gzipped(list), "Content-Encoding", "gzip"}, {gzipped(gzipped(list)), "Content-Encoding", "gzip"},
	} {
		w.page("/sitemap.xml.gz", sent[0], sent[1:]...)
		w.forget()
		w.crawl("/")
		w.wantIndexed("/ /a")
		w.wantNote("")
	}
}

func TestSiteFollowsSitemapIndexes(t *testing.T) {
	other := newWeb(t, nil)
	entry := func(address string) string { return "<sitemap><loc>" + address + "</loc></sitemap>" }
	w := newWeb(t, map[string]string{
		"/robots.txt": "Sitemap: ORIGIN/sitemap-old\nSitemap: " + other.url + "/map\nUser-agent: *\nDisallow: /d/no",
		"/sitemap-index": "<sitemapindex>" + entry("ORIGIN/sitemap-1") + entry("ORIGIN/sitemap-index") +
			entry(other.url+"/map") + entry("ORIGIN/sitemap-lost") + "</sitemapindex>",
		"/sitemap-1":     urlset("ORIGIN/d/a", "ORIGIN/d/no", "ORIGIN/outside", other.url+"/d/x", "file:///etc/passwd", "ORIGIN/d/gone"),
		"/d/sitemap.xml": urlset("ORIGIN/d/c"),
		"/d/":            "home", "/d/a": linking("a", "b"), "/d/b": "b", "/d/c": "c",
	})
	w.redirect("/sitemap-old", "/sitemap-index")
	w.crawl("/d/")
	w.wantFetched("/d/ /d/a /d/b /d/c /d/gone")
	w.wantNote("sitemap-lost could not be read in full: 404")
	if page := w.wantPage("/d/gone", source.Failed, "404"); page.Details().Referrer != w.url+"/sitemap-1" || len(other.requests) > 0 {
		t.Errorf("referrer %s; requests elsewhere %v", page.Details().Referrer, other.requests)
	}
}

func TestSiteWaitsOutRetryAfter(t *testing.T) {
	t.Parallel()
	w := newWeb(t, nil)
	w.fan(8)
	w.options.Concurrency = 1 // so that no request is under way when the refusal is sent
	var refusedAt atomic.Pointer[time.Time]
	w.onRequest(func(r *http.Request) {
		if at := refusedAt.Load(); at != nil && time.Since(*at) < 2*time.Second {
			t.Errorf("%s came %v after the refusal", r.URL, time.Since(*at))
		}
	})
	w.handle("/p2", func(out http.ResponseWriter, r *http.Request) {
		w.page("/p2", "two")
		refusedAt.Store(new(time.Now()))
		status(429, "Retry-After", "2")(out, r)
	})
	w.crawl("/")
	w.wantIndexed("/ /p0 /p1 /p2 /p3 /p4 /p5 /p6 /p7")

	w.onRequest(nil)
	w.handle("/p2", status(429, "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)))
	w.wantError("/", "asks for no requests for")
}

func TestSiteRetries(t *testing.T) {
	w := newWeb(t, nil)
	w.fan(4)
	var tries atomic.Int32
	w.handle("/p0", func(out http.ResponseWriter, _ *http.Request) {
		switch tries.Add(1) {
		case 1:
			out.WriteHeader(http.StatusBadGateway)
		case 2:
			out.Header().Set("Content-Length", "999")
			fmt.Fprint(out, "<p>half a page")
		default:
			fmt.Fprint(out, "<p>at last")
		}
	})
	w.handle("/p1", status(500))
	w.handle("/p2", status(403))
	w.crawl("/")
	w.wantIndexed("/ /p0 /p3")
	w.wantFetched("/ /p0 /p0 /p0 /p1 /p1 /p1 /p1 /p2 /p3")
	w.wantPage("/p1", source.Failed, "500 Internal Server Error")
}

func TestSiteUsesItsConnectionsAndNoMore(t *testing.T) {
	for option, want := range map[int]int{0: DefaultConcurrency, 1: 1, 7: 7} {
		w := newWeb(t, nil)
		w.fan(40)
		w.options.Concurrency = option
		var mu sync.Mutex
		active, most, full := 0, 0, make(chan struct{})
		w.onRequest(func(r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, "/p") {
				return
			}
			mu.Lock()
			if active++; active > most {
				if most = active; most == want {
					close(full)
				}
			}
			mu.Unlock()
			select {
			case <-full:
			case <-r.Context().Done():
			}
			time.Sleep(time.Millisecond)
			mu.Lock()
			active--
			mu.Unlock()
		})
		w.crawl("/")
		if most != want {
			t.Errorf("%d requests at once, want %d", most, want)
		}
	}
}

func TestSiteGetsThroughAServerThatTakesOneRequestAtATime(t *testing.T) {
	for _, code := range []int{429, 503} {
		w := newWeb(t, nil)
		var hrefs []string
		for i := range 60 {
			hrefs = append(hrefs, fmt.Sprint("n", i))
		}
		w.page("/", linking("home", hrefs...))
		var active, refusals atomic.Int32
		w.handle("*", func(out http.ResponseWriter, r *http.Request) {
			defer active.Add(-1)
			if active.Add(1) > 1 {
				refusals.Add(1)
				out.WriteHeader(code)
				return
			}
			time.Sleep(2 * time.Millisecond)
			fmt.Fprint(out, "<p>"+r.URL.Path)
		})
		w.crawl("/")
		if len(w.indexed()) != 61 || refusals.Load() > 30 {
			t.Errorf("%d: %d pages after %d refusals", code, len(w.indexed()), refusals.Load())
		}
	}
}
