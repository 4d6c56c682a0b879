package web

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const heading = `$("h1").textContent`

func (b tab) disableScripts() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	check(b.t, err)
}

// follow clicks the first link with some text.
func (b tab) follow(text string) {
	b.t.Helper()
	b.run("[...document.links].find((link) => link.textContent == `" + text + "`).click()")
}

// viewer waits for Chromium's PDF viewer, which is an extension in a frame of its own.
func (b tab) viewer() tab {
	b.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		targets, err := chromedp.Targets(b.ctx)
		check(b.t, err)
		for _, target := range targets {
			if strings.HasPrefix(target.URL, "chrome-extension://") && strings.HasSuffix(target.URL, "/index.html") {
				ctx, detach := chromedp.NewContext(b.ctx, chromedp.WithTargetID(target.TargetID))
				b.t.Cleanup(detach)
				check(b.t, chromedp.Do(ctx))
				return tab{b.t, ctx}
			}
		}
	}
	b.t.Fatal("no PDF viewer has opened")
	return tab{}
}

func surveySite(t *testing.T) *site {
	s := newSite(t, Options{Token: token}, nil)
	var pages []string
	for _, bird := range strings.Fields("heron egret whimbrel avocet dunlin godwit plover snipe ruff knot stint curlew teal wigeon") {
		pages = append(pages, "A "+bird+" was seen near the dyke.")
	}
	s.add("papers", "", map[string]string{"survey.pdf": pdfOf(pages...)})
	return s
}

func opensPDFAtItsPage(t *testing.T, b tab) {
	s := surveySite(t)
	b.open(s.URL + "/?q=whimbrel&token=" + url.QueryEscape(token))
	b.click(".results h2 a")
	const bar = `$(".bar").getBoundingClientRect().top + $(".bar b").textContent + $(".bar .number").textContent + $(".bar .original").hash`
	b.sees(bar, "0surveyPage 3#page=3")
	b.run(`location.hash = "page=6"`)
	b.sees(bar, "0surveyPage 6#page=6")
	b.follow("← Results")
	b.sees(`$(".results .original").hash`, "#page=3")
	b.click(".results .original")
	b.viewer().sees(`((v) => v.docLength_ + " pages, at " + v.pageNo_)($("pdf-viewer"))`, "14 pages, at 3")
}

func runsNothingOfAFile(t *testing.T, b tab) {
	s := homeSite(t, Options{})
	b.open(s.URL + "/?q=drawing")
	b.sees(`$(".preview").naturalWidth`, "80")
	b.follow("Open original")
	b.sees(`document.contentType + " " + origin + " " + $("svg").id + $("rect").getBoundingClientRect().width`, "image/svg+xml null 80")

	saved := t.TempDir()
	_, err := chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: saved})
	check(t, err)
	b.open(s.URL + "/?q=booby")
	b.follow("Download original")
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if content, _ := os.ReadFile(filepath.Join(saved, "trap.html")); string(content) == hostileHTML {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the page was not saved")
		}
	}
	b.sees(`location.pathname + localStorage.hacked`, "/undefined")
}

func opensNothingButEntries(t *testing.T, b tab) {
	s := homeSite(t, Options{})
	s.write("", map[string]string{"outside.png": picture(t)})
	b.open(s.URL + "/original/outside.png" + s.entry("outside.png"))
	b.sees(heading, "That page is not in the index.")

	b.open(s.URL + "/?q=plan")
	b.follow("Open original")
	b.sees(`document.contentType + $("img").naturalWidth`, "image/png320")
	s.swap("home/House/roof plan.png", s.path("outside.png"))
	b.do(chromedp.Reload())
	b.sees(heading, "The original is not opened.")
}

func narrowsWithoutScript(t *testing.T, b tab) {
	b.disableScripts()
	b.open(homeSite(t, Options{}).URL + "/?q=roof")
	for _, step := range [][2]string{
		{"2025", "date:2025 roof"}, {"mail", "type:mail date:2025 roof"}, {"Newest first", "sort:date type:mail date:2025 roof"},
		{"2025", "sort:date type:mail roof"},
	} {
		b.follow(step[0])
		b.sees(typed, step[1])
	}
	b.sees(`$(".summary").textContent + " " + $(".results time").textContent`, "2 results 2025-03-04")
}
