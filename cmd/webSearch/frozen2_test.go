package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// TestFrozenIndexOfFormat2OpensWhole uses an index that 0.2.0 saved, which must never be made again.
// It has a folder of several types and languages that was refreshed once, and a site, both long gone.
func TestFrozenIndexOfFormat2OpensWhole(t *testing.T) {
	const harbour, coast, pages = "file:///srv/harbour/", "http://127.0.0.1:8473/", 148
	c := newCrawler(t).withFrozen("index-v2")
	check := func() {
		t.Helper()
		c.run(true, "--exclude 'drafts'", "status", "/srv/harbour")
		c.run(true, "it redirects to "+coast+"buoys/", "status", coast+"buoys")
		c.run(false, `No page has "lukewarm"`, "search", "lukewarm") // only the deleted page had it
		c.run(false, `"suggestion":"Verschlüsselung"`, "search", "--json", "Verschlüselung")
		for query, want := range map[string]string{
			"rising seas":         `"url":"` + harbour + `tides.html"`,
			`"never slips"`:       `"link":"` + harbour + `Knots.md#bowline","title":"Knots","section":"Bowline","snippet":"It never slips."`,
			"title:knots loop":    `"url":"` + harbour + `Knots.md"`,
			"hitches #rope":       `"url":"` + harbour + `Knots.md"`,
			"harbour_li*":         `"url":"` + harbour + `tides.html"`,
			"haus":                `"url":"` + harbour + `hafen.html"`,
			"灯台":                  `"url":"` + harbour + `toudai.txt"`,
			"type:man --reef":     `"title":"sail(1)"`,
			"calm":                `"count":140`,
			`"water entry e140x"`: `"url":"` + harbour + `log/140.txt"`, // in the second block of its lists
			"starboard":           `"url":"` + coast + `buoys/"`,
		} {
			c.run(true, want, "search", "--json", "--top", "1", query)
		}
		for _, want := range []string{"The *sea* rises", "(" + harbour + "Knots.md#bowline)", "| Monday | 2<sup>2</sup> |\n| Tuesday |  |", "4. Steer by `harbour_light`."} {
			c.run(true, want, "show", harbour+"tides.html")
		}
		c.run(true, "[Moorings]("+harbour+"Moorings.md)", "show", harbour+"Knots.md")
		if got := c.countPages(); got != pages {
			t.Errorf("%d pages", got)
		}
	}
	c.run(true, "Upgraded /srv/harbour: 146 pages", "status")
	check()

	c.run(false, "nothing was changed", "index", "/srv/harbour")
	added := filepath.Join(testdata, "sample")
	c.run(true, "Indexed", "index", added)
	c.run(true, "Removed", "remove", added)
	if check(); strings.Contains(c.said.String(), "damaged") {
		t.Errorf("it said:\n%s", c.said.String())
	}
}
