package doc

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	// MaxDepth is how deep containers nest. Deeper ones are left out, and their text is kept.
	MaxDepth = 32

	// MaxParts bounds the structure of one document, since a part takes up to a hundred bytes of
	// memory and may come from two bytes of a file. Each block, container, span and anchor is a
	// part, and so is every partSize bytes of an address. What follows the last part keeps its
	// text alone, in long paragraphs that have a line for each block. Links have an equal
	// allowance of their own.
	MaxParts = 1_000_000
	partSize = 64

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

	RightToLeft bool

	// The blocks share one text and one list of each kind of part, which saves an allocation
	// or several for each of them.
	drafts  []draft
	text    []byte
	spans   []Span
	opens   []Container
	anchors []string
	parts   int

	kind        Kind
	level       uint8
	start       int  // of the current block, in text
	firstAnchor int  // of the current block, in anchors
	gap         bool // see Gap

	open    []Container
	written int // how many of open the last block was inside
	tooDeep int

	styling
}

// A draft is a Block with places in the Builder's lists. Its parts begin where the last draft's end.
type draft struct {
	kind                  Kind
	role                  Role
	level, depth          uint8
	hidden, continued     bool
	rightToLeft           bool
	page, start, end      int32
	spans, opens, anchors int32
}

// IsFull reports whether the document has MaxParts, so that only its text is still kept.
func (b *Builder) IsFull() bool { return b.parts >= MaxParts }

// Start ends the current block, and says what the next one is. A level is for a Heading.
func (b *Builder) Start(kind Kind, level int) {
	if b.End(); b.IsFull() {
		return
	}
	if b.kind = kind; kind == Heading {
		b.level = uint8(min(max(level, 1), 6))
	}
}

// Add adds a whole block that has no styles.
func (b *Builder) Add(kind Kind, level int, text string) {
	b.Start(kind, level)
	b.Text(text)
	b.End()
}

// Label begins the current block with a Label, if it is given one.
func (b *Builder) Label(text string) {
	if text == "" {
		return
	}
	b.Push(Label, "")
	b.Text(text)
	b.Pop()
	b.Text(" ")
}

// Text adds to the current block. Outside Code, white space is collapsed, line ends included.
func (b *Builder) Text(text string) { write(b, text) }

// Bytes is Text for bytes.
func (b *Builder) Bytes(text []byte) { write(b, text) }

func write[T string | []byte](b *Builder, text T) {
	if b.gap && len(text) > 0 {
		next, _ := runeAt(text, 0)
		b.fillGap(next)
	}
	b.text = appendText(b.text, b.start, text, b.kind == Code)
}

// Current returns the text of the current block so far. It lasts until the next call.
func (b *Builder) Current() []byte { return b.text[b.start:] }

// Grow makes room for so many more bytes of text, which saves copying a long one as it grows.
func (b *Builder) Grow(bytes int) { b.text = slices.Grow(b.text, bytes) }

// InHeading reports whether the current block is a Heading.
func (b *Builder) InHeading() bool { return b.kind == Heading }

// Len returns the number of blocks that have ended.
func (b *Builder) Len() int { return len(b.drafts) }

// LineBreak ends a line of the current block. Outside Code, one empty line is the most.
func (b *Builder) LineBreak() {
	switch text := b.Current(); {
	case len(text) == 0:
	case b.kind != Code && text[len(text)-1] == ' ':
		text[len(text)-1] = '\n'
	case b.kind == Code || !bytes.HasSuffix(text, []byte("\n\n")):
		b.text = append(b.text, '\n')
	}
}

// EndLine is LineBreak, unless a line has just ended.
func (b *Builder) EndLine() {
	if !bytes.HasSuffix(b.text, []byte("\n")) {
		b.LineBreak()
	}
}

// Anchor gives a fragment to the current block or, if that stays empty, to the next.
func (b *Builder) Anchor(id string) {
	if !isLine(id) {
		id = Line(id)
	}
	if id != "" && !b.IsFull() && !b.hasAnchor(id) {
		b.anchors = append(b.anchors, id)
		b.parts++
	}
}

// OwnAnchor is Anchor for the fragment that links to the block should use.
func (b *Builder) OwnAnchor(id string) {
	b.Anchor(id)
	if own := b.anchors[b.firstAnchor:]; len(own) > 0 && own[len(own)-1] == id {
		own[0], own[len(own)-1] = id, own[0]
	}
}

// AnchorEarlier gives a fragment to a block that has ended. It takes time for each block since.
func (b *Builder) AnchorEarlier(block int, id string) {
	if block < 0 || block >= len(b.drafts) || b.IsFull() {
		b.Anchor(id)
		return
	}
	b.anchors = slices.Insert(b.anchors, int(b.drafts[block].anchors), Line(id))
	for i := block; i < len(b.drafts); i++ {
		b.drafts[i].anchors++
	}
	b.firstAnchor++
	b.parts++
}

// hasAnchor looks at the current block's own anchor and its latest, which is where repeats are.
func (b *Builder) hasAnchor(id string) bool {
	own := b.anchors[b.firstAnchor:]
	return len(own) > 0 && (own[0] == id || own[len(own)-1] == id)
}

// Open ends the current block, and begins a container.
func (b *Builder) Open(c Container) {
	if b.End(); len(b.open) == MaxDepth || b.IsFull() {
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
		if b.written <= last && b.open[last].Shape.isCell() && !b.IsFull() {
			b.emit(b.start, b.start, false)
		}
		b.open, b.written = b.open[:last], min(b.written, last)
	}
}

func (s Shape) isCell() bool { return s == Cell || s == HeaderCell }

// End ends the current block. The next is a Paragraph, unless Start says otherwise.
func (b *Builder) End() {
	switch size := len(b.text) - b.start; {
	case size == 0 && b.kind != Rule:
		b.kind, b.level = Paragraph, 0
	case size < longBlock && b.IsFull() && b.kind == Paragraph:
		b.EndLine()
	default:
		b.flush()
	}
}

// flush makes blocks of the current text: one or, if it is long, several.
func (b *Builder) flush() {
	start, end := b.start, len(b.text)
	for end > start && (b.text[end-1] == ' ' || b.text[end-1] == '\n' || b.text[end-1] == '\t') {
		end--
	}
	for start < end && b.text[start] == '\n' {
		start++
	}
	if b.kind == Rule && start == end {
		b.emit(start, end, false)
	} else if b.kind == Rule {
		b.kind = Paragraph
	}
	b.suspendStyles()
	waiting := b.pending
	for continued := false; start < end; continued = true {
		cut := end
		if end-start > 2*longBlock {
			cut = start + cutPoint(b.text[start:end])
		}
		waiting = b.takeSpans(waiting, int32(start), int32(cut))
		b.emit(start, cut, continued)
		if start = cut; b.kind == Heading || b.kind == Term {
			b.kind, b.level = Paragraph, 0 // an unclosed heading must not make a whole page important
		}
	}
	b.text = append(b.text, ' ') // parts the words of a link that holds several blocks
	b.start, b.kind, b.level, b.gap = len(b.text), Paragraph, 0, false
	b.resumeStyles()
}

func (b *Builder) emit(start, end int, continued bool) {
	b.opens = append(b.opens, b.open[b.written:]...)
	d := draft{kind: b.kind, level: b.level, depth: uint8(b.written), continued: continued,
		page: b.Page, start: int32(start), end: int32(end),
		spans: int32(len(b.spans)), opens: int32(len(b.opens)), anchors: int32(len(b.anchors))}
	if !b.IsFull() {
		d.role, d.hidden = b.Role, b.Hidden
		d.rightToLeft = b.RightToLeft && b.kind != Code
	}
	b.drafts = append(b.drafts, d)
	b.parts += 1 + len(b.open) - b.written
	b.written, b.firstAnchor = len(b.open), len(b.anchors)
}

// Finish ends everything, and returns the blocks. The Builder is then ready for another
// document, and reuses its memory.
func (b *Builder) Finish() []Block {
	b.endLink()
	for b.flush(); len(b.open) > 0; {
		b.Close()
	}
	var blocks []Block
	if len(b.drafts) > 0 {
		b.drafts[len(b.drafts)-1].anchors = int32(len(b.anchors)) // those at the very end lead to the last block
		blocks = make([]Block, len(b.drafts), len(b.drafts)+1)    // a reader may add one
	}
	text, spans, opens, anchors := string(b.text), slices.Clone(b.spans), slices.Clone(b.opens), slices.Clone(b.anchors)
	var last draft
	for i, d := range b.drafts {
		block := &blocks[i]
		block.Kind, block.Level, block.Role, block.Hidden = d.kind, d.level, d.role, d.hidden
		block.Continued, block.Depth, block.Page = d.continued, d.depth, d.page
		block.RightToLeft = d.rightToLeft
		block.Text = text[d.start:d.end]
		block.Spans = share(spans, last.spans, d.spans)
		block.Opens = share(opens, last.opens, d.opens)
		block.Anchors = share(anchors, last.anchors, d.anchors)
		last = d
	}
	*b = Builder{drafts: b.drafts[:0], text: b.text[:0], spans: b.spans[:0], opens: b.opens[:0],
		anchors: b.anchors[:0], open: b.open, styling: styling{pending: b.pending[:0], styles: b.styles[:0], links: b.links}}
	return blocks
}

// share returns a part of a list that can be appended to without harm to the rest.
func share[T any](list []T, from, to int32) []T {
	if from == to {
		return nil
	}
	return list[from:to:to]
}

// cutPoint finds a place between longBlock and twice that where no word is broken. Text with no
// such place, like a long run of base64, is cut between any two characters.
func cutPoint[T string | []byte](text T) int {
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
