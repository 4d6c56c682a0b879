package index

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// recoverManifest makes the manifest again from the latest catalog of each source. A source whose
// catalogs are lost as well is put together from the labels of its segments.
func (w *Writer) recoverManifest() error {
	latest := map[string]Source{}
	for _, name := range filesWithSuffix(w.dir, catalogSuffix) {
		source, err := w.describe(name, describeCatalog)
		if err != nil {
			return err
		}
		if source != nil && source.Sequence >= latest[source.Location].Sequence {
			latest[source.Location] = *source
		}
	}
	strays := map[string][]Source{}
	for _, name := range filesWithSuffix(w.dir, segmentSuffix) {
		source, err := w.describe(name, describeSegment)
		if err != nil {
			return err
		}
		if source != nil && latest[source.Location].Catalogs == nil {
			strays[source.Location] = append(strays[source.Location], *source)
		}
	}
	for location, parts := range strays {
		latest[location] = w.join(parts)
	}
	maps.DeleteFunc(latest, func(_ string, s Source) bool { return s.isRemoved(w.dir) })
	w.Recovered = true
	return w.commit(slices.AppendSeq([]Source{}, maps.Values(latest)))
}

// describe returns the source that a file speaks of, or nil if the file is too damaged to say.
// A file that is whole and still makes no sense is of another format, and must not be swept.
func (w *Writer) describe(name string, read func(*mappedFile, File) (Source, error)) (*Source, error) {
	path := filepath.Join(w.dir, name)
	info, err := describeFile(path)
	if err != nil {
		return nil, err
	}
	file, err := openMapped(path, info)
	if isDamage(err) {
		return nil, nil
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
		return nil, nil
	}
	return nil, fmt.Errorf("%s is whole, but in a format that this webSearch does not know; nothing was changed", path)
}

// describeCatalog returns a source as it was when the catalog was written.
func describeCatalog(file *mappedFile, info File) (Source, error) {
	head, _ := splitCatalog(file, info)
	manifest, err := decodeManifest(file.path, head)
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

// join makes one source of several that have a segment each. The latest copy of a URL stands.
func (w *Writer) join(parts []Source) Source {
	slices.SortStableFunc(parts, func(a, b Source) int { return b.Sequence - a.Sequence })
	whole, seen := parts[0], map[string]bool{}
	whole.Segments = nil
	for _, part := range parts {
		info := part.Segments[0]
		if segment, err := openSegment(w.dir, info); err == nil {
			_ = Guard(func() error { // a damaged segment is sorted out when it is repaired
				var replaced []int
				for page := range segment.Pages {
					address := fmt.Sprint(segment.Tier == Earlier, string(segment.URL(page)))
					if seen[address] {
						replaced = append(replaced, page)
					}
					seen[address] = true
				}
				info = segment.Without(replaced)
				return nil
			})
			_ = segment.Close()
		}
		whole.Segments = append(whole.Segments, info)
	}
	return whole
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
