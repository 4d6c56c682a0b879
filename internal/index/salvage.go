package index

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"sync/atomic"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
)

// Remains are what is left of a damaged segment.
type Remains struct {
	// Tables reads the segment with no regard for its checksums, or is nil if its end is lost.
	// Nothing that it says can be trusted alone. It is not to be closed.
	Tables *Segment

	data []byte
	root string
	tier Tier
}

// A Salvaged is something that looks like a document.
type Salvaged struct {
	*doc.Document
	Lang string
	// Entries are set if its record is whole and has a trailer, and have only URL and LastSeen.
	// Otherwise the document may be garbled, and its Number too low.
	Entries []doc.Entry
	Number  int
}

// ReadRemains reads a damaged segment of a source. A missing one has nothing.
func (w *Writer) ReadRemains(source Source, info SegmentInfo) (*Remains, error) {
	data, err := readAround(filepath.Join(w.dir, info.Name))
	return &Remains{Tables: findTables(data, info), data: data, root: source.root(), tier: info.Tier}, err
}

// readAround reads a file, and leaves zeros where the disk will not. A missing file is empty.
func readAround(path string) ([]byte, error) {
	in, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	for at := 0; at < len(data) && !errors.Is(err, io.EOF); at += pageSize {
		_, err = in.ReadAt(data[at:min(at+pageSize, len(data))], int64(at))
	}
	return data, nil
}

// findTables looks for a segment's directory by its first entry, which is that of the documents at offset 0.
func findTables(data []byte, info SegmentInfo) *Segment {
	start := bytes.LastIndex(data, []byte("docs\x00\x00\x00\x00"))
	if start < 0 {
		return nil
	}
	const mostSections = 64 // what follows the last is checksums, which name no section
	entries := min((len(data)-start)/entrySize, mostSections)
	file := &mappedFile{path: info.Name, content: data, checked: make([]atomic.Bool, pageCount(len(data)))}
	for page := range file.checked {
		file.checked[page].Store(true)
	}
	s := &Segment{SegmentInfo: info, file: file, directory: data[start : start+entries*entrySize]}
	if Guard(s.openSections) != nil || s.Pages > MaxSegmentPages || s.rowSize <= typeAt {
		return nil
	}
	return s
}

// findLabel returns the source that the label at a segment's end names, if that is there.
func findLabel(data []byte) (source Source, ok bool) {
	// The location is there twice, the second time in the spec, so a damaged one shows.
	start := len(data)
	for range 2 {
		start = max(bytes.LastIndex(data[:start], []byte(`{"location":"`)), 0)
	}
	if json.NewDecoder(bytes.NewReader(data[start:])).Decode(&source) != nil {
		return source, false
	}
	var spec struct{ Location string }
	ok = json.Unmarshal(source.Spec, &spec) == nil && spec.Location == source.Location
	return source, ok
}

// Documents yields each document that can be found. It needs no table and no checksum but a record's own.
func (r *Remains) Documents() iter.Seq[Salvaged] {
	return func(yield func(Salvaged) bool) {
		number := 0
		for at := r.firstRecord(); at < len(r.data); {
			documents, end := r.readRecord(at)
			t, isWhole := readTrailer(r.data, at, end, r.root, r.tier)
			if isWhole && len(t.pages) == len(documents) {
				number = t.first
			} else {
				t = trailer{pages: make([][]doc.Entry, len(documents))}
			}
			for i, d := range documents {
				d.Entries, d.Number = t.pages[i], number
				number++
				if d.Document != nil && !yield(d) {
					return
				}
			}
			// After a whole record comes another, whatever has become of its mark.
			if t.end > 0 {
				at = t.end
			} else {
				at = r.nextMark(at + 1)
			}
		}
	}
}

func (r *Remains) firstRecord() int {
	if _, _, ok := readHeader(r.data); ok {
		lines := bytes.SplitAfterN(r.data, []byte("\n"), 4)
		return len(r.data) - len(lines[len(lines)-1])
	}
	return 0 // as in format 2
}

func (r *Remains) nextMark(from int) int {
	skipped := bytes.Index(r.data[from:], []byte(store.RecordMark))
	if skipped < 0 {
		return len(r.data)
	}
	return from + skipped
}

// readRecord returns the documents of the record at a place, with nil for any that makes no sense, and where it ends.
func (r *Remains) readRecord(at int) (documents []Salvaged, end int) {
	end = len(r.data)
	for more := true; more; {
		var found Salvaged
		more = false
		_ = Guard(func() error {
			record := store.OpenRecord(codec.Of(r.data), at, len(r.data)-at, len(documents))
			more = !record.IsLast && len(documents) < store.MostShared
			if len(documents) == 0 {
				end = record.End()
			}
			packed := record.Packed()
			found = Salvaged{Document: packed.Unpack(), Lang: packed.Lang()}
			return nil
		})
		documents = append(documents, found)
	}
	return documents, end
}

// ReadDamagedCatalogs is OpenSource.ReadCatalogs with no regard for checksums. The data may end
// early, or with more than was written.
func (w *Writer) ReadDamagedCatalogs(source Source, read func(version int, data []byte)) error {
	for _, file := range source.Catalogs {
		data, err := readAround(filepath.Join(w.dir, file.Name))
		if err != nil {
			return err
		}
		if head, rest, ok := cutCatalog(data); ok {
			version := FormatVersion
			if bytes.HasPrefix(head, []byte(`{"version":2,`)) {
				version = 2
			}
			read(version, rest)
		}
	}
	return nil
}

// cutCatalog is splitCatalog for unchecked bytes.
func cutCatalog(data []byte) (head, rest []byte, ok bool) {
	if len(data) < codec.OffsetSize || codec.OffsetAt(data, 0) > len(data)-codec.OffsetSize {
		return nil, nil, false
	}
	end := codec.OffsetSize + codec.OffsetAt(data, 0)
	return data[codec.OffsetSize:end], data[end:], true
}
