package index

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"websearch/internal/index/codec"
)

// WriteCatalog writes a further catalog of a source that is otherwise ready for Put, and returns
// the source with it. The index knows nothing of what write writes. Before that it puts the size
// of a manifest and that manifest, which lists this source alone, so that a lost one can be made again.
func (w *Writer) WriteCatalog(source Source, write func(io.Writer) error) (Source, error) {
	head, err := encodeManifest(&Manifest{Version: FormatVersion, Sources: []Source{source}})
	if err != nil {
		return source, err
	}
	out, err := w.create(catalogSuffix)
	if err != nil {
		return source, err
	}
	out.add(append(codec.AppendOffset(nil, len(head)), head...))
	err = write(out)
	file, finishErr := out.finish()
	source.Catalogs = append(slices.Clip(source.Catalogs), file)
	return source, cmp.Or(err, finishErr)
}

// splitCatalog returns a catalog's manifest, and where the rest begins.
func splitCatalog(file *mappedFile, info File) (head []byte, rest int) {
	size := min(codec.OffsetAt(file.read(0, codec.OffsetSize), 0), info.Size)
	return file.read(codec.OffsetSize, size), codec.OffsetSize + size
}

// ReadCatalogs passes read what was written to each catalog of the source, the oldest first,
// and the format that it was written in. The bytes are valid during the call.
func (s *OpenSource) ReadCatalogs(read func(version int, data []byte) error) error {
	return Guard(func() error {
		err := s.catalogDamage
		for i := 0; i < len(s.catalogs) && err == nil; i++ {
			file, info := s.catalogs[i], s.Catalogs[i]
			head, start := splitCatalog(file, info)
			var manifest *Manifest
			manifest, err = decodeManifest(file.path, head)
			if err == nil {
				err = read(manifest.Version, file.read(start, info.Size-start))
			}
		}
		return err
	})
}

// OpenJournal opens a source's file of work in progress, which outlasts the Writer.
func (w *Writer) OpenJournal(location string) (*os.File, error) {
	file, err := createPrivate(w.journalPath(location))
	if errors.Is(err, os.ErrExist) {
		return os.OpenFile(w.journalPath(location), os.O_RDWR, 0)
	}
	return file, err
}

// CreateScratch makes a file that is cleared away with the Writer.
func (w *Writer) CreateScratch() (*os.File, error) { return w.createFile(scratchSuffix) }

func (w *Writer) journalPath(location string) string {
	sum := sha256.Sum256([]byte(location))
	return filepath.Join(w.dir, hex.EncodeToString(sum[:nameDigits/2])+journalSuffix)
}
