package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// essay returns words that depend on the seed alone, from a vocabulary that all essays share.
func essay(seed, length int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	words := make([]string, length)
	for i := range words {
		words[i] = spelled(random.IntN(600))
	}
	return strings.Join(words, " ")
}

// spelled writes a number in letters.
func spelled(n int) string {
	return "q" + strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, fmt.Sprint(n))
}

// A mishap answers in the place of a page.
type mishap func(w http.ResponseWriter, r *http.Request) string

// fickleSite has the pages /p0 to /pN in a template that nothing marks as one. The home page, which is
// number -1, links to so many of them, and each of those to as many more.
type fickleSite struct {
	url            string
	pages, fanOut  int
	mu             sync.Mutex
	version        string
	requests       int
	misbehaviourOf func(page, request int) mishap
}

func newFickleSite(t *testing.T, pages, fanOut int) *fickleSite {
	s := &fickleSite{pages: pages, fanOut: fanOut, version: "one"}
	s.url = serveHTML(t, func(w http.ResponseWriter, r *http.Request) string {
		page := -1
		if r.URL.Path == "/sorry" {
			return sameNotice(w, r)
		} else if _, err := fmt.Sscanf(r.URL.Path, "/p%d", &page); err != nil && r.URL.Path != "/" {
			return ""
		}
		s.mu.Lock()
		s.requests++
		body := s.page(page)
		var instead mishap
		if s.misbehaviourOf != nil {
			instead = s.misbehaviourOf(page, s.requests)
		}
		s.mu.Unlock()
		if instead != nil {
			return instead(w, r)
		}
		return body
	}).URL + "/"
	return s
}

func inTemplate(title, body string) string {
	return fmt.Sprintf("<title>%s</title><div>%s</div><p>%s<div>%s</div>", title, essay(-2, 40), body, essay(-3, 40))
}

func (s *fickleSite) page(n int) string {
	body := fmt.Sprintf("genuine own%s version %s %s", spelled(n+1), s.version, essay(n, 30))
	for child := (n + 1) * s.fanOut; child < min((n+2)*s.fanOut, s.pages); child++ {
		body += fmt.Sprintf(" <a href=/p%d>more</a>", child)
	}
	return inTemplate(fmt.Sprint("Page ", n), body)
}

func (s *fickleSite) misbehave(how func(page, request int) mishap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.misbehaviourOf, s.requests = how, 0
}

// breakPages has the pages from one number up to another answer with a mishap.
func (s *fickleSite) breakPages(from, to int, m mishap) {
	s.misbehave(func(page, _ int) mishap {
		if from <= page && page < to {
			return m
		}
		return nil
	})
}

func sameNotice(http.ResponseWriter, *http.Request) string {
	return "<title>Sorry</title><p>Outage: we will be back soon"
}

func stampedNotice(http.ResponseWriter, *http.Request) string {
	return fmt.Sprintf("<p>Outage since %s. Please quote request %x or %s", time.Now().Format(time.RFC3339Nano), rand.Uint64(), spelled(rand.Int()))
}

func templateNotice(_ http.ResponseWriter, r *http.Request) string {
	return inTemplate("Error", "Outage: the database could not give us "+r.URL.Path)
}

func signInForm(_ http.ResponseWriter, r *http.Request) string {
	return "<title>Sign in</title><p>After the outage, sign in to see " + r.URL.Path + "<form><input name=password></form>"
}

func jsonError(w http.ResponseWriter, _ *http.Request) string {
	w.Header().Set("Content-Type", "application/json")
	return `{"error":"outage"}`
}

func blank(http.ResponseWriter, *http.Request) string { return " " }

func notFound(http.ResponseWriter, *http.Request) string { return "" }

func redirectTo(path string) mishap {
	return func(w http.ResponseWriter, r *http.Request) string {
		http.Redirect(w, r, path, http.StatusFound)
		return " "
	}
}

// exits runs a command, and returns its status and output.
func (c *crawler) exits(args ...string) (int, string) {
	output, err := c.command(args...).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), string(output)
	} else if err != nil {
		c.t.Fatal(err)
	}
	return 0, string(output)
}

// found returns the results of a search as JSON, and their number.
func (c *crawler) found(word string) (string, int) {
	_, output := c.exits("search", "--json", "--top", "1000", word)
	return output, strings.Count(output, `"url"`)
}

func (c *crawler) wantFound(word string, want int) {
	c.t.Helper()
	if _, got := c.found(word); got != want {
		c.t.Errorf("%d pages have %q, want %d", got, word, want)
	}
}

func (c *crawler) wantRefusal(source string) {
	c.t.Helper()
	before, _ := c.found("genuine")
	status, output := c.exits("index")
	if status != 2 || !strings.Contains(output, "index --accept-losses "+source) || !strings.Contains(output, "such as http") {
		c.t.Fatalf("status %d:\n%s", status, output)
	}
	if after, _ := c.found("genuine"); after != before {
		c.t.Error("the refused refresh changed the index")
	}
}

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
	c.run(true, "10 removed", "index") // a fifth is allowed
	site.breakPages(0, 30, notFound)
	c.run(false, "lose 20 of its 41 pages", "index")
	c.run(false, "needs the SOURCE", "index", "--accept-losses")
	c.run(true, "20 removed", "index", "--accept-losses", site.url)
	site.breakPages(0, 45, notFound)
	c.wantRefusal(site.url)
}

func TestPagesThatTurnIntoANoticeKeepTheirCopies(t *testing.T) {
	c, site := newCrawler(t), newFickleSite(t, 200, 10)
	c.run(true, "201 pages", "index", site.url)
	for i, m := range []mishap{sameNotice, stampedNotice, templateNotice, signInForm, jsonError, blank, redirectTo("/"), redirectTo("/sorry")} {
		t.Log("mishap", i)
		site.breakPages(0, 10, m) // each leads to ten more
		for range 2 {
			c.run(true, "0 added, 0 changed, 0 removed", "index")
		}
		c.run(true, "copy is kept", "status", site.url+"p3")
		site.breakPages(0, 1, m)
		c.run(true, "0 added, 0 changed, 0 removed", "index")
		site.misbehave(nil)
		c.run(true, "0 removed, 0 skipped, 0 failed", "index")
	}
	c.wantFound("genuine", 201)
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
		c.run(broken == 2, "", "index")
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

func TestSiteThatMisbehavesAtRandom(t *testing.T) {
	const pages = 40
	mishaps := []mishap{sameNotice, stampedNotice, templateNotice, signInForm, jsonError, blank, notFound, redirectTo("/"), redirectTo("/sorry")}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			c, site := newCrawler(t), newFickleSite(t, pages, []int{1, 3, 7, pages}[seed%4])
			c.run(true, "41 pages", "index", site.url)
			fresh, _ := c.found("genuine")
			for round := range 5 {
				how, from, share := random.IntN(len(mishaps)), random.IntN(2)*random.IntN(pages), random.Float64()*random.Float64()
				broken, hit := map[int]bool{}, map[int]bool{}
				for page := -1; page < pages; page++ {
					broken[page] = random.Float64() < share
				}
				site.misbehave(func(page, request int) mishap {
					if !broken[page] || request < from {
						return nil
					}
					hit[page] = true
					return mishaps[how]
				})
				status, output := c.exits("index")
				site.misbehave(nil)
				_, left := c.found("genuine")
				_, notices := c.found("outage")
				if status != 0 && left != pages+1 || 5*(pages+1-left) > pages+1 || notices > 0 && len(hit) > 1 {
					t.Fatalf("round %d, mishap %d on %v: status %d, %d pages, %d notices:\n%s", round, how, hit, status, left, notices, output)
				}
				c.run(true, "41 pages", "index")
				if recovered, _ := c.found("genuine"); recovered != fresh {
					t.Fatalf("round %d: after recovery the index differs from a fresh one", round)
				}
			}
		})
	}
}
