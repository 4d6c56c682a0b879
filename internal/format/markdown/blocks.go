package markdown

import (
	"bytes"

	"websearch/internal/doc"
)

// A leaf is a kind of block that may go on in the next line.
type leaf uint8

const (
	noLeaf leaf = iota
	paragraph
	fencedCode
	indentedCode
	htmlBlock
	table
	comment
	script // the imports and exports of MDX
)

type blockState struct {
	open    []container
	matched int // how many of open the current line is inside

	leaf     leaf
	gathered []byte // the lines of a paragraph or of HTML
	lastLine int    // where the latest of them begins
	fence    []byte // the run that began the code, or what will end the HTML
	inset    int    // of the fence

	unread []byte // the lines after the current one
	// The numbers of the blocks with which the latest two structures of the top level begin.
	latestStart, previousStart int
}

func (p *parser) readLines() {
	wasBlank := false
	for rest := p.source; len(rest) > 0 && p.goesOn(); {
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		text := bytes.TrimSuffix(rest[:end], []byte("\r"))
		rest = rest[min(end+1, len(rest)):]
		p.unread = rest
		if len(text) > 0 || !wasBlank || p.leaf != noLeaf {
			p.readLine(&line{text: text})
		}
		wasBlank = len(text) == 0
	}
	p.matched = 0
	p.makeRoom()
}

func (p *parser) readLine(l *line) {
	p.continueContainers(l)
	if p.matched == len(p.open) && p.continuesVerbatim(l) {
		return
	}
	for {
		indent, content := l.indent()
		switch {
		case len(content) == 0:
			p.closeUnmatched()
		case indent >= codeIndent && !p.mdx && p.leaf != paragraph:
			p.beginCode(indentedCode)
			p.codeLine(l, codeIndent)
		case indent >= codeIndent && !p.mdx, isLetter(content[0]):
			p.textLine(content)
		case p.beginsLeaf(indent, content):
		case p.beginsContainer(l, indent, content):
			continue
		default:
			p.textLine(content)
		}
		return
	}
}

// continuesVerbatim takes a line of a block in which nothing else can begin.
func (p *parser) continuesVerbatim(l *line) bool {
	if p.leaf == noLeaf || p.leaf == paragraph || p.leaf == table {
		return false
	}
	indent, content := l.indent()
	switch {
	case p.leaf == fencedCode && (indent < codeIndent || p.mdx) && p.endsFence(content):
		p.endLeaf()
	case p.leaf == fencedCode:
		p.codeLine(l, p.inset)
	case p.leaf == indentedCode && (indent >= codeIndent || len(content) == 0):
		p.codeLine(l, codeIndent)
	case p.leaf == htmlBlock && (len(content) > 0 || p.fence != nil):
		p.htmlLine(l.text)
	case p.leaf == comment:
		p.commentLine(content)
	case p.leaf == script && len(content) > 0:
	default:
		p.endLeaf()
		return false
	}
	return true
}

// textLine takes a line that begins nothing. A paragraph goes on even if its containers do not.
func (p *parser) textLine(content []byte) {
	switch {
	case isOutlinerSetting(content):
		p.hide(content)
		if p.leaf != paragraph {
			p.makeRoom()
		}
		return
	case p.leaf == table && content[0] == '^' && isBlockID(trim(content)):
		p.anchorStructure(p.latestStart, trim(content))
		p.endLeaf()
		return
	case p.leaf == table && p.matched == len(p.open):
		p.row(content, doc.Cell)
		return
	case p.leaf == paragraph:
		p.gathered = append(p.gathered, '\n')
	default:
		p.makeRoom()
		p.leaf = paragraph
		if p.mdx && len(p.open) == 0 && (hasPrefix(content, "import ") || hasPrefix(content, "export ")) {
			p.leaf = script
			return
		}
	}
	p.lastLine = len(p.gathered)
	p.gathered = append(p.gathered, content...)
}

// inParagraph reports whether the current line would go on with a paragraph in its own container.
func (p *parser) inParagraph() bool { return p.leaf == paragraph && p.matched == len(p.open) }

func (p *parser) endLeaf() {
	ended, text := p.leaf, p.gathered
	p.leaf, p.gathered = noLeaf, p.gathered[:0]
	if ended == paragraph {
		text = p.takeDefinitions(text)
	}
	if p.surveying {
		return
	}
	switch ended {
	case paragraph:
		p.paragraph(text)
	case htmlBlock:
		p.writeHTML(text)
	case table:
		p.b.Close()
	case fencedCode, indentedCode:
		p.b.End()
	}
	p.writeHidden()
}

func (p *parser) beginCode(kind leaf) {
	p.makeRoom()
	if p.leaf = kind; !p.surveying {
		p.startBlock(doc.Code, 0)
	}
}

func (p *parser) codeLine(l *line, inset int) {
	if p.surveying {
		return
	}
	l.unindent(inset)
	p.b.Text("    "[:l.spare])
	p.b.Bytes(l.text)
	p.b.LineBreak()
}

func (p *parser) startBlock(kind doc.Kind, level int) {
	p.b.Start(kind, level)
	p.html.BeginBlock()
}
