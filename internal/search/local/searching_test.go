package local

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"websearch/internal/index"
	"websearch/internal/search"
)

func manual(t testing.TB) *library {
	return newLibrary(t, map[string]string{
		"rebase.html":  "<title>Rebase</title><p>Run rebase -i to edit commits.",
		"history.html": "<title>History</title><p>I think a rebase is when I edit, and I force it with a lease.",
		"push.html":    "<title>Push</title><p>Use --force-with-lease. It prints error: x, std::map or foo(.",
		"install.html": "<title>Setting up</title><p>Installation is easy: install it.",
		"only.html":    "<title>Only</title><p>The installation of a stash.",
		"stash.html":   "<title>Stash</title><h1>Stash</h1><p>Stash, stash, stash.",
	})
}

func TestSyntax(t *testing.T) {
	manual(t).expect(map[string]string{
		"rebase -i": "rebase history", "--force-with-lease": "push history",
		"error: x": "push", "std::map": "push", "foo(": "push", `"commits`: "rebase", `*:"`: "",
		`"edit commits"`: "rebase", `"commits edit"`: "", `"edit commit"`: "", `stash "edit commits"`: "rebase",
		"rebase NOT think": "rebase", `rebase NOT "edit commits"`: "history", "NOT install NOT rebase NOT stash": "push",
		"title:stash": "stash", `title:"setting up"`: "install", "stash NOT title:stash": "only",
		"stash site:h.test/only": "only", "stash site:other.test": "", "site:h.test/push.html": "push",
		"stash installation": "only stash install", // every word beats one strong word
	})
}

func TestEveryPrefixMatches(t *testing.T) {
	l := manual(t)
	for n := 1; n <= len("installation"); n++ {
		if text := "installation"[:n] + "*"; !strings.Contains(l.names(text), "only") {
			t.Errorf("%s finds %q", text, l.names(text))
		}
	}
}

func TestPrefixLimitIsReported(t *testing.T) {
	var words strings.Builder
	for i := range maxExpansion + 5 {
		fmt.Fprintf(&words, "w%d ", i)
	}
	if r := newLibrary(t, map[string]string{"a.txt": words.String()}).search("w*"); len(r.Notes) != 1 || len(r.Results) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestTyposAreSuggestedNotReplaced(t *testing.T) {
	l := manual(t)
	for text, want := range map[string]string{
		"instlal": "install", "NOT push Rbase edit": "NOT push Rebase edit", "tsash": "stash", "nstalation": "", "instalaton": "installation",
		"stash": "", "xyzzyq": "",
	} {
		if got := l.search(text).Suggestion; got != want {
			t.Errorf("%s: suggested %q, want %q", text, got, want)
		}
	}
	l.expect(map[string]string{"instlal": "", "stash xyzzyq": "stash only"})
	if r := l.search("stash xyzzyq"); !slices.Equal(r.Missing, []string{"xyzzyq"}) {
		t.Errorf("missing %q", r.Missing)
	}
}

func TestDeepMatchesLinkToTheirSection(t *testing.T) {
	filler := strings.Repeat("<p>Nothing of interest is said in this paragraph at all.", 8000)
	l := newLibrary(t, map[string]string{"long.html": "<h1 id=top>Long</h1>" + filler +
		"<h2 id='a b'>Own</h2>" + filler[:5600] + "<p>The quokka smiles." +
		"<section id=sec><h2>Wrapped</h2><p>The numbat digs.</section>" +
		"<h2>Bare</h2><p>A well-fed wombat, asleep.<dl><dt id=fn>dingo()<dd>Howls.</dl>"})
	for text, want := range map[string][3]string{
		"quokka":  {"Own", "#:~:text=The%20quokka%20smiles.", "The [quokka] smiles."},
		"numbats": {"Wrapped", "#sec", "The [numbat] digs."},
		"wombat":  {"Bare", "#:~:text=A%20well%2Dfed%20wombat%2C%20asleep.", "A well-fed [wombat], asleep."},
		"dingo":   {"Bare", "#fn", "[dingo]() Howls."},
	} {
		r := l.search(text).Results[0]
		if r.Section != want[0] || r.Link != r.URL+want[1] || !strings.HasPrefix(marked(r), want[2]) {
			t.Errorf("%s: section %q, link %s, snippet %q", text, r.Section, r.Link, marked(r))
		}
	}
}

func TestSnippetsAreWholeText(t *testing.T) {
	files := map[string]string{}
	for i := range 4 {
		pad := strings.Repeat("x", i)
		files[pad+"a.html"] = "<title>&lt;Tab&gt; \x1b[31m" + pad + "</title>" + strings.Repeat("漢é", 400) + pad + "、needle、" + pad + strings.Repeat("😀字", 400)
	}
	results := newLibrary(t, files).search("needle").Results
	for _, r := range results {
		if !utf8.ValidString(r.Snippet) || !strings.Contains(marked(r), "[needle]") || !strings.HasPrefix(r.Title, "<Tab> [31m") {
			t.Errorf("title %q, snippet %q", r.Title, r.Snippet)
		}
	}
	if len(results) != len(files) {
		t.Errorf("%d results", len(results))
	}
}

func TestIdenticalPagesGiveOneResult(t *testing.T) {
	l := newLibrary(t, map[string]string{"a.html": "same", "longer.html": "<b>same</b>"})
	(&library{t, t.TempDir(), l.dir}).update(map[string]string{"other.html": "same", "z.html": "same again"})
	l.expect(map[string]string{"same": "a z", "same site:h.test/other": "other"})
}

func TestPagesOfResultsAgree(t *testing.T) {
	files := map[string]string{}
	for i := range 70 {
		files[fmt.Sprintf("%d.txt", i)] = strings.Repeat("red ", i%7+1) + strings.Repeat("and ", i%2) + "fox" + strings.Repeat(" pad", i)
	}
	engine := search.New(New(newLibrary(t, files).dir))
	defer engine.Close()
	all, err := engine.Search(t.Context(), search.Request{Query: "red fox", Top: 100})
	must(t, err)
	var paged []search.Result
	for more := true; more; {
		page, err := engine.Search(t.Context(), search.Request{Query: "red fox", Top: 7, Offset: len(paged)})
		must(t, err)
		paged, more = append(paged, page.Results...), page.More
	}
	if len(paged) != 70 || !reflect.DeepEqual(paged, all.Results) {
		t.Errorf("%d results in pages differ from the %d at once", len(paged), len(all.Results))
	}
}

func TestEngineFollowsItsIndex(t *testing.T) {
	l := &library{t, t.TempDir(), t.TempDir()}
	engine := search.New(New(l.dir))
	defer engine.Close()
	if _, err := engine.Sources(t.Context()); !errors.Is(err, index.ErrNoIndex) {
		t.Fatalf("got %v", err)
	}
	for _, word := range []string{"first", "second"} {
		l.update(map[string]string{"a.html": "<p>the " + word})
		time.Sleep(checkInterval + time.Millisecond)
		page, err := engine.Page(t.Context(), search.PageRequest{URL: site + "a.html", Query: word})
		must(t, err)
		if b := page.Blocks[0]; b.Text != "the "+word || !slices.Equal(page.Marks[0], []search.Mark{{Start: 4, End: len(b.Text)}}) {
			t.Errorf("got %+v", b)
		}
	}
	if _, err := engine.Page(t.Context(), search.PageRequest{URL: site + "b.html", Query: ""}); !errors.Is(err, search.ErrNoPage) {
		t.Errorf("got %v", err)
	}
}

func FuzzSearch(f *testing.F) {
	f.Add(`stash "edit commits" inst* NOT title:x std::map instlal 新幹線切符`)
	engine := search.New(New(manual(f).dir))
	defer engine.Close()
	f.Fuzz(func(t *testing.T, text string) {
		response, err := engine.Search(t.Context(), search.Request{Query: text[:min(len(text), 1000)], Top: 10})
		must(t, err)
		for _, result := range response.Results {
			if !utf8.ValidString(marked(result)) || !strings.HasPrefix(result.Link, result.URL) {
				t.Fatalf("bad result %+v", result)
			}
		}
	})
}
