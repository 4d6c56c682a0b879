package web

import (
	"context"
	"testing"

	"websearch/internal/search"
)

type listed struct {
	search.Engine
	sources []search.Source
}

func (l listed) Sources(context.Context) ([]search.Source, error) { return l.sources, nil }

func TestSourcesHaveShortDistinctNames(t *testing.T) {
	want := map[string]string{
		"/usr/share/doc/postgresql-doc-15/html": "postgresql-doc-15",
		"/src/red/docs/_build/html":             "docs/_build/html",
		"/src/blue/docs":                        "blue/docs",
		`C:\Users\me\notes`:                     "notes",
		"/":                                     "/",
		"https://example.org/a/":                "example.org/a",
		"https://example.org/b/":                "example.org/b",
		"https://example.com/guide/":            "example.com",
		"http://example.net/":                   "http://example.net/",
		"https://example.net/":                  "https://example.net/",
	}
	var engine listed
	for location := range want {
		engine.sources = append(engine.sources, search.Source{Location: location})
	}
	sources, err := (&handler{engine: engine}).sources(t.Context())
	check(t, err)
	for location, name := range want {
		if got := sources.at(location).Name; got != name {
			t.Errorf("%s is called %q, want %q", location, got, name)
		}
	}
}

func TestPlace(t *testing.T) {
	for _, c := range [][4]string{
		{"file:///my%20notes/a/p%C3%A8re.html", "/my notes", "my notes", "a/père.html"},
		{"file:///n/%E5%85%A8%E8%A7%92%E3%80%80%E7%A9%BA%E7%99%BD.md", "/n", "n", "全角\u3000空白.md"},
		{"file:///C:/notes/a.html", `C:\notes`, "notes", "a.html"},
		{"https://example.org/a/b.html", "https://example.org/a/", "example.org", "a/b.html"},
		{"https://example.org/b.html", "/site", "site", "example.org/b.html"},
		{"https://example.org/%E2%80%AEb", "https://example.org/", "example.org", "%E2%80%AEb"},
	} {
		if got := place(c[0], source{Source: search.Source{Location: c[1]}, Name: c[2]}); got != c[3] {
			t.Errorf("%s is placed at %q, want %q", c[0], got, c[3])
		}
	}
}

func TestFileBehindABaseURL(t *testing.T) {
	for _, location := range []string{"/notes", "/notes/a b.md"} {
		from := source{Source: search.Source{Location: location, BaseURL: "https://example.org/x"}}
		if got := from.File("https://example.org/x/a%20b.md"); got != "/notes/a b.md" {
			t.Errorf("the file of %s is %q", location, got)
		}
	}
}

func FuzzOpenEnded(f *testing.F) {
	for _, seed := range []string{"write ah", `title:"a b" NOT c`, "新幹線", "a\u00ad\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if open, word := openEnded(text); word == "" && open != text || word != "" && open != text+"*" {
			t.Errorf("openEnded(%q) = %q, %q", text, open, word)
		}
	})
}
