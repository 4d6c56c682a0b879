package web

import (
	"encoding/json"
	"encoding/xml"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"websearch/internal/search"
	"websearch/internal/search/local"
)

func TestAPIReturnsTheEnginesResponse(t *testing.T) {
	s := stockedSite(t, Options{})
	engine := search.New(local.New(s.indexDir))
	defer engine.Close()
	manual := filepath.Join(s.dir, "manual")
	for parameters, request := range map[string]search.Request{
		"q=harbour":                                   {Query: "harbour", Top: 10},
		"q=harbour&top=3&offset=2":                    {Query: "harbour", Top: 3, Offset: 2},
		"q=harbour&source=manual":                     {Query: "harbour", Top: 10, Source: manual},
		"q=harbour&source=" + url.QueryEscape(manual): {Query: "harbour", Top: 10, Source: manual},
		"q=hreon": {Query: "hreon", Top: 10},
		"q=":      {},
	} {
		request.Count = true
		response, err := engine.Search(t.Context(), request)
		check(t, err)
		want, err := json.Marshal(response)
		check(t, err)
		got := s.get("/api/search?" + parameters).is(200)
		if got.body != string(want)+"\n" || got.header.Get("Content-Type") != "application/json" {
			t.Errorf("%s: got %s %s, want %s", parameters, got.header.Get("Content-Type"), got.body, want)
		}
	}
}

func TestDescriptionLeadsToResults(t *testing.T) {
	s := stockedSite(t, Options{})
	s.get("/").is(200, `<link rel="search" type="application/opensearchdescription+xml"`)
	var description struct {
		URLs []struct {
			Template string `xml:"template,attr"`
		} `xml:"Url"`
	}
	check(t, xml.Unmarshal([]byte(s.get("/opensearch.xml").is(200).body), &description))
	for _, u := range description.URLs[:2] {
		s.get(strings.NewReplacer(s.URL, "", "{searchTerms}", "heron").Replace(u.Template)).is(200, "Heron")
	}
	proxied := newSite(t, Options{Origin: "https://search.example.org", Token: token}, nil)
	proxied.get("/opensearch.xml").is(200, `"https://search.example.org/?q={searchTerms}"`).lacks(token)
}
