package classic

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"websearch/internal/fakeprose"
	"websearch/internal/fetch"
)

const benchPages = 2000

// benchSite serves pages of about 30 KB, each with a menu, a script, prose, links and a table.
// They are served from disk, to keep them out of the memory that is measured.
func benchSite(b *testing.B, prose *fakeprose.Writer) string {
	dir := b.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	b.Cleanup(server.Close)
	link := func() string {
		return fmt.Sprintf(`<a class="ref" href="%s/%d.html">%s</a>`, server.URL, prose.IntN(benchPages), prose.Word())
	}
	for i := range benchPages {
		var page bytes.Buffer
		fmt.Fprintf(&page, `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>%s</title>
<style>body { margin: 0 auto; font-family: serif }</style><script>window.page = { id: %d };</script></head><body><nav><ul>`, prose.Sentence(5), i)
		for range 20 {
			fmt.Fprintf(&page, "<li>%s</li>\n", link())
		}
		page.WriteString("</ul></nav><main>")
		for page.Len() < 29_500 {
			fmt.Fprintf(&page, "<section class=\"part\"><h2 id=%q>%s</h2>\n", prose.Word(), prose.Sentence(4))
			for range 3 {
				fmt.Fprintf(&page, "<p>%s %s — <em>%s</em> &amp; <code>%s</code> %s</p>\n",
					prose.Sentence(20), link(), prose.Word(), prose.Word(), prose.Sentence(20))
			}
			fmt.Fprintf(&page, "<table><tr><td>%s</td><td>%s</td></tr></table></section>\n", prose.Word(), prose.Sentence(6))
		}
		page.WriteString("</main></body></html>")
		if err := os.WriteFile(fmt.Sprintf("%s/%d.html", dir, i), page.Bytes(), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return server.URL
}

// fetchAndParse is the peer: net/http and html.Parse, and nothing more.
func fetchAndParse(b *testing.B, site string) {
	defer http.DefaultClient.CloseIdleConnections()
	for i := range benchPages {
		response, err := http.Get(fmt.Sprintf("%s/%d.html", site, i))
		if err != nil {
			b.Fatal(err)
		}
		_, err = html.Parse(response.Body)
		if response.Body.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkWalk reports the walk's time as a ratio to the peer's, the most memory that the
// process held, and the time of a three-term query.
func BenchmarkWalk(b *testing.B) {
	prose := fakeprose.New()
	site := benchSite(b, prose)
	client := fetch.New(fetch.Options{})
	defer client.Close()
	out, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer out.Close()

	var peer, walking, querying time.Duration
	timed := func(total *time.Duration, work func()) {
		runtime.GC()
		start := time.Now()
		work()
		*total += time.Since(start)
	}
	const queries = 200
	for b.Loop() {
		timed(&peer, func() { fetchAndParse(b, site) })

		walk := Walk{Starts: []Start{{site + "/0.html", 1 << 30}}, MaxPages: benchPages, Seed: 1,
			Read: Python2.Reader(client), Warn: func(message string) { b.Error(message) }}
		var index *Index
		if timed(&walking, func() { index, err = walk.Run(b.Context(), out) }); err != nil || len(index.pages) != benchPages {
			b.Fatalf("the walk fell short: %v", err)
		}

		var lines strings.Builder
		for range queries {
			fmt.Fprintln(&lines, prose.Word(), prose.Word(), prose.Word())
		}
		if timed(&querying, func() { err = index.Answer(strings.NewReader(lines.String()), out, io.Discard) }); err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(walking.Seconds()/float64(b.N), "s/walk")
	b.ReportMetric(walking.Seconds()/peer.Seconds(), "walk/peer")
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB") // Sys never falls
	b.ReportMetric(querying.Seconds()*1000/float64(b.N*queries), "ms/query")
}
