package crawl

import (
	"bytes"
	"errors"
	"path"
	"strings"
	"unicode/utf8"

	"websearch/internal/decode"
	"websearch/internal/extract"
)

// MaxPageSize is the largest page that is read, in bytes after decompression.
const MaxPageSize = 64 << 20

// format is a kind of file that can be indexed.
type format uint8

const (
	formatNone format = iota
	formatHTML
	formatMarkdown
	formatPlain
)

// formatOfName tells a file's format by its extension.
func formatOfName(name string) format {
	switch strings.ToLower(path.Ext(name)) {
	case ".html", ".htm", ".xhtml", ".shtml":
		return formatHTML
	case ".md", ".markdown", ".mdown", ".mkd", ".mdx":
		return formatMarkdown
	case ".txt", ".text", ".rst", ".adoc":
		return formatPlain
	}
	return formatNone
}

var errBinary = errors.New("holds binary data, not text")

// read turns a page's bytes into a document. A file on disk has no content type.
func (f format) read(body []byte, contentType string) (*extract.Document, error) {
	if f != formatHTML && !strings.Contains(strings.ToLower(contentType), "charset") && utf8.Valid(body) {
		contentType = "text/plain; charset=utf-8" // a <meta> in such a file is only an example
	}
	text := decode.Page(body, contentType)
	if bytes.Count(text[:min(len(text), 1024)], []byte{0}) > 4 { // a stray NUL does turn up in real text
		return nil, errBinary
	}
	switch f {
	case formatMarkdown:
		return extract.Markdown(text)
	case formatPlain:
		return extract.Plain(text), nil
	}
	return extract.HTML(text), nil
}
