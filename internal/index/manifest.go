package index

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// FormatVersion is the version of every file that this release writes.
const FormatVersion = 2

const manifestName = "websearch.manifest"

// ErrNoIndex means that nothing has been indexed in a directory.
var ErrNoIndex = errors.New("no index")

// ErrEmptied is the ErrNoIndex of an index whose last source has been removed.
var ErrEmptied error = emptied{}

type emptied struct{}

func (emptied) Error() string {
	return "the index has no sources; add one with `webSearch index FOLDER` or `webSearch index URL`"
}

func (emptied) Unwrap() error { return ErrNoIndex }

// A Manifest is the table of contents of an index. Replacing it is the only change that a
// reader ever sees.
type Manifest struct {
	Version int      `json:"version"`
	Sources []Source `json:"sources"` // nil until there has been one
}

// A Source is a folder or a site in an index.
type Source struct {
	Location string          `json:"location"`           // an absolute path, or a URL without credentials
	BaseURL  string          `json:"base_url,omitempty"` // what a folder's addresses begin with, if not file://
	Spec     json.RawMessage `json:"spec"`               // how it is refreshed, which is not the index's concern
	Updated  time.Time       `json:"updated"`
	Catalog  File            `json:"catalog"`
	Segments []SegmentInfo   `json:"segments"`
}

// SegmentInfo is all that a search must know about a segment before it opens it.
type SegmentInfo struct {
	File
	Lang    string  `json:"lang"`
	Pages   int     `json:"pages"`
	Live    int     `json:"live"`              // pages that are not deleted
	Length  float64 `json:"length"`            // the sum of the live pages' lengths
	Deleted []byte  `json:"deleted,omitempty"` // a bit for each page
}

// IsDeleted reports whether a page has been removed or replaced.
func (s *SegmentInfo) IsDeleted(page int) bool {
	return page/8 < len(s.Deleted) && s.Deleted[page/8]&(1<<(page%8)) != 0
}

// Without returns the segment's info with more pages deleted. Call it under Guard.
func (s *Segment) Without(pages []int) SegmentInfo {
	info := s.SegmentInfo
	info.Deleted = slices.Clone(info.Deleted)
	for _, page := range pages {
		info.Deleted = append(info.Deleted, make([]byte, max(0, page/8+1-len(info.Deleted)))...)
		info.Deleted[page/8] |= 1 << (page % 8)
		info.Live--
		info.Length -= float64(Weight(s.Lengths()[page]).Value())
	}
	return info
}

// Pages returns how many pages of the source can be found.
func (s *Source) Pages() int {
	pages := 0
	for _, segment := range s.Segments {
		pages += segment.Live
	}
	return pages
}

func (s *Source) files() []File {
	files := []File{s.Catalog}
	for _, segment := range s.Segments {
		files = append(files, segment.File)
	}
	return files
}

// DiskSize returns the bytes that the source takes in the index.
func (s *Source) DiskSize() int {
	size := 0
	for _, file := range s.files() {
		size += file.DiskSize()
	}
	return size
}

// The manifest is a line of JSON, then a line with the CRC-32 of the first.
func checksumLine(body []byte) []byte { return fmt.Appendf(nil, "%08x\n", crc32.ChecksumIEEE(body)) }

func encodeManifest(m *Manifest) ([]byte, error) {
	body, err := json.Marshal(m)
	body = append(body, '\n')
	return append(body, checksumLine(body)...), err
}

func decodeManifest(path string, data []byte) (*Manifest, error) {
	end := bytes.IndexByte(data, '\n') + 1
	if end == 0 || !bytes.Equal(data[end:], checksumLine(data[:end])) {
		return nil, &DamageError{path, "its checksum is wrong"}
	}
	var m Manifest
	err := json.Unmarshal(data[:end], &m)
	if m.Version > FormatVersion {
		return nil, fmt.Errorf("%s is in format %d, from a newer webSearch; this one reads format %d", path, m.Version, FormatVersion)
	}
	if err != nil || m.Version != FormatVersion {
		return nil, &DamageError{path, "it is malformed"}
	}
	return &m, nil
}

// readManifest returns the manifest and its bytes.
func readManifest(dir string) (*Manifest, []byte, error) {
	path := filepath.Join(dir, manifestName)
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		if len(filesWithSuffix(dir, catalogSuffix)) > 0 {
			return nil, nil, &DamageError{path, "it is missing"}
		}
		return nil, nil, noIndex(dir)
	} else if err != nil {
		return nil, nil, err
	}
	m, err := decodeManifest(path, data)
	return m, data, err
}

func noIndex(dir string) error {
	return fmt.Errorf("%w in %s yet; make one with `webSearch index FOLDER` or `webSearch index URL`", ErrNoIndex, dir)
}
