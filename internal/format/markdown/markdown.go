// Package markdown reads CommonMark with GitHub's extensions, and notes as Obsidian writes them.
//
// It writes straight to a doc.Builder and builds no tree, so its time is linear in the size of the
// file, and it holds one paragraph at a time. Lines are sorted into blocks (blocks.go,
// containers.go, leaves.go), and the text of each is then searched for marks (inline.go) and
// written (write.go). A link may come before its definition, so a file that has definitions is
// sorted into blocks twice.
package markdown

import (
	"bytes"
	"context"
	"sync"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/format/html"
)

// stepsPerCheck is how many lines or marks are read between looks at the context.
const stepsPerCheck = 1024

type parser struct {
	ctx   context.Context
	err   error
	steps int

	b       *doc.Builder
	html    *html.Embedded
	source  []byte
	endTags html.EndTags // of source, once they are needed
	mdx     bool

	surveying   bool              // this pass only gathers definitions
	definitions map[string]string // addresses by label; a footnote's label begins with "^"
	slugs       map[string]int    // how often each has been given to a heading
	tags        []string
	hasTag      map[string]bool
	properties  fields // the front matter, which is shown last
	hidden      []byte // the comments of the current block

	blockState
	inlineState
}

// parsers lets a file use the memory of the one before it.
var parsers = sync.Pool{New: func() any { return &parser{b: new(doc.Builder)} }}

// Read reads a file in UTF-8.
func Read(ctx context.Context, text []byte) (*doc.Document, error) { return read(ctx, text, false) }

// ReadMDX is Read for a file that may also hold imports and JSX, which are left out.
func ReadMDX(ctx context.Context, text []byte) (*doc.Document, error) { return read(ctx, text, true) }

// Append adds a piece of Markdown, which has no front matter, to another kind of document.
func Append(ctx context.Context, b *doc.Builder, text []byte) error {
	p := parser{ctx: ctx, b: b}
	return p.parse(text)
}

func read(ctx context.Context, text []byte, mdx bool) (*doc.Document, error) {
	d := &doc.Document{Type: doc.Markdown}
	p, _ := parsers.Get().(*parser)
	text = p.frontMatter(d, decode.WithoutColours(decode.WithLineFeeds(text)))
	p.ctx, p.mdx = ctx, mdx || beginsWithImport(text)
	if err := p.parse(text); err != nil {
		return nil, err
	}
	d.Blocks, d.Links, d.Keywords = p.b.Finish(), p.b.Links(), append(d.Keywords, p.tags...)
	*p = parser{b: p.b, blockState: blockState{open: p.open, gathered: p.gathered},
		inlineState: inlineState{marks: p.marks, delimiters: p.delimiters, brackets: p.brackets}}
	parsers.Put(p)
	if d.Title == "" {
		d.Title = openingHeading(d.Blocks)
	}
	return d, nil
}

func (p *parser) parse(text []byte) error {
	p.source, p.html = text, html.NewEmbedded(p.b)
	p.latestStart = p.b.Len()
	if bytes.Contains(text, []byte("]:")) {
		p.surveying, p.definitions = true, map[string]string{}
		p.readLines()
		p.surveying = false
	}
	p.readLines()
	p.html.Leave(0)
	p.writeProperties(p.properties)
	p.b.End()
	p.html.BeginBlock()
	return p.err
}

// goesOn counts a step, and reports whether the caller still wants the result.
func (p *parser) goesOn() bool {
	if p.steps%stepsPerCheck == 0 && p.err == nil {
		p.err = p.ctx.Err()
	}
	p.steps++
	return p.err == nil
}
