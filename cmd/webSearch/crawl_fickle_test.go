package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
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
	return inTemplate(fmt.Sprint("Page ", n), body+"<p>finis "+lastWord(n))
}

// lastWord is in one page alone, and only when that is whole.
func lastWord(page int) string { return "end" + spelled(page+1) + "x" }

func (s *fickleSite) address(page int) string {
	if page < 0 {
		return s.url
	}
	return fmt.Sprint(s.url, "p", page)
}

// losses returns the ways in which a page may answer, and no longer have its text.
func (s *fickleSite) losses() []mishap {
	paywall := func(_ http.ResponseWriter, r *http.Request) string {
		page := -1
		_, _ = fmt.Sscanf(r.URL.Path, "/p%d", &page) // the home page has no number
		return inTemplate(fmt.Sprint("Page ", page), essay(page, 12)+" Subscribe to read on")
	}
	parked := func(http.ResponseWriter, *http.Request) string {
		return "<title>For sale</title><p>" + essay(rand.Int(), 300) + "<a href=/sorry>Buy it</a>"
	}
	noIndex := func(w http.ResponseWriter, r *http.Request) string {
		return "<meta name=robots content=noindex>" + sameNotice(w, r)
	}
	return []mishap{sameNotice, stampedNotice, templateNotice, signInForm, jsonError, blank, notFound, paywall, parked, noIndex,
		redirectTo("/"), redirectTo("/sorry"), redirectTo("/login?next=/")}
}

func refusing(w http.ResponseWriter, _ *http.Request) string {
	w.WriteHeader(http.StatusForbidden)
	return " "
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
