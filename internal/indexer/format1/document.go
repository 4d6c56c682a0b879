package format1

import (
	"bytes"
	"path"
	"strings"

	"websearch/internal/doc"
)

// A block is a number, its anchor (a string) if it has one, its text, and a NUL. The number is
// one of these kinds plus the two flags.
const (
	code     = 1
	heading  = 2
	term     = 3
	linkList = 4
	footer   = 5
	rowLabel = 7 // the first cell of a table's row

	kindMask     = 7
	continuedBit = 8
	anchorBit    = 16
)

// headingLevel stands in for the levels, which format 1 did not keep.
const headingLevel = 2

// document returns the text as the document at an address.
func (t text) document(address string) *doc.Document {
	d := &doc.Document{Name: doc.NameOf(address), Type: typeOf(address), Title: t.title, Lang: t.lang}
	for c := (cursor{rest: t.blocks}); len(c.rest) > 0; {
		number := c.number()
		block := doc.Block{Continued: number&continuedBit != 0}
		if number&anchorBit != 0 {
			block.Anchors = []string{string(c.bytes())}
		}
		block.Text = string(c.take(bytes.IndexByte(c.rest, 0)))
		c.take(1)
		switch number & kindMask {
		case code:
			block.Kind = doc.Code
		case heading:
			block.Kind, block.Level = doc.Heading, headingLevel
		case term, rowLabel:
			block.Kind = doc.Term
		case linkList: // where the links led was not kept
			block.Spans = []doc.Span{{Style: doc.Hyper, End: int32(len(block.Text))}}
		case footer:
			block.Role = doc.Frame
		}
		if block.Text != "" {
			d.Blocks = append(d.Blocks, block)
		}
	}
	return d
}

func typeOf(address string) doc.Type {
	address, _, _ = strings.Cut(address, "?")
	switch strings.ToLower(path.Ext(address)) {
	case ".md", ".markdown", ".mdown", ".mkd", ".mdx":
		return doc.Markdown
	case ".txt", ".text", ".rst", ".adoc":
		return doc.Text
	}
	return doc.HTML
}
