package site

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/source"
)

func TestSiteResolvesLinksAsABrowser(t *testing.T) {
	other := newWeb(t, nil)
	w := newWeb(t, map[string]string{
		"/": `<base href="/v2/">` + linking("home", "a.html", "a.html#part", "b\n.html", "?q=é", "?q=%C3%A9", `..\c`,
			"a.html?utm_source=x", "a.html?PHPSESSID=1f", "file:///etc/passwd", "mailto:a@b", "javascript:go()", other.url+"/"),
		"/v2/a.html": "a", "/v2/b.html": "b", "/v2/?q=%C3%A9": "query", "/c": `c<iframe src=d></iframe>`, "/d": "d",
	})
	w.crawl("/")
	w.wantFetched("/ /v2/a.html /v2/b.html /v2/?q=%C3%A9 /c /d")
	w.wantIndexed("/ /v2/a.html /v2/b.html /v2/?q=%C3%A9 /c /d")
	w.wantNote("")
	if len(other.requests) > 0 {
		t.Errorf("another host was asked for %v", other.requests)
	}
}

func TestSiteKeepsLinkTexts(t *testing.T) {
	w := newWeb(t, map[string]string{
		"/d/": `<nav><a href=a>A</a><a href=a>A</a></nav><p>See <a href=a>apples</a> or <a href=/up>above</a><a rel=nofollow href=n>no</a>`,
	})
	w.crawl("/d/")
	var got []string
	for address, text := range w.wantPage("/d/", source.Fetched, "").Links.All() {
		got = append(got, fmt.Sprintf("%s=%s", address[len(w.url):], text))
	}
	w.wantSet("links", got, "/d/a= /d/a=apples /up=above")
	w.wantFetched("/d/ /d/a")
}

func TestSiteScope(t *testing.T) {
	for _, c := range []struct{ start, scope, indexed string }{
		{"/", "/docs/", "/docs/ /docs/a.html /docs/sub/b"},
		{"/docs/a.html", "/docs/", "/docs/ /docs/a.html /docs/sub/b"},
		{"/stub/", "/docs/", "/docs/ /docs/a.html /docs/sub/b"},
		{"/guide", "/guide/", "/guide /guide/x /guide/y"},
		{"/guide/", "/guide/", "/guide /guide/x /guide/y"},
		{"/guide/x", "/guide/", "/guide/x /guide/y"},
	} {
		w := newWeb(t, map[string]string{
			"/docs/": linking("docs", "a.html", "sub/b", "/docs2/", "/blog"), "/docs/a.html": linking("a", "./"), "/docs/sub/b": "b",
			"/docs2/": "two", "/blog": "blog", "/stub/": `<meta http-equiv=refresh content="0; url=/docs/"><a href=/docs/>Moved</a>`,
			"/guide": linking("guide", "/guide/x", "/blog"), "/guide/x": linking("x", "y"), "/guide/y": "y",
		})
		w.redirect("/", "/docs/")
		w.redirect("/guide/", "/guide")
		for range 2 { // the second time, from stored links
			w.crawl(c.start)
			w.wantIndexed(c.indexed)
			if w.result.Scope != w.url+c.scope {
				t.Errorf("from %s the scope is %s, want %s", c.start, w.result.Scope, c.scope)
			}
		}
	}
}

func TestRelatedOrigins(t *testing.T) {
	for to, want := range map[string]bool{
		"https://example.org": true, "http://www.example.org": true, "https://docs.example.org": true,
		"http://example.org:81": false, "http://notexample.org": false, "http://example.org.evil.test": false, "http://org": false,
	} {
		for _, from := range []string{"http://example.org", "http://www.example.org"} {
			if related(from, to) != want {
				t.Errorf("related(%s, %s) = %v", from, to, !want)
			}
		}
	}
}

func TestSiteStartFailures(t *testing.T) {
	other := newWeb(t, map[string]string{"/new": "new"})
	for want, handler := range map[string]http.HandlerFunc{
		"index " + other.url + "/new":       status(301, "Location", other.url+"/new"),
		"answered 404 Not Found":            status(404),
		"answered 500":                      status(500),
		"401 Unauthorized: credentials are": status(401),
		"403 Forbidden: credentials are":    status(403),
		"sign-in page":                      status(302, "Location", "/users/login?next=/"),
		"sign-in page, ":                    status(302, "Location", "/account?returnUrl=%2F"),
		"no requests for 2m":                status(503, "Retry-After", "120"),
		"in a loop":                         status(302, "Location", "/"),
		"no http or https address":          status(302, "Location", "file:///etc/passwd"),
		"type that is not read":             status(200, "Content-Type", "image/png"),
	} {
		w := newWeb(t, nil)
		w.handle("/", handler)
		w.wantError("/", want)
	}
	if len(other.requests) > 0 {
		t.Errorf("the unrelated host was asked for %v", other.requests)
	}
}

func TestSiteRedirects(t *testing.T) {
	other := newWeb(t, nil)
	w := newWeb(t, map[string]string{
		"/robots.txt": "User-agent: *\nDisallow: /s/secret",
		"/s/":         linking("home", "d", "out", "away", "sly", "loop1", "long0", "broken", "account"),
		"/s/d/":       `<link rel=canonical href=/s/d>` + linking("d", "/s/d"), "/s/secret": "secret", "/outside": "outside",
	})
	for from, to := range map[string]string{"d": "d/", "out": "/outside", "away": other.url + "/s/", "sly": "secret",
		"loop1": "loop2", "loop2": "loop1", "broken": "missing", "account": "/login"} {
		w.redirect("/s/"+from, to)
	}
	for i := range 30 {
		w.redirect(fmt.Sprint("/s/long", i), fmt.Sprint("long", i+1))
	}
	w.crawl("/s/")
	w.wantIndexed("/s/ /s/d/")
	w.wantPage("/s/d", source.Redirected, "")
	w.wantPage("/s/out", source.Redirected, "outside "+w.url+"/s/")
	w.wantPage("/s/away", source.Redirected, "outside")
	w.wantPage("/s/secret", source.Skipped, "robots.txt")
	w.wantPage("/s/loop1", source.Failed, "loop")
	w.wantPage("/s/long0", source.Failed, "limit of 10")
	w.wantPage("/s/account", source.Failed, "credentials")
	if page := w.wantPage("/s/missing", source.Failed, "404"); page.Details().Referrer != w.url+"/s/" {
		t.Errorf("the referrer is %q", page.Details().Referrer)
	}
	if all := strings.Join(w.fetched(), " "); strings.Contains(all, "secret") || strings.Contains(all, "outside") || len(other.requests) > 0 {
		t.Errorf("fetched %s, and %v elsewhere", all, other.requests)
	}
}

func TestSiteFormats(t *testing.T) {
	w := newWeb(t, map[string]string{"/": linking("home", "notes", "a.md", "b.md", "photo", "p.PNG", "x.zip", "Node.js", "blob.txt", "empty", "huge"),
		"/Node.js": "a page", "/empty": "<p>", "/from-markdown": "m"})
	w.page("/notes", "plain <a href=no>", "Content-Type", "text/plain")
	w.page("/a.md", "# A\n[m](from-markdown)", "Content-Type", "text/markdown")
	w.page("/b.md", "# B", "Content-Type", "application/octet-stream")
	w.page("/blob.txt", strings.Repeat("\x00", 99), "Content-Type", "text/plain")
	w.handle("/huge", status(200, "Content-Type", "text/html", "Content-Length", "99999999999"))
	w.handle("/photo", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "image/png")
		for range 1 << 10 {
			if _, err := out.Write(make([]byte, 1<<20)); err != nil {
				return
			}
		}
		t.Error("a gigabyte of image was downloaded")
	})
	w.crawl("/")
	w.wantIndexed("/ /notes /a.md /b.md /from-markdown /Node.js")
	w.wantFetched("/ /notes /a.md /b.md /from-markdown /Node.js /photo /blob.txt /empty /huge")
	w.wantPage("/photo", source.Skipped, "not read")
	w.wantPage("/p.PNG", source.Skipped, "not read")
	w.wantPage("/blob.txt", source.Skipped, "binary")
	w.wantPage("/empty", source.Skipped, "no text")
	w.wantPage("/huge", source.Failed, "limit of 64 MB")
}

func TestSiteGlobs(t *testing.T) {
	w := newWeb(t, map[string]string{
		"/d/": linking("home", "hub", "old/a", "list?sort=up"), "/d/hub": linking("hub", "api/x y"), "/d/api/x%20y": "x",
		"/d/old/a": linking("old", "/d/behind"), "/d/behind": "behind", "/d/list?sort=up": "list",
	})
	for _, glob := range []string{"api/**", "api", "/d/api/*", w.url + "/d/api/", "x y"} {
		w.options = source.Options{Include: []string{glob}, Exclude: []string{"old", "*sort=*"}}
		w.crawl("/d/")
		w.wantIndexed("/d/api/x%20y")
		w.wantFetched("/d/ /d/hub /d/api/x%20y")
		w.wantPage("/d/hub", source.Skipped, "--include")
		w.wantPage("/d/old/a", source.Skipped, "--exclude old")
	}
	if w.bodies != 0 {
		t.Errorf("a refresh downloaded %d pages", w.bodies)
	}
	w.options = source.Options{}
	w.crawl("/d/")
	w.wantIndexed("/d/ /d/hub /d/api/x%20y /d/old/a /d/behind /d/list?sort=up")
	w.options = source.Options{Include: []string{"hub"}}
	w.crawl("/d/")
	w.wantIndexed("/d/hub")
}

func TestSiteMaxDepth(t *testing.T) {
	w := newWeb(t, map[string]string{
		"/": linking("home", "a", "r"), "/a": linking("a", "b"), "/b": linking("b", "c"), "/c": linking("c", "d"), "/d": "d",
		"/sitemap.xml": urlset("ORIGIN/unlinked"), "/unlinked": "unlinked",
	})
	w.redirect("/r", "/b") // so b is one link from the start, though a's link to it is seen first
	for depth, want := range []string{"/", "/ /a /b", "/ /a /b /c"} {
		w.options.MaxDepth = &depth
		w.crawl("/")
		w.wantIndexed(want)
		w.wantNote(fmt.Sprint("--max-depth ", depth))
	}
	w.wantFetched("/ /a /r /b /c")

	w.options.MaxDepth = new(3) // a limit that is not reached leaves nothing out
	w.page("/unlinked", linking("unlinked", "child"))
	w.page("/child", "child")
	w.crawl("/")
	w.wantIndexed("/ /a /b /c /d /unlinked /child")
	w.wantNote("")
}

func TestSiteMaxPages(t *testing.T) {
	w := newWeb(t, nil)
	w.fan(6)
	w.handle("/p1", status(404))
	w.options.MaxPages = 4
	w.crawl("/")
	w.wantIndexed("/ /p0 /p2 /p3")
	w.wantFetched("/ /p0 /p1 /p2 /p3")
	w.wantPage("/p4", source.Skipped, "--max-pages 4")
	w.wantNote("limit of 4 pages")

	w.options.MaxPages = 6
	w.crawl("/")
	w.wantNote("")

	w.options.MaxPages = 2
	w.crawl("/")
	w.wantIndexed("/ /p0 /p2 /p3 /p4 /p5")
	w.wantNote("kept 4 pages")
}

func TestSiteStopsWhenSavingFails(t *testing.T) {
	w := newWeb(t, nil)
	w.fan(50)
	full := errors.New("disk full")
	_, err := Crawl(t.Context(), w.url+"/", nil, source.Options{}, source.Session{Progress: func(int, int) {},
		Save: func(page *source.Page, _ *doc.Document) error {
			if strings.HasSuffix(page.URL, "/p7") {
				return full
			}
			return nil
		}})
	if !errors.Is(err, full) {
		t.Errorf("error %v", err)
	}
}

func TestSiteHeaderStaysWithItsOrigin(t *testing.T) {
	const secret = "Bearer s3cret"
	other := newWeb(t, map[string]string{"/rules": "User-agent: *\nDisallow: /no\nSitemap: ORIGIN/map"})
	other.onRequest(func(r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.URL.Path != "/rules" {
			t.Errorf("another origin got %s with %v", r.URL, r.Header)
		}
	})
	w := newWeb(t, map[string]string{"/": linking("home", "no", "away", "a"), "/a": "a", "/sitemap.xml": urlset("ORIGIN/b"), "/b": "b"})
	w.redirect("/robots.txt", other.url+"/rules")
	w.redirect("/away", other.url+"/")
	w.onRequest(func(r *http.Request) {
		if r.Header.Get("Authorization") != secret || r.Header.Get("Accept-Encoding") == "br" {
			t.Errorf("%s came with %v", r.URL, r.Header)
		}
	})
	w.header = http.Header{"authorization": {secret}, "Accept-Encoding": {"br"}}
	for range 2 {
		w.crawl("/")
		w.wantIndexed("/ /a /b")
		w.wantPage("/no", source.Skipped, "robots.txt")
	}
	w.handle("/", status(401))
	w.wantError("/", "those given were refused")
}
