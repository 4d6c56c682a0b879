package web

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"websearch/internal/format/pdf/pdftest"
)

// manualWithoutSources indexes a small manual, and deletes it.
func manualWithoutSources(t *testing.T) *site {
	filler := strings.Repeat("<p>Some more words that only take up room.</p>", 40)
	s := newSite(t, Options{}, nil)
	s.add("guide", "", map[string]string{
		"index.html": `<title>Start</title><h1>Start</h1><p>Pelicans are told apart in <a href="parts.html#search">the last part</a>,
			and on <a href="https://example.org/more">another site</a> as well.</p>`,
		"parts.html": `<title>Parts</title><h1>Parts</h1><h2 id=sizes>Sizes</h2>
			<table><tr><th>Bird<th>Wingspan<th>` + strings.Repeat("Remarks", 12) + `<tr><td>Avocet<td>2<sup>4</sup><td></table>
			<h2 id=steps>Steps</h2><ol start=3><li>Wait<ul><li>quietly</ul><li>Count</ol>
			<pre>if seen:` + "\n    " + strings.Repeat("count(birds) ", 12) + `</pre>` + filler +
			`<h2 id=search>Searching</h2><p>Read the <a href="heap.md">notes</a> before you begin to look.</p>` + filler,
		"heap.md":    "# Heap\n\nIt gets warm, as [[Compost#Heat and air|this]] explains at some length.\n",
		"Compost.md": strings.Repeat("Words that take up room.\n\n", 40) + "## Heat and air\n\nTurn it.\n",
		"perch.1":    ".TH PERCH 1\n.SH NAME\nperch \\- sit on a branch\n.SH OPTIONS\n.TP\n.B \\-q\nBe quiet, like a dunnock.\n",
	})
	check(t, os.RemoveAll(filepath.Join(s.dir, "guide")))
	return s
}

const targetInView = `(({ top }) => top >= $(".bar").getBoundingClientRect().bottom && top < innerHeight)($(":target").getBoundingClientRect()) && $(":target").textContent`

func readsManualByItsLinks(t *testing.T, b tab) {
	s := manualWithoutSources(t)
	b.open(s.URL + s.get("/?source=guide").link("Start"))
	b.sees(`$("p > a.outside").href`, "https://example.org/more")
	b.click("article > p > a")
	b.sees(targetInView, "Searching") // though the box has that id too
	b.click(".bar [popovertarget]")
	b.sees(`$(".outline").checkVisibility()`, "true")
	b.click(".outline a:nth-child(2)")
	b.sees(`$(".outline").checkVisibility()`, "false")
	b.sees(targetInView+` + $(".outline [aria-current]").textContent`, "StepsSteps")
	b.click("article > p > a")
	b.sees(`$("h1").textContent + " " + $(".path").textContent`, "Heap "+filepath.Join(s.dir, "guide", "heap.md"))
	b.click("article > p > a")
	b.sees(targetInView, "Heat and air")
}

func laysOutEachKindOfText(t *testing.T, b tab) {
	s := manualWithoutSources(t)
	survey := pdftest.File{Pages: []string{
		pdftest.Text(72, 400, 12, "The marsh was walked in spring."), pdftest.Text(72, 400, 12, "A whimbrel was seen near the dyke.")}}
	s.add("papers", "", map[string]string{"survey.pdf": string(survey.Bytes())})
	parts, man := s.get("/?q=avocet").link("Parts"), s.get("/?q=dunnock").firstResult()
	pdf := s.get("/?q=whimbrel").is(200, `"type">pdf<`, ">page 2<").firstResult()
	pdf, _, _ = strings.Cut(pdf, "#")
	const box = `((s) => $(s).getBoundingClientRect())`
	for _, look := range []struct {
		width        int64
		scheme, back string
	}{{1400, "light", "rgb(253, 253, 252)"}, {390, "dark", "rgb(21, 23, 28)"}} {
		b.do(chromedp.EmulateViewport(look.width, 700))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}})
		check(t, err)
		b.open(s.URL + parts)
		b.sees(`getComputedStyle(document.body).backgroundColor`, look.back)
		b.sees("document.documentElement.scrollWidth <= innerWidth", "true")
		b.sees(`$(".outline a").checkVisibility()`, fmt.Sprint(look.width > 1000))
		b.sees(box+`("th:nth-child(2)").x == `+box+`("td:nth-child(2)").x && $("td sup").textContent`, "4")
		b.sees(box+`("ol ul li").x > `+box+`("ol > li").x && $("ol > li:last-child").value`, "4")
		b.sees(`$("pre").scrollWidth > $("pre").clientWidth && $("pre").innerText.split("\n")[1].slice(0, 9)`, "    count")
		b.open(s.URL + man)
		b.sees(box+`("dd p").x > `+box+`("dt").x && $("dt").textContent`, "-q")
		b.open(s.URL + pdf + "#page=2")
		b.sees(targetInView+` + $(":target + p").textContent`, "Page 2A whimbrel was seen near the dyke.")
	}
}

func landsInVeryLongPage(t *testing.T, b tab) {
	filler := strings.Repeat("<p>Words that take up room.</p>", veryLong)
	s := newSite(t, Options{}, nil)
	s.add("logs", "", map[string]string{"long.html": "<title>Long</title>" + filler + "<p>One corncrake.</p>" + filler + "<p>A last crake or corncrake, far below.</p>"})
	b.open(s.URL + s.get("/?q=one+corncrake").firstResult())
	b.sees(targetInView, "One corncrake.")
	b.press("nn")
	b.sees(`$(".current").getBoundingClientRect().top < innerHeight && $(".current").parentNode.textContent`, "A last crake or corncrake, far below.")
}
