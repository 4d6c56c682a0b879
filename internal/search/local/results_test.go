package local

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/search"
)

// prose returns words that differ with the seed, so that two texts are alike only where they are meant to be.
func prose(seed uint64, words int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var text strings.Builder
	for range words {
		fmt.Fprintf(&text, "w%x ", random.Uint32()>>12)
	}
	return text.String()
}

func TestAPageAndItsSourceMakeOneResult(t *testing.T) {
	text := "The heron waits. " + prose(1, 200)
	l := newLibrary(t, map[string]string{
		"x.html": "<title>X</title><p>" + text + prose(2, 150), "x.txt": "heron heron\n\n" + text + " remark",
		"lib/y.html": "<title>Y — Docs</title><p>otter " + prose(3, 200), "_sources/lib/y.rst.txt": "Y\n=\n\notter " + prose(3, 200),
		"z.html": "<p>stoat " + prose(4, 200), "z.txt": "stoat " + prose(5, 300),
	})
	l.expect(map[string]string{"heron": "x", "remark": "x.txt", "heron remark": "x.txt", "otter": "lib/y", "otter type:text": "_sources/lib/y.rst.txt"})
	if r := l.search("stoat"); len(r.Results) != 2 || r.Count != 2 || l.search("heron").Count != 1 {
		t.Errorf("two texts that share only a name give %+v", r)
	}
}

func TestTheCanonicalVersionComesFirst(t *testing.T) {
	files := map[string]string{}
	for i, version := range []string{"1.0", "2.0", "latest"} {
		head := `<link rel=canonical href="` + site + `latest/NAME.html"><title>NAME ` + version + "</title><p>"
		files[version+"/near.html"] = strings.ReplaceAll(head, "NAME", "near") + strings.Repeat("heron ", 3-i) + prose(1, 200)
		files[version+"/far.html"] = strings.ReplaceAll(head, "NAME", "far") + strings.Repeat("otter ", 3-i) + prose(uint64(10+i), 200)
	}
	newLibrary(t, files).expect(map[string]string{"heron": "latest/near", "otter": "latest/far 1.0/far 2.0/far", "heron site:h.test/1.0": "1.0/near"})
}

func TestPagesFromOneTemplateAreNotTwins(t *testing.T) {
	files := map[string]string{}
	for i := range 3 {
		files[fmt.Sprintf("%d.html", i)] = fmt.Sprintf("<title>Invoice %d</title><p>heron %d %s", i, i, prose(1, 300))
	}
	newLibrary(t, files).expect(map[string]string{"heron": "0 1 2"})
}

func TestPrintPagesAndIndexesStandBelowTheChapter(t *testing.T) {
	files, all, entries := map[string]string{}, "<title>The book</title>", "<title>Index</title><dl>"
	for i, animal := range []string{"heron", "otter", "stoat", "vole", "wren", "newt"} {
		chapter := fmt.Sprintf("<h1>Chapter %d</h1><p>%s<h2>Feeding</h2><p>The %s eats at dawn. %s", i, prose(uint64(i), 50), animal, prose(uint64(i+10), 30))
		files[animal+"s-life.html"], all = fmt.Sprintf("<title>Chapter %d</title>", i)+chapter, all+chapter
		entries += fmt.Sprintf(`<dt>%s, <a href="%[1]ss-life.html">in chapter number %d</a>`, animal, i)
	}
	files["print.html"], files["bookindex.html"] = all, entries
	l := newLibrary(t, files)
	for _, text := range []string{"otter", "otter feeding", "when does the otter eat"} {
		if found := strings.Fields(l.names(text)); found[0] != "otters-life" || !slices.Contains(found, "print") || !slices.Contains(found, "bookindex") {
			t.Errorf("%s finds %v", text, found)
		}
	}
}

func TestAResultSaysWhichWordsItLacks(t *testing.T) {
	l := newLibrary(t, map[string]string{"both.html": "A heron and an otter.", "one.html": "Herons."})
	r := l.search("where is the Heron Otters xyzzyq").Results
	if len(r) != 2 || !slices.Equal(r[0].Missing, []string{"xyzzyq"}) || !slices.Equal(r[1].Missing, []string{"Otters", "xyzzyq"}) {
		t.Errorf("got %+v", r)
	}
}

func TestSuggestionsAreSpelledAsInTheSource(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"de.html": "<html lang=de>Die Verschlüsselung ist stark.", "how.html": "How to begin.",
		"wal.html": "The write ahead log. Run vacuum.", "cat.html": "A marmot.",
	})
	other := &library{t, t.TempDir(), l.dir}
	other.update(map[string]string{"a.html": "A marmit.", "b.html": "Another marmit."})
	for text, want := range map[string]string{
		"Verschlüselung": "Verschlüsselung", `"write ahaed log"`: `"write ahead log"`, "how to vaccum": "how to vacuum", `"ahead write"`: "", "marmat": "marmit",
	} {
		if r := l.search(text); r.Suggestion != want || len(r.Results) > 0 || len(r.Missing) != 1 {
			t.Errorf("%s: got %+v, want %q", text, r, want)
		}
	}
	for _, typo := range []string{"marmat", "marmit"} {
		if r := l.ask(search.Request{Query: typo, Source: l.folder, Top: 1}); r.Suggestion != "marmot" {
			t.Errorf("%s, in one source: %+v", typo, r)
		}
	}
}

func TestAFilterThatMatchesNoPageIsNamed(t *testing.T) {
	l := manual(t)
	for text, notes := range map[string]int{"stash site:other.test": 1, "stash type:pdf": 1, "stash site:h.test/push": 0} {
		if r := l.search(text); len(r.Notes) != notes || len(r.Results) > 0 {
			t.Errorf("%s: got %+v", text, r)
		}
	}
}

func TestPagesWithOneTitleGoByTheirHeadings(t *testing.T) {
	files := map[string]string{}
	for i := range 6 {
		files[fmt.Sprintf("%d.html", i)] = fmt.Sprintf("<title>Acme</title><h1>Part %c</h1><p>Note %d.", 'p'+i, i)
	}
	if r := newLibrary(t, files).search("title:q").Results; len(r) != 1 || r[0].Title != "Part q" {
		t.Errorf("got %+v", r)
	}
}

func TestEveryFileIsFoundByItsName(t *testing.T) {
	newLibrary(t, map[string]string{
		"Sourdough starter.md": "Feed it daily.\n\n## Ingredients\n\nFlour.", "bread.md": "# Bread\n\nSourdough, and more sourdough.",
		"2024-03-02.md": "# Saturday\n\nRain.", "garden.md": "Beans.", "allotment.md": "Beans.",
	}).expect(map[string]string{"sourdough": "Sourdough%20starter.md bread.md", "2024-03-02": "2024-03-02.md", "allotment": "allotment.md"})
}

func TestResultsAreCountedUpToALimit(t *testing.T) {
	files := map[string]string{}
	for i := range search.MaxCount + 1 {
		files[fmt.Sprintf("%d.txt", i)] = fmt.Sprintf("heron otter%d", i)
	}
	l := newLibrary(t, files)
	if r := l.search("heron"); r.Count != search.MaxCount || !r.CountCut {
		t.Errorf("counted %d", r.Count)
	}
	if r := l.search("heron NOT otter7"); r.Count != search.MaxCount || r.CountCut {
		t.Errorf("counted %d, or more: %v", r.Count, r.CountCut)
	}
}

func TestLinksLeadToStoredCopies(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"notes/from.md":   "[[Compost#Heat]] [[garden/Tools]] [[Absent]] [a](../docs/) [b](../g.md?x=1#top) [c](https://far.test/) [d](#here)",
		"deep/Compost.md": "Peel.", "garden/Tools.md": "Spade.", "notes/Tools.md": "Pen.",
		"docs/index.html": "Home.", "garden.md": "Beans.", "g.md": "Beans.",
	})
	engine := search.New(New(l.dir))
	defer engine.Close()
	page, err := engine.Page(t.Context(), search.PageRequest{URL: site + "notes/from.md"})
	must(t, err)
	for href, want := range map[search.Href]search.Target{
		{Style: doc.NameLink, Text: "Compost#Heat"}:   {URL: site + "deep/Compost.md", Fragment: "Heat", Source: l.folder},
		{Style: doc.NameLink, Text: "garden/Tools"}:   {URL: site + "garden/Tools.md", Source: l.folder},
		{Style: doc.NameLink, Text: "Absent"}:         {},
		{Style: doc.Hyper, Text: "../docs/"}:          {URL: site + "docs/index.html", Source: l.folder},
		{Style: doc.Hyper, Text: "../g.md?x=1#top"}:   {URL: site + "g.md", Fragment: "top", Source: l.folder},
		{Style: doc.Hyper, Text: "https://far.test/"}: {URL: "https://far.test/"},
		{Style: doc.Hyper, Text: "#here"}:             {URL: site + "notes/from.md", Fragment: "here", Source: l.folder},
	} {
		if got := page.Targets[href]; got != want {
			t.Errorf("%v leads to %+v, want %+v", href, got, want)
		}
	}
	if page, err := engine.Page(t.Context(), search.PageRequest{URL: site + "garden.md"}); err != nil || page.URL != site+"garden.md" {
		t.Errorf("the address of a copy opens %+v, %v", page, err)
	}
}

// endingContext ends after it has been asked some times, as a client that leaves part way does.
type endingContext struct {
	context.Context
	asks *int
}

func (c endingContext) Err() error {
	if *c.asks--; *c.asks < 0 {
		return context.Canceled
	}
	return nil
}

func TestALongPhraseInALongPageIsQuickOrStops(t *testing.T) {
	const length = 2000
	phrase := `"` + strings.Repeat("0 ", length) + `"`
	newLibrary(t, map[string]string{"zeros.txt": strings.Repeat("0 ", 100*length)}).expect(map[string]string{phrase: "zeros.txt"})

	// Here every start nearly matches, which is the most work that a phrase can be.
	engine := search.New(New(newLibrary(t, map[string]string{"nearly.txt": strings.Repeat(strings.Repeat("0 ", length-1)+"1 ", 100)}).dir))
	defer engine.Close()
	if _, err := engine.Search(endingContext{t.Context(), new(length + 10)}, search.Request{Query: phrase, Top: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestManyPrefixesShareALimit(t *testing.T) {
	var words, text strings.Builder
	for prefix := range 64 {
		fmt.Fprintf(&text, "p%dx* ", prefix)
		for i := range maxExpansions/64 + 1 {
			fmt.Fprintf(&words, "p%dx%d ", prefix, i)
		}
	}
	if r := newLibrary(t, map[string]string{"a.txt": words.String()}).search(text.String()); len(r.Notes) != 64 || len(r.Results) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestAPhraseIsFoundAfterAnyNumberOfItsWords(t *testing.T) {
	l := newLibrary(t, map[string]string{"late.txt": strings.Repeat("heron stoat otter vole ", 40_000) + "heron otter"})
	l.expect(map[string]string{`"heron otter"`: "late.txt", `"otter heron"`: ""})
}

func TestANameLeadsToItsDefinition(t *testing.T) {
	l := newLibrary(t, map[string]string{"api.html": "<title>Reference</title><h2>Remarks</h2><p>" + strings.Repeat("Call clock.parse with --dry-run. ", 9) +
		`<h2>Methods</h2><dl><dt id=parse>classmethod clock.parse(text)<dd>` + prose(1, 50) + `<dt id=dry>-n, --dry-run<dd>` + prose(2, 50)})
	for text, fragment := range map[string]string{"clock.parse": "#parse", "--dry-run": "#dry"} {
		if link := l.search(text).Results[0].Link; !strings.HasSuffix(link, fragment) {
			t.Errorf("%s leads to %s", text, link)
		}
	}
}
