package web

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience is how long a browser may take over one step on a busy machine.
const patience = 30 * time.Second

// startChromium returns the context of a running browser.
func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI must run the browser test, but chromium is not on PATH")
	} else if err != nil {
		t.Skip("the browser test needs chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it will not start as root otherwise
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.WindowSize(1000, 700))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stopBrowser := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stopBrowser()
		stopAllocator()
	})
	check(t, chromedp.Do(browser))
	return browser
}

type tab struct {
	t   *testing.T
	ctx context.Context
}

// newTab fails the test on a script error, a breach of the page's policy, or a request to another host.
func newTab(browser context.Context, t *testing.T) tab {
	ctx, closeTab := chromedp.NewContext(browser)
	faults := make(chan string, 100)
	check(t, chromedp.Listen(ctx, func(event any) {
		fault := ""
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			text, _ := json.Marshal(e.ExceptionDetails)
			fault = string(text)
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" && !strings.Contains(e.Entry.Text, "is sandboxed") { // that is an original's script, stopped
				fault = e.Entry.Text
			}
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "http://127.0.0.1:") && !strings.HasPrefix(e.Request.URL, "chrome") { // the PDF viewer's own files
				fault = "a request for " + e.Request.URL
			}
		}
		if fault != "" && len(faults) < cap(faults) {
			faults <- fault
		}
	}))
	t.Cleanup(func() {
		closeTab()
		for len(faults) > 0 {
			t.Error(<-faults)
		}
	})
	return tab{t, ctx}
}

func (b tab) do(action chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, action))
}

func (b tab) open(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
}

func (b tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// typeOver replaces the query.
func (b tab) typeOver(keys string) {
	b.t.Helper()
	b.run(`document.getElementById("q").select()`)
	b.press(keys)
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.run("document.querySelector(`" + selector + "`).click()")
}

func (b tab) run(script string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script))
}

// sees waits until a page has loaded in which an expression has this value. It outlasts a navigation.
func (b tab) sees(expression, want string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	script := `{ const $ = (s) => document.querySelector(s); document.readyState == "complete" ? String(` + expression + `) : "loading" }`
	for last := ""; ; time.Sleep(10 * time.Millisecond) {
		got, err := chromedp.Run(ctx, chromedp.Evaluate[string](script))
		if err == nil && got == want {
			return
		} else if ctx.Err() != nil {
			b.t.Fatalf("%s is %q, want %q", expression, last, want)
		}
		if last = got; err != nil {
			last = err.Error()
		}
	}
}
