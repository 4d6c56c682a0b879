package markdown

import (
	"slices"

	"websearch/internal/doc"
	"websearch/internal/format/html"
)

func (p *parser) writeBlock(kind doc.Kind, text []byte) {
	if !p.surveying {
		p.startBlock(kind, 0)
		p.inline(text)
		p.b.End()
	}
}

func (p *parser) paragraph(text []byte) {
	if text = trim(text); len(text) == 0 {
		return
	}
	if text[0] == '^' && isBlockID(text) {
		if len(p.open) == 0 {
			p.anchorStructure(p.previousStart, text)
		} else {
			p.b.AnchorEarlier(p.b.Len()-1, string(text))
		}
		return
	}
	p.startBlock(doc.Paragraph, 0)
	if last := len(p.open) - 1; last >= 0 {
		p.b.Text(p.open[last].label)
		p.open[last].label = ""
	}
	text, id := cutBlockID(text)
	p.b.Anchor(id)
	p.inline(text)
	p.b.End()
}

// cutBlockID cuts off the " ^id" by which a note's links lead to one paragraph.
func cutBlockID(text []byte) (rest []byte, id string) {
	const shortest = len("^abcd") // "x ^2" is more likely a power
	start := len(text) - 1
	for c := at(text, start); isLetter(c) || isDigit(c) || c == '-'; c = at(text, start) {
		start--
	}
	if at(text, start) != '^' || !isSpace(at(text, start-1)) || len(text)-start < shortest {
		return text, ""
	}
	return text[:start], string(text[start:])
}

func isBlockID(text []byte) bool {
	return len(text) > len("^") && !slices.ContainsFunc(text[1:], func(c byte) bool { return !isLetter(c) && !isDigit(c) && c != '-' })
}

// anchorStructure gives an id that stands alone to the table, list or quotation above it. Only the
// first such id reaches so far back.
func (p *parser) anchorStructure(first int, id []byte) {
	if !p.surveying {
		p.b.AnchorEarlier(first, string(id))
		p.previousStart, p.latestStart = p.b.Len()-1, p.b.Len()
	}
}

// writeMarked writes a part of the text, whose marks are in order.
func (p *parser) writeMarked(start, end int) {
	for i := range p.marks {
		m := &p.marks[i]
		p.plain(p.text[start:m.start])
		switch start = m.end; m.action {
		case replace:
			p.html.Text([]byte(m.value))
		case push:
			if m.style == doc.Image {
				p.b.Gap()
			}
			p.b.Push(m.style, m.value)
			p.entered = append(p.entered, entry{p.html.Enter(), m.style})
		case pop:
			p.pop()
		case lineBreak:
			p.b.LineBreak()
		case codeSpan:
			p.code(p.text[m.start:m.end])
		case rawTag:
			p.rawTag(p.text[m.start:m.end])
		}
	}
	p.plain(p.text[start:end])
}

// An entry is a style that has been pushed.
type entry struct {
	mark  int // see html.Embedded.Enter
	style doc.Style
}

func (p *parser) pop() {
	last := p.entered[len(p.entered)-1]
	p.entered = p.entered[:len(p.entered)-1]
	p.html.Leave(last.mark)
	if p.b.Pop(); last.style == doc.Image {
		p.b.Gap()
	}
}

func (p *parser) plain(text []byte) {
	if len(text) > 0 {
		p.html.Text(text)
	}
}

func (p *parser) code(span []byte) {
	size := runLength(span)
	text := span[size : len(span)-size]
	if len(text) > 2 && isSpace(text[0]) && isSpace(text[len(text)-1]) {
		text = text[1 : len(text)-1]
	}
	p.html.BeginText()
	p.b.Push(doc.InlineCode, "")
	p.b.Bytes(text)
	p.b.Pop()
}

func (p *parser) rawTag(tag []byte) {
	if p.endsInText == nil {
		p.endsInText = html.EndTagsIn(p.text)
	}
	if p.goesOn() {
		p.err = p.html.Write(p.ctx, tag, p.endsInText)
	}
}
