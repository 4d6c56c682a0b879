package soup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// parsed is a Page with its pieces, trimmed, and without the empty ones.
type parsed struct {
	Page
	pieces []string
}

func parse(html string) (page parsed) {
	page.Page = Parse([]byte(html), func(piece []byte, _ Kind) {
		if piece = bytes.Trim(piece, " \t\n\f\r"); len(piece) > 0 {
			page.pieces = append(page.pieces, string(piece))
		}
	})
	return page
}

// Each want is what BeautifulSoup 4.11 with html5lib 1.1 gives: pieces and hrefs, joined by "|".
var cases = []struct{ name, html, pieces, hrefs string }{
	{"public doctype", `<!doctype HTML public 'a&amp;' "b">`, `html PUBLIC "a&amp;" "b"`, ""},
	{"system doctype", `<!--c--><!DOCTYPE html SYSTEM "b"><!DOCTYPE again>`, `c|html SYSTEM "b"`, ""},
	{"late doctype", `x<!DOCTYPE html>y`, "xy", ""},
	{"comments keep entities", `<!--a&amp;b--><?x &lt;?></3><!--open--`, "a&amp;b|?x &lt;?|3|open", ""},
	{"stray tags join text", `a</span>b</>c<tr>d</p>e`, "abcd|e", ""},
	{"NUL", "a\x00b<title>c\x00d</title>", "ab|c\uFFFDd", ""},
	{"CR", "a\r\nb\rc&#13;d", "a\nb\nc\rd", ""},
	{"CDATA", `<![CDATA[a]]><svg>b<![CDATA[&lt;]]></svg>`, "[CDATA[a]]|b&lt;", ""},
	{"svg title", `<svg><title/><a href=x>a</a><a xlink:href=y>b</a></svg>c`, "a|b|c", "x"},
	{"noscript", `<head><noscript><a href=x>a</a></noscript>`, "a", "x"},
	{"first href wins", `<a href=x HREF=y>`, "", "x"},
	{"select drops tags", `<select><option>a<a href=x>b</a><style>c<option>d`, "abc|d", ""},
	{"template is ordinary", `<template><tr><td>a<td>b</template>`, "ab", ""},
	{"frameset", `<frameset>a<frame><noframes><a href=x>b</noframes></frameset>c`, "<a href=x>b", ""},
	{"isindex", `<isindex>`, "This is a searchable index. Enter search keywords:", ""},
	{"text leaves a table", `a<table><tr><td>b</td>c</table>`, "ac|b", ""},
	{"table within p", `<p>a<table>b`, "ab", ""},
	{"table closes p", `<!DOCTYPE HTML><p>a<table>b`, "html|a|b", ""},
	{"script returns to head", `</head><!--a--><script>b</script>`, "b|a", ""},
	{"comments after body", `a</body><!--b-->c`, "ac|b", ""},
	{"unclosed link is copied", `<p><a href=x>a<p>b<p>c`, "a|b|c", "x|x|x"},
	{"misnested link is copied", `<a href=x>a<div>b</a>c`, "a|b|c", "x|x"},
	{"script within script", `<script><!-- a < b <script></script>c--></script>d`, "<!-- a < b <script></script>c-->|d", ""},
}

func TestParse(t *testing.T) {
	for _, c := range cases {
		page := parse(c.html)
		if got := strings.Join(page.pieces, "|"); got != c.pieces {
			t.Errorf("%s: pieces %q, want %q", c.name, got, c.pieces)
		}
		if got := strings.Join(page.Hrefs, "|"); got != c.hrefs {
			t.Errorf("%s: hrefs %q, want %q", c.name, got, c.hrefs)
		}
	}
}

// The file holds random tag soup, with what BeautifulSoup 4.11 and html5lib 1.1 made of it.
func TestParseAgreesWithHTML5lib(t *testing.T) {
	recorded, err := os.ReadFile("testdata/html5lib.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(recorded) {
		var want struct {
			HTML          string
			Pieces, Hrefs []string
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		page := parse(want.HTML)
		if got := page.pieces; !slices.Equal(got, want.Pieces) || !slices.Equal(page.Hrefs, want.Hrefs) {
			t.Errorf("%q:\n got %q %q\nwant %q %q", want.HTML, got, page.Hrefs, want.Pieces, want.Hrefs)
		}
	}
}

func TestDepthHasNoLimit(t *testing.T) {
	for _, tag := range []string{"<div>", "<font size=2>", "<table><td>", "<ul><li>", "<svg>"} {
		page := parse(strings.Repeat(tag, 20_000) + "un</q>tie<a href=x>link")
		if got := page.pieces; page.Flattened || !slices.Equal(got, []string{"untie", "link"}) || len(page.Hrefs) != 1 {
			t.Errorf("%s: got %q, %q, flattened: %v", tag, got, page.Hrefs, page.Flattened)
		}
	}
}

func TestRunawayRepairIsCutOff(t *testing.T) {
	var opened strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&opened, "<b id=%d>", i)
	}
	// Followed to the end, this would make 25 million elements.
	page := parse("<p>" + opened.String() + strings.Repeat("<p>x", 5000) + "<script>a<b>c</script><a href=y>end")
	pieces := page.pieces
	if !page.Flattened || len(pieces) != 5002 || pieces[5000] != "a<b>c" || !slices.Equal(page.Hrefs, []string{"y"}) {
		t.Errorf("got %d pieces, hrefs %q, flattened: %v", len(pieces), page.Hrefs, page.Flattened)
	}
}

func TestCharset(t *testing.T) {
	late := "<!--" + strings.Repeat("x", 2000) + "-->"
	for page, want := range map[string]string{
		`<p>é`:                        "",
		`<META CHARSET=Latin1>`:       "windows-1252",
		late + `<meta charset=sjis>`:  "shift_jis",
		`<meta charset=utf-16>`:       "utf-8",
		`<!-- <meta charset=gbk> -->`: "",
		`<meta name=é><meta charset=none><meta http-equiv=content-type content="text/html; charset=gbk">`: "gbk",
	} {
		if got := Charset([]byte(page)); got != want {
			t.Errorf("%.60q: got %q, want %q", page, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add(c.html)
	}
	f.Fuzz(func(t *testing.T, html string) {
		Charset([]byte(html))
		page := parse(html)
		// No named entity, and nothing that the parser adds, has a z.
		text := strings.Join(page.pieces, "")
		if strings.Count(text, "z") > strings.Count(strings.ToLower(html), "z")+strings.Count(html, "&#") {
			t.Errorf("text was repeated: %q", text)
		}
		if strings.Contains(text, "\x00") {
			t.Errorf("a NUL was kept: %q", text)
		}
	})
}
