package markdown

import (
	"bytes"
	"context"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	peerparser "github.com/yuin/goldmark/v2/parser"
	peerhtml "github.com/yuin/goldmark/v2/renderer/html"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
	"websearch/internal/format/html"
)

// byPeer reads a text by way of goldmark's HTML.
func byPeer(t testing.TB, text string) *doc.Document {
	var page bytes.Buffer
	tree := peerparser.New(peerparser.WithExtensions(extension.NewTableParser())).Parse([]byte(text))
	renderer := peerhtml.New(peerhtml.WithExtensions(extension.NewTableHTMLRenderer()), peerhtml.WithUnsafe())
	if err := renderer.Render(&page, []byte(text), tree); err != nil {
		t.Fatal(err)
	}
	d, err := html.Read(context.Background(), page.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

var styleTag = regexp.MustCompile(`</?(i|b|code|a)\b[^>]*>|\s`)

// shape is an outline without styles, white space and anchors, in which the two readers may differ.
func shape(d *doc.Document) string {
	for i := range d.Blocks {
		d.Blocks[i].Anchors = nil
	}
	return styleTag.ReplaceAllString(doctest.Outline(d.Blocks), "")
}

func TestCommonMarkIsReadAsGoldmarkReadsIt(t *testing.T) {
	starts := []string{"", "", "", "", " ", "  ", "    ", "> ", "- ", "* ", "1. ", "2) ", "## "}
	wholes := []string{"", "", "", "```", "~~~~", "===", "---", "* * *", "\n[r]: /u 't'\n"}
	pieces := []string{"w", "w", " w ", "*", "**", "_", "__", "`", "``", "[w", "w]", "w](u)", "[r]", "\\*", "&lt;", ".", "(", ")"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for range 3000 {
		var text strings.Builder
		for range 1 + random.IntN(6) {
			if random.IntN(4) == 0 {
				text.WriteString(pick(wholes) + "\n")
				continue
			}
			text.WriteString(pick(starts) + pick(starts) + "w")
			for range random.IntN(8) {
				text.WriteString(pick(pieces))
			}
			text.WriteString("\n")
		}
		if got, want := shape(mustRead(t, "w\n\n"+text.String(), false)), shape(byPeer(t, "w\n\n"+text.String())); got != want {
			t.Errorf("%q\n got %q\nwant %q", &text, got, want)
		}
	}
}
