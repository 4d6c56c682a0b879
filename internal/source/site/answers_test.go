package site

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"websearch/internal/format"
	"websearch/internal/source"
)

func TestFeedIsReadAsASitemap(t *testing.T) {
	for _, feed := range []string{
		`<rss version="2.0"><channel><link>ORIGIN/</link><item><title>A</title><link>ORIGIN/a</link></item></channel></rss>`,
		`<feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href="/feed"/><entry><link rel="edit" href="/no"/><link href="ORIGIN/a"/></entry></feed>`,
		`<rdf:RDF xmlns:rdf="x"><item><link><![CDATA[ORIGIN/a]]></link></item></rdf:RDF>`,
	} {
		w := newWeb(t, map[string]string{"/robots.txt": "Sitemap: ORIGIN/sitemap.feed", "/sitemap.feed": feed, "/": "home", "/a": "a"})
		w.crawl("/")
		w.wantFetched("/ /a")
		w.wantNote("")
	}
}

func TestRefreshHeaderIsFollowed(t *testing.T) {
	w := newWeb(t, map[string]string{"/docs/": linking("docs", "long"), "/docs/next": "next"})
	w.page("/", "", "Refresh", "0; URL='/docs/'")
	w.page("/docs/long", strings.Repeat("words ", 100), "Refresh", "5;next")
	w.crawl("/")
	w.wantIndexed("/docs/ /docs/long /docs/next")
}

func TestBodiesAreDecodedThoughNotAskedFor(t *testing.T) {
	pack := func(text string, open func(io.Writer) io.WriteCloser) string {
		var out bytes.Buffer
		z := open(&out)
		fmt.Fprint(z, text)
		z.Close()
		return out.String()
	}
	for _, open := range []func(io.Writer) io.WriteCloser{
		func(out io.Writer) io.WriteCloser { return zlib.NewWriter(out) },
		func(out io.Writer) io.WriteCloser { z, _ := flate.NewWriter(out, flate.BestCompression); return z },
	} {
		w := newWeb(t, map[string]string{"/a": "a", "/no": "no"})
		w.page("/robots.txt", pack("User-agent: *\nDisallow: /no", open), "Content-Encoding", "deflate")
		w.page("/", gzipped(linking("home", "a", "no", "br")), "Content-Encoding", "x-gzip")
		w.page("/br", "noise", "Content-Encoding", "br")
		w.crawl("/")
		w.wantFetched("/ /a /br")
		w.wantPage("/br", source.Failed, "encoding")
	}
}

func TestAddressesAreRequestedAsABrowserWould(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "/a%2Fb|c", "ru", "moved")})
	w.page("/ru", linking("ru", "\xff?q=\xff&#9731;"), "Content-Type", "text/html; charset=windows-1251")
	w.redirect("/moved", "/caf\xe9?\xe9")
	var asked []string
	w.options.Concurrency = 1
	w.onRequest(func(r *http.Request) {
		if !isHousekeeping(r.URL.Path) {
			asked = append(asked, r.RequestURI)
		}
	})
	w.crawl("/")
	w.wantSet("asked for", asked, "/ /a%2Fb|c /ru /moved /%D1%8F?q=%FF%26%239731%3B /caf%E9?%E9")
}

func TestLongBaseCostsNoMoreThanThePage(t *testing.T) {
	for _, c := range []struct {
		piece         string
		pieces, links int
	}{{"x", 280_000, 20_000}, {"x", 2_800_000, 200_000}, {"x/", 140_000, 20_000}, {"x", 8000, 20_000}} {
		page := `<base href="/` + strings.Repeat(c.piece, c.pieces) + `/"><p>text <a href=/a>a</a>`
		var links strings.Builder
		for i := range c.links {
			fmt.Fprintf(&links, "<a href=?%d>", i)
		}
		w := newWeb(t, map[string]string{"/": page + links.String(), "/a": "a"})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		w.crawl("/")
		runtime.ReadMemStats(&after)
		w.wantIndexed("/ /a")
		w.wantNote("links were not followed")
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 1000 {
			t.Errorf("%+v: %d MB were allocated", c, megabytes)
		}
	}
}

func TestPageOfAnOlderReaderIsReadAgain(t *testing.T) {
	w := newWeb(t, nil)
	w.fan(3)
	w.crawl("/")
	w.previous[w.url+"/p1"].Reader = "html/0"
	w.previous[w.url+"/"].Reader = ""
	if w.crawl("/"); w.bodies != 2 {
		t.Errorf("%d pages were downloaded, want 2", w.bodies)
	}
	if w.crawl("/"); w.bodies != 0 {
		t.Errorf("%d pages were downloaded again", w.bodies)
	}
}

func TestOldEntriesOfAJournalAreAskedForOnCondition(t *testing.T) {
	w := newWeb(t, nil)
	w.fan(3)
	w.crawl("/")
	w.previous, w.journal = nil, w.previous
	w.journal[w.url+"/p0"].Edit().Saved = time.Now().Unix()
	w.page("/p1", "edited")
	w.crawl("/")
	if w.wantFetched("/ /p1 /p2"); w.bodies != 1 {
		t.Errorf("%d pages were downloaded, want 1", w.bodies)
	}
}

func TestArchiveOnASiteGivesItsPages(t *testing.T) {
	const response = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>archived"
	warc := fmt.Sprintf("WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <http://old.test/a>\r\n"+
		"Content-Type: application/http;msgtype=response\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", len(response), response)
	w := newWeb(t, map[string]string{"/": linking("home", "old.warc.gz")})
	w.page("/old.warc.gz", gzipped(warc), "Content-Type", "application/gzip")
	for range 2 {
		w.crawl("/")
		w.wantIndexed("/ http://old.test/a")
	}
	w.handle("/old.warc.gz", func(out http.ResponseWriter, _ *http.Request) { // beyond the limit for a page
		fmt.Fprintf(out, "WARC/1.0\r\nWARC-Type: metadata\r\nContent-Length: %d\r\n\r\n", format.MaxSize)
		for range format.MaxSize >> 20 {
			_, _ = out.Write(make([]byte, 1<<20))
		}
		fmt.Fprint(out, "\r\n\r\n", warc)
	})
	w.crawl("/")
	w.wantPage("/old.warc.gz", source.Fetched, "")
	w.wantIndexed("/ http://old.test/a")
	w.handle("/old.warc.gz", status(500))
	w.crawl("/")
	w.wantIndexed("/ http://old.test/a")
	w.handle("/old.warc.gz", status(404))
	w.crawl("/")
	w.wantIndexed("/")
}
