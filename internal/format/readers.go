package format

import (
	"bytes"
	"context"
	"strings"
	"unicode/utf8"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/extract"
)

func readHTML(_ context.Context, data []byte, f File) (*doc.Document, error) {
	text, err := decodeText(data, f.ContentType)
	if err != nil {
		return nil, err
	}
	return extract.ToDoc(extract.HTML(text)), nil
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
