package markdown

import (
	"bytes"

	"websearch/internal/doc"
)

const (
	lowestHeading = 6
	shortestFence = 3
)

// beginsLeaf takes a line that begins a block other than a paragraph, or makes something else of
// the paragraph above it.
func (p *parser) beginsLeaf(indent int, content []byte) bool {
	switch content[0] {
	case '#':
		return p.beginsHeading(content)
	case '`', '~':
		return p.beginsFence(indent, content)
	case '<':
		return p.beginsHTML(content)
	case '{':
		return p.beginsHighlight(indent, content)
	case '%':
		return p.beginsComment(content)
	case '=':
		return p.underlines(content, 1)
	case '-':
		return p.underlines(content, 2) || p.beginsRule(content) || p.beginsTable(content)
	case '*', '_':
		return p.beginsRule(content)
	case '|':
		return p.beginsTable(content)
	case ':':
		return p.beginsTable(content) || p.beginsDirective(content)
	}
	return false
}

func (p *parser) beginsHeading(content []byte) bool {
	level := runLength(content)
	if level > lowestHeading || level < len(content) && !isSpace(content[level]) {
		return false
	}
	text := trim(content[level:])
	if open := bytes.TrimRight(text, "#"); len(open) == 0 || isSpace(open[len(open)-1]) {
		text = trim(open)
	}
	p.makeRoom()
	p.heading(level, text)
	return true
}

func (p *parser) underlines(content []byte, level int) bool {
	if !p.inParagraph() || runLength(content) != len(trim(content)) {
		return false
	}
	text := trim(p.takeDefinitions(p.gathered))
	p.leaf, p.gathered = noLeaf, p.gathered[:0]
	if len(text) > 0 {
		p.heading(level, text)
	}
	return len(text) > 0
}

func (p *parser) beginsRule(content []byte) bool {
	count := 0
	for _, c := range content {
		if c == content[0] {
			count++
		} else if !isSpace(c) {
			return false
		}
	}
	if count < shortestFence {
		return false
	}
	if p.makeRoom(); !p.surveying {
		p.startBlock(doc.Rule, 0)
		p.b.End()
	}
	return true
}

func (p *parser) beginsFence(indent int, content []byte) bool {
	size := runLength(content)
	if size < shortestFence || content[0] == '`' && bytes.IndexByte(content[size:], '`') >= 0 {
		return false
	}
	p.beginCode(fencedCode)
	p.fence, p.inset = content[:size], indent
	return true
}

func (p *parser) endsFence(content []byte) bool {
	if p.fence == nil {
		return endsHighlight(content)
	}
	return bytes.HasPrefix(content, p.fence) && runLength(content) == len(trim(content))
}

// beginsDirective takes the ":::tip Title" and ":::" that site generators put around a callout.
func (p *parser) beginsDirective(content []byte) bool {
	size := runLength(content)
	rest := trim(content[size:])
	if size < shortestFence || len(rest) > 0 && !isLetter(rest[0]) {
		return false
	}
	p.makeRoom()
	if end := bytes.IndexAny(rest, " ["); end > 0 {
		p.asideTitle(rest[:end], bytes.Trim(rest[end:], " []"))
	} else if len(rest) > 0 {
		p.asideTitle(rest, nil)
	}
	return true
}

// beginsTable takes the row of dashes that makes the line above it a table's header.
func (p *parser) beginsTable(content []byte) bool {
	if !p.inParagraph() || len(bytes.TrimLeft(content, "|:- \t")) > 0 || bytes.IndexByte(content, '|') < 0 && at(content, 0) != ':' {
		return false
	}
	columns := 0
	for cell := range cells(content) {
		if dashes := bytes.TrimSuffix(bytes.TrimPrefix(cell, []byte(":")), []byte(":")); at(dashes, 0) != '-' || runLength(dashes) != len(dashes) {
			return false
		}
		columns++
	}
	header := p.gathered[p.lastLine:]
	for range cells(header) {
		columns--
	}
	if columns != 0 {
		return false
	}
	p.gathered = p.gathered[:p.lastLine]
	p.endLeaf()
	if p.leaf = table; !p.surveying {
		p.b.Open(doc.Container{Shape: doc.Table})
	}
	p.row(header, doc.HeaderCell)
	return true
}

// row writes as many cells as a row has. Padding it would let a small file make a huge table.
func (p *parser) row(content []byte, shape doc.Shape) {
	if p.surveying {
		return
	}
	p.b.Open(doc.Container{Shape: doc.Row})
	for cell := range cells(content) {
		if !p.goesOn() {
			return
		}
		if bytes.IndexByte(cell, '|') >= 0 {
			cell = bytes.ReplaceAll(cell, []byte(`\|`), []byte("|"))
		}
		p.b.Open(doc.Container{Shape: shape})
		p.writeBlock(doc.Paragraph, cell)
		p.b.Close()
	}
	p.b.Close()
}

func cells(row []byte) func(yield func([]byte) bool) {
	return func(yield func([]byte) bool) {
		rest := bytes.TrimPrefix(trim(row), []byte("|"))
		for len(rest) > 0 {
			end := 0
			for end < len(rest) && (rest[end] != '|' || at(rest, end-1) == '\\') {
				end++
			}
			if !yield(trim(rest[:end])) {
				return
			}
			rest = rest[min(end+1, len(rest)):]
		}
	}
}
