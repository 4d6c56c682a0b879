package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

type awkwardPage struct{ name, header, body string }

func awkwardPages() []awkwardPage {
	padding := "<!--" + strings.Repeat("-", 1100) + "-->"
	const russian = "<p>\xf7\xe0\xe9 tea <a href='q?\xf7\xe0\xe9'>x</a>" // чай in windows-1251
	return []awkwardPage{
		{"declared", "", "<meta charset=windows-1251>" + russian},
		{"header", "Content-Type: text/html; charset=windows-1251", russian},
		{"semicolons", "Content-Type: text/html;; charset=windows-1251", russian},
		{"late", "", padding + "<meta charset=windows-1251>" + russian},
		{"xml", "Content-Type: application/xhtml+xml", "<?xml version='1.0' encoding='windows-1251'?>" + russian + "<![CDATA[ a > cdata ]]>"},
		{"gbk", "", padding + "<meta charset=gbk><p>\xb2\xe8 \x81a\x81b"},
		{"late-accent", "", padding + "<p>café"},
		{"stray", "", padding + "<p>café stray\xffbyte"},
		{"stray-early", "", "<p>café" + padding + " stray\xffbyte"},
		{"stray.txt", "Content-Type: text/plain", "<b>café</b> stray\xffbyte soft\xc2\xadhyphen"},
		{"utf16", "", "\xff\xfe<\x00p\x00>\x00t\x00e\x00a\x00"},
		{"x-gzip", "Content-Encoding: x-gzip", "<p>not packed"},
		{"deflate", "Content-Encoding: deflate", "<p>not packed"},
		{"refresh", "Refresh: 0; url=/elsewhere", "<p>stays"},
		{"moved", "Location: /a%2Fb|c?caf\xe9", ""},
		{"hidden", "", `<title>one</title><title>second</title><meta name=description content=described><body hidden>shown
			<p hidden>secret</p><p style="DISPLAY: none">styled</p>be<span hidden>x</span>fore <i aria-hidden=true>aria</i>
			<template><p>template</template><script>script</script><style>style</style><noscript><b>noscript</b></noscript>
			<iframe>framed</iframe><textarea><b>typed</b></textarea><img alt=heron><!-- remark --><ruby>base<rt>reading</ruby>`},
		{"joined", "", `2<sup>31</sup> glacier<sup><a>1</a></sup> water<sub>tight</sub> un<b>tie</b> <a>travel</a><a>cooking</a>
			<pre><span class=linenos>1</span><span>rsync</span></pre>line<br>break soft&shy;hyphen zero&#x200b;width no&nbsp;break
			<h2>head<a href=#h>¶</a>ing</h2><li>red<li>fox<td>cell<td>mate</td>in<b role=navigation>menu</b>
			<svg><title>icon</title><desc>drawing</desc><text>left</text><text>right</text></svg><math><mi>formula</mi><annotation>tex</annotation></math>`},
		{"datalist", "", `<p>first<datalist><option>a<option>b</datalist><p>hello <a href=/x>link</a>`},
		{"desc", "", `<p>first <desc>outside <a href=/x>link</a>`},
		{"wrapped", "", "<title>日本\n語 tea\npot</title><p>東京\n都"},
		{"based", "", `<base href="/v2/deep/?q"><base href=/never/><meta name=robots content="noindex, nofollow">
			<a href=../up></a><a href=""></a><a href=?other></a><meta http-equiv=refresh content="5; URL='soon'">`},
		{"links", "", `<a href="/a%2Fb|c"></a><a href="/100%"></a><a href="/%7e%c3%a9?q=é ^"></a><a href=" sp
			ace "></a><a href="\back\slash"></a><a href="//me:pw@OTHER.test:80"></a><a href=#top></a><a href="mailto:a@b"></a>
			<a href="http://["></a><a href=file:///a.html></a><a href="http://bücher.test/"></a><a rel=nofollow href="x?a=1&amp;b&copy=2"></a>
			<area href=area><frame src=frame><link rel=next href=never><meta http-equiv=refresh content="60;url=slow">`},
	}
}

const awkwardWords = `чай ÷àé tea 茶 café cafã© b>café</b stray strayÿbyte cdata packed stays one second described shown secret styled
	before fore aria template script style noscript framed b>typed</b heron remark base reading 231 glacier glacier1 watertight untie
	travelcooking cooking rsync 1rsync break softhyphen zerowidth heading fox mate menu icon drawing right formula tex first hello
	outside 日本語 teapot 東京都 arrived`

// People diff against the classroom engines, so no change to a shared package may alter a byte
// of theirs. The outputs in testdata/awkward are those of version 0.1.0.
func TestClassroomOutputNeverChanges(t *testing.T) {
	pages := awkwardPages()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := awkwardPage{body: "<p>arrived"}
		if i := slices.IndexFunc(pages, func(p awkwardPage) bool { return "/"+p.name == r.URL.Path }); i >= 0 {
			page = pages[i]
		}
		w.Header().Set("Content-Type", "text/html")
		if name, value, ok := strings.Cut(page.header, ": "); ok {
			if w.Header().Set(name, value); name == "Location" {
				w.WriteHeader(http.StatusFound)
			}
		}
		fmt.Fprint(w, page.body)
	}))
	defer proxy.Close()

	var list, starts string
	for _, page := range pages {
		list += "http://awkward.test/" + page.name + "\n"
		starts += "http://awkward.test/" + page.name + " 1\n"
	}
	starts += strings.Repeat("http://awkward.test/links 1\nhttp://awkward.test/based 1\n", 60)
	const saved = "\ufeffcafé stray\xffbyte\r\nTEA ÷àé first\n"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"list": list, "starts": starts, "ignore": "\xff\xfeo\x00n\x00e\x00",
		"dump":        "_WEBPAGE_ http://a.test/\n" + saved + "_WEBPAGE_ http://b.test/\ncaf\xe9 tea http://a.test/",
		"notes/a.txt": saved, "notes/b.txt": "\xfe\xff\x00h\x00e\x00l\x00l\x00o",
	} {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}

	words := strings.Join(strings.Fields(awkwardWords), "\n") + "\nstray\xffbyte\ncaf\xe9\nstray\ufffdbyte\n"
	const queries = "tea\nstray byte\narrived first\n"
	for _, run := range []struct{ name, args, input string }{
		{"python2", "starts 500 1", queries},
		{"python3", "--dialect python3 starts 500 1", queries},
		{"browser", "--dialect browser starts 500 1", queries},
		{"relevance", "lab relevance list", words},
		{"cached", "lab cached list ignore", words},
		{"cows", "lab cows dump", words},
		{"parallel-index", "lab parallel-index notes", ""},
		{"parallel", "lab parallel notes", words},
	} {
		cmd := command(t, cmp.Or(os.Getenv("WEBSEARCH_BINARY"), "webSearch"), strings.Fields(run.args)...)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, append(cmd.Env, "http_proxy="+proxy.URL), strings.NewReader(run.input)
		got, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", run.args, err, got)
		}
		file := filepath.Join(testdata, "awkward", run.name+".out")
		if want := mustRead(t, file); !bytes.Equal(got, want) {
			t.Errorf("%s:\n%s", run.args, diff.Diff(file, want, "got", got))
		}
	}
}
