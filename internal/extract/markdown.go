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
)

var markdown = sync.OnceValues(func() (parser.Parser, html.Renderer) {
	// Inline HTML is let through because the result is only read for its text, never shown.
	return parser.New(parser.WithExtensions(extension.NewTableParser())),
		html.New(html.WithExtensions(extension.NewTableHTMLRenderer()), html.WithUnsafe())
})

// Markdown reads CommonMark with tables. Front matter may give the title and the language.
func Markdown(text []byte) (*Document, error) {
	fields, text := frontMatter(text)
	var page bytes.Buffer
	reader, renderer := markdown()
	if err := renderer.Render(&page, text, reader.Parse(text)); err != nil {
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

// frontMatter splits off a leading YAML or TOML header and returns its one-line fields.
func frontMatter(text []byte) (fields map[string]string, rest []byte) {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	fence := string(bytes.TrimSpace(first))
	if fence != "---" && fence != "+++" {
		return nil, text
	}
	fields = map[string]string{}
	for line := range bytes.Lines(rest) {
		rest = rest[len(line):]
		if string(bytes.TrimSpace(line)) == fence {
			return fields, rest
		}
		if at := bytes.IndexAny(line, ":="); at > 0 && !bytes.ContainsAny(bytes.TrimRight(line[:at], " "), " \t") {
			fields[strings.ToLower(oneLine(line[:at]))] = strings.Trim(oneLine(line[at+1:]), `"'`)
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
