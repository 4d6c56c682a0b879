package web

import (
	"net/url"
	"path/filepath"
	"testing"
)

func TestAPIGivesAPageAsMarkdown(t *testing.T) {
	s := stockedSite(t, Options{})
	heron := "/api/page?url=" + url.QueryEscape(filepath.Join(s.dir, "birds", "heron.html"))
	if got := s.get(heron).is(200, "# Heron\n", "stands very still").header.Get("Content-Type"); got != "text/markdown; charset=utf-8" {
		t.Errorf("its type is %s", got)
	}
	s.get(heron+"%23food").is(200, "## Feeding\n").lacks("stands very still")
	s.get("/api/page?url=https://docs.example.org/gone.html").is(404, `{"error":"That page is not in the index.`)
	s.get("/api/page").is(400, "url parameter")
	stockedSite(t, Options{Token: token}).get("/api/page?url=https://docs.example.org/setup.html").is(401)
}

func TestPublicAPIDoesNotTellWhereAFolderIs(t *testing.T) {
	s := stockedSite(t, Options{Public: true})
	s.get("/api/page?url=https://docs.example.org/setup.html").is(200, "# Setup\n").lacks(s.dir)
	s.get("/api/page?url=" + url.QueryEscape(filepath.Join(s.dir, "manual", "setup.html"))).is(404)
}
