package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestFrozenIndexOpensWhole uses an index saved in format 1, which must never be made again. It
// has a folder that was refreshed once, so with a deleted page, and a site, both long gone.
func TestFrozenIndexOpensWhole(t *testing.T) {
	c := newCrawler(t)
	if err := os.CopyFS(c.index, os.DirFS(filepath.Join(testdata, "index-v1"))); err != nil {
		t.Fatal(err)
	}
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
