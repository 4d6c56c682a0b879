// Package text reads plain text, and the light markup of reStructuredText, AsciiDoc and Org.
//
// They share most of their shape: paragraphs between blank lines, underlined headings, and lists
// that nest by indentation. Each syntax adds a few kinds of line to that, in a file of its own.
// Markup that is not understood stays as text, so no word is lost.
package text

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"websearch/internal/decode"
	"websearch/internal/doc"
)

// A Syntax is a way to mark up text.
type Syntax uint8

// The syntaxes.
const (
	Plain Syntax = iota // or whichever of the others the text shows itself to be in
	RST
	ADoc // AsciiDoc
	Org
)

const (
	// stepsPerCheck is how many blocks or marks are read between looks at the context.
	stepsPerCheck = 1024
	// longestTitleLine is the longest first line, in bytes, that is taken for a title.
	longestTitleLine = 120
)

type reader struct {
	ctx   context.Context
	err   error
	steps int

	b      *doc.Builder
	doc    *doc.Document
	syntax Syntax
	source []byte
	pos    int // of the first line that has not been read

	open       []container
	attached   bool     // the next block stays in the open containers, however it is indented
	adornments []string // of headings, in the order of their levels
	hasText    bool     // something has been shown
	hasHeading bool
}

var builders = sync.Pool{New: func() any { return new(doc.Builder) }}

// Read reads prose in UTF-8.
func Read(ctx context.Context, text []byte, syntax Syntax) (*doc.Document, error) {
	b, _ := builders.Get().(*doc.Builder)
	r := reader{ctx: ctx, b: b, doc: &doc.Document{Type: doc.Text}, syntax: syntax, source: tidy(text)}
	if syntax == Plain {
		r.syntax = r.guessSyntax()
	}
	for r.pos < len(r.source) && r.goesOn() {
		if l := r.lineAt(r.pos); l.isBlank() {
			r.pos = l.next
		} else {
			r.block(l)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	r.doc.Blocks, r.doc.Links = b.Finish(), b.Links()
	r.doc.Date = headerDate(r.source)
	builders.Put(b)
	return r.doc, nil
}

// ReadCode reads source code, or any other text whose spacing matters.
func ReadCode(ctx context.Context, text []byte) (*doc.Document, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var b doc.Builder
	b.Start(doc.Code, 0)
	b.Bytes(tidy(text))
	return &doc.Document{Type: doc.Text, Blocks: b.Finish()}, nil
}

// block reads the block that a line begins, and moves on by that line at least.
func (r *reader) block(l line) {
	switch {
	case r.syntax == RST && r.rstBlock(l):
	case r.syntax == ADoc && r.adocBlock(l):
	case r.syntax == Org && r.orgBlock(l):
	case r.underlinedHeading(l), r.markedHeading(l):
	case l.begins("```") && !bytes.ContainsAny(l.text[len("```"):], "` \t"):
		r.fenced(l, func(end line) bool { return string(end.text) == "```" })
	case l.isAdornment():
		r.begin(l, doc.Rule)
		r.b.End()
		r.pos = l.next
	default:
		r.paragraph(r.item(l))
	}
}

// goesOn counts a step, and reports whether the caller still wants the result.
func (r *reader) goesOn() bool {
	if r.steps%stepsPerCheck == 0 && r.err == nil {
		r.err = r.ctx.Err()
	}
	r.steps++
	return r.err == nil
}

// guessSyntax looks at the start of a text for lines that one syntax alone has. Manuals are often
// shipped as .txt files.
func (r *reader) guessSyntax() Syntax {
	const sample, sure, enough = 8 << 10, 2, 6
	var votes [Org + 1]int
	for l := r.lineAt(0); l.start < min(len(r.source), sample) && slices.Max(votes[:]) < enough; l = r.lineAt(l.next) {
		switch {
		case l.isBlank():
		case l.begins(".. ") && (l.begins(".. _") || bytes.Contains(l.text, []byte("::"))):
			votes[RST] += sure
		case l.begins("#+") && isLetter(at(l.text, 2)):
			votes[Org] += sure
		case l.indent == 0 && (isPreprocessorLine(l) || l.begins("[verse]") || l.begins("[source") || l.start == 0 && l.begins("= ")):
			votes[ADoc] += sure
		case l.ends("::") && !r.lineAt(l.next).isBlank():
			votes[ADoc] += sure
		case l.ends("::"):
			votes[RST]++
		case l.indent == 0 && string(l.text) == "+":
			votes[ADoc]++
		}
	}
	best := Plain
	for syntax, count := range votes {
		if count >= sure && count > votes[best] {
			best = Syntax(syntax)
		}
	}
	return best
}

func tidy(text []byte) []byte { return decode.WithoutColours(decode.WithLineFeeds(text)) }
