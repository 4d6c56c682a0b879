package index

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
)

// Salvage passes found whatever looks like a document in a damaged segment. It uses no table and no
// checksum, so it works on a file that has been cut short. The caller must check each document
// against an id that it knows.
func (w *Writer) Salvage(segment SegmentInfo, found func(*doc.Document) error) error {
	data, err := readAround(filepath.Join(w.dir, segment.Name), segment.Size)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return salvage(data, found)
}

// readAround reads the start of a file, and leaves zeros where the disk will not.
func readAround(path string, size int) ([]byte, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data := make([]byte, size)
	for at := 0; at < size && !errors.Is(err, io.EOF); at += pageSize {
		_, err = in.ReadAt(data[at:min(at+pageSize, size)], int64(at))
	}
	return data, nil
}

func salvage(data []byte, found func(*doc.Document) error) error {
	copy(data, store.RecordMark) // a segment begins with a record, whatever has become of its mark
	for at := 0; ; at += len(store.RecordMark) {
		skipped := bytes.Index(data[at:], []byte(store.RecordMark))
		if skipped < 0 {
			return nil
		}
		at += skipped
		for n, more := 0, true; more; n++ {
			var d *doc.Document
			more = false
			damage := Guard(func() error {
				record := store.OpenRecord(codec.Of(data), at, len(data)-at, n)
				more = !record.IsLast
				d = record.Packed().Unpack()
				return nil
			})
			if damage != nil {
				continue
			}
			if err := found(d); err != nil {
				return err
			}
		}
	}
}
