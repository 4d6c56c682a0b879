// Package format1 reads an index that webSearch 0.1.0 saved, so that it can be upgraded. It takes
// the sources, their pages and the stored text, and has no use for terms or postings. It shares no
// code with the current format, which is free to change.
//
// Numbers are unsigned varints, and a string is a number and that many bytes.
package format1

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"websearch/internal/source"
)

const (
	manifestName  = "websearch.manifest"
	segmentSuffix = ".segment"
	catalogSuffix = ".catalog"
)

// An Index is the table of contents of an index in format 1.
type Index struct {
	Sources []*Source `json:"sources"` // nil if there has never been one
	// Recovered is set when the manifest was damaged, and the catalogs were gone by.
	Recovered bool `json:"-"`
}

// A Source is a folder or a site.
type Source struct {
	Location string         `json:"location"`
	Options  source.Options `json:"options"`
	Private  bool           `json:"private"`
	Updated  time.Time      `json:"updated"`
	Catalog  listedFile     `json:"catalog"`
	Segments []listedFile   `json:"segments"`

	sharesSegments bool // they are all of the index's, since it is not known which are its own
}

type listedFile struct {
	Name    string `json:"name"`
	Pages   int    `json:"pages"`   // of a segment; 0 if that is not known
	Deleted []byte `json:"deleted"` // a bit for each page
}

// Open returns the index in dir, or nil if there is none in format 1.
func Open(dir string) (*Index, error) {
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil // whoever opens it as the current format will say what is wrong
	}
	// The manifest is a line of JSON, then a line with the CRC-32 of the first.
	end := bytes.IndexByte(data, '\n') + 1
	if end == 0 || !strings.HasPrefix(fmt.Sprintf("%08x\n", crc32.ChecksumIEEE(data[:end])), string(data[end:])) {
		return withoutManifest(dir)
	}
	if !bytes.HasPrefix(data, []byte(`{"version":1,`)) {
		return nil, nil
	}
	var index Index
	return &index, json.Unmarshal(data[:end], &index)
}

// withoutManifest takes each source from its newest catalog. Its texts may be in any segment.
func withoutManifest(dir string) (*Index, error) {
	entries, _ := os.ReadDir(dir)
	var sources []*Source
	var segments []listedFile
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), segmentSuffix) {
			segments = append(segments, listedFile{Name: entry.Name()})
		}
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), catalogSuffix) {
			file, err := readChecked(dir, entry.Name())
			if err != nil {
				return nil, err
			}
			if head, _, ok := readHead(file); ok {
				head.Spec.Updated, head.Spec.Catalog.Name = info.ModTime().UTC(), entry.Name()
				sources = append(sources, &head.Spec)
			}
		}
	}
	if sources == nil {
		return nil, nil
	}
	slices.SortFunc(sources, func(a, b *Source) int {
		return cmp.Or(strings.Compare(a.Location, b.Location), b.Updated.Compare(a.Updated))
	})
	sources = slices.CompactFunc(sources, func(a, b *Source) bool { return a.Location == b.Location })
	for _, s := range sources {
		s.Segments, s.Updated = segments, s.Updated.Truncate(time.Second)
		s.sharesSegments = len(sources) > 1
	}
	return &Index{Sources: sources, Recovered: true}, nil
}

// Files returns the names of the files that hold the sources.
func (x *Index) Files() (names []string) {
	for _, s := range x.Sources {
		names = append(names, s.Files()...)
	}
	return names
}

// Files returns the names of the files that hold the source.
func (s *Source) Files() []string {
	names := []string{s.Catalog.Name}
	for _, segment := range s.Segments {
		names = append(names, segment.Name)
	}
	return names
}
