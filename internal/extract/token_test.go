package extract

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// tokensOf writes out what a scanner yields. Texts are run together, and tidied as the reader will.
func tokensOf(s scanner) string {
	var out strings.Builder
	var text []byte
	for s.next() {
		if s.kind == html.TextToken {
			text = append(text, s.text...)
			continue
		}
		fmt.Fprintf(&out, "%q <%v %s %q %v>\n", oneLine(text), s.kind, s.name, s.attrs, [2]bool{s.attrs.href == nil, s.attrs.hidden == nil})
		text = nil
	}
	return out.String() + oneLine(text)
}

func checkScanner(t *testing.T, page string) {
	t.Helper()
	libraryAlone := scanner{rest: []byte(page), library: html.NewTokenizer(strings.NewReader(page)), patience: math.MaxInt / 2}
	if got, want := tokensOf(scanner{rest: []byte(page)}), tokensOf(libraryAlone); got != want {
		t.Fatalf("%q\n got %s\nwant %s", page, got, want)
	}
}

func TestScannerAgreesWithTheLibrary(t *testing.T) {
	pieces := []string{"<", ">", "/", "/>", "</", " ", "\r\n", "a", "B", "=", `"`, "'", "&amp;", "&copy", "\x00", "<p>", "</p>", "<a", "<br", "<i>", "</i>",
		` href="x"`, ` id='y'`, ` class="&"`, ` hidden=""`, "<script>", "</script>", "<title>", "</title>", "<title/>", "<noscript>", "<!--", "-->", "<?x>"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		page := ""
		for range random.IntN(40) {
			page += pieces[random.IntN(len(pieces))]
		}
		checkScanner(t, page)
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(`<p id="a" class='b'>c &lt; d<br/></p><script>x</script><a href="e" >`)
	f.Fuzz(checkScanner)
}
