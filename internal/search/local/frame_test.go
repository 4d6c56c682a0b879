package local

import (
	"fmt"
	"strings"
	"testing"
)

func TestFramesOfEveryStyle(t *testing.T) {
	const links = `<a href="p1.html">Home</a> | <a href="p1.html">Pricing</a>`
	for name, c := range map[string]struct {
		pages int
		frame string // NAME differs from page to page
	}{
		"one page, named":     {1, `<ul class="top-menu dark"><li>` + links + `</ul>BODY<div id=Footer>Pricing desk</div>`},
		"two pages":           {2, `<div>` + strings.ReplaceAll(links, "p1", "away") + `</div>BODY<div>Pricing desk</div>`},
		"a footer of its own": {4, `BODY<div class="site-footer"><p>Pricing desk. Built for NAME.</div>`},
		"a line that varies":  {4, `<div>` + links + ` | NAME</div>BODY<p>Acme · Pricing desk · NAME`},
		"links to one page":   {9, `<div>` + links + `</div>BODY`},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			for i := range c.pages {
				body := fmt.Sprintf("<h1>Part %d</h1><p>Note %[1]d.</p>", i)
				if i == 0 {
					body = "<h1>Costs</h1><p>Our pricing is fair, and our pricing is simple. See the pricing table.</p>"
				}
				files[fmt.Sprintf("p%d.html", i)] = strings.NewReplacer("BODY", body, "NAME", fmt.Sprint("page", i)).Replace(c.frame)
			}
			results := newLibrary(t, files).search("pricing").Results
			if results[0].URL != site+"p0.html" {
				t.Errorf("first is %+v", results[0])
			}
			for _, result := range results {
				if strings.Contains(result.Snippet, "Pricing") {
					t.Errorf("the snippet is %q", result.Snippet)
				}
			}
		})
	}
}

func TestContentThatLooksLikeAFrameIsShown(t *testing.T) {
	l := newLibrary(t, map[string]string{
		"cafe.html":   `<p>Welcome.<ul class="menu"><li>Onion soup<li><a href="wine.html">Wine</a><li>Apple pie</ul>`,
		"manual.html": `<p>Pages.<div id="footer"><h2>Footer</h2><p>It holds the colophon.</div>`,
	})
	same := newLibrary(t, map[string]string{"a.html": "<h1>A</h1><p>Same.", "b.html": "<h1>B</h1><p>Same.", "c.html": "<h1>C</h1><p>Same."})
	for word, in := range map[string]*library{"soup": l, "colophon": l, "Same": same} {
		if got := marked(in.search(word).Results[0]); !strings.Contains(got, "["+word+"]") {
			t.Errorf("%s: the snippet is %q", word, got)
		}
	}
}
