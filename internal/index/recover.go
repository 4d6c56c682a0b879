package index

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"websearch/internal/doc"
)

// recoverManifest makes the manifest again from the latest catalog of each source. Segments that
// are newer than any catalog are put together by their labels, and files that say nothing are set aside.
func (w *Writer) recoverManifest() error {
	latest := w.sourcesOfCutManifest()
	var unknown []string
	for _, name := range filesWithSuffix(w.dir, catalogSuffix) {
		source, err := w.describe(name, describeCatalog, describeDamagedCatalog)
		if err != nil {
			return err
		}
		if source == nil {
			unknown = append(unknown, name)
		} else if known, ok := latest[source.Location]; !ok || source.Sequence > known.Sequence {
			latest[source.Location] = *source
		}
	}
	strays := map[string][]Source{}
	for _, name := range filesWithSuffix(w.dir, segmentSuffix) {
		source, err := w.describe(name, describeSegment, describeDamagedSegment)
		if err != nil {
			return err
		}
		if source == nil {
			unknown = append(unknown, name)
		} else if known, ok := latest[source.Location]; !ok || source.Sequence > known.Sequence {
			strays[source.Location] = append(strays[source.Location], *source)
		}
	}
	for location, parts := range strays {
		latest[location] = w.join(append(parts, latest[location]))
	}
	maps.DeleteFunc(latest, func(_ string, s Source) bool { return s.isRemoved(w.dir) })
	sources := slices.AppendSeq([]Source{}, maps.Values(latest))
	listed := namesOf(sources)
	var err error
	w.Strays, err = w.SetAside("", slices.DeleteFunc(unknown, func(name string) bool { return slices.Contains(listed, name) }))
	if err != nil {
		return err
	}
	w.Recovered = true
	return w.commit(sources)
}

// sourcesOfCutManifest returns the sources by location, if the manifest has lost no more than the end of its checksum.
func (w *Writer) sourcesOfCutManifest() map[string]Source {
	sources := map[string]Source{}
	data, _ := os.ReadFile(filepath.Join(w.dir, manifestName)) // the other files say as much
	body, sum, _ := bytes.Cut(data, []byte("\n"))
	var m Manifest
	if bytes.HasPrefix(checksumLine(append(slices.Clip(body), '\n')), sum) && json.Unmarshal(body, &m) == nil &&
		oldestReadable <= m.Version && m.Version <= FormatVersion {
		for _, source := range m.Sources {
			sources[source.Location] = source
		}
	}
	return sources
}

// describe returns the source that a file speaks of, or nil if the file is too damaged to say.
// A file that is whole and still makes no sense is of another format, and must not be swept.
func (w *Writer) describe(name string, read func(*mappedFile, File) (Source, error), readDamaged func([]byte, File) *Source) (*Source, error) {
	path := filepath.Join(w.dir, name)
	info, err := describeFile(path)
	if err != nil {
		return nil, err
	}
	fromRemains := func() (*Source, error) {
		data, err := readAround(path)
		return readDamaged(data, info), err
	}
	file, err := openMapped(path, info)
	if isDamage(err) {
		return fromRemains()
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.close() }()
	var source Source
	err = Guard(func() (err error) {
		source, err = read(file, info)
		return err
	})
	switch {
	case err == nil:
		return &source, nil
	case file.checkAll() != nil:
		return fromRemains()
	}
	return nil, fmt.Errorf("%s is whole, but in a format that this webSearch does not know; nothing was changed", path)
}

// describeCatalog returns a source as it was when the catalog was written.
func describeCatalog(file *mappedFile, info File) (Source, error) {
	head, _ := splitCatalog(file, info)
	return sourceOfHead(head, info)
}

func describeDamagedCatalog(data []byte, info File) *Source {
	head, _, _ := cutCatalog(data)
	source, err := sourceOfHead(head, info)
	if err != nil {
		return nil
	}
	return &source
}

func sourceOfHead(head []byte, info File) (Source, error) {
	manifest, err := decodeManifest(info.Name, head)
	if err != nil || len(manifest.Sources) != 1 {
		return Source{}, errors.Join(err, errors.ErrUnsupported)
	}
	source := manifest.Sources[0]
	source.Catalogs = append(source.Catalogs, info)
	return source, nil
}

// describeSegment returns a source that has this segment alone.
func describeSegment(file *mappedFile, info File) (source Source, err error) {
	s := &Segment{SegmentInfo: SegmentInfo{File: info}, file: file}
	if err := errors.Join(s.readDirectory(), json.Unmarshal(s.Label(), &source)); err != nil {
		return source, err
	}
	var described SegmentInfo
	if json.Unmarshal(s.whole("info"), &described) != nil { // format 2 has none
		described.Lang = s.Record(0).Packed().Lang()
	}
	s.Class, s.Analysis, s.Live = described.Class, described.Analysis, s.Pages
	for page := range s.Pages {
		s.Length += s.lengthOf(page)
	}
	source.Segments = []SegmentInfo{s.SegmentInfo}
	return source, nil
}

func describeDamagedSegment(data []byte, info File) *Source {
	source, class, ok := readHeader(data)
	if !ok {
		source, ok = findLabel(data)
		if tables := findTables(data, SegmentInfo{}); tables != nil {
			_ = Guard(func() error { return json.Unmarshal(tables.whole("info"), &class) }) // format 2 has none
		}
	}
	if !ok {
		return nil
	}
	source.Segments = []SegmentInfo{{File: info, Class: class}}
	return &source
}

// join makes one source of several parts, with the newest segments first. The latest copy of a URL stands.
func (w *Writer) join(parts []Source) Source {
	slices.SortStableFunc(parts, func(a, b Source) int { return b.Sequence - a.Sequence })
	whole, seen := parts[0], map[claim]bool{}
	whole.Segments, whole.Catalogs = nil, nil
	for _, part := range parts {
		for _, info := range part.Segments {
			if _, err := os.Stat(filepath.Join(w.dir, info.Name)); errors.Is(err, os.ErrNotExist) {
				continue // a newer one has taken it in
			}
			if segment, err := openSegment(w.dir, info); err == nil {
				_ = Guard(func() error { // a damaged segment is sorted out when it is repaired
					info = segment.Without(replacedPages(segment, seen))
					return nil
				})
				_ = segment.Close()
			}
			whole.Segments = append(whole.Segments, info)
		}
	}
	return whole
}

// A claim is what only one page of a source can have: a URL's current text, its earlier copy, or one text at it.
type claim struct {
	url     string
	earlier bool
	text    doc.ID
}

// replacedPages returns the pages of a segment whose claims newer ones have made, and adds its own.
func replacedPages(segment *Segment, seen map[claim]bool) (replaced []int) {
	for page := range segment.Pages {
		if segment.IsDeleted(page) {
			continue
		}
		id, _ := segment.Identity(page)
		address := segment.URL(page)
		place, text := claim{url: address, earlier: segment.Tier == Earlier}, claim{url: address, text: id}
		if seen[place] || seen[text] {
			replaced = append(replaced, page)
		}
		seen[place], seen[text] = true, true
	}
	return replaced
}

// describeFile returns what a manifest would say of a checked file, if the file is whole.
func describeFile(path string) (File, error) {
	in, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return File{}, err
	}
	var sum [crc32.Size]byte
	_, _ = in.ReadAt(sum[:], info.Size()-crc32.Size) // a file without one is refused when it is opened
	pages := (int(info.Size()) + pageSize + crc32.Size - 1) / (pageSize + crc32.Size)
	return File{Name: filepath.Base(path), Size: int(info.Size()) - pages*crc32.Size, Sum: binary.LittleEndian.Uint32(sum[:])}, nil
}
