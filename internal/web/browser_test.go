package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"websearch/internal/search"
)

// Expressions for tab.sees.
const (
	firstTitle = `$(".results h2").textContent`
	focused    = `document.activeElement.id || document.activeElement.textContent`
	typed      = `$("#q").value`
	here       = `location.pathname + location.search`
)

func TestBrowser(t *testing.T) {
	browser := startChromium(t)
	for name, scenario := range map[string]func(*testing.T, tab){
		"types, moves, opens and goes back": typesMovesOpensAndGoesBack,
		"keeps one entry for each query":    keepsOneEntryForEachQuery,
		"sees a hostile title as text":      seesHostileTitleAsText,
		"gives up a stale search":           givesUpStaleSearch,
		"waits for composed text":           waitsForComposedText,
		"works without the script":          worksWithoutScript,
		"signs in and tells no other site":  signsInAndTellsNoOtherSite,
		"shows that it waits, then why":     showsThatItWaitsAndThenWhy,
		"keeps up with a slow server":       keepsUpWithSlowServer,
		"keeps the query at a filter":       keepsTypedQueryAtAFilter,
		"goes back to a replaced query":     goesBackToReplacedQuery,
		"returns to its place":              returnsToItsPlaceInResults,
		"lands on a site's match":           landsOnMatchInSite,
		"signs in to a passage, and out":    signsInToPassageAndOut,
		"reads a manual by its links":       readsManualByItsLinks,
		"lays out each kind of text":        laysOutEachKindOfText,
		"is searched from another site":     isSearchedFromAnotherSite,
		"lands in a very long page":         landsInVeryLongPage,
		"fits a phone":                      fitsPhone,
		"opens a PDF at its page":           opensPDFAtItsPage,
		"runs nothing of a file":            runsNothingOfAFile,
		"opens nothing but entries":         opensNothingButEntries,
		"narrows without the script":        narrowsWithoutScript,
		"keeps typing at a source":          keepsTypingAtASourceAndOnAResult,
		"follows links as Obsidian does":    followsLinksAsObsidianDoes,
		"shows what a note shows":           showsWhatANoteShows,
		"keeps the meaning of a page":       keepsTheMeaningOfAPage,
		"goes on from where it is read":     goesOnFromWhereItIsRead,
	} {
		t.Run(name, func(t *testing.T) { scenario(t, newTab(browser, t)) })
	}
}

func typesMovesOpensAndGoesBack(t *testing.T, b tab) {
	s := stockedSite(t, Options{})
	b.open(s.URL)
	b.sees(focused, "q")
	b.press("stickl")
	b.sees(here, "/?q=stickl&typing=1")
	b.sees(`$("#status").textContent`, "1 result")
	b.press(kb.ArrowDown)
	b.sees(focused, "Heron")
	b.press(kb.Enter)
	b.sees(`$(":target").textContent`, "The heron eats sticklebacks at dawn.")
	b.sees(`scrollY > 0 && $(":target").getBoundingClientRect().bottom < innerHeight`, "true")
	b.press("n")
	b.sees(`$(".position").textContent + " in " + $("mark.current").closest("p, pre").tagName`, "Match 2 of 2 in PRE")

	b.run("history.back()")
	b.sees(focused, "Heron")
	b.sees(typed, "stickl")
	// press would type the slash even though the page takes the key.
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
	check(t, err)
	b.press("gull" + kb.ArrowDown + kb.ArrowDown + kb.ArrowDown + kb.ArrowUp)
	b.sees(`document.activeElement == $(".results li:nth-child(2) a") && document.title`, "gull – webSearch")
	b.press("s 17") // typing goes on in the box
	b.sees(typed, "gulls 17")
	b.sees(firstTitle, "Gull 17")
	b.press(kb.ArrowDown + kb.ArrowUp)
	b.sees(focused, "q")

	s.Close()
	b.press("x")
	b.sees(`$("main").textContent.startsWith("The server did not answer")`, "true")
}

func keepsOneEntryForEachQuery(t *testing.T, b tab) {
	s := stockedSite(t, Options{})
	b.open(s.URL + "/?source=birds")
	b.sees(focused, "q")
	for i, key := range "heron" {
		b.press(string(key))
		b.sees(here, "/?q="+"heron"[:i+1]+"&source=birds&typing=1")
	}
	b.press(kb.Enter)
	b.sees(here, "/?q=heron&source=birds")
	b.press(kb.Enter)
	b.typeOver("cuckoo" + kb.Enter)
	b.sees(here, "/?q=cuckoo&source=birds")

	b.run("history.back()")
	b.sees(firstTitle, "Heron")
	b.sees(typed, "heron")
	b.run("history.back()")
	b.sees(`$("h1").textContent + `+typed, "Type to search 26 pages in birds")
	b.run("history.go(2)")
	b.sees(`document.title + `+typed, "cuckoo – webSearchcuckoo")
}

func seesHostileTitleAsText(t *testing.T, b tab) {
	const unharmed = `!window.hacked && !$("main img, main script")`
	b.open(stockedSite(t, Options{}).URL)
	b.sees(focused, "q")
	b.press("cuckoo")
	b.sees(here, "/?q=cuckoo&typing=1")
	b.sees(unharmed+" && "+firstTitle, hostile)
	b.do(chromedp.Reload())
	b.sees(unharmed+" && "+firstTitle, hostile)
	b.press(kb.ArrowDown)
	b.sees(focused, hostile)
	b.press(kb.Enter)
	b.sees(unharmed+` && $("article h1").textContent`, hostile)
}

func givesUpStaleSearch(t *testing.T, b tab) {
	begun, ended := make(chan bool, 1), make(chan error, 1)
	s := newSite(t, Options{}, hook(func(ctx context.Context, r search.Request) error {
		if r.Query == "h" {
			begun <- true
			<-ctx.Done()
			ended <- ctx.Err()
		}
		return nil
	})).stock("")
	b.open(s.URL)
	b.sees(focused, "q")
	b.press("h")
	select {
	case <-begun:
	case <-time.After(patience):
		t.Fatal("typing started no search")
	}
	b.press("eron")
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the stale search ended with %v", err)
	}
	b.sees(here+" + "+firstTitle, "/?q=heron&typing=1Heron")
}

func waitsForComposedText(t *testing.T, b tab) {
	s := newSite(t, Options{}, hook(func(_ context.Context, r search.Request) error {
		if !strings.HasPrefix(r.Query, "新幹線") {
			t.Errorf("searched for %q", r.Query)
		}
		return nil
	})).stock("")
	b.open(s.URL)
	b.sees(focused, "q")
	_, err := chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "しんかんせん", SelectionStart: 6, SelectionEnd: 6})
	check(t, err)
	b.press(kb.ArrowDown) // this chooses among the input method's candidates
	b.run("setTimeout(() => window.paused = true, 200)")
	b.sees("window.paused && "+"("+focused+")", "q")
	_, err = chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "新幹線"})
	check(t, err)
	b.sees(`$("mark").textContent`, "新幹線")
}

func worksWithoutScript(t *testing.T, b tab) {
	b.disableScripts()
	b.open(stockedSite(t, Options{}).URL + "/?source=birds")
	b.sees(focused, "q")
	b.run("window.first = true")
	b.press("harbour" + kb.Enter)
	b.sees("!window.first && "+here, "/?q=harbour&source=birds")
	b.run(`document.querySelector("[rel=next]").click()`)
	b.sees(`$(".pager span").textContent`, "Page 2")
}

func signsInAndTellsNoOtherSite(t *testing.T, b tab) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<title>Referer: %s.</title>", url.QueryEscape(r.Referer()))
	}))
	defer other.Close()
	s := newSite(t, Options{Token: token}, nil).stock(other.URL + "/")
	b.open(s.URL + "/?q=installation")
	b.sees(focused, "token")
	b.press("guess" + kb.Enter)
	b.sees(`$("[role=alert]").textContent + (`+focused+")", "That token is wrong.token")
	b.press(token + kb.Enter)
	b.sees(here+" + "+firstTitle, "/?q=installationSetup")
	b.press(kb.ArrowDown)
	b.sees(focused, "Setup")
	b.press(kb.Enter)
	b.sees("document.title", "Referer: .")

	b.open(stockedSite(t, Options{Token: token}).URL + "/?q=heron&token=" + token)
	b.sees(here+" + "+firstTitle, "/?q=heronHeron")
	history, err := chromedp.Run(b.ctx, chromedp.NavigationEntries())
	check(t, err)
	for _, entry := range history.Entries {
		if strings.Contains(entry.URL, "token") {
			t.Errorf("the history has %s", entry.URL)
		}
	}
}

func fitsPhone(t *testing.T, b tab) {
	s := stockedSite(t, Options{})
	long := strings.Repeat("wide", 30)
	s.add(long, "", map[string]string{long + ".html": "<title>" + long + "</title><pre>kestrel " + long + "</pre>"})
	b.do(chromedp.EmulateViewport(320, 600))
	for _, path := range []string{"/", "/?q=kestrel", "/?q=x" + long, s.get("/?q=kestrel").link(long)} {
		b.open(s.URL + path)
		b.sees("document.documentElement.scrollWidth <= innerWidth", "true")
	}
	b.open(s.URL + "/?q=kestrel&source=" + long)
	b.sees(`$(".filters [aria-current]").getBoundingClientRect().right <= innerWidth`, "true")
}
