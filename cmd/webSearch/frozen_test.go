package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// withFrozen returns a crawler on a new copy of an index in testdata.
func (c *crawler) withFrozen(name string) *crawler {
	return c.withCopyOf(filepath.Join(testdata, name))
}

func (c *crawler) withCopyOf(dir string) *crawler {
	other := &crawler{t: c.t, index: filepath.Join(c.t.TempDir(), "index")}
	if err := os.CopyFS(other.index, os.DirFS(dir)); err != nil {
		c.t.Fatal(err)
	}
	return other
}

// TestFrozenIndexOpensWhole uses an index saved in format 1, which must never be made again. It
// has a folder that was refreshed once, so with a deleted page, and a site, both long gone.
func TestFrozenIndexOpensWhole(t *testing.T) {
	c := newCrawler(t).withFrozen("index-v1")
	c.run(true, "Upgraded /srv/kitchen: 8 pages", "search", "tea")
	check := func() {
		t.Helper()
		c.run(true, "/srv/kitchen", "status")
		c.run(false, "matches --exclude drafts", "status", "https://kitchen.test/drafts/cake.md")
		c.run(true, "it redirects to http://127.0.0.1:8471/herbs/", "status", "http://127.0.0.1:8471/herbs")
		c.run(false, `No page has "lukewarm"`, "search", "lukewarm") // only the deleted page had it
		for query, want := range map[string]string{
			"steeping":        `"link":"https://kitchen.test/tea.html#brew","title":"Tea","section":"Brewing","snippet":"Steep green tea for two minutes.`,
			`"rye flour"`:     `"url":"https://kitchen.test/bread.md"`,
			"cuppa":           `"url":"https://kitchen.test/tea.html"`, // a link's text
			"BRÖTCHEN kuchen": `"url":"https://kitchen.test/backen.html"`,
			"抹茶":              `"url":"https://kitchen.test/matcha.txt"`,
			"oven_temp":       `"url":"https://kitchen.test/bread.md"`,
			"title:bas*":      `"url":"http://127.0.0.1:8471/herbs/"`,
			"stepe":           `"suggestion":"steep"`,
		} {
			c.run(query != "stepe", want, "search", "--json", "--top", "2", query)
		}
		if all := c.run(true, "", "search", "--json", "--top", "99", "NOT absent"); strings.Count(all, `"url"`) != 10 {
			t.Errorf("want ten pages in %s", all)
		}
	}
	check()

	// It can be written to as well, and sources that cannot be reached lose nothing.
	c.run(false, "nothing was changed", "index", "/srv/kitchen")
	added := filepath.Join(testdata, "sample")
	c.run(true, "Indexed", "index", added)
	c.run(true, "Removed", "remove", added)
	check()
}

// The index-v1-coast fixture was saved by 0.1.0 from a folder of 40 pages, a site with one page of
// each outcome, and a site that needs credentials.
const (
	coastPages = 45
	birdSite   = "http://127.0.0.1:8472/"
)

// countPages returns how many pages can be found by their text.
func (c *crawler) countPages() int {
	c.t.Helper()
	all := c.run(true, "", "search", "--json", "--top", "1000", "NOT absent")
	return strings.Count(all, `"url"`) - strings.Count(all, `"name_only"`)
}

func TestUpgradeKeepsEveryPageSourceAndOption(t *testing.T) {
	c := newCrawler(t).withFrozen("index-v1-coast")
	first := c.command("search", "--json", "--top", "1", "grey fisher")
	var progress strings.Builder
	first.Stderr = &progress
	if output, err := first.Output(); err != nil || !json.Valid(output) || !strings.Contains(string(output), birdSite+"heron") {
		t.Errorf("a link's text finds %s, %v", output, err)
	}
	if !strings.Contains(progress.String(), "Upgraded /srv/coast: 40 pages") {
		t.Errorf("it said %q", progress.String())
	}
	if got := c.countPages(); got != coastPages {
		t.Errorf("%d pages", got)
	}
	c.run(true, "options: --include '*.md'", "status", "/srv/coast")
	c.run(true, "--exclude 'members' --max-pages 50 --max-depth 3 --concurrency 2 --delay 1ms", "status", birdSite)
	c.run(true, `/lost","cause":"gone"`, "status", "--json", birdSite)
	c.run(true, "redirects to "+birdSite+"heron", "status", birdSite+"old")
	c.run(true, "identical to "+birdSite+"wren", "status", birdSite+"wren-copy")
	c.run(true, "an earlier copy is kept", "status", birdSite+"flaky")
	c.run(true, "/flaky", "search", "hovers")
	c.run(true, "/heron#", "search", "dagger")
	c.run(false, "added with credentials", "index", birdSite+"members/")
	if output := c.run(true, "", "status"); strings.Contains(output, "Upgrading") {
		t.Errorf("it was upgraded twice: %s", output)
	}
}

func TestEveryCommandUpgradesTheIndexThatItIsGiven(t *testing.T) {
	usual := newCrawler(t).withFrozen("index-v1")
	for _, args := range [][]string{{"search", "tea"}, {"status"}, {"remove", "/srv/kitchen"}, {"index", filepath.Join(testdata, "sample")}} {
		other := usual.withFrozen("index-v1")
		usual.run(true, "Upgrading the index in "+other.index, slices.Insert(args, 1, "--index", other.index)...)
	}
	usual.run(true, "Upgrading", "status")
}

func TestCommandsThatUpgradeAtOnceAllWork(t *testing.T) {
	c := newCrawler(t).withFrozen("index-v1-coast")
	var commands sync.WaitGroup
	for range 4 {
		commands.Go(func() {
			if output, err := c.command("search", "cove7x").CombinedOutput(); err != nil || !strings.Contains(string(output), "07.md") {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	commands.Wait()
}

func TestDamagedOldIndexGivesUpAllThatIsIntact(t *testing.T) {
	const folderSegment, folderCatalog = "96e2a02febd9aaef.segment", "148dc952f861c452.catalog"
	base := newCrawler(t)
	for _, test := range []struct {
		file  string
		harm  func(data []byte) []byte
		pages int
		says  string
	}{
		{"websearch.manifest", nil, coastPages, "Upgraded /srv/coast: 40 pages"},
		{"websearch.manifest", flipByte(11), coastPages, "Upgraded /srv/coast: 40 pages"}, // its version
		{folderCatalog, nil, coastPages, "no page was lost"},
		{folderCatalog, flipByte(900), coastPages, "no page was lost"},
		{folderSegment, nil, coastPages - 40, "lost: file:///srv/coast/39.md"},
		{folderSegment, flipByte(200), coastPages - 1, "lost: file:///srv/coast/00.md"},
		{folderSegment, func(data []byte) []byte { return data[:len(data)/2] }, coastPages, "Upgraded /srv/coast: 40 pages"},
	} {
		c := base.withFrozen("index-v1-coast")
		harmFile(t, filepath.Join(c.index, test.file), test.harm)
		c.run(true, test.says, "status")
		if got := c.countPages(); got != test.pages {
			t.Errorf("%s: %d pages, want %d, after:\n%s", test.file, got, test.pages, c.said.String())
		}
		c.run(true, "--include '*.md'", "status", "/srv/coast")
	}
}

func TestIndexOfAnUnknownVersionIsLeftAlone(t *testing.T) {
	base := newCrawler(t)
	for _, version := range []string{`{"version":99,"sources":7}`, `{"version":0}`, `{"format":"next"}`} {
		c := base.withFrozen("index-v1")
		harmFile(t, filepath.Join(c.index, "websearch.manifest"), func([]byte) []byte {
			return fmt.Appendf(nil, "%s\n%08x\n", version, crc32.ChecksumIEEE([]byte(version+"\n")))
		})
		before := dataFiles(t, c.index)
		for _, args := range [][]string{{"search", "tea"}, {"index"}, {"index", t.TempDir()}, {"remove", "/srv/kitchen"}} {
			c.run(false, "format", args...)
		}
		if after := dataFiles(t, c.index); !maps.Equal(before, after) {
			t.Errorf("%s: the files changed", version)
		}
	}
}
