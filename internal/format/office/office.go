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
	f, err := open(ctx, file, size)
	if err != nil {
		return nil, err
	}
	w := &writer{ctx: ctx, file: f, packageState: packageState{seen: map[string]bool{}}}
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
		return nil, f.NoText()
	}
	if doc.IsPlaceholderTitle(d.Title, doc.Opening(d.Blocks)) {
		d.Title = cmp.Or(w.shownTitle, openingHeading(&d))
	}
	d.Links, d.Partial = w.out.Links(), f.Partial()
	return &d, nil
}

// open also takes the flat form of OpenDocument, which is one XML file.
func open(ctx context.Context, file io.ReaderAt, size int64) (*zipped.File, error) {
	var buffer [1 << 10]byte
	n, _ := file.ReadAt(buffer[:], 0) // an error comes again with the next read
	if start := buffer[:n]; !bytes.HasPrefix(start, []byte("PK")) && bytes.Contains(start, []byte("<office:document")) {
		return zipped.Wrap(ctx, odfContent, file, size)
	}
	return zipped.Open(ctx, file, size)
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
	d.Title = doc.ShortLine(meta.First("title").Text())
	for _, name := range []string{"modified", "date", "created", "creation-date"} {
		if text := meta.First(name).Text(); d.Date.IsZero() && !isStockDate(text) {
			d.Date = doc.FirstDate(text)
		}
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

// isStockDate knows the moments at which the blank files of Office and of common libraries were
// made. A program that fills one in leaves its dates as they are.
func isStockDate(text string) bool {
	const stock = "2006-08-16T00:00 2006-09-16T00:00 2015-06-05T18:17 2015-06-05T18:19 " + // Office
		"2013-12-23T23:15 2013-01-27T09:14 2013-01-27T09:15" // python-docx and python-pptx
	return len(text) >= len("2006-08-16T00:00") && strings.Contains(stock, text[:len("2006-08-16T00:00")])
}

// openingHeading returns the heading that a text begins with, in place of a title that a program
// made up. A text that declares no title goes by its file's name.
func openingHeading(d *doc.Document) string {
	first := &d.Blocks[0]
	if first.Kind != doc.Heading || first.Page > 0 || d.Title == "" {
		return ""
	}
	return doc.Line(first.Text)
}
