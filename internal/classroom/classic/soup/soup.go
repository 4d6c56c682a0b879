// Package soup reads a page's text and links as the original's helpers did, through
// BeautifulSoup and html5lib.
//
// x/net/html supplies the tokens, but its Parse cannot supply the tree. html5lib follows an
// older HTML standard (no <template>, a <select> that drops most tags, another repair for
// misnested formatting), and one link more or less sends the random walk elsewhere. Parse also
// expands entities inside comments, gives up at 512 open elements, and cannot be stopped while
// misnested tags multiply. So the tree is built here, keeping only what decides where text
// nodes divide, what order they come in, and how often an <a> is copied.
package soup

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Page is what Parse finds besides text.
type Page struct {
	Hrefs []string // of every <a> that has one, in document order
	// Flattened is set if the page's nesting was too costly to follow to the end.
	// From that point on, each tag divides text and does nothing else.
	Flattened bool
}

// Kind says what a piece of a page is, in words that fit a sentence.
type Kind string

// The kinds.
const (
	Text    Kind = "text"
	Title   Kind = "a title"
	Script  Kind = "a script"
	Style   Kind = "a style sheet"
	Comment Kind = "a comment"
	Doctype Kind = "the doctype"
)

func textIn(element atom.Atom) Kind {
	switch element {
	case atom.Title:
		return Title
	case atom.Script:
		return Script
	case atom.Style:
		return Style
	}
	return Text
}

// Misnested tags make tree building quadratic, so it has a budget. Looking at an open element
// costs one step. Ordinary pages come nowhere near it.
const (
	baseSteps    = 32 << 20
	stepsPerByte = 4
	stepsPerCopy = 64 // of an element
	maxNodes     = 2 << 20
)

// mode is the standard's insertion mode. Modes that order text alike are merged.
type mode uint8

const (
	initial mode = iota
	inHead
	inHeadNoscript
	afterHead
	inBody
	inRawText
	inTable
	inCaption
	inColumnGroup
	inTableBody
	inRow
	inCell
	inSelect
	inSelectInTable
	afterBody
	afterHTML
	inFrameset
	afterFramesetHTML
)

type parser struct {
	tree
	tokens *tokens

	mode       mode
	resume     mode // after inRawText
	open       []id // the stack of open elements
	openNames  [256]int32
	formatting []id // the active formatting elements; none is a marker
	head, form id
	doctype    []byte
	quirks     *bool // once inQuirksMode has been asked
	steps      int   // left in the budget

	framesetOK  bool // nothing has been seen that rules out a <frameset>
	fostering   bool // what would land directly in a table goes before the table
	dropNewline bool // a <pre>, <listing> or <textarea> has just opened
}

// Parse reads an HTML document with scripting off. Bytes that are not UTF-8 pass through.
// It hands visit the doctype, each comment and each text node, untrimmed and in document order.
// A piece is valid only during the call.
func Parse(text []byte, visit func(piece []byte, kind Kind)) Page {
	p := &parser{
		tree:       newTree(len(text)),
		tokens:     newTokens(text),
		steps:      baseSteps + stepsPerByte*len(text),
		framesetOK: true,
	}
	root := p.add(node{name: atom.Html})
	p.attach(document, root, none)
	p.push(root)
	p.head = p.insert(atom.Head)

	for p.steps > 0 && len(p.nodes) < maxNodes {
		t := p.tokens.next(p.top().space != htmlSpace)
		switch t.kind {
		case html.ErrorToken:
			return Page{Hrefs: p.walk(visit)}
		case html.TextToken:
			p.text(t.data)
		case html.CommentToken:
			p.comment(t.data)
		case html.DoctypeToken:
			if p.mode == initial {
				p.doctype = t.data
				p.attach(p.head, p.addText(doctypeNode, doctypeText(t.data)), none)
				p.mode = inHead
			}
		case html.StartTagToken:
			p.start(t)
		case html.EndTagToken:
			p.end(t.name)
		}
	}
	return p.finishFlat(visit)
}

// finishFlat reads the rest of the page with no tree.
func (p *parser) finishFlat(visit func(piece []byte, kind Kind)) Page {
	page := Page{Hrefs: p.walk(visit), Flattened: true}
	for {
		switch t := p.tokens.next(false); t.kind {
		case html.ErrorToken:
			return page
		case html.TextToken:
			visit(dropNULs(t.data), Text)
		case html.CommentToken:
			visit(dropNULs(t.data), Comment)
		case html.StartTagToken:
			if t.hasHref {
				page.Hrefs = append(page.Hrefs, t.href)
			}
			p.tokens.raw = is(t.name, rawText)
		}
	}
}

func (p *parser) start(t *token) {
	if p.top().space != htmlSpace && p.startForeign(t) {
		return
	}
	switch p.mode {
	case initial, inHead, inHeadNoscript, afterHead:
		p.startBeforeBody(t)
	case inTable, inCaption, inColumnGroup, inTableBody, inRow, inCell:
		p.startInTable(t)
	case inSelect, inSelectInTable:
		p.startInSelect(t)
	case inFrameset, afterFramesetHTML:
		p.startInFrameset(t)
	case afterBody, afterHTML:
		if t.name != atom.Html {
			p.mode = inBody
			p.startInBody(t)
		}
	default:
		p.startInBody(t)
	}
}

func (p *parser) end(name atom.Atom) {
	if p.top().space == htmlSpace || !p.endForeign(name) {
		p.endInMode(name)
	}
}

func (p *parser) endInMode(name atom.Atom) {
	switch p.mode {
	case initial, inHead, inHeadNoscript, afterHead:
		p.endBeforeBody(name)
	case inRawText:
		p.pop()
		p.mode = p.resume
	case inTable, inCaption, inColumnGroup, inTableBody, inRow, inCell:
		p.endInTable(name)
	case inSelect, inSelectInTable:
		p.endInSelect(name)
	case inFrameset, afterFramesetHTML:
		p.endInFrameset(name)
	default:
		p.mode = inBody
		p.endInBody(name)
	}
}

func (p *parser) comment(data []byte) {
	parent := p.open[len(p.open)-1]
	switch {
	case p.top().space != htmlSpace:
	case p.mode == afterBody:
		parent = p.open[0]
	case p.mode == afterHTML, p.mode == afterFramesetHTML:
		parent = document
	}
	p.attach(parent, p.addText(commentNode, data), none)
}

// text places a run of characters. Its leading white space has rules of its own, and they
// matter: wherever text reopens a misnested <a>, the page gains a link.
func (p *parser) text(data []byte) {
	space, words := cutSpace(data)
	if top := p.top(); top.space != htmlSpace && !top.holdsHTML && !top.isMathText() {
		p.framesetOK = p.framesetOK && isBlank(dropNULs(words))
		p.insertText(replaceNULs(data))
		return
	}
	switch p.mode {
	case inFrameset, afterFramesetHTML:
		return
	case inRawText, inSelect, inSelectInTable:
		p.insertText(dropNULs(data))
		return
	case inTable, inTableBody, inRow:
		p.textInTable(dropNULs(data))
		return
	case inBody, afterHTML:
		p.spaceInBody(space)
	default:
		p.insertText(space)
	}
	if len(words) == 0 {
		return
	}
	switch p.mode {
	case initial, inHead, inHeadNoscript, afterHead:
		p.openBody()
	case afterBody, afterHTML:
		p.mode = inBody
	case inColumnGroup:
		p.leave(inTable)
		p.textInTable(dropNULs(words))
		return
	}
	p.textInBody(dropNULs(words))
}
