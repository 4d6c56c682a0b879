package html

import (
	"bytes"
	"context"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
)

const (
	longestTagName = 64
	mostEndTags    = 10_000 // different ones
)

// Embedded reads the pieces of HTML that lie in a Markdown file. An element may begin in one
// piece and end in a later one, with the file's own text in between.
//
// People write <url> and List<String> there too, and mean them as text. So a start tag counts
// only if something shows it to be one: an attribute's value, or an end tag.
type Embedded struct{ r reader }

// NewEmbedded returns a reader that adds to b.
func NewEmbedded(b *doc.Builder) *Embedded {
	return &Embedded{reader{Builder: b, doc: new(doc.Document), sawTitle: true, isNote: true}}
}

// EndTags holds the names of the end tags in a text, as they are written.
type EndTags map[string]bool

// EndTagsIn returns the end tags of a text.
func EndTagsIn(text []byte) EndTags {
	names := EndTags{}
	for more := true; more && len(names) < mostEndTags; {
		_, text, more = bytes.Cut(text, []byte("</"))
		if name := tagName(text); !names[string(name)] {
			names[string(name)] = true
		}
	}
	return names
}

func tagName(text []byte) []byte {
	text = text[:min(len(text), longestTagName)]
	if end := bytes.IndexAny(text, "</> \t\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// Write reads a piece, and keeps as text each tag that does not count.
func (e *Embedded) Write(ctx context.Context, piece []byte, ends EndTags) error {
	r := &e.r
	s := r.scan(piece)
	for count, rest := 1, piece; s.Next(); count, rest = count+1, s.Rest() {
		if count%tokensPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		written := rest[:len(rest)-len(s.Rest())]
		if afterComment := bytes.LastIndex(written, []byte("--><")); afterComment >= 0 {
			written = written[afterComment+len("-->"):]
		}
		if s.Kind != html.StartTagToken || isMeantAsTag(&s.Token, ends[string(tagName(written[1:]))]) {
			r.token(&s.Token)
			continue
		}
		s.NotRawText()
		r.text(written)
	}
	return nil
}

func isMeantAsTag(t *htmltoken.Token, isClosed bool) bool {
	switch t.Tag {
	case atom.Title, atom.Textarea, atom.Template, atom.Plaintext:
		return false
	case atom.Br, atom.Hr, atom.Wbr, atom.P, atom.Ul, atom.Ol, atom.Li, atom.Tr, atom.Td, atom.Dt, atom.Dd:
		return true
	}
	if isClosed || htmltoken.HoldsRawText(t.Tag) { // a sentence that mentions <script> must not hide all after it
		return isClosed
	}
	for _, attr := range t.Attrs {
		if len(attr.Value) > 0 {
			return t.Tag != 0
		}
	}
	return false
}

// WriteBlock is Write for a piece that stands apart from the file's own text.
func (e *Embedded) WriteBlock(ctx context.Context, piece []byte, ends EndTags) error {
	e.r.endBlock()
	err := e.Write(ctx, piece, ends)
	e.r.endBlock()
	return err
}

// BeginBlock is called when the file has started a block of its own, which may lie in a menu or a
// hidden element.
func (e *Embedded) BeginBlock() {
	r := &e.r
	r.Role, r.Hidden, r.fresh = r.now.role(), r.now.is(inHidden), false
	r.RightToLeft = r.now.is(inRightToLeft)
	r.Label(r.label)
	r.label = ""
}

// BeginText is called before the file adds text of its own to such a block.
func (e *Embedded) BeginText() { e.r.beginText() }

// Text adds text of the file's own, which may lie in a formula.
func (e *Embedded) Text(text []byte) {
	if len(e.r.math.open) > 0 {
		e.r.takesForFormula(&htmltoken.Token{Kind: html.TextToken, Text: text})
		return
	}
	e.r.beginText()
	e.r.Bytes(text)
}

// Enter is called when the file begins a block, a container or a style of its own. Until Leave is
// called with the result, no end tag reaches the elements that are open now.
func (e *Embedded) Enter() (mark int) {
	mark, e.r.floor = e.r.floor, len(e.r.open)
	return mark
}

// Leave closes the elements that have begun since Enter.
func (e *Embedded) Leave(mark int) {
	if len(e.r.open) > e.r.floor {
		e.r.popTo(e.r.floor)
	}
	e.r.floor = mark
}

// IsBlock reports whether an element stands apart from the text around it.
func IsBlock(tag atom.Atom) bool { return layoutOf(tag) == block }
