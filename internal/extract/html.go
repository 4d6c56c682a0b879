package extract

import (
	"bytes"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/htmltoken"
)

// searchDepth bounds how far up the open elements an end tag looks for its partner, which keeps
// a page of unclosed tags linear.
const searchDepth = 256

// longestLinkText bounds what a link says about its target; past it, the link was left unclosed.
const longestLinkText = 200

// longestRowLabel has room for a function's signature, but not for a page laid out as a table.
const longestRowLabel = 200

type element struct {
	family  atom.Atom
	layout  layout
	context context
	id      string // of a <section> that has had no heading yet
	frame   frame
	first   int32 // the number of its first span
}

// span is a Block whose text is still in the reader's buffer.
type span struct {
	Block
	start, end int
	linked     int // bytes of link text
}

// A reader makes one pass over the tokens. It builds no tree, which would cost twice the time
// and fail on deep nesting; a stack of open elements is enough to tell what a text belongs to.
type reader struct {
	doc   *Document
	open  []element
	now   context
	text  []byte
	spans []span

	blockStart int
	linked     int    // bytes of the current block that are link text
	blockID    string // the best fragment for the current block so far
	blockIDAt  int    // depth of the container that blockID came from, or 0
	rowStart   bool   // a table's row has begun, and has no text yet

	inLink    bool
	link      Link
	linkStart int
	linkAlt   []byte

	sawTitle bool
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// HTML reads a page, however broken.
func HTML(page []byte) *Document {
	r, _ := readers.Get().(*reader)
	defer readers.Put(r)
	*r = reader{doc: &Document{}, open: r.open[:0], text: r.text[:0], spans: r.spans[:0]}

	s := scanner{Scanner: htmltoken.NewScanner(page)}
	for s.next() {
		switch {
		case s.kind == html.TextToken:
			r.addText(s.text)
		case s.kind == html.EndTagToken:
			r.endTag(s.tag)
		default:
			r.startTag(&s.token)
		}
	}
	return r.finish()
}

func (r *reader) addText(raw []byte) {
	if r.now&(inTitle|inSkipped) != 0 {
		if r.now&(inSVG|inSkipped) == 0 && !r.sawTitle {
			r.doc.Title, r.sawTitle = oneLine(raw), true
		}
		return
	}
	before := len(r.text)
	r.text = appendText(r.text, r.blockStart, raw, r.now&inPre != 0)
	if r.inLink && !r.linkIsOwnAnchor() {
		r.linked += len(r.text) - before
	}
}

func (r *reader) startTag(t *token) {
	tag, attrs, selfClosing := t.tag, &t.attrs, t.kind == html.SelfClosingTagToken
	el := element{family: family(tag), layout: layoutOf(tag)}
	if el.layout == block {
		r.endBlock()
		r.endImplied(el.family)
		r.rowStart = tag == atom.Tr || r.rowStart && tag != atom.Th
	} else if el.layout == spaced || r.now&inSVG != 0 && string(t.name) == "text" {
		r.addSpace(tag == atom.Br)
	}
	if r.now&inSkipped == 0 {
		r.note(tag, attrs, selfClosing)
	}
	id := string(attrs.id)
	if tag == atom.A && id == "" {
		id = string(attrs.name)
	}
	if selfClosing || isVoid(tag) {
		r.offerID(id, false)
		return
	}

	if el.family == atom.Rt && len(r.open) > 0 && r.open[len(r.open)-1].family == atom.Rt {
		r.popTo(len(r.open) - 1)
	}
	el.context = within(r.now, tag, attrs)
	if (el.context^r.now)&(inHidden|inNav|inFooter) != 0 {
		r.endBlock()
	}
	if el.layout == block {
		el.frame, el.first = frameOf(attrs), int32(len(r.spans))
	}
	if tag == atom.Section {
		el.id = id
	}
	r.open, r.now = append(r.open, el), el.context
	r.offerID(id, el.layout == block)
}

// offerID considers id as the fragment for the current block. The innermost container wins,
// since it is the heading itself or its section; failing that, the first anchor does.
func (r *reader) offerID(id string, container bool) {
	switch {
	case id == "":
	case container:
		r.blockID, r.blockIDAt = id, len(r.open)
	case r.blockID == "":
		r.blockID = id
	case r.now&(inHeading|inTerm) != 0 && r.blockIDAt > 0 && r.open[r.blockIDAt-1].context&(inHeading|inTerm) == 0:
		r.blockID, r.blockIDAt = id, 0
	}
}

// endImplied closes the elements whose end tag may be left out before a block of this family.
func (r *reader) endImplied(next atom.Atom) {
	for i := len(r.open) - 1; i >= max(0, len(r.open)-searchDepth); i-- {
		if r.open[i].layout != block {
			continue
		}
		if !endsBefore(r.open[i].family, next) {
			return
		}
		r.popTo(i)
	}
}

func (r *reader) endTag(tag atom.Atom) {
	if tag == atom.A {
		r.endLink()
	}
	layout, family := layoutOf(tag), family(tag)
	if layout == spaced {
		r.addSpace(false)
	}
	for i := len(r.open) - 1; i >= max(0, len(r.open)-searchDepth); i-- {
		if r.open[i].family == family {
			if layout == block {
				r.endBlock()
				r.endFrame(&r.open[i])
			}
			r.popTo(i)
			return
		}
		if layout != block && r.open[i].layout == block && tag != atom.Template {
			return // in <b><p>x</b>y the paragraph goes on
		}
	}
	if tag == atom.P {
		r.endBlock() // a stray </p> is an empty paragraph; other stray end tags are nothing
	}
}

func (r *reader) popTo(depth int) {
	var outer context
	if depth > 0 {
		outer = r.open[depth-1].context
	}
	if (outer^r.now)&(inHidden|inNav|inFooter) != 0 {
		r.endBlock()
	}
	if r.blockIDAt > depth {
		r.blockID, r.blockIDAt = "", 0
	}
	r.open, r.now = r.open[:depth], outer
}

func (r *reader) addSpace(lineBreak bool) {
	if r.now&inSkipped != 0 {
		return
	}
	space := " "
	if lineBreak {
		space = "\n"
	}
	r.text = appendText(r.text, r.blockStart, []byte(space), lineBreak && r.now&inPre != 0)
}

func (r *reader) endBlock() {
	if len(r.text) == r.blockStart {
		return
	}
	start := r.blockStart
	text := bytes.TrimRight(r.text[start:], " \t\n")
	trimmed := bytes.TrimLeft(text, "\n")
	if len(trimmed) > 0 {
		b := Block{Kind: r.kind(len(trimmed)), Hidden: r.now&inHidden != 0}
		switch b.Kind {
		case Heading:
			b.ID = r.headingID()
		case Term:
			b.ID = r.blockID
		}
		r.spans = append(r.spans, span{b, start + len(text) - len(trimmed), start + len(text), r.linked})
		r.blockID, r.blockIDAt, r.rowStart = "", 0, false
	}
	r.text = append(r.text, ' ') // parts the words of a link that holds several blocks
	r.blockStart, r.linked = len(r.text), 0
}

func (r *reader) kind(size int) Kind {
	switch {
	case r.now&inNav != 0:
		return Nav
	case r.now&inFooter != 0:
		return Footer
	case r.now&inPre != 0:
		return Code
	case r.now&inHeading != 0:
		return Heading
	case r.linked*10 >= size*8:
		return LinkList
	case r.now&inTerm != 0:
		return Term
	case r.rowStart && size <= longestRowLabel:
		return RowLabel
	}
	return Prose
}

// headingID returns the fragment for the heading that is ending: the one found on the way to it,
// or else that of the section whose first heading it is.
func (r *reader) headingID() string {
	id := r.blockID
	for i := len(r.open) - 1; i >= max(0, len(r.open)-searchDepth); i-- {
		if section := &r.open[i]; section.family == atom.Section {
			if id == "" {
				id = section.id
			}
			section.id = ""
			break
		}
	}
	return id
}

func (r *reader) finish() *Document {
	r.endLink()
	r.endBlock()
	doc, text := r.doc, string(r.text)
	doc.Blocks = make([]Block, 0, len(r.spans))
	for _, s := range r.spans {
		s.Text = text[s.start:s.end]
		doc.Blocks = appendBlock(doc.Blocks, s.Block)
	}
	if len(doc.Title) > 2*longBlock { // an unclosed <title> holds the whole page
		doc.Blocks = append(appendBlock(nil, Block{Text: doc.Title}), doc.Blocks...)
		doc.Title = ""
	}
	r.doc = nil
	return doc
}
