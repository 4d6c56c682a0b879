package format

import (
	"bytes"
	"context"
	"path"
	"strings"

	"websearch/internal/decode"
	"websearch/internal/doc"
	"websearch/internal/format/csv"
	"websearch/internal/format/html"
	"websearch/internal/format/man"
	"websearch/internal/format/markdown"
	"websearch/internal/format/notebook"
	"websearch/internal/format/text"
	"websearch/internal/format/typeset"
)

const (
	proseExtensions   = ".txt .text .rst .adoc .asciidoc .org .pod .rdoc .textile .readme .changelog"
	texExtensions     = ".tex .ltx"
	texinfoExtensions = ".texi .texinfo .txi"
	docBookExtensions = ".xml .sgml .dbk .docbook"
	roffExtensions    = ".ms .me .mm .mom .roff"
)

func readHTML(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	read := html.Read
	if extension(f) == ".xhtml" || strings.Contains(f.ContentType, "xhtml") {
		read = html.ReadXHTML
	}
	decoded, warning := decode.HTML(data, f.ContentType)
	d, err := readDecoded(ctx, read, decoded, warning)
	if err == nil {
		d.Encoding = decode.LinkEncoding(data, f.ContentType)
	}
	return d, err
}

func readMarkdown(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	switch extension(f) {
	case ".mdx":
		return readPlain(ctx, markdown.ReadMDX, data, f)
	case ".canvas":
		return readPlain(ctx, markdown.ReadCanvas, data, f)
	}
	return readPlain(ctx, markdown.Read, data, f)
}

func readCSV(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	return readPlain(ctx, csv.Read, data, f)
}

func readText(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	if read := typesetReader(baseName(f), data); read != nil {
		return readPlain(ctx, read, data, f)
	}
	if isSourceCode(f, data) {
		return readPlain(ctx, text.ReadCode, data, f)
	}
	syntax := text.Plain
	switch path.Ext(strings.TrimSuffix(strings.ToLower(baseName(f)), ".txt")) { // Sphinx publishes x.rst as x.rst.txt
	case ".rst":
		syntax = text.RST
	case ".adoc", ".asciidoc":
		syntax = text.ADoc
	case ".org":
		syntax = text.Org
	}
	read := func(ctx context.Context, decoded []byte) (*doc.Document, error) {
		return text.Read(ctx, decoded, syntax)
	}
	return readPlain(ctx, read, data, f)
}

// typesetReader returns the reader of a file that a book or a paper is typeset from, or nil.
// Programs and their data share some of these extensions.
func typesetReader(name string, data []byte) textReader {
	switch ending, start := strings.ToLower(path.Ext(name)), data[:min(len(data), startLength)]; {
	case listed(texExtensions, ending):
		return typeset.ReadTeX
	case listed(texinfoExtensions, ending):
		return typeset.ReadTexinfo
	case listed(docBookExtensions, ending) && typeset.IsDocBook(start):
		return typeset.ReadDocBook
	case listed(roffExtensions, ending) && man.IsPaper(start):
		return man.ReadPaper
	}
	return nil
}

func readMan(ctx context.Context, data []byte, f File) (*doc.Document, error) {
	return readPlain(ctx, man.Read, data, f)
}

func readNotebook(ctx context.Context, data []byte, _ File) (*doc.Document, error) {
	return notebook.Read(ctx, data)
}

// isSourceCode reports whether a file is read only because the user asked for it, and is named or
// begins like a program or its data.
func isSourceCode(f File, data []byte) bool {
	if !f.AnyText || listed(proseExtensions, extension(f)) || isProseName(baseName(f)) {
		return false
	}
	return !hasNoType(baseName(f)) || isProgram(baseName(f), data)
}

func isProgram(name string, start []byte) bool {
	return bytes.HasPrefix(start, []byte("#!")) || strings.HasSuffix(name, "file") // Makefile
}

// A textReader reads UTF-8.
type textReader func(ctx context.Context, decoded []byte) (*doc.Document, error)

func readPlain(ctx context.Context, read textReader, data []byte, f File) (*doc.Document, error) {
	decoded, warning := decode.Plain(data, f.ContentType)
	return readDecoded(ctx, read, decoded, warning)
}

// readDecoded calls a reader, unless the file is not text after all.
func readDecoded(ctx context.Context, read textReader, decoded []byte, warning string) (*doc.Document, error) {
	if bytes.Count(decoded[:min(len(decoded), 1024)], []byte{0}) > 4 { // a stray NUL does turn up in real text
		return nil, doc.ErrBinary
	}
	d, err := read(ctx, decoded)
	if err == nil {
		d.Warning = warning
	}
	return d, err
}

func extension(f File) string { return strings.ToLower(path.Ext(baseName(f))) }
