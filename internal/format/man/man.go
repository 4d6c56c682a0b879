// Package man reads manual pages: as much of the roff language as their generators use, the man
// and mdoc macros, and tbl tables.
//
// Each line has its strings and registers filled in (expand.go), and is then a request
// (roff.go), a macro (macros.go, mdoc.go) or text (text.go). Text gathers in a paragraph until
// something ends it, because only what follows it tells a term from prose (layout.go).
package man

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"websearch/internal/decode"
	"websearch/internal/doc"
)

// The limits of one page, with its macros and strings expanded. bash(1) has 12,000 lines in 350 kB.
const (
	maxSteps   = 1_000_000 // lines, table cells and changes of font
	maxBytes   = 64 << 20  // read and written
	maxNesting = 100
	maxLine    = 1 << 20

	stepsPerCheck = 1024 // how often a cancelled context is noticed
)

type parser struct {
	ctx context.Context
	err error // once it is set, no more lines are read

	steps, bytes, nesting int

	in        *input
	defined   map[string]string // macros and strings, which roff does not tell apart
	registers map[string]int
	translate map[rune]rune
	elses     []bool // for each .ie, whether its .el is to run

	layout
	mdoc mdocState

	afterLine     func() // what a macro does with the next line of text
	name, section string
	include       string
	date          time.Time
}

// Read reads a page from its text in UTF-8. No other file is opened, so a page that only includes
// another with .so has no blocks, and names that page in Refresh, as it was written: "man3/printf.3".
func Read(ctx context.Context, text []byte) (*doc.Document, error) {
	p := newParser(ctx)
	d, err := p.read(text)
	if err == nil && len(d.Blocks) > 0 {
		p.describe(d)
	}
	return d, err
}

func newParser(ctx context.Context) *parser {
	return &parser{ctx: ctx, err: ctx.Err(), defined: map[string]string{}, registers: map[string]int{}}
}

func (p *parser) read(text []byte) (*doc.Document, error) {
	p.run(strings.TrimPrefix(string(decode.WithLineFeeds(text)), "\uFEFF"), nil)
	p.flush()
	if p.err != nil {
		return nil, p.err
	}
	d := &doc.Document{Type: doc.Man, Blocks: p.out.Finish()}
	if len(d.Blocks) == 0 {
		if p.include == "" {
			return nil, doc.ErrNoText
		}
		d.Refresh = p.include
		return d, nil
	}
	d.Links, d.Date = p.out.Links(), p.date
	return d, nil
}

// IsName reports whether a file is named as pages are, like printf.3 or CA.pl.1ssl. So are old
// logs and libraries, and only IsPage can tell those apart.
func IsName(name string) bool {
	extension := path.Ext(name)
	return extension != name && isSection([]byte(strings.TrimPrefix(extension, "."))) && extension != ".7z"
}

// IsPage reports whether a file has a line that only a page would have.
func IsPage(data []byte) bool {
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		if line[0] != '.' {
			continue
		}
		switch name, _ := cutName(string(bytes.TrimSpace(line[1:]))); name {
		case "TH", "SH", "Dd", "Dt", "Sh", "so":
			return true
		}
	}
	return false
}

// spend counts work against the limits, and reports whether to go on.
func (p *parser) spend(steps, bytes int) bool {
	before := p.steps
	p.steps += steps
	p.bytes += bytes
	switch {
	case p.err != nil:
	case p.steps > maxSteps:
		p.exceed("%d lines, cells and changes of font", maxSteps)
	case p.bytes > maxBytes:
		p.exceed("%d MB with its macros expanded", maxBytes>>20)
	case before/stepsPerCheck != p.steps/stepsPerCheck:
		p.err = p.ctx.Err()
	}
	return p.err == nil
}

// enter goes one level deeper if that is allowed. Then leave must follow.
func (p *parser) enter() bool {
	if p.nesting == maxNesting {
		p.exceed("%d macros or strings inside one another", maxNesting)
	}
	if p.err != nil {
		return false
	}
	p.nesting++
	return true
}

func (p *parser) leave() { p.nesting-- }

func (p *parser) exceed(format string, limit int) {
	if p.err == nil {
		p.err = fmt.Errorf("%w of %s", doc.ErrTooLarge, fmt.Sprintf(format, limit))
	}
}

// describe fills in the title, aliases and description.
func (p *parser) describe(d *doc.Document) {
	var names []string
	names, d.Description = nameSection(d.Blocks)
	// The heading is by custom in capitals, so the spelling comes from the list of names.
	name, heading := p.name, letters(p.name)
	own := slices.Index(names, name)
	if own < 0 {
		own = slices.IndexFunc(names, func(n string) bool { return letters(n) == heading })
	}
	switch {
	case own >= 0:
		name = names[own]
	case len(names) == 1 || len(names) > 0 && name == "":
		name = names[0]
	case name == strings.ToUpper(name):
		name = strings.ToLower(name)
	}
	if aliases := slices.DeleteFunc(names, func(n string) bool { return n == name }); len(aliases) > 0 {
		d.Aliases = aliases
	}
	if d.Title = name; name != "" && p.section != "" {
		d.Title += "(" + p.section + ")"
	}
}

// nameSection reads "cp, mv - copy or move" from the first section, whose heading differs by language.
func nameSection(blocks []doc.Block) (names []string, summary string) {
	first := slices.IndexFunc(blocks, func(b doc.Block) bool { return b.Kind == doc.Heading })
	if first < 0 || first+1 == len(blocks) {
		return nil, ""
	}
	var text strings.Builder
	for i, block := range blocks[first+1:] {
		if i > 0 && !block.Continued {
			break
		}
		text.WriteString(block.Text)
	}
	for line := range strings.Lines(text.String()) {
		words := strings.Fields(line)
		dash := slices.IndexFunc(words, func(word string) bool { return strings.Trim(word, "-–—−") == "" })
		if dash < 1 {
			break
		}
		for name := range strings.SplitSeq(strings.Join(words[:dash], " "), ",") {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
		if summary == "" {
			summary = strings.Join(words[dash+1:], " ")
		}
	}
	return names, summary
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
