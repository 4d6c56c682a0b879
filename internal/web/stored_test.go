package web

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"websearch/internal/search"
)

func TestResultOpensTheCopyThatWasFound(t *testing.T) {
	s := newSite(t, Options{}, nil)
	for folder, word := range map[string]string{"old": "plover", "new": "curlew"} {
		s.add(folder, "https://example.org/", map[string]string{"a.html": "<title>Waders</title><p>The " + word})
	}
	for _, word := range []string{"plover", "curlew"} {
		s.get(s.get("/?q="+word).link("Stored copy")).is(200, "<mark>"+word)
	}
}

func TestLinkToAPassageOutlastsChanges(t *testing.T) {
	const note = "# Garden\n\nThe beds face south.\n\nSow the radishes in March.\n"
	s := newSite(t, Options{}, nil)
	s.add("notes", "", map[string]string{"garden.md": note})
	link := s.get("/?q=radishes").firstResult()
	_, id, _ := strings.Cut(link, "#")

	edited := strings.Replace(note, "\n\n", "\n\nA new first paragraph.\n\n", 1)
	s.add("notes", "", map[string]string{"garden.md": edited, "g.md": edited})
	s.await(link, "A new first paragraph").is(200, `id="`+id+`">Sow the <mark>radishes`)
}

func TestEachProblemSaysWhatToDoBesideASearchBox(t *testing.T) {
	const box = `<input id="q"`
	s := newSite(t, Options{}, nil)
	s.get("/?q=heron").is(200, box, "Nothing is indexed yet", "webSearch index")
	s.stock("")
	s.get("/no/such/page").is(404, box, "There is nothing at this address", "search for")
	s.get("/api/nonesuch").is(404, `{"error":"There is nothing`)
	s.get("/page?q=heron&url=file:///gone.html").is(404, box, `value="heron"`, "not in the index", "moved or deleted")

	damaged := stockedSite(t, Options{})
	files, err := filepath.Glob(filepath.Join(damaged.indexDir, "*"))
	check(t, err)
	for _, file := range files {
		check(t, os.Truncate(file, 5))
	}
	damaged.get("/?q=heron").is(500, box, "The index is damaged", "<code>webSearch index</code>").lacks("secret-index")
}

func TestOwnerSeesWhereTheOriginalIs(t *testing.T) {
	const name = "全角\u3000空白.md"
	s := newSite(t, Options{}, nil)
	s.add("notes", "", map[string]string{name: "A linnet."})
	s.add("site", "https://example.org/docs/", map[string]string{"my page.html": "<p>A siskin."})
	results := s.get("/?q=linnet").is(200, `"place">`+name+"<", `"type">markdown<`)
	s.get(results.firstResult()).is(200, `"path">`+filepath.Join(s.dir, "notes", name)+"<")
	results = s.get("/?q=siskin").is(200).lacks(`"type"`)
	s.get(results.link("Stored copy")).is(200, `href="https://example.org/docs/my%20page.html"`, `"path">`+filepath.Join(s.dir, "site", "my page.html")+"<")
}

func TestPageWithNoTextSaysSo(t *testing.T) {
	s := newSite(t, Options{}, nil)
	s.add("notes", "", map[string]string{"a.md": "# Redshank\n"})
	s.get(s.get("/?q=redshank").firstResult()).is(200, "<mark>Redshank</mark>", "Only its title is stored")
}

func TestPublicNamesAndNotesHoldNoFolderAbove(t *testing.T) {
	engine := listed{sources: []search.Source{
		{Location: "/home/ann/docs", BaseURL: "https://example.org/a/"},
		{Location: "/home/ann/docs/x/docs", BaseURL: "https://example.org/a/"},
		{Location: "/home/bob/docs", BaseURL: "https://example.net/"},
	}}
	sources, err := (&handler{Options: Options{Public: true}, engine: engine}).sources(t.Context())
	check(t, err)
	got := sources.withoutSecrets([]string{"/home/ann/docs, /home/ann/docs/x/docs and /home/bob/docs are damaged"})[0]
	if want := "docs (1), docs (2) and example.net are damaged"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResultsShowTheirCountAndWhatEachLacks(t *testing.T) {
	s := stockedSite(t, Options{})
	s.get("/?q=harbour").is(200, ">24 results<")
	s.get("/?q=harbour&page=3").is(200, ">21 to 24 of 24 results<")
	s.get("/api/search?q=harbour&top=1").is(200, `"count":24`)
	s.get("/?q=heron+cuckoo").is(200, `Lacks <s dir="auto">cuckoo</s>`, "<mark>Heron</mark></a>")
	s.get("/?q=heron+cuck&typing=1").is(200, `Lacks <s dir="auto">cuck</s>`)
	s.get("/?q=heron+xyzzyq").is(200).lacks(`class="lacks"`)
}
