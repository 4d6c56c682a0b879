package web

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"websearch/internal/query"
	"websearch/internal/search"
	"websearch/internal/weburl"
)

func TestEmptyPageFollowsTheIndex(t *testing.T) {
	s := newSite(t, Options{}, nil)
	for _, path := range []string{"/", "/?q=heron", "/page?url=x"} {
		s.get(path).is(200, "Nothing is indexed yet", "webSearch index ").lacks("secret-index")
	}
	s.get("/api/search?q=heron").is(503, `{"error":"Nothing is indexed`).lacks("secret-index")
	s.stock("https://docs.example.org/")
	s.get("/").is(200, "27 pages", "2 sources", "<b>birds</b>", filepath.Join(s.dir, "manual"), "title:word", "autofocus").lacks("every word come first")
	s.get("/?q=+&source=birds").is(200, "Type to search 26 pages in birds")
}

func TestResults(t *testing.T) {
	s := stockedSite(t, Options{})
	file := s.get("/?q=sticklebacks").is(200, "<title>sticklebacks – webSearch", `"section">Feeding<`, `"source">birds<`,
		`"place">heron.html<`, "eats <mark>sticklebacks</mark> at").lacks(`href="file:`, "Stored copy", "autofocus")
	stored := file.link("Heron")
	_, id, _ := strings.Cut(stored, "#")
	page := s.get(stored).is(200, `id="`+id+`">The heron eats <mark>sticklebacks</mark>`, "a  &lt;b&gt;\n  <mark>",
		"/birds/heron.html").lacks(`href="file:`, ">Heron</h2>")
	if back := page.link("← Results"); back != "/?q=sticklebacks" {
		t.Errorf("the way back is %q", back)
	}

	web := s.get("/?q=installation").is(200)
	if link := web.link("Setup"); link != "https://docs.example.org/setup.html#steps" {
		t.Errorf("a web page's link is %q", link)
	}
	s.get(web.link("Stored copy")).is(200, "<mark>installation</mark>", `href="https://docs.example.org/setup.html"`)
	s.get("/?q=feeding").is(200, `"section"><mark>Feeding</mark></b> · The heron`)
}

func TestPagesOfResultsHoldEachOnce(t *testing.T) {
	s := stockedSite(t, Options{})
	seen, pages := map[string]int{}, 0
	for path := s.get("/?q=harbour").link("birds"); path != ""; pages++ {
		page := s.get(path).is(200, `name="source" value="birds"`).lacks("Setup")
		for _, title := range regexp.MustCompile(`>Gull \d+</a>`).FindAllString(page.body, -1) {
			seen[title]++
		}
		if (page.link("Previous") != "") != (pages > 0) {
			t.Errorf("page %d links back to %q", pages+1, page.link("Previous"))
		}
		path = page.link("Next")
	}
	if len(seen) != 23 || pages != 3 {
		t.Errorf("%d pages held %v", pages, seen)
	}
	s.get("/?q=harbour&page=9").is(200, "No more results", "Go to the first page")
	s.get(s.get("/?q=heron&source=manual").is(200, "No results").link("Search all sources")).is(200, "1 result")
}

func TestAdvice(t *testing.T) {
	s := stockedSite(t, Options{})
	typo := s.get("/?q=hreon").is(200, "No page has “<bdi>hreon</bdi>", `Searched for <b dir="auto">heron</b>`, `value="hreon"`)
	s.get(typo.link("Heron")).is(200, "<mark>heron</mark>", `href="/?q=hreon">← Results`)
	if link := s.get("/?q=%22hreon%22&source=birds").is(200, "No results").link(`"heron"`); link != "/?q=%22heron%22&source=birds" {
		t.Errorf("the suggestion leads to %q", link)
	}
	s.get("/?q=heron&source=manual").is(200, "Only other sources have")
	s.get("/?q=heron+xyzzyq").is(200, "<bdi>xyzzyq</bdi>", "These match the rest", "<mark>Heron</mark></a>").lacks("Did you mean")
	s.get("/?q=stickl").is(200, ">stickl*</b>", "<mark>sticklebacks</mark>")
}

func TestUnfinishedWord(t *testing.T) {
	s := stockedSite(t, Options{})
	page := s.get("/?q=heron+stickl&typing=1").is(200, "<mark>sticklebacks</mark>", `value="heron stickl"`).lacks("No page has")
	s.get(page.link("Heron")).is(200, "<mark>sticklebacks</mark>")
	s.get("/?q=h&typing=1").is(200, "<mark>harbour</mark>").lacks("No page has")
	s.get("/?q=gull+1&typing=1").is(200, "<mark>1</mark>").lacks("<mark>10</mark>")
	s.get("/?q=stickl+&typing=1").is(200, "Searched for")
	s.get("/?q=hreon&typing=1").is(200, "<bdi>hreon</bdi>", ">heron</b>")
	s.get("/?q=hreon+stickl&typing=1").is(200, ">heron stickl</b>")

	for text, want := range map[string]string{
		"write ah": "ah", "title:wri": "title:wri", `"write ah`: "ah", "dry-ru": "dry-ru", "größ": "größ",
		"write ": "", `"write"`: "", "write*": "", "a NOT wri": "", "a site:docs": "", "a type:pdf": "", "type:pdf ah": "ah", "foo(": "", "": "",
		strings.Repeat("a ", query.MaxLength/2-1) + "bc": "",
	} {
		if open, word := openEnded(text); word != want || (open == text) != (want == "") {
			t.Errorf("openEnded(%.20q) = %.20q, %q; want the word %q", text, open, word, want)
		}
	}
}

func TestTypingIsToldNothingOfAStar(t *testing.T) {
	var words strings.Builder
	for n := range 1100 {
		fmt.Fprintf(&words, "ring%d ", n)
	}
	s := newSite(t, Options{}, nil)
	s.add("rings", "", map[string]string{"list.html": "<title>List</title><p>" + words.String()})
	s.get("/?q=ri*").is(200, "1 result", "ri* matches")
	s.get("/?q=ri&typing=1").is(200, "1 result").lacks("ri*")
}

func TestTextStaysText(t *testing.T) {
	s := stockedSite(t, Options{})
	results := s.get("/?q=cuckoo").is(200)
	pages := []reply{results, s.get(results.link(hostile)).is(200, "&lt;script&gt;")}
	for _, path := range []string{"/?q=", "/?typing=1&q=", "/?q=a&source=", "/?q=a&page=", "/page?url="} {
		pages = append(pages, s.get(path+url.QueryEscape(hostile+"\xff\x00")))
	}
	for _, page := range pages {
		page.lacks("<img src=x", "<script>", `onerror="`, "\xff", "\x00")
		if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", page.path, policy)
		}
	}
	for _, link := range []string{"javascript:alert(1)", "data:text/html,x", "//example.org/", "file:///a", "mailto:a@example.org"} {
		if v := newResultView(search.Result{URL: link, Link: link}, nil, address{}, ""); !strings.HasPrefix(v.Href, "/page?") {
			t.Errorf("%s became the link %s", link, v.Href)
		}
	}
}

func TestOnlyStoredTextIsServed(t *testing.T) {
	s := stockedSite(t, Options{})
	stored := s.get("/?q=heron").link("Heron")
	unindexed := filepath.Join(s.dir, "birds", "later.html")
	check(t, os.WriteFile(unindexed, []byte("private"), 0o600))
	check(t, os.Remove(filepath.Join(s.dir, "birds", "heron.html")))
	s.get(stored).is(200, "sticklebacks")
	for _, address := range []string{weburl.FileURL(unindexed), unindexed, ""} {
		s.get("/page?url="+url.QueryEscape(address)).is(404, "not in the index")
	}
	s.get("/static/..%2Ftemplates%2Flayout.html").is(404)
}

func TestBadRequests(t *testing.T) {
	s := stockedSite(t, Options{})
	longest := strings.Repeat("é", query.MaxLength/2)
	for _, path := range []string{"/?q=", "/api/search?q="} {
		s.get(path + url.QueryEscape(longest)).is(200)
		s.get(path+url.QueryEscape(longest+"x")).is(400, "limit of 4096 bytes")
		s.get(path+"heron;dawn").is(200, "Heron")
		s.get(path+"100%").is(400, "%25")
		s.get(path+"heron&source=fish").is(404, "source is not in the index")
	}
	for _, parameter := range []string{"top=0", "top=1001", "top=ten", "offset=-1", "offset=5001"} {
		s.get("/api/search?q=heron&"+parameter).is(400, "must be a number from")
	}
	s.get("/?q=heron&page=501").is(400, "from 1 to 500")
	s.get("/api/search").is(400, "q parameter")
	s.send("POST", "/", "").is(405)
}

func TestEngineErrorsGoToTheOwnerAlone(t *testing.T) {
	reports := make(chan error, 10)
	s := newSite(t, Options{Report: func(err error) { reports <- err }}, hook(func(_ context.Context, r search.Request) error {
		if r.Query == "slow" {
			return fmt.Errorf("https://cluster.internal: %w", context.DeadlineExceeded)
		}
		return errors.New("https://cluster.internal is down")
	})).stock("")
	for _, path := range []string{"/?q=", "/api/search?q="} {
		s.get(path+"heron").is(500, "could not be read").lacks("cluster.internal")
		s.get(path+"slow").is(503, "took too long").lacks("cluster.internal")
	}
	if len(reports) != 1 || !strings.Contains((<-reports).Error(), "is down") {
		t.Error("the failure was not reported exactly once")
	}
}

func TestPublicPagesHideFolders(t *testing.T) {
	s := stockedSite(t, Options{Public: true})
	results := s.get("/?q=installation").is(200, "Setup").lacks(filepath.Base(filepath.Dir(s.dir)))
	for _, path := range []string{"/", results.link("Stored copy"), results.link("manual"), "/api/search?q=installation"} {
		s.get(path).is(200).lacks(filepath.Base(filepath.Dir(s.dir)))
	}
}
