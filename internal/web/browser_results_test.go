package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"websearch/internal/search"
)

// A gate holds the search for each query until the test answers it.
type gate struct {
	t       *testing.T
	waiting chan heldSearch
}

type heldSearch struct {
	search.Request
	answer chan error
}

func gatedSite(t *testing.T) (*site, gate) {
	g := gate{t, make(chan heldSearch, 100)}
	return newSite(t, Options{}, hook(func(ctx context.Context, r search.Request) error {
		held := heldSearch{r, make(chan error, 1)}
		g.waiting <- held
		select {
		case err := <-held.answer:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})).stock(""), g
}

// await returns the next search for a query. Those for other queries stay unanswered.
func (g gate) await(query string) heldSearch {
	g.t.Helper()
	ctx, cancel := context.WithTimeout(g.t.Context(), patience)
	defer cancel()
	for {
		select {
		case held := <-g.waiting:
			if held.Query == query {
				return held
			}
		case <-ctx.Done():
			g.t.Fatalf("nothing searched for %q", query)
		}
	}
}

// paste puts text in the box as one key would.
func (b tab) paste(text string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`document.execCommand("insertText", false, %q)`, text))
}

func showsThatItWaitsAndThenWhy(t *testing.T, b tab) {
	s, g := gatedSite(t)
	b.open(s.URL)
	b.sees(focused, "q")
	b.paste("heron")
	held := g.await("heron*")
	b.sees(`$("main").ariaBusy + " " + getComputedStyle($("main")).opacity`, "true 0.5")
	held.answer <- context.DeadlineExceeded
	b.sees(`$("main").ariaBusy + " " + $("h1").textContent + " " + `+typed, "false The search took too long. heron")
}

// Each key comes before the answer to the one before it.
func keepsUpWithSlowServer(t *testing.T, b tab) {
	s, g := gatedSite(t)
	b.open(s.URL)
	b.sees(focused, "q")
	b.paste("he")
	earlier := g.await("he*")
	for _, key := range "ron" {
		before := strings.TrimSuffix(earlier.Query, "*")
		b.press(string(key))
		later := g.await(before + string(key) + "*")
		earlier.answer <- nil
		b.sees(here+` + $("main").ariaBusy + `+firstTitle, "/?q="+before+"&typing=1trueHeron")
		earlier = later
	}
	earlier.answer <- nil
	b.sees(here+` + $("main").ariaBusy`, "/?q=heron&typing=1false")
}

func keepsTypedQueryAtAFilter(t *testing.T, b tab) {
	s, g := gatedSite(t)
	b.open(s.URL + "/?source=birds")
	b.sees(focused, "q")
	b.paste("harbour")
	g.await("harbour*")
	b.click(".filters [data-source=manual]")
	g.await("harbour*").answer <- nil
	b.sees(here+" + "+typed+" + "+firstTitle, "/?q=harbour&source=manual&typing=1harbourSetup")
}

func goesBackToReplacedQuery(t *testing.T, b tab) {
	b.open(stockedSite(t, Options{}).URL)
	b.sees(focused, "q")
	b.press("heron")
	b.sees(here, "/?q=heron&typing=1")
	b.sees(`$(".summary").checkVisibility() && $(".summary").textContent + $(".results h2 mark").textContent`, "1 resultHeron")
	b.typeOver("cuckoo")
	b.sees(here, "/?q=cuckoo&typing=1")
	b.run("history.back()")
	b.sees(typed+" + "+firstTitle, "heronHeron")
}

func returnsToItsPlaceInResults(t *testing.T, b tab) {
	b.do(chromedp.EmulateViewport(800, 400))
	b.open(stockedSite(t, Options{Token: token}).URL + "/?q=seabird&token=" + token)
	b.press(strings.Repeat(kb.ArrowDown, 6))
	const onSixth = `document.activeElement == $(".results li:nth-child(6) a")`
	b.sees(onSixth+" && scrollY > 0", "true")
	b.run("sessionStorage.before = scrollY")
	b.press(kb.Enter)
	b.sees(`$(".bar a").textContent`, "← Results")
	b.click(".bar a")
	b.sees(onSixth+" && scrollY == sessionStorage.before", "true")
	b.press(kb.Enter)
	b.sees(`$(".bar a").textContent`, "← Results")
	b.run("history.back()")
	b.sees(onSixth+" && scrollY == sessionStorage.before", "true")
	b.press(kb.PageDown)
	b.sees(onSixth+" && scrollY > sessionStorage.before && "+typed, "seabird")
}

func landsOnMatchInSite(t *testing.T, b tab) {
	filler := strings.Repeat("<p>Some more words that only take up room.</p>", 90)
	lines := strings.Repeat("a line that takes up room\n\n", 90)
	pages := map[string]string{
		"pre.html":   "<title>Code</title><h2 id=a>Start</h2>" + filler + "<pre>first line\n    call(<b id=match>osprey</b>,   2)\nlast</pre>" + filler,
		"br.html":    "<title>Poem</title><h2 id=a>Start</h2>" + filler + "<p>Over the hill<br>flies the <b id=match>merlin</b> home<br>at night</p>" + filler,
		"below.html": "<title>Long</title><h2 id=a>Start</h2>" + filler + "<p>Here the <b id=match>bittern</b> hides.</p>" + filler,
		"plain.txt":  lines + "and then a\n  nightjar calls\n\n" + lines,
	}
	s := newSite(t, Options{}, nil)
	original := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(s.dir, "site"))))
	defer original.Close()
	s.add("site", original.URL+"/", pages)
	const matchInView = `(() => {
		const range = new Range(), text = $("pre")?.firstChild;
		if ($("#match")) range.selectNode($("#match"));
		else range.setStart(text, text.data.indexOf("nightjar"));
		if (range.collapsed) range.setEnd(text, range.startOffset + 1);
		const box = range.getBoundingClientRect();
		return box.top >= 0 && box.bottom <= innerHeight;
	})()`
	for _, word := range []string{"osprey", "merlin", "bittern", "nightjar"} {
		b.open(s.URL + "/?q=" + word)
		b.press(kb.ArrowDown)
		b.sees(`document.activeElement == $(".results a")`, "true")
		b.press(kb.Enter)
		b.sees(`location.origin + " `+word+` " + `+matchInView, original.URL+" "+word+" true")
	}
}

func signsInToPassageAndOut(t *testing.T, b tab) {
	s := stockedSite(t, Options{Token: token})
	passage := s.URL + s.get("/?q=sticklebacks", "Authorization", "Bearer "+token).link("Heron")
	const wrong = `$("[role=alert]")?.textContent ?? $("h1").textContent`
	b.open(s.URL + "/?token=wrong")
	b.sees(wrong, "That token is wrong.")

	b.open(passage)
	b.sees(focused, "token")
	b.press("guess" + kb.Enter)
	b.sees(wrong, "That token is wrong.")
	b.sees(focused, "token")
	b.run("window.first = true")
	b.press("another guess" + kb.Enter)
	b.sees("!window.first && ("+wrong+")", "That token is wrong.")
	b.run("window.second = true; history.back()")
	b.sees(`!window.second && $("h1").textContent`, "This index is private")
	b.run(`document.getElementById("token").select()`)
	b.press(token + kb.Enter)
	b.sees(`scrollY > 0 && $(":target").textContent`, "The heron eats sticklebacks at dawn.")

	jar, err := chromedp.Call(b.ctx, network.GetCookies, network.GetCookiesParams{})
	check(t, err)
	var cookies string
	for _, cookie := range jar.Cookies {
		cookies += cookie.Name + "=" + cookie.Value + "; "
	}
	s.get("/", "Cookie", cookies).is(200)
	b.click("footer button")
	b.sees(`$("h1").textContent`, "This index is private")
	s.get("/", "Cookie", cookies).is(401)
	b.run("history.back()")
	b.sees(`location.pathname + $("h1").textContent`, "/pageThis index is private")
}

func isSearchedFromAnotherSite(t *testing.T, b tab) {
	docs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Docs</title>") }))
	defer docs.Close()
	b.open(docs.URL)
	for want, options := range map[string]Options{"Heron": {Public: true}, "refused": {}} {
		b.run(`fetch("` + stockedSite(t, options).URL + `/api/search?q=heron").then((r) => r.json())
			.then((found) => found.results[0].title, () => "refused").then((title) => document.title = title)`)
		b.sees("document.title", want)
	}
}
