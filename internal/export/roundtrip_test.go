package export

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	peer "github.com/yuin/goldmark/v2/renderer/html"
	"golang.org/x/net/html"
)

// A maker writes random HTML whose text is full of Markdown's signs.
type maker struct {
	*rand.Rand
	strings.Builder
}

func (m *maker) pick(choices string) string {
	list := strings.Split(choices, "¦")
	return list[m.IntN(len(list))]
}

func (m *maker) text() {
	for range 1 + m.IntN(4) {
		m.WriteString(html.EscapeString(m.pick("a¦word¦é¦語¦ ¦ ¦ ¦*¦**¦_¦`¦```¦~¦~~¦\\¦[¦]¦(¦)¦!¦<¦>¦<b>¦&¦amp;¦#¦-¦---¦+¦=¦|¦:¦1.¦2)¦\"¦€¦。¦[x]: y¦<!--¦a@b.c")))
	}
}

func (m *maker) inline(depth int) {
	for range 1 + m.IntN(3) {
		switch tag := m.pick("¦¦¦¦br¦em¦strong¦del¦code¦sub¦a"); {
		case tag == "" || depth == 0:
			m.text()
		case tag == "br":
			m.WriteString("<br>")
		case tag == "a":
			m.element(tag, ` href="http://o.test/`+m.pick("a¦b_(c)¦?d&amp;copy;")+`"`, func() { m.text() })
		default:
			m.element(tag, "", func() { m.inline(depth - 1) })
		}
	}
}

func (m *maker) element(tag, attributes string, inside func()) {
	m.WriteString("<" + tag + attributes + ">")
	inside()
	m.WriteString("</" + tag + ">")
}

func (m *maker) line() {
	m.inline(3)
	m.WriteString(m.pick("z¦ z"))
	m.inline(1)
}

func (m *maker) blocks(depth int) {
	for range 1 + m.IntN(3) {
		switch tag := m.pick("p¦p¦h2¦pre¦ul¦ol¦blockquote¦table"); {
		case tag == "pre":
			m.element(tag, "", func() { m.text(); m.WriteString("z\n\n  "); m.text() })
		case tag == "p" || tag == "h2":
			m.element(tag, "", m.line)
		case depth == 0:
			m.element("p", "", m.line)
		case tag == "blockquote":
			m.element(tag, "", func() { m.blocks(depth - 1) })
		case tag == "table":
			m.element(tag, "", func() {
				for _, cell := range []string{"th", "td"} {
					m.element("tr", "", func() { m.element(cell, "", m.line); m.element(cell, "", m.line) })
				}
			})
		default:
			m.element(tag, m.pick("¦ start=9"), func() {
				for range 1 + m.IntN(2) {
					m.element("li", "", func() { m.blocks(depth - 1) })
				}
			})
		}
	}
}

// meaning lists the blocks of some HTML, and each character with the styles that it has.
func meaning(t *testing.T, source string) string {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var walk func(n *html.Node, styles []string)
	walk = func(n *html.Node, styles []string) {
		switch {
		case n.Type == html.TextNode:
			for _, r := range n.Data {
				if !unicode.IsSpace(r) {
					fmt.Fprintf(&out, "%c%s ", r, slices.Compact(slices.Sorted(slices.Values(styles))))
				}
			}
		case slices.Contains([]string{"em", "strong", "del", "sub", "a"}, n.Data), n.Data == "code" && n.Parent.Data != "pre":
			styles = append(slices.Clip(styles), fmt.Sprint(n.Data, n.Attr))
		case n.Data == "ol":
			fmt.Fprint(&out, "\n<ol", n.Attr)
			defer out.WriteString(">")
		case !slices.Contains([]string{"p", "br", "code", "thead", "tbody"}, n.Data):
			out.WriteString("\n<" + n.Data + " ")
			defer out.WriteString(">")
		}
		for child := range n.ChildNodes() {
			walk(child, styles)
		}
	}
	walk(root, nil)
	return out.String()
}

func TestAnotherParserReadsBackWhatThePageSaid(t *testing.T) {
	reader := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser()))
	renderer := peer.New(peer.WithExtensions(extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer()), peer.WithUnsafe())
	for seed := range uint64(1000) {
		m := maker{Rand: rand.New(rand.NewPCG(seed, 0))}
		m.WriteString("<h1>Name</h1>")
		m.blocks(int(seed % 3))
		markdown := []byte(Whole(read(t, m.String())).Markdown())
		var back bytes.Buffer
		if err := renderer.Render(&back, markdown, reader.Parse(markdown)); err != nil {
			t.Fatal(err)
		}
		got, want := strings.Split(meaning(t, back.String()), "\n"), strings.Split(meaning(t, m.String()), "\n")
		for i := range max(len(got), len(want)) {
			if i >= len(got) || i >= len(want) || got[i] != want[i] {
				t.Fatalf("seed %d: %s\nwas written as\n%s\ngot  %q\nwant %q", seed, m.String(), markdown, got[min(i, len(got)-1)], want[min(i, len(want)-1)])
			}
		}
	}
}
