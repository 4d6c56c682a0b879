package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func TestOutageChangesNothing(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 200, 200)
	c.run(true, "201 pages", "index", site.url)
	for name, breakSite := range map[string]func(){
		"a notice with a time and an id": func() { site.breakPages(-1, 200, stampedNotice) },
		"a form that echoes the path":    func() { site.breakPages(-1, 200, signInForm) },
		"errors in HTML":                 func() { site.breakPages(0, 200, templateNotice) },
		"errors in JSON":                 func() { site.breakPages(0, 200, jsonError) },
		"85% notices":                    func() { site.breakPages(30, 200, stampedNotice) },
		"85% blanks":                     func() { site.breakPages(30, 200, blank) },
		"85% redirects":                  func() { site.breakPages(30, 200, redirectTo("/")) },
		"just over a fifth gone":         func() { site.breakPages(0, 41, notFound) },
		"other texts in the template": func() {
			site.breakPages(0, 200, func(http.ResponseWriter, *http.Request) string { return inTemplate("New", essay(rand.Int(), 30)) })
		},
		"a new home page, and 404 elsewhere": func() {
			site.misbehave(func(page, _ int) mishap { return map[bool]mishap{true: sameNotice, false: notFound}[page < 0] })
		},
		"a notice after 40 requests": func() {
			site.misbehave(func(_, request int) mishap { return map[bool]mishap{true: sameNotice}[request > 40] })
		},
	} {
		t.Log(name)
		breakSite()
		c.wantRefusal(site.url)
	}
	site.misbehave(nil)
	c.run(true, "0 added, 0 changed, 0 removed, 0 skipped, 0 failed", "index")
}

func TestSmallSiteSurvivesAnOutage(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 8, 8)
	c.run(true, "9 pages", "index", site.url)
	site.breakPages(0, 8, sameNotice)
	c.wantRefusal(site.url)
	site.breakPages(-1, 0, redirectTo("/sorry"))
	c.wantRefusal(site.url)
}

func TestLossesAreAcceptedOnce(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 50, 50)
	c.run(true, "51 pages", "index", site.url)
	site.breakPages(0, 10, notFound)
	c.run(true, "10 earlier copies", "index") // a fifth is allowed
	site.breakPages(0, 30, notFound)
	c.run(false, "lose 20 of its 41 pages", "index")
	c.run(false, "needs the SOURCE", "index", "--accept-losses")
	c.run(true, "20 removed", "index", "--accept-losses", site.url)
	site.breakPages(0, 45, notFound)
	c.wantRefusal(site.url)
}

func TestEditsMovesAndOptionsAreNoLoss(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 60, 5)
	c.run(true, "61 pages", "index", site.url)
	site.mu.Lock()
	site.version = "two, with a banner: " + essay(-4, 100)
	site.mu.Unlock()
	c.run(true, "61 changed", "index")

	site.breakPages(57, 60, func(_ http.ResponseWriter, r *http.Request) string {
		return inTemplate("New", "rewritten "+essay(int(r.URL.Path[3]), 30))
	})
	c.run(true, "3 changed, 0 removed, 0 skipped, 0 failed", "index")
	site.misbehave(nil)

	c.run(true, "31 pages", "index", site.url, "--max-depth", "2")
	c.run(true, "61 pages", "index", site.url, "--max-depth", "-1")
	c.run(true, "30 pages", "index", site.url, "--exclude", "p0")
	c.run(true, "30 pages", "index")
}

func TestTextThatMovesIsNoLoss(t *testing.T) {
	c := newCrawler(t)
	var mu sync.Mutex
	folder := "/old/"
	site := serveHTML(t, func(_ http.ResponseWriter, r *http.Request) string {
		mu.Lock()
		defer mu.Unlock()
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, folder+"%d", &n); err != nil && r.URL.Path != "/" {
			return ""
		}
		return fmt.Sprintf("<p>In %s: %s <a href=%[1]s%[3]d>next</a>", folder, essay(n, 30), min(n+1, 20))
	}).URL
	c.run(true, "21 pages", "index", site)
	mu.Lock()
	folder = "/new/"
	mu.Unlock()
	c.run(true, "20 added, 1 changed, 20 removed", "index")
}

func (c *crawler) files(pattern string) []string {
	c.t.Helper()
	names, err := filepath.Glob(filepath.Join(c.index, pattern))
	if err != nil || len(names) == 0 {
		c.t.Fatalf("no %s in the index: %v", pattern, err)
	}
	return names
}

func TestGuardHoldsWithoutTheCatalog(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 60, 5)
	c.run(true, "61 pages", "index", site.url)
	for _, broken := range []int{60, 2} {
		for _, name := range c.files("*.cat*") {
			if err := os.Remove(name); err != nil {
				t.Fatal(err)
			}
		}
		site.breakPages(-1, broken, stampedNotice)
		c.run(false, "would lose", "index")
		c.wantFound("genuine", 61)
	}
}

func TestOldJournalIsCheckedAgain(t *testing.T) {
	c, site := newCrawler(t), newChainedSite(t)
	cmd := site.startHeld(c)
	if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
		t.Fatalf("the crawl was not stopped: %v", err)
	}
	then := time.Now().AddDate(0, 0, -6)
	if err := os.Chtimes(c.files("*.journal")[0], then, then); err != nil {
		t.Fatal(err)
	}
	site.word.Store("narwhal")
	c.run(true, "60 pages", "index", site.url)
	c.wantFound("walrus", 0)
}

func TestInterruptedOutageIsNotCarriedOn(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 40, 40)
	c.run(true, "41 pages", "index", site.url)
	held := make(chan struct{})
	site.misbehave(func(page, _ int) mishap {
		if page < 0 {
			return nil
		} else if page < 39 {
			return stampedNotice
		}
		return func(_ http.ResponseWriter, r *http.Request) string {
			close(held)
			<-r.Context().Done()
			return ""
		}
	})
	cmd := c.command("index")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-held
	if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
		t.Fatalf("the crawl was not stopped: %v", err)
	}
	site.misbehave(nil)
	c.run(true, "0 added, 0 changed, 0 removed, 0 skipped, 0 failed", "index")
}
