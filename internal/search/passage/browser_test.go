package passage

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"websearch/internal/format"
)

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
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stopBrowser := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stopBrowser()
		stopAllocator()
	})
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// fragmentOf returns the fragment that leads to the last block of a page that matches a query.
func fragmentOf(t *testing.T, file format.File, page, text string) (fragment string) {
	d, err := format.Read(t.Context(), file, strings.NewReader(page), nil)
	if err != nil {
		t.Fatal(err)
	}
	m := markerFor(t, text, "en")
	i := len(d.Blocks) - 1
	for i >= 0 && len(m.Marks(d.Blocks[i].Text)) == 0 {
		i--
	}
	if i < 0 {
		return ""
	}
	p := m.Choose(d.Blocks[i:], nil, d.Type)
	var earlier Earlier
	if earlier.withBlocks(d.Blocks[:i]); p.Quotes() && p.StandsIn(&earlier) {
		return p.UniqueFragment(new(Earlier), d.Blocks, i, d.Type)
	}
	return p.Fragment
}

func TestTextFragmentsLandInChromium(t *testing.T) {
	const top = `<!doctype html><meta charset=utf-8><title>T</title><p style="height:4000px">A page about birds.</p>`
	pages := map[string]string{
		"plain.html":   top + "<p>Down by the river, a well-fed\n  heron waits &amp; waits, for 100% of the long afternoon and evening.",
		"styled.html":  top + "<p>A&nbsp;<em>grey</em> <code>heron</code>’s <a href=/>nest</a>, un<b>tidy</b> as ever.",
		"pre.html":     top + "<pre>func main() {\n\tx  :=  <b>heron</b>.New(1,\t2)\n\treturn\n}</pre>",
		"br.html":      top + "<p>first line<br>a heron<br>last line",
		"sup.html":     top + "<p>There are 2<sup>31</sup> heron eggs<sup><a href=#n>1</a></sup> in H<sub>2</sub>O.",
		"image.html":   top + `<p>See <img alt="a picture" src="data:,"> the heron <img alt="again" src="data:,"> here.`,
		"alt.html":     top + `<p>Look at this <img alt="heron" src="data:,">`,
		"tags.html":    top + "<p><a href=/a>travel</a><a href=/b>heron</a><a href=/c>cooking</a>",
		"dotted.html":  top + "<p>Call org.example.wetland.birds.waders.large.grey.heron.Factory.create.with.all.of.the.defaults.set now.",
		"chinese.html": top + "<p>在河边的芦苇丛里面我们今天早上终于看见了一只苍鹭正在安静地等待着水里的小鱼游过来，然后飞走了。",
		"thai.html":    top + "<p>เมื่อเช้านี้ เราเห็นนกกระสายืนอยู่ริมแม่น้ำอย่างเงียบสงบ แล้วบินไป",
		"wrapped.txt": strings.Repeat("A paragraph about birds, which goes on for a while.\n\n", 150) +
			"It was late in the day when we came down to the river.  There a grey\nheron stood in the shallows,\nand it did not move for the whole of an hour.\n",
		"cell.html": "<p>Of the heron, more below." + top + "<table><tr><td>otter<td>fast<tr><td>heron<td>slow</table>",
		"row.html":  "<table><tr><td>January<td>paid<td>heron<td>900</table>" + top + "<table><tr><td>March<td>paid<td>heron<td>900</table>",
		"again.txt": "A heron stood.\n\n" + strings.Repeat("A paragraph about birds.\n\n", 150) + "A heron stood.\n",
		"styled.md": strings.Repeat("A paragraph about birds.\n\n", 150) + "There a **grey\nheron** stood.\n",
	}
	file := func(name string) format.File {
		if !strings.HasSuffix(name, ".html") {
			return format.File{Name: name, Served: true, ContentType: "text/plain; charset=utf-8"}
		}
		return format.File{Name: name, Served: true, ContentType: "text/html"}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", file(r.URL.Path).ContentType)
		_, _ = io.WriteString(w, pages[r.URL.Path[1:]])
	}))
	defer server.Close()
	browser := startChromium(t)
	for name, page := range pages {
		fragment := fragmentOf(t, file(name), page, "heron 苍鹭 กระสา")
		if !strings.HasPrefix(fragment, "#:~:text=") || !scrolls(browser, server.URL+"/"+name+fragment) {
			t.Errorf("%s%s does not land", name, fragment)
		}
	}
}

// scrolls reports whether a page scrolls when it is opened, which a busy machine may take long over.
func scrolls(browser context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(browser, 20*time.Second)
	defer cancel()
	for err := chromedp.Do(ctx, chromedp.Navigate(address)); err == nil; time.Sleep(10 * time.Millisecond) {
		var scrolled bool
		if scrolled, err = chromedp.Run(ctx, chromedp.Evaluate[bool]("scrollY > 1000")); scrolled {
			return true
		}
	}
	return false
}
