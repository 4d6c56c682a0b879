package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"websearch/internal/indexer"
)

func TestResultsSayWhatTheyAre(t *testing.T) {
	s := homeSite(t, Options{})
	copies := s.get("/?q=slates").is(200, "1 result", "<time>2023-05-02</time>", "Also at")
	s.get(copies.link("House/2023-05-02 warranty.md")+copies.link("Backup/2023-05-02 warranty.md")).is(200, "<mark>slates</mark>", "Dated <time>2023-05-02")
	s.get(s.get("/?q=cheque").is(200, "In old.zip").firstResult()).is(200, `"path">`+s.path("home/Tax papers/old.zip")+"<")
	s.get("/?q=flashing").is(200, "From <bdi>Roofer &lt;roofer@example.org&gt;", `"place">Mail/Inbox.mbox<`, "<time>2025-03-04")

	named := s.get("/?q=plan").is(200, `class="preview"`, "PNG file, ", today())
	s.get(named.firstResult()).is(200, "PNG file, ", "known only by its name", `<img src="/original/roof%20plan.png?`).lacks("Stored copy")
	s.get("/api/page"+s.entry("home/House/roof plan.png")).is(200, "roof plan.png")
}

func TestMessageLinksToItsParentAndAttachments(t *testing.T) {
	s := homeSite(t, Options{})
	message := s.get(s.get("/?q=flashing").firstResult()).is(200, "<dt>From</dt><dd><bdi>Roofer &lt;", "<dt>Cc</dt><dd><bdi>Office", "Tue 4 Mar 2025, 10:30", "<blockquote")
	s.get(message.link("A leak in the roof")).is(200, "Water comes in").lacks("In reply to", "flashing")
	s.get(message.link("Download")).is(200, "costs 400").lacks("<html")
	attachment := s.get(message.link("estimate 1.txt")).is(200, "costs 400", "Attached to")
	s.get(attachment.link("Re: A leak in the roof")).is(200, "flashing")
	s.get("/?q=scaffolding").is(200, "Attached to “Re: A leak in the roof”")
}

func TestFurtherSectionsOpenAtTheirPassages(t *testing.T) {
	filler := strings.Repeat("Other words that only take up room in the manual.\n\n", 40)
	s := newSite(t, Options{}, nil)
	s.add("manual", "", map[string]string{"a.md": "# Boiler\n\n" + filler + "## Winter\n\nBleed each radiator in winter.\n\n" + filler + "## Summer\n\nBleed each radiator in summer.\n\n" + filler})
	results := s.get("/?q=bleed+radiator").is(200, `class="sections"`)
	further := results.link("Winter") + results.link("Summer")
	_, id, _ := strings.Cut(further, "#")
	s.get(further).is(200, `id="`+id+`"><mark>Bleed</mark>`)
	if strings.HasSuffix(results.firstResult(), id) {
		t.Errorf("both passages are at %s", id)
	}
}

// withdrawnSite has indexed a site of which one page has since turned into a notice, and one has gone.
func withdrawnSite(t *testing.T, options Options) (s *site, origin string) {
	var later atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch {
		case r.URL.Path == "/":
			for _, name := range strings.Fields("jam pie a b c d e f g h i j k l") {
				fmt.Fprintf(w, `<a href="/%s">next</a> `, name)
			}
		case r.URL.Path == "/jam" && later.Load():
			_, _ = io.WriteString(w, "<title>Parked</title><p>This domain is for sale.")
		case r.URL.Path == "/jam":
			_, _ = io.WriteString(w, "<title>Jam</title><p>Simmer the quinces with sugar until they turn a deep red, then pour everything into warm jars and seal them well.")
		case r.URL.Path == "/pie" && !later.Load():
			_, _ = io.WriteString(w, "<title>Pie</title><p>Cover the damsons with pastry, brush it with milk, and bake for forty minutes in a hot oven.")
		case len(r.URL.Path) == 2:
			fmt.Fprintf(w, "<title>Letter %[1]s</title><p>All about the letter %[1]s.", r.URL.Path[1:])
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	s = newSite(t, options, nil)
	s.index(server.URL+"/", func(*indexer.Job) {})
	later.Store(true)
	s.index(server.URL+"/", func(*indexer.Job) {})
	return s, server.URL
}

func TestEarlierCopyIsAlwaysMarked(t *testing.T) {
	s, origin := withdrawnSite(t, Options{})
	mark := "Earlier copy, last seen " + today()
	earlier := s.get(s.get("/?q=quinces").is(200, mark).firstResult()).is(200, `"earlier">`+mark, "<mark>quinces</mark>").lacks("for sale")
	live := s.get(earlier.link("See what it says now")).is(200, "for sale").lacks("Simmer", `class="earlier"`)
	s.get(live.link(mark)).is(200, `"earlier">`+mark, "Simmer")
	s.get("/page?url="+origin+"/pie").is(200, `"earlier">`+mark, "damsons")
	s.get("/api/search?q=quinces").is(200, `"earlier":true`, `"last_seen":"`+today())
	s.get("/api/page?url="+origin+"/pie").is(200, "earlier copy, last seen "+today())
}

func TestPublicServesNoEarlierCopyAndNoBareName(t *testing.T) {
	s, origin := withdrawnSite(t, Options{Public: true})
	s.add("home", "", map[string]string{"passport.png": picture(t), "note.md": "A linnet. ![me](passport.png)"})
	for _, route := range []string{"/?q=", "/?typing=1&q=", "/api/search?q="} {
		for _, query := range []string{"quinces", "quinc", "damsons", "sort:date", "type:image", "type:png", "png"} {
			s.get(route+query).is(200).lacks("Simmer", "pastry", "passport.png", "PNG file", "arlier copy")
		}
	}
	for _, route := range []string{"/page", "/api/page"} {
		s.get(route+"?earlier=1&url="+origin+"/jam").is(200, "for sale").lacks("Simmer", "arlier copy")
		s.get(route + "?earlier=1&url=" + origin + "/pie").is(404)
		s.get(route + s.entry("home/passport.png")).is(404)
	}
	s.get("/page"+s.entry("home/note.md")).is(200, `"image">me<`).lacks("passport")
}

func TestOneClickNarrowsAndAnotherUndoes(t *testing.T) {
	s := homeSite(t, Options{})
	all := s.get("/?q=roof").is(200, "Warranty", "A leak", "receipt")
	for choice, want := range map[string]struct{ query, has, lacks string }{
		"mail":       {"type:mail roof", "A leak", "Warranty"},
		"Tax papers": {`in:"Tax papers" roof`, "receipt", "A leak"},
		"2023":       {"date:2023 roof", "Warranty", "A leak"},
		"Past week":  {"after:7d roof", "plan.png", "Warranty"},
	} {
		if got := all.link(choice); got != "/?q="+url.QueryEscape(want.query) {
			t.Errorf("%s leads to %q", choice, got)
		}
		if back := s.get(all.link(choice)).is(200, want.has).lacks(want.lacks).link(choice); back != "/?q=roof" {
			t.Errorf("undoing %s leads to %q", choice, back)
		}
	}
	sorted := s.get(all.link("Newest first")).body
	if newer, older := strings.Index(sorted, "<time>2025"), strings.Index(sorted, "<time>2023"); newer < 0 || newer > older {
		t.Errorf("2025 is at %d, and 2023 at %d", newer, older)
	}
	s.get(s.get("/?q=roo&typing=1").link("mail")).is(200, "<mark>roof</mark>").lacks("No page has")
	s.get("/?q=cheque").lacks(`class="choices"`)
}

func TestFolderChoicesGoOneLevelDown(t *testing.T) {
	s := newSite(t, Options{}, nil)
	s.add("home", "", map[string]string{"Tax/2023/a.md": "A linnet sang.", "Tax/2024/b.md": "One linnet flew.", "c.md": "No linnet came."})
	inTax := s.get(s.get("/?q=linnet").link("Tax")).is(200, "2 results")
	if got := inTax.link("2024"); got != "/?q="+url.QueryEscape("in:Tax/2024 linnet") {
		t.Errorf("the next level is %q", got)
	}
}

func TestFolderChoicesTakeAnyName(t *testing.T) {
	for _, name := range []string{"50%", "My%20Docs", "“new”", `the "old" ones`, "„50%“", `a\b`, "#1?", "été"} {
		s := newSite(t, Options{}, nil)
		s.add("home", "", map[string]string{name + "/a.md": "A linnet sang.", "other/b.md": "One linnet flew."})
		inside := s.get(s.get("/?q=linnet").link(name)).is(200, "sang").lacks("flew")
		if back := inside.link(name); back != "/?q=linnet" {
			t.Errorf("undoing %s leads to %q", name, back)
		}
	}
}

func TestHeadingMeansWhatItDoesInTheTerminal(t *testing.T) {
	s := newSite(t, Options{}, nil)
	s.add("notes", "", map[string]string{
		"Other.md": "Opening.\n\n## C# notes\n\n> ## Quoted\n\nAfterwards.\n\n## Rest\n\nApples.\n", "part.md": "![[Other#C# notes|the notes]]",
	})
	part := s.get("/page"+s.entry("notes/part.md")).is(200, "Afterwards").lacks("Opening", "Apples")
	_, id, _ := strings.Cut(part.link("the notes"), "#")
	s.get(part.link("the notes")).is(200, `id="`+id+`"`)
}

func TestEmbedsShowTheirPartOnce(t *testing.T) {
	s := newSite(t, Options{}, nil)
	s.add("notes", "", map[string]string{
		"Other.md": "Opening words.\n\n## Part\n\nInside, with [[#Rest]].\n\n### Deeper\n\n![[whole]]\n\n## Rest\n\n- apples\n- pears ^fruit\n\n| a | b |\n| - | - |\n| cell | x |\n\n^grid\n",
		"part.md":  "![[Other#part]]", "item.md": "![[Other#^fruit]]", "table.md": "![[Other#^grid]]", "lost.md": "![[Other#None]] ![[None]]",
		"whole.md": "Myself: ![[whole]] ![[Other]]",
	})
	note := func(name string) reply { return s.get("/page" + s.entry("notes/"+name+".md")) }
	part := note("part").is(200, "Inside", "Deeper").lacks("Opening", "apples", "Myself")
	if link := part.link("#Rest") + part.link("Rest"); !strings.Contains(link, "Other.md") {
		t.Errorf("an embedded link to its own note leads to %q", link)
	}
	note("item").is(200, "<ul", "pears").lacks("apples")
	note("table").is(200, "<table", "cell").lacks("pears")
	note("lost").is(200).lacks(`class="embed"`)
	if whole := note("whole").is(200, "Opening", "cell"); strings.Count(whole.body, `class="embed"`) != 2 {
		t.Errorf("embeds are nested: %s", whole.body)
	}
}
