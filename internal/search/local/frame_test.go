package local

import (
	"fmt"
	"strings"
	"testing"

	"websearch/internal/search"
)

func TestFramesOfEveryStyle(t *testing.T) {
	const links = `<a href="p1.html">Home</a> | <a href="p1.html">Pricing</a>`
	for name, c := range map[string]struct {
		pages int
		frame string // NAME differs from page to page
	}{
		"one page, named":     {1, `<ul class="top-menu dark"><li>` + links + `</ul>BODY<div id=Footer>Pricing desk</div>`},
		"two pages":           {2, `<div>` + strings.ReplaceAll(links, "p1", "away") + `</div>BODY<div>© Pricing desk</div>`},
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

// folded returns the texts that a stored copy keeps out of the way.
func (l *library) folded(name string) (texts []string) {
	engine := search.New(New(l.dir))
	defer engine.Close()
	page, err := engine.Page(l.t.Context(), search.PageRequest{URL: site + name})
	must(l.t, err)
	for _, block := range page.Blocks {
		if block.Role.IsFrame() {
			texts = append(texts, block.Text)
		}
	}
	return texts
}

func TestRepeatedTextIsLoweredAndStaysInView(t *testing.T) {
	for extension, form := range map[string]struct{ page, warning, folded string }{
		".md":   {"# Cake %d\n\nBake it.\n\n%s\n\n%s", "Warning: contains nuts.", ""},
		".html": {`<p><a href=/>Home</a><h1>Cake %d</h1><p>Bake it.<p>%s%s<p>© Acme`, "<p>Warning: contains nuts.", "Home, © Acme"},
	} {
		files := map[string]string{"z" + extension: fmt.Sprintf(form.page, 99, prose(99, 60)+"Add the nuts.", "")}
		for i := range 24 {
			files[fmt.Sprint(i, extension)] = fmt.Sprintf(form.page, i, prose(uint64(i), 20), "")
		}
		for i := range 5 {
			files[fmt.Sprint(i, extension)] = fmt.Sprintf(form.page, i, prose(uint64(i), 20), form.warning)
		}
		l := newLibrary(t, files)
		results := l.search("nuts").Results
		if len(results) != 6 || results[0].URL != site+"z"+extension {
			t.Fatalf("found %+v", results)
		}
		for _, result := range results[1:] {
			if got := marked(result); !strings.Contains(got, "contains [nuts]") {
				t.Errorf("the snippet of %s is %q", result.URL, got)
			}
		}
		if got := strings.Join(l.folded("0"+extension), ", "); got != form.folded {
			t.Errorf("%s: folded %q", extension, got)
		}
		if got := l.search("cake NOT nuts").Count; got != 19 {
			t.Errorf("%s: %d cakes have no nuts", extension, got)
		}
	}
}

func TestTwoGuidesKeepTheLastStepThatTheyShare(t *testing.T) {
	const last = "<p>Restart the router."
	l := newLibrary(t, map[string]string{"a.html": "<h1>Cable</h1><p>Plug it in." + last, "b.html": "<h1>Radio</h1><p>Pick a channel." + last})
	if got := marked(l.search("router").Results[0]); !strings.Contains(got, "[router]") || l.folded("a.html") != nil {
		t.Errorf("the snippet is %q, and %q is folded", got, l.folded("a.html"))
	}
}

func TestPagesFromOneTemplateAreFoundByItsWords(t *testing.T) {
	for extension, template := range map[string]string{
		".md":   "# Invoice\n\nAcme Plumbing\n\nFor %s\n\n## Terms\n\nPayment is due within thirty days.",
		".html": "<title>Invoice</title><p>Acme Plumbing<p>For %s<h2>Terms</h2><p>Payment is due within thirty days.",
	} {
		files := map[string]string{}
		for i, work := range []string{"a tap", "a drain", "the boiler", "a valve", "the bath"} {
			files[fmt.Sprint(i, extension)] = fmt.Sprintf(template, work)
		}
		l := newLibrary(t, files)
		for text, want := range map[string]string{"payment due": "[Payment] is [due]", "terms": "Payment", "plumbing": "[Plumbing]", "invoice": "For"} {
			results := l.search(text).Results
			if len(results) != len(files) || !strings.Contains(marked(results[0]), want) {
				t.Errorf("%s: found %+v", text, results)
			}
		}
		if first := l.search("boiler invoice payment").Results[0]; first.URL != site+"2"+extension || l.folded("2"+extension) != nil {
			t.Errorf("first is %+v, and %q is folded", first, l.folded("2"+extension))
		}
	}
}
