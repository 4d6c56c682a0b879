package doc_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

func TestEventsInAnyOrderGiveValidBlocksWithAllTheText(t *testing.T) {
	texts := []string{"a", "1", "st", " ", "\n", "\t", "é", "漢", "漢 ", "¶", "#", "[", "\x1b", "\xff", "\u00ad", "two  words ", strings.Repeat("long é", 300)}
	hrefs := []string{"", "x", "#a", " a\nb "}
	random := rand.New(rand.NewPCG(1, 2))
	var b doc.Builder
	for range 2000 {
		var want strings.Builder
		for range random.IntN(80) {
			switch random.IntN(14) {
			case 0:
				b.Start(doc.Kind(random.IntN(6)), random.IntN(9))
			case 1:
				b.Open(doc.Container{Shape: doc.Shape(random.IntN(11))})
			case 2:
				b.Close()
			case 3, 4, 5:
				b.Push(doc.Style(random.IntN(9)), hrefs[random.IntN(len(hrefs))])
			case 6, 7:
				b.Pop()
			case 8:
				[]func(){b.LineBreak, b.EndLine, b.Gap, b.End}[random.IntN(4)]()
			case 9:
				b.OwnAnchor(texts[random.IntN(len(texts))])
			default:
				text := texts[random.IntN(len(texts))]
				b.Text(text)
				want.WriteString(text)
			}
		}
		d := &doc.Document{Blocks: b.Finish(), Hints: doc.Hints{Links: b.Links()}}
		if err := doctest.Check(d); err != nil {
			t.Fatal(err)
		}
		if got := doctest.Text(d.Blocks); letters(got) != letters(want.String()) {
			t.Fatalf("got %q, want the letters of %q", got, &want)
		}
	}
}

func TestLineCollapsesSpacesAsFieldsDoes(t *testing.T) {
	pieces := []string{"a", "bcd", "!~", " ", " ", "\n", "\t", "\x7f", "\x1f", "é", "\u00a0"}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := ""
		for range random.IntN(20) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
		if got := doc.Line(text); got != want {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLineEndInsideJapaneseIsNoSpace(t *testing.T) {
	if got := doc.Line("新幹 \r\n  線 の\nabc"); got != "新幹線 の abc" {
		t.Errorf("got %q", got)
	}
}

func TestRaisedTextNeverRunsIntoItsNeighbours(t *testing.T) {
	for want, parts := range map[string][3]string{
		"2<sup>^31</sup>":         {"2", "31", ""},
		"1<sup>st</sup> of May":   {"1", "st", " of May"},
		"Acme<sup>®</sup>":        {"Acme", "®", ""},
		"glacier<sup>[1]</sup>.":  {"glacier", "[1]", "."},
		"<sup>1</sup> Department": {"", "1", "Department"},
		"10<sup>^-3</sup> m":      {"10", "-3", "m"},
		"ab":                      {"a", "", "b"},
	} {
		var b doc.Builder
		b.Text(parts[0])
		b.Push(doc.Superscript, "")
		b.Text(parts[1])
		b.Pop()
		b.Text(parts[2])
		if got := doctest.Outline(b.Finish()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLongBlockIsCutWithItsSpans(t *testing.T) {
	var b doc.Builder
	b.Push(doc.Strong, "")
	for range 1000 {
		b.Push(doc.Hyper, "x")
		b.Text("word")
		b.Pop()
		b.Text(" ")
	}
	blocks, links := b.Finish(), 0
	for i, block := range blocks {
		if whole := (doc.Span{Style: doc.Strong, End: int32(len(block.Text))}); block.Spans[0] != whole || block.Continued != (i > 0) {
			t.Fatalf("block %d: %+v", i, block)
		}
		links += len(block.Spans) - 1
	}
	if len(blocks) < 3 || links != 1000 || len(b.Links()) != 1000 {
		t.Errorf("%d blocks, %d links", len(blocks), links)
	}
}

func TestAbsurdStructureIsBoundedAndKeepsItsText(t *testing.T) {
	address := strings.Repeat("x", 4000)
	for name, add := range map[string]func(b *doc.Builder){
		"cells": func(b *doc.Builder) { b.Open(doc.Container{Shape: doc.Cell}); b.Text("w"); b.Close() },
		"spans": func(b *doc.Builder) { b.Push(doc.Strong, ""); b.Text("w"); b.Pop(); b.Text(" ") },
		"links": func(b *doc.Builder) { b.Push(doc.Hyper, address); b.Text("w"); b.Pop(); b.End() },
	} {
		const count = doc.MaxParts * 11 / 10
		var b doc.Builder
		for range count {
			add(&b)
		}
		blocks, parts := b.Finish(), 0
		for _, block := range blocks {
			parts += 1 + len(block.Opens) + len(block.Spans)
		}
		words := len(strings.Fields(doctest.Text(blocks)))
		if links := len(b.Links()); words != count || parts > doc.MaxParts*101/100 || links*len(address) > 100<<20 {
			t.Errorf("%s: %d words in %d parts, with %d links", name, words, parts, links)
		}
	}
}
