package extract

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// outline writes blocks as "kind#id:text|...".
func outline(doc *Document) string {
	names := []string{"", "code", "heading", "term", "links", "footer", "nav", "label"}
	var parts []string
	for _, b := range doc.Blocks {
		label := names[b.Kind]
		if b.ID != "" {
			label += "#" + b.ID
		}
		if label != "" {
			label += ":"
		}
		parts = append(parts, label+b.Text)
	}
	return strings.Join(parts, "|")
}

func TestHTMLBlocks(t *testing.T) {
	for page, want := range map[string]string{
		"<li>red</li><li>fox</li>":                                              "red|fox",
		"un<b>tie</b> a<br>b c<img>d one</span>word":                            "untie a b c d oneword",
		"Daten&shy;bank pg_&#8203;stat &lt;Tab&gt;\x1b[31m":                     "Datenbank pg_stat <Tab> [31m",
		"a<svg><title/></svg>b<svg><title>icon</title><text>c</text></svg>":     "a b c",
		"<script>s</script><style>t</style><template><p>u</template><!--v-->w":  "w",
		"<script src=x />a<noscript><p>b</p></noscript>":                        "a|b",
		"<pre>\n a\n  b</pre>":                                                  "code: a\n  b",
		"<ruby>漢<rt>かん<rp>)</ruby>字":                                            "漢字",
		`<div><nav><a href=x>Home</a></div>text`:                                "nav:Home|text",
		`<nav>menu<main>text</main>`:                                            "nav:menu|text",
		`<article><header>own</header><footer>note</footer></article><footer>c`: "own|note|footer:c",
		`<a id="x"/>text <a href=y>more</a>`:                                    "text more",
		`<li><a href=y>Chapter one</a>`:                                         "links:Chapter one",
		`<tr><th>Name<th>Use<tr><td><p>abs<p>more<td>size`:                      "Name|Use|label:abs|more|size",
		`<h2 id=a>A<a href="#a">¶</a></h2>`:                                     "heading#a:A",
		`<section id=s><span id=t></span><h2>A</h2><h3>B</h3>`:                  "heading#s:A|heading:B",
		`<section id=s><p>intro<h2>A</h2>`:                                      "intro|heading#s:A",
		`<div id=d><h2><a name=n></a>A</h2>`:                                    "heading#n:A",
		`<div id=d></div><h2>A</h3>b`:                                           "heading:A|b",
		`<dl><dt id=o><a href="#o">--opt</a><dd>means<dt>next`:                  "term#o:--opt|means|term:next",
	} {
		if got := outline(HTML([]byte(page))); got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

func TestHTMLHead(t *testing.T) {
	doc := HTML([]byte(`<HTML LANG=de><title> A &amp;
		B </title><base href=/v2/><link rel="Canonical" href=/c><meta name=ROBOTS content="NoIndex,follow">
		<meta http-equiv=refresh content="0; URL='/next'"><title>second</title>
		<nav><a href=/>Home</a></nav><a href="a" rel=nofollow>first <a href=b><img alt=logo></a><a href="#top">up</a><frame src=f>`))
	doc.Blocks = nil
	want := &Document{Title: "A & B", Lang: "de", Base: "/v2/", Canonical: "/c", Refresh: "/next", NoIndex: true,
		Links: []Link{{Href: "/"}, {"a", "first", true}, {Href: "b", Text: "logo"}, {Href: "f"}}}
	if !reflect.DeepEqual(doc, want) {
		t.Errorf("got %+v", doc)
	}
}

func TestSlowRefreshIsOnlyALink(t *testing.T) {
	if doc := HTML([]byte(`<meta http-equiv=refresh content="600;url=next">`)); doc.Refresh != "" || doc.Links[0].Href != "next" {
		t.Errorf("got %+v", doc)
	}
}

func TestVisibleText(t *testing.T) {
	doc := HTML([]byte(`<title>T</title><nav>menu</nav><p hidden>no<p>yes <b style="display: none">no</b>`))
	if got := doc.VisibleText(); got != "T\nmenu\nyes" {
		t.Errorf("got %q", got)
	}
}

func TestHeadingNamesAPageButIsSeenOnce(t *testing.T) {
	if doc := HTML([]byte("<p>a<h2>B</h2><h1>C</h1>")); doc.Name() != "B" || doc.VisibleText() != "\na\nB\nC" {
		t.Errorf("name %q, text %q", doc.Name(), doc.VisibleText())
	}
}

func TestDeepAndLongPagesKeepAllText(t *testing.T) {
	var page, want strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&page, "<font>w%d ", i)
		fmt.Fprintf(&want, " w%d", i)
	}
	doc := HTML([]byte(strings.Repeat("<div>", 600) + page.String()))
	if got := doc.VisibleText(); got != "\n"+want.String()[1:] || len(doc.Blocks) < 10 {
		t.Errorf("%d blocks, %d bytes", len(doc.Blocks), len(got))
	}
}

func TestTextWithoutSpacesIsCutToo(t *testing.T) {
	text := strings.Repeat("é-", 5000)
	doc := Plain([]byte(text))
	if doc.VisibleText() != "\n"+text || len(doc.Blocks) < 7 || !utf8.ValidString(doc.Blocks[0].Text) {
		t.Errorf("%d blocks", len(doc.Blocks))
	}
}

func TestMarkdown(t *testing.T) {
	doc, err := Markdown([]byte("---\r\ntitle: \"Notes\"\r\nlang: fr\r\n---\r\n# Set up, again\n\nSee [the guide](g.md) or <title>.\n\n# Set up, again\n\n    code\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := "heading#set-up-again:Set up, again|See the guide or .|heading#set-up-again-1:Set up, again|code:code"
	if got := outline(doc); got != want || doc.Title != "Notes" || doc.Lang != "fr" || doc.Links[0].Href != "g.md" {
		t.Errorf("got %q in %+v", got, doc)
	}
	if doc, _ := Markdown([]byte("---\nJust a rule above.\n\n---\n")); outline(doc) != "Just a rule above." {
		t.Errorf("got %q", outline(doc))
	}
}

func TestPlain(t *testing.T) {
	doc := Plain([]byte("\r\nShopping\r\n========\r\n \t\r\neggs <b>\r\n  milk"))
	if got := outline(doc); doc.Title != "Shopping" || got != "code:Shopping\n========|code:eggs <b>\n  milk" {
		t.Errorf("title %q, blocks %q", doc.Title, got)
	}
	if doc := Plain([]byte("two lines\nof prose\n")); doc.Title != "" {
		t.Errorf("title %q", doc.Title)
	}
}

func FuzzReaders(f *testing.F) {
	f.Add("<section id=a><h1>T<a href=#a>¶</a></h1><nav><p hidden>x</nav><dt><a href=b>é")
	f.Add("---\ntitle: x\n---\n# h\n\n| a |\n|---|\n")
	f.Fuzz(func(t *testing.T, page string) {
		markdown, err := Markdown([]byte(page))
		if err != nil {
			t.Fatal(err)
		}
		for _, doc := range []*Document{HTML([]byte(page)), Plain([]byte(page)), markdown} {
			for _, b := range append(doc.Blocks, Block{Text: doc.Title + "."}) {
				control := strings.ContainsFunc(b.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
				if b.Text == "" || !utf8.ValidString(b.Text) || control {
					t.Fatalf("bad block %q", b.Text)
				}
			}
		}
	})
}
