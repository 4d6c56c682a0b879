package index

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"websearch/internal/index/postings"
)

// FormatVersion is the version of every file that this release writes.
const FormatVersion = 3

// oldestReadable is the first format whose files this package opens. Its stored documents are
// those of today, so a source is upgraded by indexing them again.
const oldestReadable = 2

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

	tombstones []string // of the sources that the file lists, and Sources does not
}

// A Source is a folder or a site in an index.
type Source struct {
	Location    string          `json:"location"`           // an absolute path, or a URL without credentials
	BaseURL     string          `json:"base_url,omitempty"` // what a folder's addresses begin with, if not file://
	FollowLinks bool            `json:"follow_links,omitempty"`
	RealPath    string          `json:"real_path,omitempty"` // where Location led when it was read, if through a symbolic link
	Spec        json.RawMessage `json:"spec"`                // how it is refreshed, which is not the index's concern
	Updated     time.Time       `json:"updated"`
	Sequence    int             `json:"sequence"` // counts the times that its files have changed
	Catalogs    []File          `json:"catalogs"`
	Segments    []SegmentInfo   `json:"segments"`
}

// A Tier says what the pages of a segment are. Only the current ones are for anyone but the owner,
// so the others are kept apart, where a public search never looks. Saved indexes hold these numbers.
type Tier uint8

// The tiers.
const (
	Current  Tier = 0 // what its entries say now
	Earlier  Tier = 1 // what an entry said before it was gone, or lost most of its text
	NameOnly Tier = 2 // a file that has no text, such as a picture
)

// A Class is what all the pages of a segment have in common.
type Class struct {
	Lang string `json:"lang"`
	Tier Tier   `json:"tier,omitempty"`
}

// SegmentInfo is all that a search must know about a segment before it opens it.
type SegmentInfo struct {
	File
	Class
	Analysis string  `json:"analysis"` // the version of what made its terms and outlines
	Pages    int     `json:"pages"`
	Live     int     `json:"live"`              // pages that are not deleted
	Length   float64 `json:"length"`            // the sum of the live pages' lengths
	Deleted  []byte  `json:"deleted,omitempty"` // a bit for each page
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
		info.Length -= s.lengthOf(page)
	}
	return info
}

func (s *Segment) lengthOf(page int) float64 {
	return float64(postings.Length(s.Lengths()[page]).Words())
}

// Pages returns how many different current texts the source has.
func (s *Source) Pages() int { return s.Count(Current) }

// Count returns how many pages of a tier can be found.
func (s *Source) Count(tier Tier) (pages int) {
	for _, segment := range s.Segments {
		if segment.Tier == tier {
			pages += segment.Live
		}
	}
	return pages
}

func (s *Source) files() []File {
	files := slices.Clone(s.Catalogs)
	for _, segment := range s.Segments {
		files = append(files, segment.File)
	}
	return files
}

func namesOf(sources []Source) (names []string) {
	for _, source := range sources {
		for _, file := range source.files() {
			names = append(names, file.Name)
		}
	}
	return names
}

func byLocation(a, b Source) int { return strings.Compare(a.Location, b.Location) }

// Label returns what a segment says of the source that it was written for.
func (s *Source) Label() []byte {
	label, _ := json.Marshal(Source{Location: s.Location, BaseURL: s.BaseURL, Spec: s.Spec, Updated: s.Updated, Sequence: s.Sequence})
	return label
}

// tombstone names the empty file that stands for the source's removal. It goes by the source's
// own files, so it says nothing of a source that is added again.
func (s *Source) tombstone() string {
	sum := sha256.Sum256(fmt.Append(nil, s.files()))
	return hex.EncodeToString(sum[:nameDigits/2]) + removedSuffix
}

func (s *Source) isRemoved(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, s.tombstone()))
	return err == nil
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
	// What has passed its checksum is not damage, and must never be swept, whatever it says.
	var m Manifest
	switch err := json.Unmarshal(data[:end], &m); {
	case m.Version > FormatVersion:
		return nil, fmt.Errorf("%s is in format %d, from a newer webSearch; this one reads format %d", path, m.Version, FormatVersion)
	case m.Version > 0 && m.Version < oldestReadable:
		return nil, fmt.Errorf("%s is in format %d; run `webSearch status` to upgrade it", path, m.Version)
	case err != nil || m.Version < oldestReadable:
		return nil, fmt.Errorf("%s is in a format that this webSearch does not know", path)
	}
	return &m, nil
}

// readManifest returns the manifest and its bytes.
func readManifest(dir string) (*Manifest, []byte, error) {
	path := filepath.Join(dir, manifestName)
	data, err := robustio.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		if len(filesWithSuffix(dir, catalogSuffix, segmentSuffix)) > 0 {
			return nil, nil, &DamageError{path, "it is missing"}
		}
		return nil, nil, noIndex(dir)
	} else if err != nil {
		return nil, nil, err
	}
	m, err := decodeManifest(path, data)
	if err != nil {
		return nil, nil, err
	}
	m.Sources = slices.DeleteFunc(m.Sources, func(s Source) bool {
		removed := s.isRemoved(dir)
		if removed {
			m.tombstones = append(m.tombstones, s.tombstone())
		}
		return removed
	})
	return m, data, nil
}

// Sources lists the sources of the index in dir, and opens none of them.
func Sources(dir string) ([]Source, error) {
	manifest, _, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	return manifest.Sources, nil
}

// ReadManifest returns the manifest of the index in dir, which may be of an older format.
func ReadManifest(dir string) (*Manifest, error) {
	manifest, _, err := readManifest(dir)
	return manifest, err
}

// Exists reports whether dir holds an index, damaged or not. If not, the error says how to make one.
func Exists(dir string) error {
	sources, err := Sources(dir)
	if errors.Is(err, ErrNoIndex) || err == nil && len(sources) == 0 && len(filesWithSuffix(dir, journalSuffix))+len(SetAsideFiles(dir)) == 0 {
		return noIndex(dir)
	}
	return nil
}

// IsEmpty reports whether dir holds an index from which every source has been removed.
func IsEmpty(dir string) bool {
	sources, err := Sources(dir)
	return err == nil && len(sources) == 0
}

func noIndex(dir string) error {
	return fmt.Errorf("%w in %s yet; make one with `webSearch index FOLDER` or `webSearch index URL`", ErrNoIndex, dir)
}
