package format

import (
	"bytes"
	"context"
	"path"
	"strings"
	"unicode/utf8"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/extract"
	"websearch/internal/format/html"
)

func readHTML(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	read := html.Read
	if extension(f) == ".xhtml" || strings.Contains(f.ContentType, "xhtml") {
		read = html.ReadXHTML
	}
	text, warning := decode.HTML(data, f.ContentType)
	d, err := readDecoded(ctx, read, text, warning)
	if err == nil {
		d.Encoding = decode.LinkEncoding(data, f.ContentType)
	}
	return d, err
}

// readDecoded calls the reader of a type that is text, unless the file is not text after all.
func readDecoded(ctx context.Context, read func(context.Context, []byte) (*doc.Document, error), text []byte, warning string) (*doc.Document, error) {
	if bytes.Count(text[:min(len(text), 1024)], []byte{0}) > 4 { // a stray NUL does turn up in real text
		return nil, doc.ErrBinary
	}
	d, err := read(ctx, text)
	if err == nil {
		d.Warning = warning
	}
	return d, err
}

func readMarkdown(_ context.Context, data []byte, f File) (*doc.Document, error) {
	text, err := decodePlain(data, f.ContentType)
	if err != nil {
		return nil, err
	}
	old, err := extract.Markdown(text)
	if err != nil {
		return nil, err
	}
	return extract.ToDoc(old), nil
}

func readText(_ context.Context, data []byte, f File) (*doc.Document, error) {
	text, err := decodePlain(data, f.ContentType)
	if err != nil {
		return nil, err
	}
	return extract.ToDoc(extract.Plain(text)), nil
}

func decodePlain(data []byte, contentType string) ([]byte, error) {
	if !strings.Contains(strings.ToLower(contentType), "charset") && utf8.Valid(data) {
		contentType = "text/plain; charset=utf-8" // a <meta> in such a file is only an example
	}
	return decodeText(data, contentType)
}

func decodeText(data []byte, contentType string) ([]byte, error) {
	text := decode.Page(data, contentType)
	if bytes.Count(text[:min(len(text), 1024)], []byte{0}) > 4 { // a stray NUL does turn up in real text
		return nil, doc.ErrBinary
	}
	return text, nil
}

func extension(f File) string { return strings.ToLower(path.Ext(baseName(f))) }
