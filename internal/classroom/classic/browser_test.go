package classic

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"websearch/internal/fetch"
)

// browsed serves pages, where "-> URL" is a redirect and a number is a status, and notes the requests.
type browsed struct {
	pages    map[string]string
	mutex    sync.Mutex
	requests []string
}

func (b *browsed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mutex.Lock()
	b.requests = append(b.requests, r.RequestURI)
	b.mutex.Unlock()
	page, ok := b.pages[r.RequestURI]
	var status int
	if target, redirects := strings.CutPrefix(page, "-> "); redirects {
		w.Header().Set("Location", target)
		w.WriteHeader(http.StatusFound)
	} else if _, err := fmt.Sscan(page, &status); err == nil {
		http.Error(w, "sorry", status)
	} else if !ok {
		http.NotFound(w, r)
	} else {
		fmt.Fprint(w, strings.ReplaceAll(page, "SITE", "http://"+r.Host))
	}
}

func (b *browsed) walk(t *testing.T, hops int, paths ...string) crawled {
	t.Helper()
	return crawlAs(t, Browser, fetch.Options{}, b.ServeHTTP, hops, paths...)
}

func TestBrowserFollowsRedirectsAndRelativeLinks(t *testing.T) {
	site := &browsed{pages: map[string]string{
		"/":         "-> docs/",
		"/docs/":    "<p>one <a href='#top'></a><a href='mailto:a@b'></a><a href='file:///a.html'></a><a href='a\n#x'></a>",
		"/docs/a":   "<p><base href=/v2/>two <a href=b></a>",
		"/v2/b":     "<p>three <a href=../old></a>",
		"/old":      "-> /docs/a#again",
		"/docs/txt": "plain <b>",
	}}
	site.walk(t, 20, "/", "/docs/#x", "/docs/txt").
		check(t, "SITE/docs/\n\tone\nSITE/docs/a\n\ttwo\nSITE/v2/b\n\tthree\nSITE/docs/txt\n\tplain\n\tb\n", "")
	if want := strings.Fields("/robots.txt / /docs/ /docs/a /v2/b /old /docs/txt"); !slices.Equal(site.requests, want) {
		t.Errorf("requests %q, want %q", site.requests, want)
	}
}

func TestBrowserCountsVisibleText(t *testing.T) {
	site := &browsed{pages: map[string]string{"/a": "<!DOCTYPE html><title>Tea</title><style>no</style><script>no</script><!-- no -->" +
		"<li>red<li>fox un<b>tie</b><p hidden>no</p><template>no</template>"}}
	site.walk(t, 0, "/a").check(t, "SITE/a\n\ttea\n\tred\n\tfox\n\tuntie\n", "")
}

func TestBrowserLeavesFailedPagesOut(t *testing.T) {
	site := &browsed{pages: map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /secret", "/secret": "<p>secret", "/sly": "-> /secret", "/broken": "500",
		"/loop": "-> /loop", "/local": "-> file:///a.html", "/pdf": "%PDF-1.4", "/fine": "<p>fine",
	}}
	site.walk(t, 1, "/gone", "/gone#again", "/broken", "/sly", "/secret", "/loop", "/local", "/pdf", "/fine").check(t, "SITE/fine\n\tfine\n",
		`SITE/gone: left out: failed with status 404
SITE/broken: left out: failed with status 500
SITE/secret: left out: robots.txt does not allow it
SITE/loop: left out: it redirects more than 10 times
SITE/local: left out: it redirects to an address that is not http or https
SITE/pdf: left out: it is not HTML or plain text
`)
	if slices.Contains(site.requests, "/secret") {
		t.Error("a page that robots.txt forbids was fetched")
	}

	site = &browsed{pages: map[string]string{"/robots.txt": "503", "/a": "<p>a"}}
	site.walk(t, 0, "/a").check(t, "", "SITE/a: left out: robots.txt answered 503 Service Unavailable\n")
}

func TestBrowserObeysCrawlDelay(t *testing.T) {
	site := &browsed{pages: map[string]string{"/robots.txt": "User-agent: *\nCrawl-delay: 0.05", "/a": "<p>a", "/b": "<p>b"}}
	began := time.Now()
	site.walk(t, 0, "/a", "/b").check(t, "SITE/a\n\ta\nSITE/b\n\tb\n", "")
	if took := time.Since(began); took < 50*time.Millisecond {
		t.Errorf("two pages in %v", took)
	}
}

func TestBrowserWalksAsTheDefaultDoesWhereTheyAgree(t *testing.T) {
	site := &browsed{pages: map[string]string{}}
	for i := range 20 {
		site.pages[fmt.Sprint("/", i)] = fmt.Sprintf("<p>page <a href=SITE/%d></a><a href=SITE/%d></a><a href=SITE/%[1]d></a>", (i+1)%20, i*7%20)
	}
	if got, want := site.walk(t, 30, "/0", "/9"), crawl(t, fetch.Options{}, site.ServeHTTP, 30, "/0", "/9"); got != want || len(got.out) < 100 {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestBrowserKeepsCredentialsToTheirOrigin(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<p>elsewhere %s", r.Header.Get("Authorization"))
	}))
	defer other.Close()
	site := &browsed{pages: map[string]string{"/a": "<p>a <a href=b></a>", "/b": "-> " + other.URL + "/c"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "pw" {
			t.Errorf("%s came without credentials", r.URL)
		}
		site.ServeHTTP(w, r)
	}))
	defer server.Close()
	client := fetch.New(fetch.Options{})
	defer client.Close()

	var out strings.Builder
	walk := Walk{Starts: []Start{{"ann:pw@" + server.Listener.Addr().String() + "/a", 1}}, MaxPages: 9,
		Read: Browser.Reader(client), Warn: func(warning string) { t.Error(warning) }}
	if _, err := walk.Run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	crawled{out: out.String()}.check(t, server.URL+"/a\n\ta\n"+other.URL+"/c\n\telsewhere\n", "")
}

func TestBrowserDoesNotRepeatALongBaseForEachLink(t *testing.T) {
	const links = 2000
	base := "http://a.test/" + strings.Repeat("b/", 25_000)
	body := []byte("<base href=" + base + ">" + strings.Repeat("<a href=x></a>", links))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	page := Browser.PageAt("http://a.test/", body)
	runtime.ReadMemStats(&after)
	if len(page.Links) != links || page.Resolve(page.Links[0]) != base+"x" {
		t.Fatalf("got %d links, or the wrong ones", len(page.Links))
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(links*len(base)/5) {
		t.Errorf("allocated %d bytes for a page of %d", used, len(body))
	}
}
