// Package doctest helps to test readers: it writes blocks as one line, and checks their rules.
package doctest

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

// Outline writes blocks as "h2#id:Title|ul(li(some <b>text</b>))".
func Outline(blocks []doc.Block) string {
	var out strings.Builder
	depth := 0
	for i, block := range blocks {
		out.WriteString(strings.Repeat(")", depth-int(block.Depth)))
		if i > 0 && !block.Continued {
			out.WriteByte('|')
		}
		for _, c := range block.Opens {
			out.WriteString(containerLabel(c) + "(")
		}
		depth = int(block.Depth) + len(block.Opens)
		if label := blockLabel(block); label != "" && !block.Continued {
			out.WriteString(label + ":")
		}
		writeSpans(&out, block.Text, 0, int32(len(block.Text)), block.Spans)
	}
	return out.String() + strings.Repeat(")", depth)
}

func containerLabel(c doc.Container) string {
	label := [...]string{"ul", "ol", "li", "dl", "dd", "quote", "table", "tr", "td", "th", "aside"}[c.Shape]
	if c.Number != 0 {
		label += fmt.Sprint(c.Number)
	}
	if c.Columns > 1 || c.Rows > 1 {
		label += fmt.Sprintf("%dx%d", max(c.Columns, 1), max(c.Rows, 1))
	}
	return label
}

func blockLabel(block doc.Block) string {
	label := [...]string{"", "frame ", "menu ", "quoted "}[block.Role]
	if block.Hidden {
		label += "hidden "
	}
	if block.RightToLeft {
		label += "rtl "
	}
	label += [...]string{"", fmt.Sprint("h", block.Level), "code", "term", "caption", "rule"}[block.Kind]
	label = strings.TrimSpace(label)
	for _, anchor := range block.Anchors {
		label += "#" + anchor
	}
	return label
}

// writeSpans writes a part of a text with the spans that begin in it, and returns the others.
func writeSpans(out *strings.Builder, text string, at, end int32, spans []doc.Span) []doc.Span {
	for len(spans) > 0 && spans[0].Start < end {
		span := spans[0]
		tag := [...]string{"i", "b", "code", "s", "sup", "sub", "img", "a", "name", "embed", "label"}[span.Style]
		fmt.Fprintf(out, "%s<%s>", text[at:span.Start], strings.TrimSpace(tag+" "+span.Href))
		spans, at = writeSpans(out, text, span.Start, span.End, spans[1:]), span.End
		fmt.Fprintf(out, "</%s>", tag)
	}
	out.WriteString(text[at:end])
	return spans
}

// Text returns the text of blocks, one a line.
func Text(blocks []doc.Block) string {
	var out strings.Builder
	for i, block := range blocks {
		if i > 0 && !block.Continued {
			out.WriteByte('\n')
		}
		out.WriteString(block.Text)
	}
	return out.String()
}

// Check returns the first way in which a document breaks the rules of the model.
func Check(d *doc.Document) error {
	lines := append(append([]string{d.Title, d.Description, d.Lang}, d.Aliases...), d.Keywords...)
	for _, link := range d.Links {
		lines = append(lines, link.Href, link.Text)
	}
	var open []doc.Container
	for i, block := range d.Blocks {
		if int(block.Depth) > len(open) || int(block.Depth)+len(block.Opens) > doc.MaxDepth {
			return fmt.Errorf("block %d is at an impossible depth: %+v", i, block)
		}
		open = append(open[:block.Depth], block.Opens...)
		if err := checkBlock(block, open); err != nil {
			return fmt.Errorf("block %d %w: %+v", i, err, block)
		}
		lines = append(lines, block.Anchors...)
	}
	for _, line := range lines {
		if !isPrintable(line, "") {
			return fmt.Errorf("%q is not a printable line", line)
		}
	}
	return nil
}

func checkBlock(block doc.Block, open []doc.Container) error {
	inCell := len(open) > 0 && (open[len(open)-1].Shape == doc.Cell || open[len(open)-1].Shape == doc.HeaderCell)
	switch {
	case !isPrintable(block.Text, "\n\t"):
		return errors.New("is not printable")
	case block.Kind == doc.Rule && block.Text != "", block.Kind != doc.Rule && block.Text == "" && !inCell:
		return errors.New("is wrongly empty, or not empty")
	case (block.Kind == doc.Heading) != (block.Level >= 1 && block.Level <= 6):
		return errors.New("has a wrong level")
	}
	outer := []doc.Span{{End: int32(len(block.Text))}}
	var lastStart int32
	for _, span := range block.Spans {
		for len(outer) > 1 && outer[len(outer)-1].End <= span.Start {
			outer = outer[:len(outer)-1]
		}
		if span.Start < lastStart || span.Start >= span.End || span.End > outer[len(outer)-1].End ||
			!utf8.ValidString(block.Text[span.Start:span.End]) || !isPrintable(span.Href, "") {
			return errors.New("has a bad span")
		}
		outer, lastStart = append(outer, span), span.Start
	}
	return nil
}

func isPrintable(text, allowed string) bool {
	return utf8.ValidString(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune(allowed, r) })
}
