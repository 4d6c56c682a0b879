package extract

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"golang.org/x/net/html/atom"
)

var markdown = sync.OnceValues(func() (parser.Parser, html.Renderer) {
	// Inline HTML is let through because the result is only read for its text, never shown.
	return parser.New(parser.WithExtensions(extension.NewTableParser())),
		html.New(html.WithExtensions(extension.NewTableHTMLRenderer()), html.WithUnsafe())
})

// Markdown reads CommonMark with tables. Front matter may give the title and the language.
// A file that would take time out of all proportion to its size is read as plain text.
func Markdown(whole []byte) (*Document, error) {
	fields, text := frontMatter(withLineFeeds(whole))
	var page bytes.Buffer
	reader, renderer := markdown()
	if hasCostlyLines(text) {
		return Plain(whole), nil
	}
	tree := reader.Parse(text)
	if isCostlyTree(tree, text) {
		return Plain(whole), nil
	}
	if err := renderer.Render(&page, text, tree); err != nil {
		return nil, fmt.Errorf("reading Markdown: %w", err)
	}
	doc := readHTML(page.Bytes(), true)
	if title := fields["title"]; title != "" {
		doc.Title = title
	}
	doc.Lang = fields["lang"]
	if description := fields["description"]; description != "" {
		doc.Blocks = append(appendBlock(nil, Block{Text: description}), doc.Blocks...)
	}
	nameHeadings(doc.Blocks)
	return doc, nil
}

// frontMatter splits off a leading YAML or TOML header and returns its fields.
func frontMatter(text []byte) (fields map[string]string, rest []byte) {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	fence := string(bytes.TrimSpace(first))
	if fence != "---" && fence != "+++" {
		return nil, text
	}
	fields = map[string]string{}
	var key string // of the latest field
	var folded []byte
	for line := range bytes.Lines(rest) {
		rest = rest[len(line):]
		if folded != nil && isSpace(line[0]) {
			folded = append(folded, line...)
			continue
		} else if folded != nil {
			fields[key], folded = oneLine(folded), nil
		}
		if string(bytes.TrimSpace(line)) == fence {
			return fields, rest
		}
		if at := bytes.IndexAny(line, ":="); at > 0 && !bytes.ContainsAny(bytes.TrimRight(line[:at], " "), " \t") {
			key = strings.ToLower(oneLine(line[:at]))
			if fields[key] = strings.Trim(oneLine(line[at+1:]), `"'`); strings.Trim(fields[key], ">|+-") == "" {
				folded = []byte{} // the value is on the indented lines below
			}
		} else if len(fields) == 0 && hasWord(line) && line[0] != '#' {
			break // a horizontal rule above ordinary text
		}
	}
	return nil, text
}

// nameHeadings gives headings the fragments that GitHub and most site generators give them.
func nameHeadings(blocks []Block) {
	seen := map[string]int{}
	for i := range blocks {
		block := &blocks[i]
		if block.Kind != Heading || block.ID != "" {
			continue
		}
		id := strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
				return unicode.ToLower(r)
			}
			return -1
		}, block.Text)
		block.ID = id
		if n := seen[id]; n > 0 && id != "" {
			block.ID += "-" + strconv.Itoa(n)
		}
		seen[id]++
	}
}

// closedRawTags tells a script from a sentence that mentions <script>, which would hide all after it.
func closedRawTags(page []byte) map[atom.Atom]bool {
	closed := map[atom.Atom]bool{}
	for rest, more := page, true; more; {
		_, rest, more = bytes.Cut(rest, []byte("</"))
		name, _, _ := bytes.Cut(rest[:min(len(rest), len("plaintext>"))], []byte(">"))
		if len(name) < len("xmp") {
			continue
		}
		if tag := atom.Lookup(bytes.ToLower(name)); holdsRawText(tag) {
			closed[tag] = true
		}
	}
	return closed
}
