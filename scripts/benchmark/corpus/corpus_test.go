package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wordsOfFeed returns each page's line of a feed, with single spaces.
func wordsOfFeed(t *testing.T, feed string) (lines []string) {
	t.Helper()
	names, err := List(feed, "")
	check(t, err)
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(feed, name))
		check(t, err)
		for line := range strings.Lines(string(data)) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestPeersAreFedTheWordsOfGeneratedPages(t *testing.T) {
	dir := t.TempDir()
	pages, written, extracted := filepath.Join(dir, "pages"), filepath.Join(dir, "written"), filepath.Join(dir, "extracted")
	check(t, Generate(pages, written, pagesPerFolder))
	check(t, WriteFeed(extracted, pages))
	lines := wordsOfFeed(t, written)
	if len(lines) != pagesPerFolder || !slices.Equal(lines, wordsOfFeed(t, extracted)) {
		t.Errorf("the %d lines of the feed are not what the pages say", len(lines))
	}
	all := strings.Join(lines, " ") + " "
	for _, word := range RareWords() {
		if got := strings.Count(all, " "+word+" "); got != pagesPerRareWord {
			t.Errorf("%s is on %d pages, want %d", word, got, pagesPerRareWord)
		}
	}
}

func TestAManualCutIntoMarkdownKeepsItsWords(t *testing.T) {
	const sections = 500
	dir := t.TempDir()
	var page, want strings.Builder
	for n := range sections {
		fmt.Fprintf(&page, `<h2>Part %d</h2><p>Take <em>a</em> <code>char *p</code> &lt;b&gt; [x] 2*3*4<ul><li><a href="https://example.com/">far</a></ul><pre>a  *b</pre>`, n)
		fmt.Fprintf(&want, "Part %d|Take a char *p <b> [x] 2*3*4|far|a  *b|", n)
	}
	path := filepath.Join(dir, "manual.html")
	check(t, WriteFile(path, []byte(page.String())))
	manual, err := Read(path)
	check(t, err)

	pages := cut(manual, "manual")
	var got strings.Builder
	for _, page := range pages {
		path := filepath.Join(dir, page.name)
		check(t, WriteFile(path, page.text))
		d, err := Read(path)
		check(t, err)
		for _, block := range d.Blocks {
			got.WriteString(block.Text + "|")
		}
	}
	if len(pages) < 2 || got.String() != want.String() {
		t.Errorf("%d pages say %.200q, want %.200q", len(pages), got.String(), want.String())
	}
}
