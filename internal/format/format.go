// Package format is the one table from a file's name and media type to its reader.
package format

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/extract"
	"websearch/internal/fetch"
)

// MaxSize is the largest page that is read, in bytes after decompression.
const MaxSize = 64 << 20

// A File is what is known of something before it is read.
type File struct {
	Name        string // a path with forward slashes, or a URL
	ContentType string // the header, if a server sent one
	Served      bool   // it came from a server
	AnyText     bool   // the user asked for this file, so any text is welcome
}

// An Item is one document of a file.
type Item struct {
	URL string // empty for the file itself; an archive's pages have their own
	Doc *doc.Document
	Err error // why an archive's page could not be read
}

// ReaderOf names the reader of a file and its version, and reports whether there is one. A page
// records the name either way.
func ReaderOf(f File) (reader string, ok bool) {
	t := typeOf(f)
	return string(t) + "/1", t != ""
}

// IsCurrent reports whether a page that recorded this reader would be read the same way now.
func IsCurrent(reader string) bool { return strings.HasSuffix(reader, "/1") }

func typeOf(f File) doc.Type {
	var byName doc.Type
	name := f.Name
	if f.Served {
		name, _, _ = strings.Cut(name, "?")
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".html", ".htm", ".xhtml", ".shtml":
		byName = doc.HTML
	case ".md", ".markdown", ".mdown", ".mkd", ".mdx":
		byName = doc.Markdown
	case ".txt", ".text", ".rst", ".adoc":
		byName = doc.Text
	}
	switch fetch.MediaType(f.ContentType) {
	case "text/html", "application/xhtml+xml":
		return doc.HTML
	case "text/markdown", "text/x-markdown":
		return doc.Markdown
	case "text/plain", "text/x-rst":
		if byName == doc.Markdown {
			return byName
		}
		return doc.Text
	case "application/octet-stream":
		return byName
	case "":
		if byName == "" && f.Served {
			return doc.HTML
		}
		return byName
	}
	return ""
}

// Read passes each document of a file to yield, and stops at the first error of either.
// An error that is not a damaged file's is one of those in doc, or body's.
func Read(_ context.Context, f File, body io.Reader, yield func(Item) error) error {
	data, err := io.ReadAll(io.LimitReader(body, MaxSize))
	if err != nil {
		return err
	}
	t, contentType := typeOf(f), f.ContentType
	if t != doc.HTML && !strings.Contains(strings.ToLower(contentType), "charset") && utf8.Valid(data) {
		contentType = "text/plain; charset=utf-8" // a <meta> in such a file is only an example
	}
	text := decode.Page(data, contentType)
	if bytes.Count(text[:min(len(text), 1024)], []byte{0}) > 4 { // a stray NUL does turn up in real text
		return doc.ErrBinary
	}
	var old *extract.Document
	switch t {
	case doc.Markdown:
		old, err = extract.Markdown(text)
	case doc.Text:
		old = extract.Plain(text)
	case doc.HTML:
		old = extract.HTML(text)
	default:
		err = errors.New("no reader takes it")
	}
	if err != nil {
		return err
	}
	d := extract.ToDoc(old)
	d.Type = t
	return yield(Item{Doc: d})
}
