package doc

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxStyles is how deep styles nest. Deeper ones are left out, and their text is kept.
	maxStyles = 16
	// longestLinkText bounds what a link says about its target; past it, the link was left unclosed.
	longestLinkText = 200
)

// styling is the part of a Builder that keeps spans and links.
type styling struct {
	pending   []Span // of the current block, with places in the whole text
	carried   []Span // those that go on into the next block
	styles    []openStyle
	tooStyled int // styles that are open and left out

	links     []Link
	linkParts int
	linkStart int // of the open link, which is the last of links, in the whole text
	linkDepth int // how many styles were open once it had begun; 0 if no link is open
}

type openStyle struct {
	span   int  // a place in pending
	signed bool // it begins with a "^" or "_" of ours
}

// Push begins a style, which lasts until its Pop, through as many blocks as that takes.
func (b *Builder) Push(style Style, href string) {
	if style.IsLink() {
		b.PushLink(Link{Href: href, ByName: style == NameLink})
	} else {
		b.push(style, cleanAddress(href))
	}
}

// PushLink is Push for a link. Its Text is whatever is written until its Pop.
func (b *Builder) PushLink(link Link) {
	b.endLink()
	if b.linkParts >= MaxParts {
		b.tooStyled++
		return
	}
	b.linkParts += len(link.Href) / partSize
	if link.Href = cleanAddress(link.Href); link.ByName {
		b.push(NameLink, link.Href)
	} else {
		b.push(Hyper, link.Href)
	}
	if !strings.HasPrefix(link.Href, "#") {
		b.links, b.linkStart, b.linkDepth = append(b.links, link), len(b.text), len(b.styles)+b.tooStyled
		b.linkParts++
	}
}

// Links returns the links that have been pushed, for a document's Hints, and forgets them.
func (b *Builder) Links() []Link {
	b.endLink()
	links := b.links
	b.links = nil
	return links
}

func (b *Builder) endLink() {
	if b.linkDepth == 0 {
		return
	}
	if text := b.text[min(b.linkStart, len(b.text)):]; b.Role != Menu && len(text) <= longestLinkText {
		b.links[len(b.links)-1].Text = Line(text)
	}
	b.linkDepth = 0
}

func (b *Builder) push(style Style, href string) {
	if len(b.styles) == maxStyles || b.tooStyled > 0 || b.parts+len(b.pending) >= MaxParts {
		b.tooStyled++
		b.gap = b.gap || style == Superscript
		return
	}
	open := openStyle{span: len(b.pending)}
	b.pending = append(b.pending, Span{Style: style, Start: int32(len(b.text)), Href: href})
	if text := b.Current(); len(text) > 0 {
		switch last := text[len(text)-1]; {
		case style == Superscript && last > ' ':
			b.text, open.signed = append(b.text, '^'), true
		case style == Subscript && isDigit(last): // H2O is how people type it
			b.text, open.signed = append(b.text, '_'), true
		}
	}
	b.styles = append(b.styles, open)
}

// Pop ends the latest style.
func (b *Builder) Pop() {
	if b.linkDepth == len(b.styles)+b.tooStyled {
		b.endLink()
	}
	if b.tooStyled > 0 {
		b.tooStyled--
		return
	}
	if len(b.styles) == 0 {
		return
	}
	open := b.styles[len(b.styles)-1]
	b.styles = b.styles[:len(b.styles)-1]
	span := &b.pending[open.span]
	if open.signed && !needsSign(b.text[span.Start-1], b.text[span.Start+1:]) {
		b.erase(open.span, 1)
	}
	span.End = int32(len(b.text))
	if id, ok := strings.CutPrefix(span.Href, "#"); ok && span.Style == Hyper {
		if isPermalink(b.text[span.Start:], b.kind) {
			b.erase(open.span, span.End-span.Start)
		} else if b.hasAnchor(id) {
			span.End = span.Start // a heading that links to itself leads nowhere
		}
	}
	b.gap = b.gap || span.Style == Superscript && span.Start < span.End
	if span.Start == span.End && open.span == len(b.pending)-1 {
		b.pending = b.pending[:open.span]
	}
}

// erase removes the first bytes of a span that is ending.
func (b *Builder) erase(span int, size int32) {
	at := b.pending[span].Start
	b.text = slices.Delete(b.text, int(at), int(at+size))
	for i := span; i < len(b.pending); i++ {
		inner := &b.pending[i]
		inner.Start, inner.End = max(at, inner.Start-size), max(at, inner.End-size)
	}
}

// needsSign reports whether a raised or lowered run would mislead without one. Those of 1st,
// Acme® and glacier[1] would not.
func needsSign(before byte, run []byte) bool {
	switch string(run) {
	case "st", "nd", "rd", "th", "er", "re", "ère", "ème":
		return !isDigit(before)
	}
	return HasWord(run) && run[0] != '['
}

// isPermalink reports whether the text of a link into the page is a sign such as ¶, which is no
// part of the heading that it follows.
func isPermalink(text []byte, kind Kind) bool {
	sign, size := utf8.DecodeRune(bytes.TrimSpace(text))
	rest := bytes.TrimSpace(text)[size:]
	if size == 0 || len(rest) > 0 && string(rest) != "\ufe0e" && string(rest) != "\ufe0f" {
		return false
	}
	return sign == '¶' || kind != Paragraph && kind != Code && (sign == '#' || sign >= utf8.RuneSelf && !isWordy(sign))
}

// Gap keeps the text before it and the text after it from running together into one word.
func (b *Builder) Gap() { b.gap = true }

func (b *Builder) fillGap(next rune) {
	b.gap = false
	if last, _ := utf8.DecodeLastRune(b.Current()); !isWordy(last) || !isWordy(next) {
		return
	}
	for _, open := range b.styles { // those that have only just begun come after the space
		if span := &b.pending[open.span]; int(span.Start) == len(b.text) {
			span.Start++
		}
	}
	b.text = append(b.text, ' ')
}

// suspendStyles ends the open styles with the current block.
func (b *Builder) suspendStyles() {
	b.carried = b.carried[:0]
	for _, open := range b.styles {
		b.pending[open.span].End = int32(len(b.text))
		b.carried = append(b.carried, b.pending[open.span])
	}
}

// resumeStyles begins them again in the next.
func (b *Builder) resumeStyles() {
	b.pending = append(b.pending[:0], b.carried...)
	for i := range b.pending {
		b.pending[i].Start, b.styles[i] = int32(b.start), openStyle{span: i}
	}
}

// takeSpans gives a piece of the text its share of the waiting spans, and returns those that
// reach beyond it. It overwrites the ones that it is done with.
func (b *Builder) takeSpans(waiting []Span, start, end int32) []Span {
	taken := 0
	for ; taken < len(waiting) && waiting[taken].Start < end; taken++ {
		span := waiting[taken]
		span.Start, span.End = max(span.Start, start)-start, min(span.End, end)-start
		if span.Start < span.End && !b.IsFull() {
			b.spans = append(b.spans, span)
			b.parts += 1 + len(span.Href)/partSize
		}
	}
	first := taken
	for i := taken - 1; i >= 0; i-- {
		if waiting[i].End > end {
			first--
			waiting[first] = waiting[i]
		}
	}
	return waiting[first:]
}

// cleanAddress drops what a browser would: spaces at the ends, and line ends anywhere.
func cleanAddress(href string) string {
	if isLine(href) {
		return href
	}
	return strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, href), " ")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
