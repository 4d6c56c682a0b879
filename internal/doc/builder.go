package doc

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	// MaxDepth is how deep containers nest. Deeper ones are left out, and their text is kept.
	MaxDepth = 32
	// maxStyles is how deep styles nest, likewise.
	maxStyles = 16
	// longBlock is half the most that one block holds, in bytes, so that a snippet never has to
	// read far for its match.
	longBlock = 1024
)

// A Builder makes a document's blocks from a reader's events, and keeps them valid whatever
// order the events come in. The zero value is ready.
type Builder struct {
	// These describe the block that is being written, and are read when it ends.
	Role   Role
	Hidden bool
	Page   int32

	blocks  []Block
	kind    Kind
	level   uint8
	text    []byte
	spans   []Span
	anchors []string

	open      []Container
	written   int // how many of open the last block was inside
	tooDeep   int
	styles    []int // places in spans
	tooStyled int
}

// Start ends the current block, and says what the next one is. A level is for a Heading.
func (b *Builder) Start(kind Kind, level int) {
	b.End()
	if b.kind, b.level = kind, 0; kind == Heading {
		b.level = uint8(min(max(level, 1), 6))
	}
}

// Add adds a whole block that has no styles.
func (b *Builder) Add(kind Kind, level int, text string) {
	b.Start(kind, level)
	b.Text(text)
	b.End()
}

// Text adds to the current block. Outside Code, white space is collapsed, line ends included.
func (b *Builder) Text(text string) { b.text = appendText(b.text, 0, text, b.kind == Code) }

// Bytes is Text for bytes.
func (b *Builder) Bytes(text []byte) { b.text = appendText(b.text, 0, text, b.kind == Code) }

// LineBreak ends a line of the current block.
func (b *Builder) LineBreak() {
	if last := len(b.text) - 1; last >= 0 && b.text[last] == ' ' && b.kind != Code {
		b.text[last] = '\n'
	} else if last >= 0 {
		b.text = append(b.text, '\n')
	}
}

// Anchor gives a fragment to the current block or, if that stays empty, to the next.
func (b *Builder) Anchor(id string) {
	if id = Line(id); id != "" {
		b.anchors = append(b.anchors, id)
	}
}

// Push begins a style, which lasts until its Pop, through as many blocks as that takes.
func (b *Builder) Push(style Style, href string) {
	if len(b.styles) == maxStyles {
		b.tooStyled++
		return
	}
	b.styles = append(b.styles, len(b.spans))
	b.spans = append(b.spans, Span{Style: style, Start: int32(len(b.text)), Href: href})
	if last, _ := utf8.DecodeLastRune(b.text); style == Superscript {
		b.text = append(b.text, '^')
	} else if style == Subscript && last >= '0' && last <= '9' { // H2O is how people type it
		b.text = append(b.text, '_')
	}
}

// Pop ends the latest style.
func (b *Builder) Pop() {
	if b.tooStyled > 0 {
		b.tooStyled--
	} else if last := len(b.styles) - 1; last >= 0 {
		span := &b.spans[b.styles[last]]
		if rest := string(b.text[span.Start:]); span.Style == Superscript && rest == "^" || span.Style == Subscript && rest == "_" {
			b.text = b.text[:span.Start]
		}
		span.End, b.styles = int32(len(b.text)), b.styles[:last]
	}
}

// Open ends the current block, and begins a container.
func (b *Builder) Open(c Container) {
	if b.End(); len(b.open) == MaxDepth {
		b.tooDeep++
	} else {
		b.open = append(b.open, c)
	}
}

// Close ends the latest container. An empty one is left out, unless it is a cell.
func (b *Builder) Close() {
	if b.End(); b.tooDeep > 0 {
		b.tooDeep--
	} else if last := len(b.open) - 1; last >= 0 {
		if shape := b.open[last].Shape; b.written <= last && (shape == Cell || shape == HeaderCell) {
			b.emit(0, 0)
		}
		b.open, b.written = b.open[:last], min(b.written, last)
	}
}

// End ends the current block. The next is a Paragraph, unless Start says otherwise.
func (b *Builder) End() {
	for _, i := range b.styles {
		b.spans[i].End = int32(len(b.text))
	}
	end := len(bytes.TrimRight(b.text, " \t\n"))
	start := end - len(bytes.TrimLeft(b.text[:end], "\n"))
	for first := true; start < end || first && b.kind == Rule; first = false {
		cut := end
		if end-start > 2*longBlock {
			cut = start + cutPoint(b.text[start:end])
		}
		b.emit(start, cut).Continued = !first
		if start = cut; b.kind == Heading || b.kind == Term {
			b.kind, b.level = Paragraph, 0 // an unclosed heading must not make a whole page important
		}
	}
	for n, i := range b.styles {
		b.spans[n], b.styles[n] = Span{Style: b.spans[i].Style, Href: b.spans[i].Href}, n
	}
	b.text, b.spans, b.kind, b.level = b.text[:0], b.spans[:len(b.styles)], Paragraph, 0
}

func (b *Builder) emit(start, end int) *Block {
	block := Block{Kind: b.kind, Level: b.level, Role: b.Role, Hidden: b.Hidden, Page: b.Page,
		Depth: uint8(b.written), Text: string(b.text[start:end]), Anchors: b.anchors}
	if len(b.open) > b.written {
		block.Opens = slices.Clone(b.open[b.written:])
	}
	for _, span := range b.spans {
		span.Start, span.End = max(span.Start, int32(start))-int32(start), min(span.End, int32(end))-int32(start)
		if span.Start < span.End {
			block.Spans = append(block.Spans, span)
		}
	}
	b.blocks, b.written, b.anchors = append(b.blocks, block), len(b.open), nil
	return &b.blocks[len(b.blocks)-1]
}

// Finish ends everything, and returns the blocks.
func (b *Builder) Finish() []Block {
	for b.End(); len(b.open) > 0; {
		b.Close()
	}
	return b.blocks
}

// cutPoint finds a place between longBlock and twice that where no word is broken. Text with no
// such place, like a long run of base64, is cut between any two characters.
func cutPoint(text []byte) int {
	for i := longBlock; i < 2*longBlock-1; i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\n' || c == ',' || c == ';':
			return i + 1
		case c >= 0xe4 && c <= 0xe9: // starts a Han character, which is a word to itself
			return i
		}
	}
	cut := 2*longBlock - 1
	for !utf8.RuneStart(text[cut]) {
		cut--
	}
	return cut
}
