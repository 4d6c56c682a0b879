package export

import (
	"fmt"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/format/html"
	"websearch/internal/search"
)

const pageURL = "https://h.test/page"

// pageOf gives a document the targets that an engine would.
func pageOf(d *doc.Document) *search.Page {
	d.Name = "Name"
	page := &search.Page{URL: pageURL, Document: d, Targets: map[search.Href]search.Target{}}
	for _, block := range d.Blocks {
		for _, span := range block.Spans {
			url, fragment, _ := strings.Cut(span.Href, "#")
			if url == "" {
				url = pageURL
			}
			page.Targets[search.Href{Style: span.Style, Text: span.Href}] = search.Target{URL: url, Fragment: fragment}
		}
	}
	return page
}

func read(t testing.TB, source string) *search.Page {
	d, err := html.Read(t.Context(), []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return pageOf(d)
}

func TestEachPartOfAPageHasItsMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		`<h3>Part #</h3><p>a<br>- b<hr><h5>C#</h5>`:                        "## Part \\#\n\na  \n\\- b\n\n___\n\n### C#",
		`<p>snake_case a[0] a < b 2 * 3 AT&T C:\dir --flag #tag Hi!`:       `snake_case a[0] a < b 2 * 3 AT&T C:\dir --flag #tag Hi!`,
		`<p>1. *a* _b_ [c](d) &lt;e> &amp;lt;`:                             `1\. \*a\* \_b\_ [c\](d) \<e> \&lt;`,
		`<p><i>a</i> <b>b</b> <s>c</s> 2<sup>31</sup> H<sub>2</sub>O`:      "*a* **b** ~~c~~ 2<sup>31</sup> H<sub>2</sub>O",
		`<p>[a]: <code>b]:</code>`:                                         "\\[a\\]: `b]:`",
		`<p><a href=http://o.test/><code>a[0]:</code></a>`:                 `[<code>a\[0\]:</code>](http://o.test/)`,
		`<p>a<b>(b)</b>c <img alt="a heron">`:                              "a<strong>(b)</strong>c ![a heron]()",
		"<p><code>`a`</code> <code><a href=http://o.test/>f</a>(x)</code>": "`` `a` `` [`f`](http://o.test/)`(x)`",
		"<pre>```\n\n  b</pre>":                                            "````\n```\n\n  b\n````",
		`<ol type=a><li>x<li>y</ol><table><tr><th>h<td><ol type=I><li>z`:   "- a. x\n- b. y\n\n|  |  |\n| --- | --- |\n| h | I. z |",
		`<ol start=9><li>a<ul><li>b<li>c</ul><li>d<p>e</ol>`:               "9. a\n   - b\n   - c\n10. d\n\n    e",
		`<ul><li>a</ul><ul><li>b</ul><ul><li>c</ul>`:                       "- a\n\n+ b\n\n- c",
		`<dl><dt>a<dt>b<dd>c<dt>d<dd>e</dl>`:                               "- **a**\n\n  **b**\n\n  c\n\n- **d**\n\n  e",
		`<blockquote><p>a<p>b</blockquote><blockquote>c</blockquote>`:      "> a\n>\n> b\n\n> c",

		`<p>Go!<a href="http://o.test/a b)#c">x</a> <a href="javascript:x()">y</a> <a href=#gone>z</a>`: `Go\![x](http://o.test/a%20b%29#c) y z`,

		`<table><caption>T</caption><tr><th>a|b<th>c<tr><td><code>|</code><br>d<td><ul><li>e<li>f</ul></table>`: "**T**\n\n| a\\|b | c |\n| --- | --- |\n| `\\|`<br>d | • e<br>• f |",
		`<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e<td>f</table>`:                             "|  |  |  |  |\n| --- | --- | --- | --- |\n| a | b |  | c |\n|  | d | e | f |",
		`<table><tr><td>a<td><h2>b</h2><pre>c</pre></table>`:                                                    "a\n\n## b\n\n```\nc\n```",

		`<p>a<p hidden>b`:         "a\n\n<details><summary>Hidden in the original</summary>\n\nb\n\n</details>",
		`<nav>Only a menu</nav>`:  "Only a menu",
		`<footer>a</footer><p>b.`: "b.\n\n<details><summary>Header, footer and menus</summary>\n\na\n\n</details>",
	} {
		if got := Whole(read(t, "<title>Name</title>"+source)).Markdown(); got != "# Name\n\n"+want+"\n" {
			t.Errorf("%s: got\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestTheTitleComesOnceWithWhatThePageSaysOfItself(t *testing.T) {
	page := read(t, `<title>Tides | Site</title><meta name=description content="On *tides*"><h1>Tides</h1><p>Text`)
	if got, want := Whole(page).Markdown(), "# Tides\n\nDescription: On \\*tides\\*\n\nText\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if parts, _ := Whole(pageOf(&doc.Document{Title: "Dead link"})).Parts(100); len(parts) != 1 || parts[0].Markdown() != "# Dead link\n" {
		t.Errorf("a page with only a title: %v", parts)
	}
}

func TestPagesAreNumberedAndRunningHeadsLeftOut(t *testing.T) {
	page := pageOf(&doc.Document{Type: doc.PPTX, Blocks: []doc.Block{
		{Page: 1, Text: "a"}, {Page: 3, Text: "head", Role: doc.Frame}, {Page: 3, Text: "b"}, {Page: 4, Text: "c"},
	}})
	for fragment, want := range map[string]string{
		"":               "# Name\n\n*[slide 1]*\n\na\n\n*[slide 3]*\n\nb\n\n*[slide 4]*\n\nc\n",
		"page=3&zoom=50": "*[slide 3]*\n\nb\n",
	} {
		if got := Section(page, fragment).Markdown(); got != want {
			t.Errorf("#%s: got %q, want %q", fragment, got, want)
		}
	}
}

func TestAFragmentGivesItsSection(t *testing.T) {
	page := read(t, `<title>Name</title><p>Lead about catalogs.<h2 id="é">One</h2><p>A cat, 2<sup>31</sup> times.<blockquote><h2>Quoted</h2></blockquote>
		<h3>Deeper down</h3><p id=p>Inner<h2 id=two>Two</h2><dl><dt id=class>class<dd>Outer<dl><dt id=f>f()<dd>Does well-known things
		<dt id=g>g()<dd>Other</dl><p>A remark</dl><h2>Three</h2><p>The cat sat.<footer>Small print</footer>`)
	const one, deeper, three = "## One\n\nA cat, 2<sup>31</sup> times.\n", "### Deeper down\n\nInner\n", "## Three\n\nThe cat sat.\n"
	const f = "- **f()**\n\n  Does well-known things\n"
	for fragment, want := range map[string]string{
		"%C3%A9":                    one + "\n> ## Quoted\n\n" + deeper,
		"p":                         deeper,
		"One#deeper%20DOWN":         deeper,
		"g":                         "- **g()**\n\n  Other\n\nA remark\n",
		"f":                         f,
		":~:text=well%2Dknown":      f,
		":~:text=cat":               one,
		":~:text=231%20times":       one,
		":~:text=The-,cat,-sat":     three,
		"two:~:text=the%20cat,sat.": three,
		"p:~:text=gone":             deeper,
		":~:text=Lead":              "Lead about catalogs.\n",
		":~:text=Small%20print":     "Small print\n",
	} {
		if e := Section(page, fragment); e.Markdown() != want || e.Lost {
			t.Errorf("#%s: got %q, want %q", fragment, e.Markdown(), want)
		}
	}
	for _, fragment := range []string{"gone", "page=2", "page=0", ":~:text=", ":~:text=-,,-", "%", "#"} {
		if e := Section(page, fragment); !e.Lost || e.Markdown() != Whole(page).Markdown() {
			t.Errorf("#%s: got %q, want the whole page", fragment, e.Markdown())
		}
	}
}

func TestPathOfHeadingsSaysWhichIsMeant(t *testing.T) {
	page := read(t, `<title>Name</title><h2>A</h2><h3>Spring</h3><p>First<h2>B</h2><h3>Spring</h3><p>Second<h2>C# notes</h2><p>Third`)
	for fragment, want := range map[string]string{"Spring": "First", "B#Spring": "Second", "b%23spring": "Second", "Renamed#Spring": "First", "C# notes": "Third"} {
		if e := Section(page, fragment); !strings.Contains(e.Markdown(), want) || e.Lost {
			t.Errorf("#%s: got %q, want %q", fragment, e.Markdown(), want)
		}
	}
}

func TestEachPartOfALongPageStandsAlone(t *testing.T) {
	var source strings.Builder
	source.WriteString("<table><tr><th>Key<th>Value")
	for i := range 500 {
		fmt.Fprintf(&source, "<tr><td>row%d<td>some value", i)
	}
	source.WriteString("</table><pre>" + strings.Repeat("a line of code\n", 3000) + "the end</pre>")
	const size = 8000
	page := read(t, source.String())
	parts, _ := Whole(page).Parts(size)
	var all string
	for i, part := range parts {
		text := part.Markdown()
		if len(text) > size*11/10 || strings.Count(text, "```")%2 != 0 || strings.Contains(text, "| row") != strings.Contains(text, "| Key | Value |") {
			t.Errorf("part %d, of %d bytes:\n%s", i, len(text), text)
		}
		all += text
	}
	if rows, lines := strings.Count(all, " | some value |"), strings.Count(all, "a line of code\n"); rows != 500 || lines != 3000 {
		t.Errorf("%d rows and %d lines in all", rows, lines)
	}
	if parts, focus := Section(page, ":~:text=row400").Parts(size); focus == 0 || !strings.Contains(parts[focus].Markdown(), "row400") {
		t.Errorf("part %d lacks the quotation", focus)
	}
}

func FuzzSection(f *testing.F) {
	f.Add("<h2 id=a>b</h2><dl><dt id=c>d<dd><table><td>e<td><li>f", ":~:text=d-,e,-f")
	f.Fuzz(func(t *testing.T, source, fragment string) {
		parts, focus := Section(read(t, source), fragment).Parts(20)
		for _, part := range parts {
			if text := part.Markdown(); text != "" && !strings.HasSuffix(text, "\n") || focus >= len(parts) {
				t.Errorf("part %d of %d: %q", focus, len(parts), text)
			}
		}
	})
}
