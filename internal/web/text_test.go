package web

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"websearch/internal/extract"
	"websearch/internal/search"
)

// Whatever the blocks hold, a browser reads back the same text and marks, and finds each block's id.
func TestStoredTextSurvivesHTML(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "<", ">", "&", "&amp;", `"`, "'", "</p>", "<mark>", "<!--", "é", "新"}
	for range 300 {
		blocks, marks := make([]extract.Block, r.IntN(8)), make([][]search.Mark, 8)
		var want, wantMarked string
		for i := range blocks {
			b := &blocks[i]
			b.Kind, b.Continued = extract.Kind(r.IntN(8)), i > 0 && r.IntN(3) == 0
			for range 1 + r.IntN(6) {
				piece := pieces[r.IntN(len(pieces))]
				if r.IntN(3) == 0 {
					marks[i], wantMarked = append(marks[i], search.Mark{Start: len(b.Text), End: len(b.Text + piece)}), wantMarked+piece
				}
				b.Text += piece
			}
			want += b.Text
		}
		source := string(storedText(blocks, marks, -1))
		page, err := html.Parse(strings.NewReader(source))
		check(t, err)
		var got, gotMarked string
		ids := 0
		for node := range page.Descendants() {
			if node.Type == html.ElementNode && node.Data == "mark" {
				gotMarked += textOf(node)
			} else if node.Type == html.ElementNode && slices.Contains([]string{"p", "pre", "h2"}, node.Data) {
				got += textOf(node)
			}
			if ids < len(blocks) && slices.Contains(node.Attr, html.Attribute{Key: "id", Val: blockID(search.PassageKey(blocks[ids].Text))}) {
				ids++
			}
		}
		if got != want || gotMarked != wantMarked || ids != len(blocks) {
			t.Fatalf("%+v became %s", blocks, source)
		}
	}
}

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
		if got := nameOf(sources, location); got != name {
			t.Errorf("%s is called %q, want %q", location, got, name)
		}
	}
}

func TestPlace(t *testing.T) {
	for _, c := range [][4]string{
		{"file:///my%20notes/a/p%C3%A8re.html", "/my notes", "my notes", "a/père.html"},
		{"file:///C:/notes/a.html", `C:\notes`, "notes", "a.html"},
		{"https://example.org/a/b.html", "https://example.org/a/", "example.org", "a/b.html"},
		{"https://example.org/b.html", "/site", "site", "example.org/b.html"},
		{"https://example.org/%E2%80%AEb", "https://example.org/", "example.org", "%E2%80%AEb"},
	} {
		if got := place(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%s is placed at %q, want %q", c[0], got, c[3])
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
