package markdown

import (
	"bytes"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/html"
)

const (
	// deepest bounds nesting, and so the work for one line. Deeper marks are text.
	deepest = 2 * doc.MaxDepth
	// mostDigits is the length of the longest number that begins an item.
	mostDigits = 9
)

// A container is one that is open.
type container struct {
	shape   doc.Shape
	quoted  bool  // its lines begin with ">"
	indent  int   // otherwise, how far they are indented
	marker  byte  // of a list's items: one of "-+*", or the "." or ")" after the number
	next    int32 // the number of a list's next item
	isEmpty bool
	label   string // to be written before its first paragraph
	mark    int    // see html.Embedded.Enter
}

func (c *container) isList() bool { return c.marker != 0 }

// continueContainers takes the marks of the open containers that a line is inside.
func (p *parser) continueContainers(l *line) {
	for p.matched = 0; p.matched < len(p.open); p.matched++ {
		c := &p.open[p.matched]
		if c.isList() {
			continue
		}
		switch indent, content := l.indent(); {
		case c.quoted && (indent >= codeIndent && !p.mdx || at(content, 0) != '>'):
			return
		case c.quoted:
			l.take(len(">"))
			l.unindent(1)
		case len(content) == 0 && !c.isEmpty, len(content) > 0 && indent >= c.indent:
			l.unindent(c.indent)
		default:
			return
		}
	}
}

// closeUnmatched ends the leaf, and the containers that the current line is not inside.
func (p *parser) closeUnmatched() {
	for p.endLeaf(); len(p.open) > p.matched; {
		last := len(p.open) - 1
		if !p.surveying {
			p.html.Leave(p.open[last].mark)
			p.b.Close()
		}
		p.open = p.open[:last]
	}
}

// makeRoom is closeUnmatched for a new block that is no item, and so ends a list.
func (p *parser) makeRoom() {
	if p.matched > 0 && p.open[p.matched-1].isList() {
		p.matched--
	}
	if p.closeUnmatched(); p.matched > 0 {
		p.open[p.matched-1].isEmpty = false
	} else if p.b.Len() > p.latestStart {
		p.previousStart, p.latestStart = p.latestStart, p.b.Len()
	}
}

func (p *parser) push(c container, number int32) {
	if !p.surveying {
		p.b.Open(doc.Container{Shape: c.shape, Number: number})
		c.mark = p.html.Enter()
	}
	p.open = append(p.open, c)
	p.matched = len(p.open)
}

// beginsContainer takes the mark that begins a container, if the line has one.
func (p *parser) beginsContainer(l *line, indent int, content []byte) bool {
	if p.matched >= deepest {
		return false
	}
	switch content[0] {
	case '>':
		p.beginQuote(l)
		return true
	case '[':
		return p.beginsFootnote(l, content)
	case '!', '?', '=':
		return p.beginsAdmonition(l, content)
	case ':':
		return p.beginsDefinition(l, indent, content)
	}
	return p.beginsItem(l, indent, content)
}

// beginQuote begins a quotation or, after "> [!note] Title", a callout.
func (p *parser) beginQuote(l *line) {
	p.makeRoom()
	l.take(len(">"))
	l.unindent(1)
	_, content := l.indent()
	kind, title, closed := bytes.Cut(content[:min(len(content), longestLabel)], []byte("]"))
	if !closed || !hasPrefix(kind, "[!") || !isLetter(at(kind, 2)) || at(title, 0) == '(' {
		p.push(container{shape: doc.Quote, quoted: true}, 0)
		return
	}
	p.push(container{shape: doc.Aside, quoted: true}, 0)
	title = content[len(kind)+len("]"):]
	if fold := at(title, 0); fold == '+' || fold == '-' {
		title = title[1:]
	}
	p.asideTitle(kind[len("[!"):], title)
	l.text = nil
}

// beginsAdmonition takes MkDocs's `!!! note "Title"` or its tab, `=== "Title"`, whose indented text is not code.
func (p *parser) beginsAdmonition(l *line, content []byte) bool {
	marker, rest, _ := bytes.Cut(content, []byte(" "))
	kind, title, _ := bytes.Cut(rest, []byte(" "))
	if m := string(marker); m == "===" && at(rest, 0) == '"' {
		kind, title = []byte("tab"), rest
	} else if m != "!!!" && m != "???" && m != "???+" || !isLetter(at(rest, 0)) {
		return false
	}
	p.makeRoom()
	p.push(container{shape: doc.Aside, indent: codeIndent}, 0)
	p.asideTitle(kind, bytes.Trim(title, `" `))
	l.text = nil
	return true
}

func (p *parser) asideTitle(kind, title []byte) {
	if p.surveying {
		return
	}
	p.startBlock(doc.Caption, 0)
	kind, _, _ = bytes.Cut(kind, []byte("|")) // the rest is for a style sheet
	name := strings.ToUpper(string(kind[:1])) + strings.ToLower(string(kind[1:]))
	switch title = trim(title); {
	case len(title) == 0 || bytes.EqualFold(title, kind):
		p.b.Label(name)
	case name == "Tab":
		p.inline(title)
	default:
		p.b.Label(name + ":")
		p.inline(title)
	}
	p.b.End()
}

func (p *parser) beginsFootnote(l *line, content []byte) bool {
	end := labelEnd(content, 0)
	if at(content, 1) != '^' || end <= len("[^]") || at(content, end) != ':' {
		return false
	}
	label := content[1 : end-1]
	anchor := "fn-" + labelKey(label[len("^"):])
	p.makeRoom()
	p.push(container{shape: doc.Aside, indent: codeIndent, label: string(label[len("^"):]) + ". "}, 0)
	if p.surveying {
		p.define(label, "#"+anchor)
	} else {
		p.b.Anchor(anchor)
	}
	l.take(end + len(":"))
	l.take(0)
	return true
}

// beginsDefinition takes a ": " below a paragraph of one line, which makes that line a term.
func (p *parser) beginsDefinition(l *line, indent int, content []byte) bool {
	follows := p.matched > 0 && p.open[p.matched-1].marker == ':'
	if !isSpace(at(content, 1)) || !follows && (!p.inParagraph() || p.lastLine > 0) {
		return false
	}
	if follows {
		p.closeUnmatched()
	} else {
		term := p.gathered
		p.leaf, p.gathered = noLeaf, term[:0]
		p.push(container{shape: doc.DefinitionList, marker: ':'}, 0)
		p.writeBlock(doc.Term, term)
	}
	p.push(container{shape: doc.Definition, indent: indent + takeMarker(l, len(":"))}, 0)
	return true
}

func (p *parser) beginsItem(l *line, indent int, content []byte) bool {
	list, digits := container{shape: doc.List}, 0
	for ; digits < mostDigits && isDigit(at(content, digits)); digits++ {
		list.shape, list.next = doc.NumberedList, list.next*10+int32(content[digits]-'0')
	}
	list.marker = at(content, digits)
	size, markers := digits+1, "-+*"
	if digits > 0 {
		markers = ".)"
	}
	if strings.IndexByte(markers, list.marker) < 0 || size < len(content) && !isSpace(content[size]) {
		return false
	}
	isEmpty := skipSpace(content, size) == len(content)
	if p.inParagraph() && (isEmpty || digits > 0 && list.next != 1) {
		return false
	}
	if p.matched > 0 && p.open[p.matched-1].marker == list.marker {
		p.closeUnmatched()
	} else {
		p.makeRoom()
		p.push(list, 0)
	}
	number := p.open[p.matched-1].next
	if digits > 0 {
		p.open[p.matched-1].next++
	}
	item := container{shape: doc.Item, isEmpty: isEmpty, indent: indent + takeMarker(l, size)}
	if box := l.text; at(box, 0) == '[' && at(box, 2) == ']' && isSpace(at(box, 3)) && (box[1] == ' ' || box[1]|0x20 == 'x') {
		item.label = html.Checkbox(box[1] != ' ')
		l.take(len("[ ]"))
		l.take(0)
	} else if hasPrefix(l.text, ": ") { // MDN's way to write a definition
		l.take(len(":"))
	}
	p.push(item, number)
	return true
}

// takeMarker takes an item's marker and the space after it, and returns the width of both.
func takeMarker(l *line, size int) int {
	l.take(size)
	space, content := l.indent()
	if space > codeIndent || len(content) == 0 {
		space = 1
	}
	l.unindent(space)
	return size + space
}
