// Package office reads documents, presentations and spreadsheets in Office Open XML (DOCX, PPTX,
// XLSX) and OpenDocument (ODT, ODP, ODS).
package office

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/zipped"
)

type node = zipped.Node

// Read reads an office file. What it holds decides its type, whatever its name.
func Read(ctx context.Context, file io.ReaderAt, size int64) (*doc.Document, error) {
	if err := checkCompoundFile(ctx, file, size); err != nil {
		return nil, err
	}
	f, err := zipped.Open(ctx, file, size)
	if err != nil {
		return nil, err
	}
	w := &writer{file: f}
	if f.Has(odfContent) || f.Has(odfManifest) {
		readODF(w)
	} else {
		readOOXML(w)
	}
	if f.Err() != nil {
		return nil, f.Err()
	}
	d := w.document
	if d.Blocks = w.out.Finish(); !slices.ContainsFunc(d.Blocks, func(b doc.Block) bool { return b.Text != "" }) {
		return nil, doc.ErrNoText
	}
	d.Title = cmp.Or(d.Title, w.shownTitle)
	d.Links = w.out.Links()
	return &d, nil
}

// checkCompoundFile refuses the container that Office used before 2007, and still uses for a file
// with a password.
func checkCompoundFile(ctx context.Context, file io.ReaderAt, size int64) error {
	const (
		signature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
		// The name of a stream, in UTF-16. Names are aligned, so none lies across two chunks.
		encrypted = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"
		chunkSize = 64 << 10
	)
	start := make([]byte, len(signature))
	if n, _ := file.ReadAt(start, 0); string(start[:n]) != signature { // an error comes again with the next read
		return nil
	}
	chunk := make([]byte, chunkSize)
	for offset := int64(0); offset < size && ctx.Err() == nil; offset += chunkSize {
		if n, _ := file.ReadAt(chunk, offset); bytes.Contains(chunk[:n], []byte(encrypted)) {
			return doc.ErrLocked
		}
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("%w: it is in the format of Office 97 to 2003", doc.ErrUnknownType))
}

// describe reads the metadata, for which both formats use Dublin Core.
func describe(d *doc.Document, meta *node) {
	if title := doc.Line(meta.First("title").Text()); !isDefaultTitle(title) {
		d.Title = title
	}
	d.Lang = doc.Line(meta.First("language").Text())
	d.Description = doc.Line(meta.First("subject").Text() + " " + meta.First("description").Text())
	lists := []string{meta.First("keywords").Text()}
	for keyword := range meta.All("keyword") {
		lists = append(lists, keyword.Text())
	}
	for keyword := range strings.FieldsFuncSeq(strings.Join(lists, ","), func(r rune) bool { return r == ',' || r == ';' }) {
		if keyword = doc.Line(keyword); keyword != "" && len(d.Keywords) < maxKeywords {
			d.Keywords = append(d.Keywords, keyword)
		}
	}
}

// isDefaultTitle knows the titles that programs fill in by themselves, such as "PowerPoint
// Presentation" and its translations.
func isDefaultTitle(title string) bool {
	const longest = len("Presentazione standard di PowerPoint")
	if strings.Contains(title, "PowerPoint") && len(title) <= longest {
		return true
	}
	return slices.Contains([]string{"word document", "slide 1", "untitled", "untitled document"}, strings.ToLower(title))
}
