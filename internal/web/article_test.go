package web

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/search"
)

func builtPage(write func(*doc.Builder)) *search.Page {
	var b doc.Builder
	write(&b)
	return &search.Page{URL: "file:///notes/a.md", Source: "/notes", Document: &doc.Document{Name: "Notes", Blocks: b.Finish()}}
}

func articleOf(page *search.Page) *article {
	return newArticle(newLinker(page, sourceList{{Source: search.Source{Location: "/notes"}, Name: "notes"}}, "/root"), opening{}, nil)
}

func styled(b *doc.Builder, style doc.Style, href, text string) {
	b.Push(style, href)
	b.Text(text)
	b.Pop()
}

// randomPage has events in any order, as a broken page gives them. Each word in it is different.
func randomPage(r *rand.Rand) *search.Page {
	noise := []string{" ", "<", ">", "&amp;", `"`, "'", "</p>", "<mark>", "<!--", "é", "新"}
	anchors := []string{"q", "search", "status", "~", "~~q", "page=2", "a b", `"><x`, "intro"}
	page := builtPage(func(b *doc.Builder) {
		for n := range r.IntN(80) {
			switch r.IntN(14) {
			case 0, 1, 2:
				b.Open(doc.Container{Shape: doc.Shape(r.IntN(11)), Number: int32(r.IntN(3)), Columns: uint8(r.IntN(3))})
			case 3, 4:
				b.Close()
			case 5:
				b.Start(doc.Kind(r.IntN(5)), r.IntN(7))
			case 6:
				b.Add(doc.Rule, 0, "")
			case 7:
				b.Push(doc.Style(r.IntN(11)), "link")
			case 8:
				b.Pop()
			case 9:
				b.Anchor(anchors[r.IntN(len(anchors))])
			case 10:
				b.Role, b.Hidden, b.Page = doc.Role(r.IntN(2)), r.IntN(3) == 0, b.Page+int32(r.IntN(2))
			case 11:
				b.Text(strings.Repeat(noise[r.IntN(len(noise))], 1+r.IntN(2)*r.IntN(900)))
			default:
				b.Text(fmt.Sprintf("w%dw", n))
			}
		}
	})
	page.Targets = map[search.Href]search.Target{{Style: doc.Hyper, Text: "link"}: {URL: `https://example.org/"><x`}}
	page.Marks = make([][]search.Mark, len(page.Blocks))
	for i, block := range page.Blocks {
		if start, end := strings.IndexByte(block.Text, 'w'), strings.LastIndexByte(block.Text, 'w'); start < end {
			page.Marks[i] = []search.Mark{{Start: start, End: end + 1}}
		}
	}
	return page
}

// startTags lists the elements that markup names, each with how deep it is written.
func startTags(markup string) (tags []string) {
	depth := 0
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return tags
		case html.EndTagToken:
			depth--
		case html.StartTagToken:
			name, _ := tokens.TagName()
			if tags = append(tags, fmt.Sprint(depth, string(name))); string(name) != "hr" && string(name) != "br" {
				depth++
			}
		default:
		}
	}
}

// parsedTags is startTags for what a browser makes of the markup.
func parsedTags(parent *html.Node, depth int) (tags []string) {
	for child := range parent.ChildNodes() {
		if child.DataAtom == atom.Tbody {
			tags = append(tags, parsedTags(child, depth)...)
		} else if child.Type == html.ElementNode {
			tags = append(append(tags, fmt.Sprint(depth, child.Data)), parsedTags(child, depth+1)...)
		}
	}
	return tags
}

func TestAnyDocumentBecomesHTMLThatNeedsNoRepair(t *testing.T) {
	parents := map[string][]string{"li": {"ul", "ol"}, "dt": {"dl"}, "dd": {"dl"}, "tr": {"tbody"}, "td": {"tr"}, "th": {"tr"}}
	children := map[string][]string{"ul": {"li"}, "ol": {"li"}, "dl": {"dt", "dd"}}
	plain := strings.NewReplacer("^", "", "_", "", "\n", "")
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		page := randomPage(r)
		a := articleOf(page)
		markup := `<main><i id="q"></i><i id="search"></i><i id="status"></i>` + string(a.Title+a.Text+a.Frame) + "</main>"
		parsed, err := html.Parse(strings.NewReader(markup))
		check(t, err)
		body := parsed.FirstChild.LastChild
		if !slices.Equal(startTags(markup), parsedTags(body, 0)) {
			t.Fatalf("a browser would repair %s", markup)
		}
		ids, marked := map[string]*html.Node{}, ""
		for n := range body.Descendants() {
			if n.Type != html.ElementNode {
				continue
			}
			if allowed, ok := parents[n.Data]; ok && !slices.Contains(allowed, n.Parent.Data) {
				t.Fatalf("%s is in %s: %s", n.Data, n.Parent.Data, markup)
			}
			if allowed, ok := children[n.Parent.Data]; ok && !slices.Contains(allowed, n.Data) {
				t.Fatalf("%s holds %s: %s", n.Parent.Data, n.Data, markup)
			}
			if id := attribute(n, "id"); ids[id] != nil || strings.Contains(id, " ") {
				t.Fatalf("the id %q is used twice, or has a space: %s", id, markup)
			} else if id != "" {
				ids[id] = n
			}
			if n.DataAtom == atom.Mark {
				marked += textOf(n)
			}
		}
		for i, block := range page.Blocks {
			if n := ids[passageID(search.PassageKey(block.Text))]; block.Text != "" && (n == nil || !strings.HasPrefix(plain.Replace(textOf(n)), plain.Replace(block.Text))) {
				t.Fatalf("the passage %q is not at its id: %s", block.Text, markup)
			}
			for _, anchor := range block.Anchors {
				if ids[anchorID(anchor)] == nil {
					t.Fatalf("the anchor %q is lost: %s", anchor, markup)
				}
			}
			for _, mark := range page.Marks[i] {
				if !strings.Contains(plain.Replace(marked), plain.Replace(block.Text[mark.Start:mark.End])) {
					t.Fatalf("the match in %q is not marked: %s", block.Text, markup)
				}
			}
		}
		for _, entry := range a.Outline {
			if id, _ := url.PathUnescape(entry.Href[1:]); ids[id] == nil {
				t.Fatalf("the outline's %s leads nowhere: %s", entry.Href, markup)
			}
		}
	}
}

// shape returns markup without ids, directions and line ends.
func shape[T ~string](markup T) string {
	return regexp.MustCompile(` id="[^"]*"| dir="auto"| lang="en"|</?span( id="[^"]*")?>|\n`).ReplaceAllString(string(markup), "")
}

func TestEachPartOfADocumentHasItsElement(t *testing.T) {
	in := func(b *doc.Builder, c doc.Container, text string) {
		b.Open(c)
		b.Text(text)
		b.Close()
	}
	for want, write := range map[string]func(*doc.Builder){
		`<ol><li value="4"><p>a</p><ul><li><p>b</p></li></ul></li></ol>`: func(b *doc.Builder) {
			b.Open(doc.Container{Shape: doc.NumberedList})
			b.Open(doc.Container{Shape: doc.Item, Number: 4})
			b.Text("a")
			in(b, doc.Container{Shape: doc.Item}, "b")
		},
		`<div class="scrolls"><table><caption>Sizes</caption><tr><th colspan="2"><p>a</p></th><td><p></p></td></tr></table></div>`: func(b *doc.Builder) {
			b.Open(doc.Container{Shape: doc.Table})
			b.Add(doc.Caption, 0, "Sizes")
			in(b, doc.Container{Shape: doc.HeaderCell, Columns: 2}, "a")
			in(b, doc.Container{Shape: doc.Cell}, "")
		},
		`<p>2<sup>31</sup> x<sub>_y</sub> 10<sub>2</sub><br><s>old</s></p>`: func(b *doc.Builder) {
			b.Text("2")
			styled(b, doc.Superscript, "", "31")
			b.Text(" x")
			styled(b, doc.Subscript, "", "_y")
			b.Text(" 10")
			styled(b, doc.Subscript, "", "2")
			b.LineBreak()
			styled(b, doc.Struck, "", "old")
		},
		`<ul><li class="labelled"><p><span class="generated">(a) b</p></li></ul>`: func(b *doc.Builder) {
			b.Open(doc.Container{Shape: doc.Item})
			styled(b, doc.Label, "", "(a)")
			b.Text(" b")
		},
		`<h2>a</h2><h3>b</h3><h2>c</h2>`: func(b *doc.Builder) {
			b.Add(doc.Heading, 1, "Notes")
			b.Add(doc.Heading, 3, "a")
			b.Add(doc.Heading, 6, "b")
			b.Add(doc.Heading, 3, "c")
		},
		`<p>a</p><details class="hidden"><summary>Hidden in the original</summary><p>b</p><pre>c</pre></details>`: func(b *doc.Builder) {
			b.Add(doc.Paragraph, 0, "a")
			b.Hidden = true
			b.Add(doc.Paragraph, 0, "b")
			b.Add(doc.Code, 0, "c")
		},
		`<p>text</p>`: func(b *doc.Builder) {
			for _, b.Role = range []doc.Role{doc.Frame, doc.Content, doc.Frame} {
				b.Add(doc.Paragraph, 0, map[doc.Role]string{doc.Frame: "menu", doc.Content: "text"}[b.Role])
			}
		},
		`<p>only a menu</p>`: func(b *doc.Builder) {
			b.Role = doc.Menu
			b.Text("only a menu")
		},
	} {
		if got := shape(articleOf(builtPage(write)).Text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLinksLeadToStoredCopiesOrAreMarkedOrDropped(t *testing.T) {
	const other, stored = "file:///notes/b.md", `<a href="/root/page?url=file%3A%2F%2F%2Fnotes%2Fb.md&amp;from=notes`
	for _, c := range []struct {
		style  doc.Style
		target search.Target
		want   string
	}{
		{doc.Hyper, search.Target{URL: other, Source: "/notes"}, stored + `">`},
		{doc.Hyper, search.Target{URL: other, Source: "/notes", Fragment: "größe"}, stored + `#gr%C3%B6%C3%9Fe">`},
		{doc.Hyper, search.Target{URL: other, Source: "/notes", Fragment: "search"}, stored + `#~~search">`},
		{doc.NameLink, search.Target{URL: other, Source: "/notes", Fragment: "Heap#Hot & wet"}, stored + "&amp;heading=Heap%23Hot+%26+wet#" + headingID("hot, wet") + `">`},
		{doc.Hyper, search.Target{URL: "file:///notes/a.md", Source: "/notes", Fragment: "page=2"}, `<a href="#page=2">`},
		{doc.Hyper, search.Target{URL: "https://example.org/", Fragment: "a b"}, `<a href="https://example.org/#a%20b" class="outside"`},
		{doc.Hyper, search.Target{URL: "mailto:a@example.org"}, `<a href="mailto:a@example.org" class="outside"`},
		{doc.Hyper, search.Target{URL: "javascript:alert(1)"}, "x</p>"},
		{doc.Hyper, search.Target{URL: "file:///private/c.md"}, "x</p>"},
		{doc.Hyper, search.Target{URL: "file:///notes/a.md", Source: "/notes", Fragment: "nonesuch"}, "x</p>"},
		{doc.NameLink, search.Target{}, "x</p>"},
	} {
		page := builtPage(func(b *doc.Builder) { styled(b, c.style, "link", "x") })
		page.Targets = map[search.Href]search.Target{{Style: c.style, Text: "link"}: c.target}
		if got := shape(articleOf(page).Text); !strings.HasPrefix(got, "<p>"+c.want) {
			t.Errorf("%+v became %s", c.target, got)
		}
	}
}

func TestOutlineFitsThePage(t *testing.T) {
	// outline describes a page with some chapters, each on a page of its own and with some sections.
	outline := func(chapters, sections int) (entries string) {
		page := builtPage(func(b *doc.Builder) {
			for b.Page = 1; b.Page <= 3; b.Page++ {
				if int(b.Page) <= chapters {
					b.Add(doc.Heading, 2, "C")
				}
				for range sections {
					b.Add(doc.Heading, 4, "S")
				}
				b.Add(doc.Paragraph, 0, "text")
			}
		})
		page.Type = doc.PPTX
		for _, entry := range articleOf(page).Outline {
			entries += fmt.Sprint(entry.Text, ":", entry.Level, " ")
		}
		return entries
	}
	for got, want := range map[string]string{
		outline(3, 1):             "C:0 S:1 C:0 S:1 C:0 S:1 ",
		outline(3, mostInOutline): "C:0 C:0 C:0 ",
		outline(0, 0):             "Slide 1:0 Slide 2:0 Slide 3:0 ",
	} {
		if got != want {
			t.Errorf("got %.80q, want %q", got, want)
		}
	}
}

func BenchmarkArticleOfManyBlocks(b *testing.B) {
	page := builtPage(func(b *doc.Builder) {
		for n := range 50000 {
			b.Open(doc.Container{Shape: doc.Item})
			b.Text(fmt.Sprintf("Entry %d of a very long list, with ", n))
			styled(b, doc.InlineCode, "", "some <code>")
			b.Close()
		}
	})
	for b.Loop() {
		articleOf(page)
	}
}
