package html

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func mustRead(t testing.TB, page string) *doc.Document {
	t.Helper()
	d, err := Read(context.Background(), []byte(page))
	if err == nil {
		err = doctest.Check(d)
	}
	if err != nil {
		t.Fatalf("%.2000q: %v", page, err)
	}
	return d
}

func checkOutlines(t *testing.T, cases map[string]string) {
	t.Helper()
	for page, want := range cases {
		if got := doctest.Outline(mustRead(t, page).Blocks); got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

func TestTextIsWhatABrowserShows(t *testing.T) {
	checkOutlines(t, map[string]string{
		"un<b>tie</b> a<br>b c<img>d one</span>word":                                    "un<b>tie</b> a\nb c d oneword",
		"Daten&shy;bank pg_&#8203;stat &lt;Tab&gt;\x1b[31m":                             "Datenbank pg_stat <Tab> [31m",
		"a<svg><title/></svg>b<svg><title>icon</title><desc>d</desc><text>c</text>":     "a b <img>icon: c</img>",
		"<script>s</script><style>t</style><template><p>u</div></template><!--v-->w":    "w",
		"<script src=x />a<noscript><p>b</p></noscript>":                                "a|b",
		"<pre>\n <code>a\n  <b>b</b></code></pre>":                                      "code: a\n  <b>b</b>",
		"<pre>a\rb\r\nc</pre>":                                                          "code:a\nb\nc",
		"<pre><div>a<br></div><div> b</div></pre>c":                                     "code:a\n b|c",
		"<ruby>漢<rt>かん<rp>)</ruby>字<rt>じ<p>x":                                           "漢字|x",
		`<p hidden>no<p>yes <b style="display: none">no</b><p>a <i hidden></i>b`:        "hidden:no|yes|hidden:<b>no</b>|a b",
		`<s>old</s> <del>a</del><ins>b</ins> <u style="text-decoration:line-through">c`: "<s>old</s> <s>a</s> b <s>c</s>",
		`<b><p>x</b>y<hr>z`:        "<b>x</b>y|rule:|z",
		`a<img alt="grey heron">b`: "a <img>grey heron</img> b",
	})
}

func TestWordsThatOnlyAStyleSheetPartsStayApart(t *testing.T) {
	checkOutlines(t, map[string]string{
		`<span class="tag">travel</span><span class="tag">cooking</span>now`:          "travel cooking now",
		`<time>May</time><span>Bob</span> <span class=c1>un</span><span class=c1>tie`: "May Bob untie",
		`glacier<a href="#fn1">1</a> 2<span style="vertical-align: super">31</span>`:  "glacier <a #fn1>1</a> 2<sup>^31</sup>",
		`参见<a href="#c">第三章</a>`:                                                      "参见<a #c>第三章</a>",
		`<pre><a class=lineno href=#1>1</a>rsync <span class=tag>a</span>b`:           "code:rsync ab",
		`<pre><span style="user-select: none">1</span><span>rsync</span>`:             "code:rsync",
	})
}

func TestRaisedNumbersStayApart(t *testing.T) {
	checkOutlines(t, map[string]string{
		"2<sup>31</sup> H<sub>2</sub>O 101<sub>2</sub> 1<sup>st</sup>":                                 "2<sup>^31</sup> H<sub>2</sub>O 101<sub>_2</sub> 1<sup>st</sup>",
		`glacier<sup><a href="#n">1</a></sup>`:                                                         "glacier<sup>^<a #n>1</a></sup>",
		"<math><msup><mn>2</mn><mn>31</mn></msup><mo>+</mo><mfrac><mn>1</mn><mn>2</mn></mfrac></math>": "2<sup>^31</sup>+1/2",
	})
}

func TestLineNumbersAreLeftOutAndNeighboursStayApart(t *testing.T) {
	checkOutlines(t, map[string]string{
		`<pre><span class="linenos">1</span><span>rsync</span> <span>22</span>`:        "code:rsync 22",
		`<table><tr><td class=linenos><div><pre>1` + "\n" + `2</pre></div><td><pre>ls`: "code:ls",
		`<a href=t>travel</a><a href=c>cooking</a> <a href=x>un</a><a href=x>tie</a>`:  "<a t>travel</a> <a c>cooking</a> <a x>un</a><a x>tie</a>",
		`<a>travel</a><a>cooking</a>`: "travel cooking",
	})
}

func TestTextAfterOddElementsIsKept(t *testing.T) {
	checkOutlines(t, map[string]string{
		"<p><datalist><option>a<option>b</datalist><p>hello <a href=/x>x": "hello <a /x>x</a>",
		"<desc>kept</desc> too":                           "kept too",
		"<?xml version='1.0'?><p><![CDATA[a < b]]> c</p>": "a < b c",
		"<p><![CDATA[comment]]>text":                      "text",
	})
}

func TestFormulaGivenTwiceIsShownOnce(t *testing.T) {
	const math = "<math><semantics><mi>x</mi><annotation>tex</annotation></semantics></math>"
	checkOutlines(t, map[string]string{
		`a <span><span>` + math + `</span><span aria-hidden="true"><span>x</span></span></span> b`:  "a x b",
		`<p>a <span style="display: none;">` + math + `</span><img aria-hidden="true" alt="tex"> b`: "a x b",
		`a <mjx-math aria-hidden="true">x</mjx-math><mjx-mml>` + math + `</mjx-mml> b`:              "a x b",
		`a <span aria-hidden="true">only</span> b`:                                                  "a only b",
	})
}

func TestListsAndTablesKeepTheirShape(t *testing.T) {
	checkOutlines(t, map[string]string{
		"<ul><li>a<ol start=3><li>b<li value=7>c<li><div>d<li>e</ol><li>f</ul>g":                                       "ul(li(a|ol(li3(b)|li7(c)|li8(d)|li9(e)))|li(f))|g",
		"<ol reversed start=2><li>a<li>b":                                                                              "ol(li2(a)|li1(b))",
		"<dl><dt>a<dd><p>b<blockquote>c</blockquote><dt>d":                                                             "dl(term:a|dd(b|quote(c))|term:d)",
		"<table><caption>C<thead><th colspan=2>h<tbody><tr><td><td rowspan=3><div>x</div></div>y<tr><td><b>z</table>w": "table(caption:C|tr(th2x1(h))|tr(td()|td1x3(x|y))|tr(td(<b>z</b>)))|w",
		`<div class="admonition note"><p>Mind</div>`:                                                                   "aside(Mind)",
		`<div class=note><h3>Note</h3>a</div>`:                                                                         "aside(caption:Note|a)",
		"<td>a<td>b":                                                                                                   "a|b",
	})
}

func TestTablesThatOnlyLayOutThePageAreDropped(t *testing.T) {
	checkOutlines(t, map[string]string{
		"<table><tr><td id=e><td>side<td><h1>T</h1><table><tr><td>a<td>b</table></table>": "#e:side|h1:T|table(tr(td(a)|td(b)))",
		"<ul><li><table><tr><td><td>one<tr><td>column</table><li>x":                       "ul(li(one|column)|li(x))",
		"<table role=presentation><tr><td>a<td>b":                                         "a|b",
	})
}

func TestHeadingsOwnAnchorComesFirst(t *testing.T) {
	checkOutlines(t, map[string]string{
		`<h2 id=a>A<a href="#a">¶</a></h2>`:                    "h2#a:A",
		`<h2 id=a><a href="#a">#</a> A</h2>`:                   "h2#a:A",
		`<section id=s><span id=t></span><h2>A</h2><h3>B</h3>`: "h2#s#t:A|h3:B",
		`<section id=s><p>intro<h2>A</h2>`:                     "#s:intro|h2#s:A",
		`<div id=d><h2><a name=n></a>A</h2>`:                   "h2#n#d:A",
		`<span id=x></span><h2>A<a id=n></a></h3>b<a id=z>`:    "h2#n#x:A|#z:b",
		`<dl><dt id=o><a href="#o">--opt</a><dd>means`:         "dl(term#o:--opt|dd(means))",
		`<pre id=p><span id=cb1-1>a</span></pre><input id=q>`:  "code#p:a",
	})
}

func TestMenusAndFootersAreMarked(t *testing.T) {
	checkOutlines(t, map[string]string{
		`<div><nav><a href=x>Home</a></div>text`:                                 "menu:<a x>Home</a>|text",
		`<nav>menu<main>text</main>`:                                             "menu:menu|text",
		`<article><header>own</header><footer>note</footer></article><footer>c`:  "own|note|frame:c",
		`<div class=site-footer>c</div><div id=footer><h2>On footers</h2></div>`: "frame:c|h2#footer:On footers",
		`<div class=menu>soup</div><div class=menu><a href=x>Home</a></div>`:     "soup|frame:<a x>Home</a>",
	})
}

func TestBookCanBeReadInOrderWithoutItsMenus(t *testing.T) {
	checkOutlines(t, map[string]string{
		`<link rel=next title=C href=c><link rel=prev title=A href=a><nav>m</nav>b`: "menu:m|b|frame:<a a>← A</a>\n<a c>C →</a>",
		`<link rel=next title=C href=c>b`:                                           "b",
	})
}

func TestHead(t *testing.T) {
	d := mustRead(t, `<HTML LANG=de><title> A &amp;
		B </title><base href=/v2/><link rel="Canonical" href=/c><meta name=ROBOTS content="NoIndex,follow">
		<meta name=description content=" Wading birds"><meta name=keywords content="heron, grey egret,">
		<meta http-equiv=refresh content="0; URL='/next'"><title>second</title>
		<nav><a href=/>Home</a></nav><a href="a" rel=nofollow>first <a href=b><img alt=logo></a><a href="#top">up</a><frame src=f>`)
	d.Blocks = nil
	want := &doc.Document{Type: doc.HTML, Title: "A & B", Lang: "de", Base: "/v2/", Description: "Wading birds", Keywords: []string{"heron", "grey egret"},
		Hints: doc.Hints{Canonical: "/c", Refresh: "/next", NoIndex: true,
			Links: []doc.Link{{Href: "/"}, {Href: "a", Text: "first", NoFollow: true}, {Href: "b", Text: "logo"}, {Href: "f"}}}}
	if !reflect.DeepEqual(d, want) {
		t.Errorf("got %+v", d)
	}
}

func TestNoneAsAValueForbidsNothing(t *testing.T) {
	for content, want := range map[string]bool{"index, max-image-preview: none": false, "max-snippet:-1, none": true} {
		if d := mustRead(t, `<meta name=robots content="`+content+`">`); d.NoIndex != want || d.NoFollow != want {
			t.Errorf("%s: got %+v", content, d.Hints)
		}
	}
}

func TestSlowRefreshIsOnlyALink(t *testing.T) {
	if d := mustRead(t, `<meta http-equiv=refresh content="600;url=next">`); d.Refresh != "" || d.Links[0].Href != "next" {
		t.Errorf("got %+v", d)
	}
}

func TestPageWithNoTitleGoesByItsFirstHeading(t *testing.T) {
	for page, want := range map[string]string{
		"<nav><h3>Menu</h3></nav><p>a<h2>B<br>b</h2><h1>C</h1>": "B b",
		"<p>text":                                "",
		"<title>" + strings.Repeat("word ", 500): "",
	} {
		if d := mustRead(t, page); d.Title != want || len(d.Blocks) == 0 {
			t.Errorf("%.40s: title %q, %d blocks", page, d.Title, len(d.Blocks))
		}
	}
}

func TestDeepAndLongPagesKeepAllText(t *testing.T) {
	var page, want strings.Builder
	for i := range 9000 {
		fmt.Fprintf(&page, "<font>w%d <script>x</script>", i)
		fmt.Fprintf(&want, "w%d ", i)
	}
	d := mustRead(t, strings.Repeat("<blockquote>", 600)+page.String())
	if got := doctest.Text(d.Blocks); got+" " != want.String() || len(d.Blocks) < 10 {
		t.Errorf("%d blocks, %d bytes", len(d.Blocks), len(got))
	}
}

func TestReadingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := Read(ctx, []byte("<p>a")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTagsInAnyOrderLoseNoWord(t *testing.T) {
	tags := strings.Fields("p div b a sup sub ul ol li dl dt dd table tr td th caption h1 pre nav footer br hr section blockquote math msup mfrac svg text foreignObject tfoot tbody video")
	attrs := []string{"", "", " id=i", " href=h", " hidden", " class=menu", "/", " type=a", " reversed", " title=t", " style=white-space:pre"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 4000 {
		page, words := "", 0
		for range random.IntN(60) {
			switch tag := tags[random.IntN(len(tags))]; random.IntN(4) {
			case 0:
				page, words = page+"w", words+1
			case 1:
				page += "</" + tag + ">"
			default:
				page += "<" + tag + attrs[random.IntN(len(attrs))] + ">"
			}
		}
		if text := doctest.Text(mustRead(t, page).Blocks); strings.Count(text, "w") != words {
			t.Fatalf("%s gives %q", page, text)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("<section id=a><h1>T<a href=#a>¶</a></h1><nav><p hidden>x</nav><dt><a href=b>é<table><td><sup>1")
	f.Fuzz(func(t *testing.T, page string) { mustRead(t, strings.ToValidUTF8(page, "")) })
}
