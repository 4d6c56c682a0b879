package text

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

const (
	longestHeading = 300 // bytes
	mostDigits     = 3   // of an item's number; "1999." more likely ends a sentence
)

// A container is one that is open. It holds the blocks that lie deeper than its indent.
type container struct {
	shape   doc.Shape
	indent  int
	content int   // the indent of an item's text
	count   int32 // of a numbered list, the number of its latest item
}

func (r *reader) push(c container, number int32) {
	r.open = append(r.open, c)
	r.b.Open(doc.Container{Shape: c.shape, Number: number})
}

func (r *reader) closeWhile(ended func(c container) bool) {
	for last := len(r.open) - 1; last >= 0 && ended(r.open[last]); last-- {
		r.open = r.open[:last]
		r.b.Close()
	}
}

// leave closes the containers that a block with this indent is outside.
func (r *reader) leave(indent int) {
	if !r.attached {
		r.closeWhile(func(c container) bool { return c.indent >= indent })
	}
	r.attached = false
}

// begin starts the block whose first line is l.
func (r *reader) begin(l line, kind doc.Kind) {
	r.leave(l.indent)
	r.b.Start(kind, 0)
	r.hasText = r.hasText || kind != doc.Rule
}

// enterList goes on with the list that has this shape and indent, or else begins one.
func (r *reader) enterList(shape doc.Shape, indent int) *container {
	r.closeWhile(func(c container) bool { return c.indent > indent || c.indent == indent && c.shape != shape })
	if last := len(r.open) - 1; last < 0 || r.open[last].indent != indent {
		r.push(container{shape: shape, indent: indent, content: indent}, 0)
	}
	r.attached = false
	return &r.open[len(r.open)-1]
}

// A marker is what begins an item.
type marker struct {
	size     int // 0 if the line is no item
	numbered bool
	number   int32 // 0 if the list counts by itself
	depth    int   // in AsciiDoc, "**" lies inside "*"
}

func (r *reader) markerOf(l line) (m marker) {
	switch c := at(l.text, 0); {
	case r.syntax == ADoc && (c == '*' || c == '.'):
		m.size, m.numbered = runLength(l.text), c == '.'
		m.depth = m.size - 1
	case c == '-' || c == '*' || c == '+':
		m.size = 1
	case l.begins("•"):
		m.size = len("•")
	case r.syntax == RST && l.begins("#."):
		m.size, m.numbered = len("#."), true
	case isDigit(c):
		for ; m.size < mostDigits && isDigit(at(l.text, m.size)); m.size++ {
			m.number = m.number*10 + int32(l.text[m.size]-'0')
		}
		if end := at(l.text, m.size); end != '.' && end != ')' || m.number == 0 {
			return marker{}
		}
		m.size, m.numbered = m.size+1, true
	}
	if space := at(l.text, m.size); space != ' ' && space != '\t' {
		return marker{}
	}
	return m
}

// item begins an item if a line has a marker, and returns the rest of the line.
func (r *reader) item(l line) line {
	m := r.markerOf(l)
	if m.size == 0 {
		return l
	}
	indent, number := l.indent+m.depth, int32(0)
	if m.numbered {
		list := r.enterList(doc.NumberedList, indent)
		list.count = cmp.Or(m.number, list.count+1)
		number = list.count
	} else {
		r.enterList(doc.List, indent)
	}
	l = l.after(m.size)
	r.push(container{shape: doc.Item, indent: indent, content: l.indent}, number)
	return l
}

// term writes one, and begins its definition.
func (r *reader) term(indent int, write func()) {
	r.enterList(doc.DefinitionList, indent)
	r.b.Start(doc.Term, 0)
	write()
	r.push(container{shape: doc.Definition, indent: indent, content: indent}, 0)
	r.hasText = true
}

// underlinedHeading takes a line that has an adornment below it, and perhaps above it too.
func (r *reader) underlinedHeading(l line) bool {
	title, style := l, ""
	if l.isAdornment() {
		title, style = r.lineAt(l.next), "over"
	}
	if title.next == len(r.source) || len(title.text) > longestHeading || style == "" && title.indent > 0 && r.syntax != Plain {
		return false
	}
	under := r.lineAt(title.next)
	if !under.isAdornment() || under.begins("```") && r.syntax != RST || !doc.HasWord(title.text) || style != "" && under.text[0] != l.text[0] {
		return false
	}
	const slack = 2
	width := utf8.RuneCount(title.text)
	if r.syntax == ADoc && max(width-len(under.text), len(under.text)-width) > slack || r.syntax == Plain && len(under.text) < width/2 {
		return false
	}
	if style += string(under.text[:1]); !slices.Contains(r.adornments, style) {
		r.adornments = append(r.adornments, style)
	}
	r.heading(slices.Index(r.adornments, style)+1, title.text)
	r.pos = under.next
	return true
}

// markedHeading takes "== Heading", and in plain text "## Heading" too. It must stand alone there,
// or every comment of a configuration file would be one.
func (r *reader) markedHeading(l line) bool {
	const lowest = 6
	sign, level := l.text[0], runLength(l.text)
	if sign != '=' && sign != '#' || level > lowest || l.indent > 0 || at(l.text, level) != ' ' || len(l.text) > longestHeading {
		return false
	}
	if r.syntax != ADoc && (r.syntax != Plain || !r.lineAt(l.next).isBlank()) {
		return false
	}
	text := l.after(level).text
	if open := bytes.TrimRight(text, string(sign)); bytes.HasSuffix(open, []byte(" ")) {
		text = open
	}
	r.heading(level, text)
	r.pos = l.next
	return true
}

// heading writes one. The first is the title, unless it is only a section of a note.
func (r *reader) heading(level int, text []byte) {
	r.attached = false
	r.leave(0)
	r.b.Start(doc.Heading, level)
	r.inline(text)
	if r.b.IsFull() {
		r.b.End()
		return
	}
	shown := doc.ShortLine(r.b.Current())
	r.b.OwnAnchor(slug(shown))
	r.b.End()
	if !r.hasHeading && r.doc.Title == "" && (r.syntax == RST || r.syntax == ADoc && level == 1 || !r.hasText) {
		r.doc.Title = shown
	}
	r.hasHeading, r.hasText = true, true
}

// slug returns the anchor that Sphinx gives a heading or a label.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return strings.Join(words, "-")
}

// fenced writes as code the lines between one and the first that ends it.
func (r *reader) fenced(first line, isEnd func(line) bool) {
	end := first.next
	for r.pos = end; end < len(r.source); end = r.pos {
		l := r.lineAt(end)
		if r.pos = l.next; isEnd(l) {
			break
		}
	}
	r.code(first, first.next, end)
}

// code writes the lines from one place to another, without the indentation that they share.
func (r *reader) code(first line, start, end int) {
	margin := math.MaxInt
	for pos := start; pos < end; {
		l := r.lineAt(pos)
		if !l.isBlank() {
			margin = min(margin, l.indent)
		}
		pos = l.next
	}
	r.begin(first, doc.Code)
	for pos := start; pos < end; {
		l := r.lineAt(pos)
		if !l.isBlank() {
			const spaces = "        "
			width := l.indent - margin
			for ; width >= tabStop && l.start-pos < l.indent; width -= tabStop { // tabs stay tabs, which are smaller
				r.b.Text("\t")
			}
			for ; width > 0; width -= len(spaces) {
				r.b.Text(spaces[:min(width, len(spaces))])
			}
			r.b.Bytes(l.text)
		}
		r.b.LineBreak()
		pos = l.next
	}
	r.b.End()
}

// hidden keeps text that its author did not mean to be shown, such as a comment.
func (r *reader) hidden(start, end int) {
	r.b.Start(doc.Paragraph, 0)
	r.b.Hidden = true
	r.b.Bytes(r.source[start:end])
	r.b.End()
	r.b.Hidden = false
}

// label writes a word such as "Note" that heads what follows it.
func (r *reader) label(l line, text []byte) {
	r.begin(l, doc.Caption)
	r.inline(text)
	r.b.End()
}
