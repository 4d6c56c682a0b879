package web

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const room = "Words that only take up room.\n\n"

func keepsTypingAtASourceAndOnAResult(t *testing.T, b tab) {
	b.open(stockedSite(t, Options{}).URL)
	b.sees(focused, "q")
	b.press("harbo")
	b.sees(here, "/?q=harbo&typing=1")
	b.click(".filters [data-source=manual]")
	b.sees(`$(".summary").textContent + `+firstTitle, "1 resultSetup")
	b.press(kb.ArrowDown)
	b.sees(focused, "Setup")
	b.press(" begin")
	b.sees(typed, "harbo begin")
}

func followsLinksAsObsidianDoes(t *testing.T, b tab) {
	filler := strings.Repeat(room, 30)
	s := newSite(t, Options{}, nil)
	s.add("vault", "", map[string]string{
		"start.md":   "[[manual.pdf#page=3|one]] [[#main area|two]] [[Note#B#Spring|three]] [[Note#^grid|four]]\n\n" + filler + "## Main Area\n\nHere.\n\n" + filler,
		"manual.md":  "A note about the manual.",
		"manual.pdf": pdfOf("The first page.", "The second page.", "The third page."),
		"Note.md":    "## A\n\n### Spring\n\nUnder A.\n\n" + filler + "## B\n\n### Spring\n\nUnder B.\n\n" + filler + "| Bed | Crop |\n| - | - |\n| 1 | Kale |\n\n^grid\n\n" + filler,
	})
	for link, want := range map[string]string{"one": "Page 3 The third page.", "two": "Main Area Here.", "three": "Spring Under B.", "four": "Bed Crop"} {
		b.open(s.URL + "/page" + s.entry("vault/start.md"))
		b.follow(link)
		b.sees(targetInView+` + " " + ($(":target").closest("th") ?? $(":target").closest("p, h2, h3")).nextElementSibling.textContent.trim()`, want)
	}
}

func gardenFiles(t *testing.T) map[string]string {
	return map[string]string{
		"garden.md": "# Garden\n\n![[Compost#Heat]]\n\n> [!warning] Frost\n> Cover the beds.\n\nThe Nursery\n1 Mill Lane\nLeeds\n\n" +
			"![The beds in May](photo.png)\n\n![[far.png]] ![A lost one](lost.png) ![Abroad](https://example.org/a.png)\n",
		"Compost.md": "## Heat\n\nTurn the heap weekly.\n\n## Water\n\nKeep it damp.\n",
		"photo.png":  picture(t), "Pictures/far.png": picture(t),
	}
}

func showsWhatANoteShows(t *testing.T, b tab) {
	s := newSite(t, Options{}, nil)
	s.add("vault", "", gardenFiles(t))
	b.open(s.URL + "/page" + s.entry("vault/garden.md"))
	b.sees(`$(".embed").innerText`, "Heat\n\nTurn the heap weekly.")
	b.sees(`$("[data-kind=warning]").innerText`, "Warning: Frost\n\nCover the beds.")
	b.sees(`$("[role=note] + p").innerText`, "The Nursery\n1 Mill Lane\nLeeds")
	b.run(`document.querySelector("footer, article > :last-child").scrollIntoView()`)
	b.sees(`[...document.querySelectorAll("article img")].map((img) => img.naturalWidth)`, "320,320")
	b.sees(`[...document.querySelectorAll("p > .image")].map((mark) => mark.textContent)`, "A lost one,Abroad")
}

func keepsTheMeaningOfAPage(t *testing.T, b tab) {
	s := newSite(t, Options{}, nil)
	s.add("site", "", map[string]string{"a.html": `<title>Forms</title>
		<p id=diagram><svg><text>SELECT</text><text>DISTINCT</text><text>FROM</text></svg></p>
		<p id=film><video src=a.mp4 title="A tour"></video></p><p id=frame><iframe src="https://example.org/"></iframe></p>
		<table><tfoot><tr><td>Total<td>2</tfoot><tbody><tr><td><h3>Plan</h3><td><i class=icon aria-label="Included"></i>
		<tr><td>Backups<td><input type=checkbox checked></table>
		<div id=code style="white-space: pre">if x:` + "\n    y()" + `</div>
		<ul id=list dir=rtl><li>USB הוא תקן</ul>`})
	b.open(s.URL + "/page" + s.entry("site/a.html"))
	b.sees(`getComputedStyle($("#diagram .image"), "::before").content.includes("▣") && $("#diagram .image").textContent`, "SELECT · DISTINCT · FROM")
	b.sees(`$("#film .image").textContent + $("#frame .image").textContent`, "A tour▣")
	b.sees(`[...document.querySelectorAll("th, td")].map((cell) => cell.innerText.trim())`, "Plan,Included,Backups,☑,Total,2")
	b.sees(`$("th").innerText.trim()`, "Plan")
	b.sees(`$("#code").innerText`, "if x:\n    y()")
	b.sees(`getComputedStyle($("article li")).direction`, "rtl")
}

func goesOnFromWhereItIsRead(t *testing.T, b tab) {
	filler := strings.Repeat(room, 40)
	long := "A heading that is far too long to fit on one line of the outline beside the text"
	s := newSite(t, Options{}, nil)
	s.add("notes", "", map[string]string{"a.md": "# " + long + "\n\nFirst crake.\n\n" + filler + "## Two\n\nSecond crake.\n\n" + filler +
		"## Three\n\n" + filler + "Third crake.\n\n" + filler + "## " + long + " either\n\nLast crake.\n"})
	b.do(chromedp.EmulateViewport(1400, 600))
	b.open(s.URL + s.get("/?q=first+crake").firstResult())
	const match = `$(".current").parentNode.textContent`
	for key, want := range map[string]string{"n": "Third crake.", "N": "Second crake."} {
		b.run(`document.getElementById("three").scrollIntoView()`)
		b.press(key)
		b.sees(match, want)
	}
	const isWhole = `((e) => e.scrollWidth <= e.clientWidth && e.getBoundingClientRect().right <= innerWidth)`
	b.sees(isWhole+`($(".outline a:last-child"))`, "true")
	b.do(chromedp.EmulateViewport(320, 600))
	b.sees(`[".back", ".bar .original", ".bar"].map((s) => `+isWhole+`($(s)))`, "true,true,true")
}
