package htmltoken

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// tokensOf writes out what a scanner yields. Texts are run together, and their spacing is ignored.
func tokensOf(s *Scanner) string {
	var out strings.Builder
	var text []byte
	words := func() []string { return strings.Fields(strings.ReplaceAll(string(text), "\x00", "")) }
	for s.Next() {
		if s.Kind == html.TextToken {
			text = append(text, s.Text...)
			continue
		}
		fmt.Fprintf(&out, "%q <%v %s", words(), s.Kind, s.Name)
		for _, key := range []string{"href", "id", "class", "hidden", "a"} {
			if value := s.Attr(key); value != nil {
				fmt.Fprintf(&out, " %s=%q", key, value)
			}
		}
		out.WriteString(">")
		text = nil
	}
	return fmt.Sprintf("%s%q", &out, words())
}

func checkScanner(t *testing.T, page string) {
	t.Helper()
	libraryAlone := &Scanner{rest: []byte(page), library: html.NewTokenizer(strings.NewReader(page)), patience: math.MaxInt / 2}
	if got, want := tokensOf(NewScanner([]byte(page))), tokensOf(libraryAlone); got != want {
		t.Fatalf("%q\n got %s\nwant %s", page, got, want)
	}
}

func TestCharacterDataIsTextOnlyWhenAskedFor(t *testing.T) {
	const page = "<!--x-->a <![CDATA[b<i>&lt;]]><script><![CDATA[<i>]]></script>"
	for cdata, want := range map[bool]string{false: `["a" "<]]>"]`, true: `["a" "b<i>&lt;"]`} {
		s := NewScanner([]byte(page))
		s.CDATA = cdata
		if got := tokensOf(s); got != want+` <StartTag script>["<![CDATA[<i>]]>"] <EndTag script>[]` {
			t.Errorf("CDATA %v: got %s", cdata, got)
		}
	}
}

func TestScannerAgreesWithTheLibrary(t *testing.T) {
	pieces := []string{"<", ">", "/", "/>", "</", " ", "\r\n", "a", "B", "=", `"`, "'", "&amp;", "&copy", "&lt;", "&#39;", "&", "\x00", "<p>", "</p>", "<a", "<br", "<i>", "</i>",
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
