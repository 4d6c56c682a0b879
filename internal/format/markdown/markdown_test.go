package markdown

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func mustRead(t testing.TB, text string, mdx bool) *doc.Document {
	t.Helper()
	d, err := read(context.Background(), []byte(text), mdx)
	if err == nil {
		err = doctest.Check(d)
	}
	if err != nil {
		t.Fatalf("%.2000q: %v", text, err)
	}
	return d
}

// checkOutlines reads each text with each kind of line end.
func checkOutlines(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			if got := doctest.Outline(mustRead(t, strings.ReplaceAll(text, "\n", lineEnd), false).Blocks); got != want {
				t.Errorf("%q with %q\n got %q\nwant %q", text, lineEnd, got, want)
				break
			}
		}
	}
}

func TestBlocks(t *testing.T) {
	checkOutlines(t, map[string]string{
		"a\nb  \nc\\\nd\n\n***\n    e\n\n     f":           "a\nb\nc\nd|rule:|code:e\n\n f",
		"- a\n\t3. b\n\n\t3. c\n\t9. d\nlazy\n- e\n+ f":    "ul(li(a\n3. b|ol(li3(c)|li4(d\nlazy)))|li(e))|ul(li(f))",
		"> a\n> ```go\n>  b\nc":                            "quote(a|code: b)|c",
		"x\n| a | b |\n|:--|--:|\n| `\\|` ||\n|1|2|3\n\ny": "x|table(tr(th(a)|th(b))|tr(td(<code>|</code>)|td())|tr(td(1)|td(2)|td(3)))|y",
		"- [ ] milk\n- [x] ~~eggs~~ ==now==":               "ul(li(☐ milk)|li(☑ <s>eggs</s> <b>now</b>))",
		"Loam\n: soil\n: earth":                            "dl(term:Loam|dd(soil)|dd(earth))",
		"---\nJust a rule above.\n\n---\n":                 "rule:|Just a rule above.|rule:",
	})
}

func TestCallouts(t *testing.T) {
	checkOutlines(t, map[string]string{
		"> [!WARNING]\n> Hot":                  "aside(caption:<label>Warning</label>|Hot)",
		"> [!tip]- Use *less*\n> Salt":         "aside(caption:<label>Tip:</label> Use <i>less</i>|Salt)",
		"!!! note \"Mind\"\n\n    Prose\n\nOn": "aside(caption:<label>Note:</label> Mind|Prose)|On",
		":::tip\nProse\n:::":                   "caption:<label>Tip</label>|Prose",
	})
}

func TestLinksAndImages(t *testing.T) {
	checkOutlines(t, map[string]string{
		"[a *b*](<c d> 'e') [f][G] [g] [h]\n\n[g]: /i\\_&amp;j": "<a c d>a <i>b</i></a> <a /i_&j>f</a> <a /i_&j>g</a> [h]",
		"[![otter](x.png)](y)s":                                 "<a y><img x.png>otter</img></a> s",
		"(https://a.example/_b_(c)). <x@y.example>":             "(<a https://a.example/_b_(c)>https://a.example/_b_(c)</a>). <a mailto:x@y.example>x@y.example</a>",
		"Ice[^1] [^x]\n\n[^1]: Permafrost\n\n    Deep":          "Ice<sup>^<a #fn-1>1</a></sup> [^x]|aside(#fn-1:1. Permafrost|Deep)",
	})
}

func TestWikilinks(t *testing.T) {
	checkOutlines(t, map[string]string{
		`[[Compost\|the heap]] [[Compost#Heat]] [[#Top]]`: "<name Compost>the heap</name> <name Compost#Heat>Compost > Heat</name> <a #Top>Top</a>",
		"![[Soil]] ![[worm.png|300]] [[ -f x ]] [[1]](u)": "<embed><name Soil>Soil</name></embed> <img worm.png>worm.png</img> [[ -f x ]] <a u>[1]</a>",
		"|a|\n|-|\n|[[Compost\\|heap]]|":                  "table(tr(th(a))|tr(td(<name Compost>heap</name>)))",
		"A fact. ^f4ct":                                   "#^f4ct:A fact.",
	})
	want := []doc.Link{{Href: "Compost", Text: "the heap", ByName: true}, {Href: "g.md", Text: "guide"}}
	if got := mustRead(t, "[[Compost|the heap]] [guide](g.md) [up](#top)", false).Links; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestHeadingsHaveTheAnchorsThatLinksUse(t *testing.T) {
	checkOutlines(t, map[string]string{
		"# Set up, again #\nSet up, again\n---": "h1#set-up-again#Set up, again:Set up, again|h2#set-up-again-1#Set up, again:Set up, again",
		"## Getting ready {#ready}":             "h2#ready#Getting ready#getting-ready:Getting ready",
		"## `go` <b>vet</b>":                    "h2#go-vet#go vet:<code>go</code> <b>vet</b>",
	})
}

func TestPlaceholdersInAngleBracketsAreText(t *testing.T) {
	for _, text := range []string{"git clone <url> then", "List<String> or Map<K, V> or Vec<u8>", "a <title> b <script> c <input> <your name>",
		"<address>", "<script> is a tag", "<?php echo 1 ?>"} {
		checkOutlines(t, map[string]string{text + "\n\nend": text + "|end"})
	}
}

func TestHTMLInsideMarkdown(t *testing.T) {
	checkOutlines(t, map[string]string{
		"2<sup>*31*</sup> <kbd>C</kbd><br><img alt=heron> <!-- no -->x":   "2<sup>^<i>31</i></sup> <code>C</code>\n<img>heron</img> x",
		"<details><summary>More</summary>\n\n- a\n\n</details>\n\nb":      "<b>More</b>|ul(li(a))|b",
		"<table><tr><td>\n\n*a*\n\n</td><td><url></td></tr></table>\n\nb": "table(tr(td(<i>a</i>)|td(<url>)))|b",
		"<div hidden>\n\na\n\n</div>\n\n<script>\n\nx\n</script>\nb":      "hidden:a|b",
		"> <ul><li>a\n\nb": "quote(ul(li(a)))|b",
	})
}

func TestImportsAndComponentsOfMDXAreNotText(t *testing.T) {
	const text = "import Tabs from '@theme/Tabs'\nexport const a = {\n  b: 1}\n\n# T\n\n<Tabs values={[{a: '>'}]}>\n    <Tabs.Item id=\"x\">\n\n" +
		"    Prose of List<String> {/* note */}\n\n    </Tabs.Item>\n</Tabs>\n\nimportant"
	if got := doctest.Text(mustRead(t, text, true).Blocks); got != "T\nProse of List<String>\nimportant" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAnOpeningHeadingIsTheTitle(t *testing.T) {
	for text, want := range map[string]string{
		"Feed it daily.\n\n## Ingredients":           "",
		"Feed it daily.\n\n# Ingredients":            "",
		"## Tasks\n\n## Notes":                       "",
		"## tool build\n\n### Options":               "tool build",
		"[![CI](a)](b) | [[Home]] #draft\n\n# Tool":  "Tool",
		"<h1 align=center>Tool</h1>\n\n# Installing": "Tool",
	} {
		if got := mustRead(t, text, false).Title; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestFrontMatter(t *testing.T) {
	for header, want := range map[string]doc.Document{
		"---\r\ntitle: Real # draft\r\nLang: fr\r\ndescription: >\r\n  Two\r\n  lines\r\n---": {Title: "Real", Lang: "fr", Description: "Two lines"},
		"---\naliases: [Levain, 'Wild, yeast']\ntags:\n- bread\n- '#todo'\nkeywords: rye, spelt\n...": {
			Aliases: []string{"Levain", "Wild, yeast"}, Keywords: []string{"rye", "spelt", "#bread", "#todo"}},
		"+++\ntitle = 'Page'\ntags = ['a b']\n[author]\ntitle = ''\n+++": {Title: "Page", Keywords: []string{"#a b"}},
		"---\ntitle: Go: a tour\ntags:\n\t- a\n\t- b\n---":               {Title: "Go: a tour", Keywords: []string{"#a", "#b"}},
		"\n---\ntitle: 1.10\ntags: a b\naliases:\n---  ":                 {Title: "1.10", Keywords: []string{"#a", "#b"}},
		"---\ntags: [#a, #b]\n---":                                       {Keywords: []string{"#a", "#b"}},
		"---\n---":                                                       {},
	} {
		got := mustRead(t, header+"\ntext", false)
		if want.Type, want.Blocks = doc.Markdown, []doc.Block{{Text: "text"}}; !reflect.DeepEqual(*got, want) {
			t.Errorf("%q: got %+v", header, *got)
		}
	}
}

func TestTagsInTheTextAreKeywords(t *testing.T) {
	d := mustRead(t, "#todo and #garden/soil, #todo. Not #12, C#x, `#code`, \\#this or [a](#b) #été", false)
	if want := []string{"#todo", "#garden/soil", "#été"}; !reflect.DeepEqual(d.Keywords, want) {
		t.Errorf("got %q", d.Keywords)
	}
}

func TestMarksInAnyOrderGiveAValidDocument(t *testing.T) {
	pieces := append(strings.Fields(`a é * ** _ ~~ == [ ] [[ ]] ![ ( ) ! \ | - : > # ^ [^a] [a]: http:// &amp; < <b> </b> <a href=x> </a> <td> <div> </div>
		<pre> </pre> <!-- --> {#a} {/* */} <A /> [!a] ::: !!! --- +++ [x] 1. `+"` ```"), " ", " ", " ", "\n", "\n", "\n\n", "\t", "    ", "\n|-|\n", "- ")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 10000 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		mustRead(t, text.String(), i%2 == 0)
	}
}

// costly holds texts on which a careless parser's time or memory grows with the square of n.
func costly(n int) map[string]string {
	repeat := strings.Repeat
	var backticks strings.Builder
	for size := 1; backticks.Len() < n; size++ {
		backticks.WriteString("a" + repeat("`", size))
	}
	texts := map[string]string{
		"growing backticks": backticks.String(),
		"two long runs":     repeat("*", n/2) + "a" + repeat("*", n/2),
		"nested brackets":   "[a]: b\n\n" + repeat("[", n/2) + "a" + repeat("]", n/2),
		"wide table":        repeat("|a", n/6) + "\n" + repeat("|-", n/6) + "\n" + repeat("x\n", n/6),
		"long table":        "|a|b|\n|-|-|\n" + repeat("|c|d|\n", n/6),
		"long address":      "[a]: " + repeat("x", n/2) + "\n\n" + repeat("[a] ", n/8),
		"blank lines":       repeat("- ", 100) + "a" + repeat("\n ", n/2),
	}
	for _, unit := range []string{"![[]()", "`", "`a``", "\\``", "- a\n", "*a ", "a* ", "*a_ ", "**a*", "> ", "1. ", "[a](", "[a](<", "[a](b (", "[[a", "[a]: b\n",
		"<a b='", "<!--", "a <!--", "<a", "<b>a</b>", "<A>", "&a", "# a\n", "#a ", "http://", "http://(", "[^a]: b\n", "a\n-|-\n", "<A b={", "a\n: b\n", "> [!a"} {
		texts[unit] = repeat(unit, n/len(unit))
	}
	return texts
}

func TestCostlyTextsAreReadToTheirEnd(t *testing.T) {
	for name, text := range costly(100_000) {
		if got := doctest.Text(mustRead(t, text+"\n\n-->\n\n````````\nEnd", false).Blocks); !strings.HasSuffix(got, "End") {
			t.Errorf("%q ends with %q", name, got[max(0, len(got)-40):])
		}
	}
}

// BenchmarkCostly shows, by its rates at two sizes, that time is linear.
func BenchmarkCostly(b *testing.B) {
	for _, size := range []int{400_000, 4_000_000} {
		for name, text := range costly(size) {
			b.Run(fmt.Sprintf("%q/%d", name, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if _, err := Read(context.Background(), []byte(text)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestReadingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := Read(ctx, []byte("a")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("---\ntitle: x\n---\n# h {#i}\n\n| a |\n|---|\n> - [ ] *b* [c][d] ![[e|f]] <b>`g`</b>[^1] http://h\n\n[d]: i\n[^1]: j", false)
	f.Add("+++\na = 1\n+++\nimport a\n\n<A b={c}>\n:::d\n!!! e\nf\n: g", true)
	f.Fuzz(func(t *testing.T, text string, mdx bool) { mustRead(t, strings.ToValidUTF8(text, ""), mdx) })
}
