// Package html reads a web page, however broken.
//
// It makes one pass over the tokens and builds no tree, which would cost twice the time and fail
// on deep nesting. A stack of open elements is enough to tell what a text belongs to.
package html

import (
	"bytes"
	"cmp"
	"context"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
)

const (
	// tokensPerCheck is how many tokens are read between looks at the context.
	tokensPerCheck = 4096
	// longestTitle is more than any real one. An unclosed <title> holds the whole page.
	longestTitle = 2048
)

type reader struct {
	*doc.Builder
	doc *doc.Document

	open   []element
	floor  int     // how many of open no tag may close; see Embedded
	now    setting // that of the innermost element
	styled uint16  // a bit for each doc.Style that an open element has pushed

	fresh    bool      // a block has ended, and the next has no text yet
	anchored bool      // the heading or term that is being read has an anchor of its own
	ended    neighbour // the element that has just ended, if no text has come since
	href     []byte    // of the latest link
	sawTitle bool
	isNote   bool // its pictures keep their addresses
	hasTable bool
	frames   []frameRange
	feet     []footRange
	math     formulaTree
	picture  picture
	label    string // of the item that has no text yet
	icon     string // the label of the first icon in the current table cell

	scanner    *htmltoken.Scanner
	lookahead  int      // how many more bytes may be read twice
	preClasses []string // those that the page's own style sheet gives "white-space: pre"
	dateRank   dateRank // of the date that the document has so far

	previous, next doc.Link // the pages beside this one in a book
}

var builders = sync.Pool{New: func() any { return new(doc.Builder) }}

// Read reads a page in UTF-8.
func Read(ctx context.Context, page []byte) (*doc.Document, error) {
	return read(ctx, page, bytes.HasPrefix(page, []byte("<?xml")))
}

// ReadXHTML is Read for a page that is known to be XML.
func ReadXHTML(ctx context.Context, page []byte) (*doc.Document, error) { return read(ctx, page, true) }

// Append adds the text of a page to another kind of document.
func Append(ctx context.Context, b *doc.Builder, page []byte) error {
	r := reader{Builder: b, doc: new(doc.Document), fresh: true}
	err := r.readTokens(ctx, page, false)
	b.End()
	return err
}

func (r *reader) readTokens(ctx context.Context, page []byte, isXML bool) error {
	defer r.popTo(0)
	s := r.scan(page)
	for count := 0; ; count++ {
		if count%tokensPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if s.CDATA = isXML || r.now.is(inSVG|inMath); !s.Next() {
			return nil
		}
		r.token(&s.Token)
	}
}

func read(ctx context.Context, page []byte, isXML bool) (*doc.Document, error) {
	builder, _ := builders.Get().(*doc.Builder)
	r := reader{Builder: builder, doc: &doc.Document{Type: doc.HTML}, fresh: true}
	if err := r.readTokens(ctx, page, isXML); err != nil {
		return nil, err
	}
	d := r.doc
	d.Blocks, d.Links = r.Finish(), r.Links()
	builders.Put(builder)

	markFrames(d.Blocks, r.frames)
	if r.hasTable {
		moveFeet(d.Blocks, r.feet)
		d.Blocks = withoutLayoutTables(d.Blocks)
	}
	d.Blocks = withPageTurns(d.Blocks, r.previous, r.next)
	if d.Title == "" {
		d.Title = firstHeading(d.Blocks)
	}
	return d, nil
}

// scan begins to read a page, or a piece of one.
func (r *reader) scan(page []byte) *htmltoken.Scanner {
	const rereadings = 4
	r.scanner, r.lookahead = htmltoken.NewScanner(page), rereadings*len(page)
	return r.scanner
}

func (r *reader) token(t *htmltoken.Token) {
	if t.Tag == 0 && t.Kind != html.TextToken && bytes.HasSuffix(t.Name, []byte(":math")) { // as books write it
		t.Tag = atom.Math
	}
	if len(r.math.open) > 0 && r.takesForFormula(t) {
		return
	}
	switch t.Kind {
	case html.TextToken:
		r.text(t.Text)
	case html.EndTagToken:
		r.endTag(t.Tag)
	default:
		r.startTag(t)
	}
}

func (r *reader) text(text []byte) {
	if r.now.is(inSkipped | inTitle | inLineNumber) {
		if r.now.is(inSkipped) {
			r.skippedText(text)
			return
		}
		if r.now.is(inTitle) && r.takesTitle(text) {
			return
		}
		if r.now.is(inLineNumber) && len(bytes.Trim(text, "0123456789.: \t\r\n\u00a0")) == 0 {
			return
		}
		r.now.flags &^= inLineNumber // it is the code itself that has such a class
	}
	if !isBlank(text) {
		r.beginText()
		if r.now.is(inSVG) {
			r.beginDiagramText()
		}
	} else if r.fresh && r.now.is(inPre) {
		r.Start(doc.Code, 0)
		r.fresh = false
	}
	if r.now.flags&(inLines|inPre) == inLines {
		r.lines(text)
	} else {
		r.Bytes(text)
	}
}

// skippedText takes what is of use in a script or a style sheet.
func (r *reader) skippedText(text []byte) {
	switch {
	case r.now.is(inLinkedData):
		r.noteLinkedData(text)
	case r.open[len(r.open)-1].family == atom.Style:
		r.noteStyleSheet(text)
	}
}

// takesTitle reports whether the text of a <title> is done with. If not, it is the page's text.
func (r *reader) takesTitle(text []byte) bool {
	if r.now.is(inSVG) {
		r.picture.title = cmp.Or(r.picture.title, doc.ShortLine(text))
		return true
	}
	if r.sawTitle {
		return true
	}
	if data, ok := bytes.CutPrefix(bytes.TrimSpace(text), []byte("<![CDATA[")); ok {
		text = bytes.TrimSuffix(data, []byte("]]>"))
	}
	r.sawTitle = true
	if title := doc.Line(text); len(title) <= longestTitle {
		r.doc.Title = title
		return true
	}
	return false
}

// beginText readies the block for text. Waiting for the text keeps an empty hidden element from
// cutting a paragraph in two.
func (r *reader) beginText() {
	r.ended = neighbour{}
	role, hidden := r.now.role(), r.now.is(inHidden)
	if !r.fresh && role == r.Role && hidden == r.Hidden {
		return
	}
	r.Start(r.now.kind, int(r.now.level))
	r.Role, r.Hidden, r.fresh = role, hidden, false
	r.RightToLeft = r.now.is(inRightToLeft)
	if r.label != "" {
		r.Label(r.label)
		r.label = ""
	}
}

func (r *reader) endBlock() {
	r.End()
	r.fresh, r.ended = true, neighbour{}
}

// show adds what a start tag puts on the page by itself.
func (r *reader) show(t *htmltoken.Token, attrs *attributes) {
	switch t.Tag {
	case atom.Br:
		r.LineBreak()
	case atom.Hr:
		r.beginText()
		r.Start(doc.Rule, 0)
		r.endBlock()
	case atom.Img:
		r.image(t)
	case atom.Embed:
		r.player(t, attrs)
	case atom.Input:
		if !attrs.hidden && r.isTickBox(t) {
			r.text([]byte(Checkbox(t.Attr("checked") != nil)))
		}
	}
}

// isTickBox takes the box of a task or of a table's cell. Others work a page's menus and forms.
func (r *reader) isTickBox(t *htmltoken.Token) bool {
	if kind := t.Attr("type"); !is(kind, "checkbox") && !is(kind, "radio") {
		return false
	}
	return r.now.is(inCell) || r.innermost(atom.Li) >= 0 && t.Attr("disabled") != nil
}

// Checkbox is the text that stands for the box of a task.
func Checkbox(done bool) string {
	if done {
		return "☑ "
	}
	return "☐ "
}

// firstHeading looks outside the menus, and prefers a heading that is not hidden.
func firstHeading(blocks []doc.Block) (title string) {
	for i := range blocks {
		block := &blocks[i]
		if block.Kind != doc.Heading || i+1 < len(blocks) && blocks[i+1].Continued {
			continue
		}
		if block.Role == doc.Content && !block.Hidden {
			return doc.Line(block.Text)
		} else if title == "" && block.Role == doc.Content {
			title = doc.Line(block.Text)
		}
	}
	return title
}

func isBlank(text []byte) bool {
	for _, c := range text {
		if c > ' ' {
			return false
		}
	}
	return true
}
