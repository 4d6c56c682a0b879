package html

import (
	"strings"
	"testing"
	"time"
)

func TestListsKeepTheirLabels(t *testing.T) {
	checkOutlines(t, map[string]string{
		`<ol type=a start=2><li><b>x</b><li value=27><p>y</ol>`:    "ul(li(<label>b.</label> <b>x</b>)|li(<label>aa.</label> y))",
		`<ol style="list-style-type: upper-roman"><li>x<li></ol>y`: "ul(li(<label>I.</label> x))|y",
		`<ol type=A><li><ol><li>x</ol></ol>`:                       "ul(li(<label>A.</label>|ol(li1(x))))",
		`<ol reversed><li>x<ul><li>y</ul><li>z</ol><ol><li>w`:      "ol(li2(x|ul(li(y)))|li1(z))|ol(li1(w))",
		`<ol reversed type=i><li>x<li>y`:                           "ul(li(<label>ii.</label> x)|li(<label>i.</label> y))",
	})
}

func TestPicturesAreMarked(t *testing.T) {
	checkOutlines(t, map[string]string{
		`a<svg><title>Plan</title><a href=u><text>SELECT</text></a><text><tspan x=0>all</tspan><tspan x=0>rows</tspan></text></svg>b`: "a <img>Plan: SELECT · all rows</img> b",
		`<div><svg><foreignObject><div><p>one</p></div></foreignObject><foreignObject><p>two</foreignObject></svg> x</div>`:           "<img>one · two</img> x",
		`<svg width=300 height="200px"><path/></svg> <svg width=16 height=16><title>Copy</title></svg>`:                               "<img>▣</img>",
		`<svg><text>a</text><p>b`:                                       "<img>a</img>|b",
		`<p>a <video title="The dive">No video</video><p>b`:             "a <img>The dive</img>|hidden:No video|b",
		`<iframe src=map.html></iframe><iframe src=t width=0></iframe>`: "<img>▣</img>",
	})
}

func TestTablesKeepTheirMeaning(t *testing.T) {
	checkOutlines(t, map[string]string{
		`<table><tr><th>a<td><i aria-label=Yes></i><td><svg><title>No</title></svg><td><img title=Soon><td><a title=t>b</a><td>`: "table(tr(th(a)|td(<img>Yes</img>)|td(<img>No</img>)|td(<img>Soon</img>)|td(b)|td()))",
		`<table><tr><th>a<td><input type=checkbox checked><td><input type=checkbox>`:                                             "table(tr(th(a)|td(☑)|td(☐)))",
		`<table><thead><tr><td>a<tbody><tr><td>b`:                                                                                "table(tr(th(a))|tr(td(b)))",
		`<table><tr><td><h3>a</h3><td><h3>b</h3><tr><td>1<td>2`:                                                                  "table(tr(th(h3:a)|th(h3:b))|tr(td(1)|td(2)))",
		`<table><tr><td>a<td><h3>b</h3>c<tr><td>1<td>2`:                                                                          "a|h3:b|c|1|2",
		`<ul><li><table><tfoot><tr><th>sum<tbody><tr><td>1<tr><td>2</table>x`:                                                    "ul(li(table(tr(td(1))|tr(td(2))|tr(th(sum)))|x))",
		`<table><thead><tr><th>n<tfoot><tr><td>sum</tfoot><tr><td>1`:                                                             "table(tr(th(n))|tr(td(1))|tr(td(sum)))",
	})
}

func TestSpacingAndDirectionAreKept(t *testing.T) {
	checkOutlines(t, map[string]string{
		"<div style='white-space: pre'>if a:\n  b</div>c":                           "code:if a:\n  b|c",
		"<p>a <code style='white-space:pre-wrap'>b\n  c</code> d":                   "a|code:b\n  c|d",
		"<p>a <span style='white-space:pre'>b  c</span> d":                          "a b c d",
		"<p style='white-space: pre-line'>a\nb<p>c\nd":                              "a\nb|c d",
		"<style>p{}\ndiv.src { white-space: pre }</style><div class=src>a\n  b":     "code:a\n  b",
		"<html dir=rtl><p>a<p dir=ltr>b<pre>c</pre><p>d <span dir=ltr>e</span>":     "rtl:a|b|code:c|rtl:d e",
		"<table style='direction: rtl'><tr><th>a<td></table><span dir=rtl>b</span>": "table(tr(th(rtl:a)|td(rtl:)))|b",
	})
}

func TestFormulasKeepTheirGrouping(t *testing.T) {
	tags := strings.NewReplacer("{", "<mrow>", "}", "</mrow>", "a", "<mi>a</mi>", "b", "<mi>b</mi>", "2", "<mn>2</mn>", "+", "<mo>+</mo>",
		"F", "<mfrac>", "f", "</mfrac>", "Q", "<msqrt>", "q", "</msqrt>", "R", "<mroot>", "r", "</mroot>", "P", "<msup>", "p", "</msup>",
		"(", "<mo>(</mo>", ")", "<mo>)</mo>")
	cases := map[string]string{
		"x <m:math><m:mfenced> <m:mi>𝑎</m:mi> <m:mi>b</m:mi></m:mfenced></m:math> y": "x (a,b) y",
		"<math><mi>a</mi><p>b": "a|b",
	}
	for short, want := range map[string]string{
		"F{a+b} 2f+Qaq": "(a+b)/2+√a", "Qa+bq": "√(a+b)", "F2{2a}f": "2/(2 a)", "2Fa2f": "2(a/2)", "Qaqb": "(√a)b", "FFabf2f": "(a/b)/2",
		"P{(a+b)}2p": "(a+b)<sup>^2</sup>", "Pa{b+2}p": "a<sup>^(b+2)</sup>", "Rabr": "a<sup>^(1/b)</sup>", "F{(a)+(b)}2f": "((a)+(b))/2",
	} {
		cases["<math>"+tags.Replace(short)+"</math>"] = want
	}
	checkOutlines(t, cases)
}

func TestAPageGivesItsDate(t *testing.T) {
	for page, want := range map[string]string{
		`<meta property="og:updated_time" content="2025-06-01"><meta name="DC.Date" content="2024-03-04">`: "2024-03-04",
		`<meta name=date content="1970-01-01"><meta http-equiv=last-modified content="4 Mar 2024">`:        "2024-03-04",
		`<script type="application/ld+json">{"datePublished" : "2024-03-04T23:00:00-08:00"}</script>`:      "2024-03-04",
		`<time datetime=2020-01-02></time><time itemprop=datePublished datetime=2024-03-04></time>`:        "2024-03-04",
		`<script>{"datePublished": "2024-03-04"}</script><time datetime=2020-01-02>`:                       "0001-01-01",
	} {
		if got := mustRead(t, page).Date.Format(time.DateOnly); got != want {
			t.Errorf("%s: got %s", page, got)
		}
	}
}
