package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// TestFrozenIndexOfFormat3OpensWhole uses an index that 0.3.0 saved, which must never be made again. It has
// a folder and a site, both refreshed once and long gone, with entries of every tier.
// The outdated one has the same pages and a deleted one, with lists that were written another way.
func TestFrozenIndexOfFormat3OpensWhole(t *testing.T) {
	for _, name := range []string{"index-v3", "index-v3-outdated"} {
		t.Run(name, func(t *testing.T) { checkFormat3(t, name) })
	}
}

func checkFormat3(t *testing.T, name string) {
	const orchard, cider, texts = "file:///srv/orchard/", "http://127.0.0.1:8474/", 23
	c := newCrawler(t).withFrozen(name)
	check := func() {
		t.Helper()
		c.run(true, "--exclude 'drafts'", "status", "/srv/orchard")
		c.run(false, `No page has "lukewarm"`, "search", `"lukewarm"`) // only the replaced text had it
		for query, want := range map[string]string{
			"in:pruning shoots":     `"link":"` + orchard + `Pruning/Apples.md#winter"`,
			"malus date:2025-03-14": `"title":"Apples"`,
			"ripen":                 `"copies":["` + orchard + `inbox/Pears%20copy.md"]`,
			"in:inbox ripen":        `"url":"` + orchard + `inbox/Pears%20copy.md"`,
			"haus":                  `"url":"` + orchard + `birnen.html"`,
			"12,480":                `"url":"` + orchard + `harvest.csv"`,
			"from:nursery":          `"title":"Saplings"`,
			"damsons":               `"inside":"` + orchard + `maps.zip"`,
			"blossom.jpg":           `"snippet":"JPG file, 4 bytes, 2024-06-01"`,
			"quinces":               `"earlier":true,"last_seen":"2026-12-31"`,
			"pomace":                `"earlier":true`,
			"mown":                  `"count":12`,
		} {
			c.run(true, want, "search", "--json", "--top", "1", query)
		}
		c.run(true, "[Pears]("+orchard+"Pears.md)", "show", orchard+"Pruning/Apples.md")
		c.run(true, "folded in cloths", "show", cider+"press.html")
		if got := c.countPages(); got != texts {
			t.Errorf("%d texts", got)
		}
	}
	check()

	c.run(false, "nothing was changed", "index", "/srv/orchard")
	added := filepath.Join(testdata, "sample")
	c.run(true, "Indexed", "index", added)
	c.run(true, "Removed", "remove", added)
	check()
	if strings.Contains(c.said.String(), "index is damaged") {
		t.Errorf("it said:\n%s", c.said.String())
	}
}
