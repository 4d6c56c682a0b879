package markdown

import (
	"strings"
	"testing"
	"time"

	"websearch/internal/doc/doctest"
)

func TestALineEndIsKeptUnlessTheLineWasWrapped(t *testing.T) {
	wrapped := strings.Repeat("word ", 13) + "end"
	checkOutlines(t, map[string]string{
		"The Harbour Office\n12 Quay Street\nPortree": "The Harbour Office\n12 Quay Street\nPortree",
		wrapped + "\nnext":                            wrapped + " next",
		strings.Repeat("字", 30) + "\n字":               strings.Repeat("字", 31),
	})
}

func TestPicturesKeepTheirAddresses(t *testing.T) {
	checkOutlines(t, map[string]string{
		"![](pics/grey%20heron.jpg) ![[50% off.png|sale]]":  "<img pics/grey%20heron.jpg>grey heron.jpg</img> <img 50%25%20off.png>sale</img>",
		"# ![](logo.png) Tern <img src=b.png>":              "h1#tern#Tern:Tern",
		"![](https://h.test/a.svg) ![](data:image/png;x)":   "<img https://h.test/a.svg>▣</img> <img>▣</img>",
		`a <img src="b.png" width=9> ![[Other#Part|there]]`: "a <img b.png>b.png</img> <embed><name Other#Part>there</name></embed>",
	})
}

func TestAnIDAloneLeadsToTheStructureAboveIt(t *testing.T) {
	checkOutlines(t, map[string]string{
		"x\n\n|a|\n|-|\n|b|\n\n^t1\n\ny": "x|table(tr(th(#^t1:a))|tr(td(b)))|y",
		"x\n\n|a|\n|-|\n|b|\n^t1\ny":     "x|table(tr(th(#^t1:a))|tr(td(b)))|y",
		"# H\n- a\n- b ^item\n\n^all":    "h1#h#H:H|ul(li(#^all:a)|li(#^item:b))",
		"^first\n\na":                    "#^first:a",
	})
}

func TestCommentsAndSettingsAreHidden(t *testing.T) {
	checkOutlines(t, map[string]string{
		"a %%not *yet*%% b `%%c%%` 5%%":                          "a b <code>%%c%%</code> 5%%|hidden:not *yet*",
		"%%\n# one\n\ntwo %% b\n\nc":                             "hidden:# one\ntwo|b|c",
		"%% never closed\n\na":                                   "%% never closed|a",
		"- a\n  collapsed:: true\n  owner:: me\n- id:: 64f\n  b": "ul(li(a\nowner:: me|hidden:collapsed:: true)|li(hidden:id:: 64f|b))",
	})
}

func TestFrontMatterIsFoundBelowTheText(t *testing.T) {
	checkOutlines(t, map[string]string{
		"---\nclient: Harbourlight\ntitle: T\ndraft: true\ncrew:\n- name: Cook\n- '[[Mate]]'\n---\na": "a|client: Harbourlight\ncrew: Cook, <name Mate>Mate</name>|hidden:draft: true",
		"+++\n[extra]\nboat = 'Tern'\n+++\na": "a|extra: Tern",
	})
	for _, text := range []string{"---\nupdated: 2025-01-02\ndate: 2024-03-04\n---\n", "+++\ndate = 2024-03-04T23:00:00-08:00\n+++\n",
		"---\ndate: '{{date}}'\ncreated: March 4, 2024\n---\n", "date:: [[Mar 4th, 2024]]\n\n- a"} {
		if got := mustRead(t, text, false).Date.Format(time.DateOnly); got != "2024-03-04" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestMathMLInsideAParagraph(t *testing.T) {
	checkOutlines(t, map[string]string{"so <math><mfrac><mn>1</mn><msqrt><mi>x</mi></msqrt></mfrac></math> holds": "so 1/√x holds"})
}

const board = `{"nodes": [{"type": "text", "text": "**Sand** it #todo", "y": 90}, {"type": "group", "label": "Hull", "y": -5},
	{"type": "file", "file": "Boats/Tern.md", "subpath": "#Keel", "y": 20}, {"type": "file", "file": "a b.jpg", "y": 99}],
	"edges": [{"label": "then"}, {}]}`

func TestACanvasIsReadFromTheTopDown(t *testing.T) {
	d, err := ReadCanvas(t.Context(), []byte(board))
	if err != nil {
		t.Fatal(err)
	}
	want := "h2:Hull|<name Boats/Tern#Keel>Boats/Tern#Keel</name>|<b>Sand</b> it #todo|<img a%20b.jpg>a b.jpg</img>|then"
	if got := doctest.Outline(d.Blocks); got != want || len(d.Keywords) != 1 {
		t.Errorf("got %s with %q", got, d.Keywords)
	}
	if _, err := ReadCanvas(t.Context(), []byte(board[:50])); err == nil {
		t.Error("half a canvas was read")
	}
}

func FuzzReadCanvas(f *testing.F) {
	f.Add(board)
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := ReadCanvas(t.Context(), []byte(text)); err == nil && doctest.Check(d) != nil {
			t.Error(doctest.Check(d))
		}
	})
}
