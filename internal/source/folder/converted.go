package folder

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/source/folder/convert"
)

// readerOf makes a file's converter a part of its reader, so that a change to either is seen.
func (f *folder) readerOf(relative string, isMailbox bool) (reader string, converter *convert.Converter, readable bool) {
	converter = f.converters.For(relative)
	reader, readable = format.ReaderOf(f.describeFile(&file{relative: relative, converter: converter, isMailbox: isMailbox}))
	switch {
	case converter == nil:
		return reader, nil, readable
	case readable:
		return reader + "+" + converter.Name(), converter, true
	}
	return converter.Name(), converter, true
}

// describeFile is describe for a file that is about to be read. One that has a converter is not
// taken for plain text, which would leave RTF as its source code.
func (f *folder) describeFile(file *file) format.File {
	about := f.describe(file.relative)
	about.AnyText = about.AnyText && file.converter == nil
	about.MayBeMailbox = file.isMailbox
	return about
}

// gaveNoText reports whether a file is one for a converter to try.
func gaveNoText(contents source.Contents) bool {
	if _, isDisk := errors.AsType[*fs.PathError](contents.Err); isDisk || errors.Is(contents.Err, doc.ErrDeleted) {
		return false
	}
	if d := contents.Doc; d != nil {
		return d.Mail == nil && !slices.ContainsFunc(d.Blocks, func(b doc.Block) bool { return doc.HasWord(b.Text) })
	}
	return len(contents.Members) == 0
}

// convert returns what a file's converter makes of it. Without a document, the file's page has been
// settled. Converting can take minutes, so a file whose times alone have changed keeps its text.
func (f *folder) convert(ctx context.Context, file *file, body *io.SectionReader) (*doc.Document, error) {
	page, digest := file.page, sha256.New()
	if _, err := io.Copy(digest, io.NewSectionReader(body, 0, body.Size())); err != nil {
		f.fail(page, err)
		return nil, nil
	}
	version := hex.EncodeToString(digest.Sum(nil)[:sha256.Size/2])
	if previous := f.session.Previous.At(page.URL); previous != nil && previous.Details().Version == version && previous.Reader == page.Reader {
		same := *previous
		same.Stamp, same.Trail = page.Stamp, page.Trail
		*page = same
		return nil, nil
	}
	d, err := file.converter.Read(ctx, f.path(file.relative))
	if err != nil {
		f.fail(page, err)
	}
	if !errors.Is(err, doc.ErrTryAgain) && page.Cause != source.Unreachable {
		page.Edit().Version = version
	}
	if own, ok := doc.TypeNamed(strings.TrimPrefix(path.Ext(file.relative), ".")); ok && d != nil {
		d.Type = own // a scan is still a PDF, whose pages a link can name
	}
	return d, ctx.Err()
}

const (
	noteScans = "some PDFs have no text, and may be scans; docs/converters.md has a recipe that reads them with Tesseract"
	noteOld   = "some old office files (.doc, .xls or .rtf) were not read; docs/converters.md has recipes for them"
)

// converterNotes points to the recipes for the files that have no converter, and could do with one.
func (f *folder) converterNotes() (notes []string) {
	for _, page := range f.pages {
		if page.State != source.Skipped || !page.ByName {
			continue
		}
		note := ""
		switch strings.ToLower(path.Ext(page.URL)) {
		case ".pdf":
			if page.Cause == source.NoText {
				note = noteScans
			}
		case ".doc", ".xls", ".rtf":
			note = noteOld
		}
		if note == "" || slices.Contains(notes, note) {
			continue
		}
		if relative, _ := f.fileOf(page); f.converters.For(relative) == nil {
			notes = append(notes, note)
		}
	}
	slices.Sort(notes)
	return notes
}
