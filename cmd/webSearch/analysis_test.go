package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/walk"
)

// withOlderStemmer writes the English pages again as a release would have whose stemmer left every word whole.
func withOlderStemmer(t *testing.T, dir string) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w, err := index.OpenWriter(dir)
	must(err)
	defer w.Close()
	saved := w.Sources()[0]
	open, err := w.Open(saved)
	must(err)
	defer open.Close()
	english := index.Class{Lang: analyze.English}
	out, err := w.NewSegment(english, walk.Analysis(analyze.English)+",en0", 0, saved.Label())
	must(err)
	must(indexer.Pages(open, func(page indexer.Indexed) error {
		if page.Walker.Lang == analyze.English {
			page.Walker.Walk(page.Page, out.Mentions)
			out.Add(index.Page{Entries: page.Entries, ID: page.ID, Document: page.Packed, Outline: &page.Walker.Outline})
		}
		return nil
	}))
	older, err := out.Finish(func(spelling string) (word, stem string) { return analyze.Fold(spelling), analyze.Fold(spelling) })
	must(err)
	saved.Segments = slices.DeleteFunc(slices.Clone(saved.Segments), func(s index.SegmentInfo) bool { return s.Class == english })
	saved.Segments = append(saved.Segments, older)
	must(w.Put(saved))
}

func TestSegmentOfAnOlderStemmerIsMadeAgainFromItsStoredText(t *testing.T) {
	c, folder := newCrawler(t), t.TempDir()
	writeNotes(t, folder, map[string]string{
		"boiler.html": "<html lang=en><p>The installation of the boiler.", "kessel.html": "<html lang=de><p>Die Häuser am Hafen.",
	})
	c.run(true, "2 pages", "index", folder)
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	german := func() index.SegmentInfo {
		manifest, err := index.ReadManifest(c.index)
		if err != nil || manifest.Version != index.FormatVersion {
			t.Fatalf("%+v, %v", manifest, err)
		}
		segments := manifest.Sources[0].Segments
		return segments[slices.IndexFunc(segments, func(s index.SegmentInfo) bool { return s.Lang == "de" })]
	}
	before := german()
	withOlderStemmer(t, c.index)

	c.run(true, "boiler.html", "search", "--json", "installing")
	if output := c.run(true, "kessel.html", "search", "haus"); strings.Contains(output, "Upgrading") {
		t.Errorf("it was made again twice: %s", output)
	}
	if german().Name != before.Name {
		t.Error("the German segment was made again, though its stemmer had not changed")
	}
}
