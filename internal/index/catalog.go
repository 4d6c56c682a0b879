package index

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"websearch/internal/doc"
	"websearch/internal/extract"
)

// journalLife is how long the journal of an interrupted run is kept.
const journalLife = 7 * 24 * time.Hour

// WriteCatalog writes a source's catalog for Put to commit. The index checks its bytes, and
// knows nothing of what they mean.
func (w *Writer) WriteCatalog(write func(io.Writer) error) (File, error) {
	out, err := w.create(catalogSuffix)
	if err != nil {
		return File{}, err
	}
	err = write(out)
	file, finishErr := out.finish()
	return file, errors.Join(err, finishErr)
}

// ReadCatalog passes read the bytes of the source's catalog, which are valid during the call.
// It does nothing if the source has no catalog.
func (s *OpenSource) ReadCatalog(read func(data []byte) error) error {
	if s.catalog == nil {
		return nil
	}
	return Guard(func() error { return read(s.catalog.read(0, s.Catalog.Size)) })
}

// OpenJournal opens a source's file of work in progress, which outlasts the Writer.
func (w *Writer) OpenJournal(location string) (*os.File, error) {
	return os.OpenFile(w.journalPath(location), os.O_RDWR|os.O_CREATE, 0o600)
}

// CreateScratch makes a file that is cleared away with the Writer.
func (w *Writer) CreateScratch() (*os.File, error) { return w.createFile(scratchSuffix) }

func (w *Writer) journalPath(location string) string {
	sum := sha256.Sum256([]byte(location))
	return filepath.Join(w.dir, hex.EncodeToString(sum[:nameDigits/2])+journalSuffix)
}

// EncodeText returns the identity of a document and, unless have knows it, the text to store.
func EncodeText(d *doc.Document, have func(doc.ID) bool) (doc.ID, Text) {
	return encodeText(extract.FromDoc(d), have)
}
