// Package index stores sources as immutable segments under a manifest, and reads them back.
// It knows nothing of where pages come from, or of what their words are worth.
//
// A segment holds up to 65,535 pages of one source and one Class, numbered in URL order. A page is a
// text with all the entries that share it, and goes by the URL of the first. A segment is a
// run of sections, and ends with a directory: for each section a tag of four letters, its offset
// and its size, and then the number of sections. A reader passes over tags that it does not know.
//
//	docs  a header, and the records of the pages' documents, each with a trailer; see store and trailer.go
//	urls  each page's URL, without the start that all share
//	pref  that start
//	ents  each page's entries; see AppendEntries
//	ttls  each page's title as it is listed, where that is not the document's own
//	outl  each page's Outline
//	rows  for each page its id (16 bytes), signature (8), packed size (4), type (1) and, if it has a text, Fingerprint
//	lens  for each page its postings.Length
//	typs  the types that rows refer to, with a space after each
//	stem  a table from each stem to its list; see terms and postings
//	sigs  the signatures of that table; see terms. SIGS has those of the next. Both may be missing
//	word  a table from each folded word that is not its own stem to that stem
//	dgst  the pages by the digests of their keys, names and texts; see PagesWithDigest
//	info  as JSON, its Class and the version of the analysis that made it
//	labl  a few bytes that the writer chose
//
// The items of docs, urls, ents, ttls and outl lie end to end, and a section with the same tag in capitals
// has the offset of each and of their end; both are missing if all are empty. A table's values are in such a section too.
package index

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"sort"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/index/postings"
	"websearch/internal/index/store"
	"websearch/internal/index/terms"
)

const (
	// MaxSegmentPages is the most pages that a segment holds.
	MaxSegmentPages = postings.MaxPages

	tagSize   = 4
	entrySize = tagSize + 2*codec.OffsetSize

	// Places in a row.
	signatureAt   = len(doc.ID{})
	sizeAt        = signatureAt + 8
	typeAt        = sizeAt + codec.OffsetSize
	fingerprintAt = typeAt + 1
)

// A Segment reads one segment file. Its methods panic on damage, so call them under Guard.
// The bytes that they return are valid until it is closed.
type Segment struct {
	SegmentInfo
	file      *mappedFile
	directory []byte

	docs, urls, entries, titles, outlines column
	urlPrefix                             string
	digests                               codec.Section
	digestRows                            int
	stems, words                          table
	rows, lengths                         codec.Section
	rowSize                               int
	types                                 []string
}

// A column has an item for each page.
type column struct {
	items, ends codec.Section
	isEmpty     bool
}

func (c column) place(page int) (offset, size int) {
	ends := c.ends(codec.OffsetSize*page, 2*codec.OffsetSize)
	return codec.OffsetAt(ends, 0), codec.OffsetAt(ends, 1) - codec.OffsetAt(ends, 0)
}

func (c column) item(page int) []byte {
	if c.isEmpty {
		return nil
	}
	return c.items(c.place(page))
}

type table struct {
	terms.Table
	values codec.Section
}

func openSegment(dir string, info SegmentInfo) (*Segment, error) {
	file, err := openMapped(filepath.Join(dir, info.Name), info.File)
	if err != nil {
		return nil, err
	}
	s := &Segment{SegmentInfo: info, file: file}
	if err := Guard(s.readDirectory); err != nil {
		_ = file.close()
		return nil, err
	}
	return s, nil
}

func (s *Segment) readDirectory() error {
	end := s.Size - codec.OffsetSize
	size := entrySize * codec.OffsetAt(s.file.read(end, codec.OffsetSize), 0)
	s.directory = s.file.read(end-size, size)
	return s.openSections()
}

func (s *Segment) openSections() error {
	for tag, c := range map[string]*column{"docs": &s.docs, "urls": &s.urls, "ents": &s.entries, "ttls": &s.titles, "outl": &s.outlines} {
		items, size := s.section(tag)
		c.items, c.isEmpty = items, size == 0
		c.ends, _ = s.section(strings.ToUpper(tag))
	}
	for tag, t := range map[string]*table{"stem": &s.stems, "word": &s.words} {
		t.Table = terms.Open(s.section(tag))
		t.values, _ = s.section(strings.ToUpper(tag))
	}
	s.lengths, s.Pages = s.section("lens")
	s.rows, s.rowSize = s.section("rows")
	s.rowSize /= max(s.Pages, 1) // a row may gain a field at its end
	s.digests, s.digestRows = s.section("dgst")
	s.digestRows /= digestRowSize
	s.urlPrefix = string(s.whole("pref"))
	s.types = strings.Split(string(s.whole("typs")), " ")
	return nil
}

// section returns the section with a tag, and its size. One that is missing is empty.
func (s *Segment) section(tag string) (codec.Section, int) {
	var start, size int
	for entry := s.directory; len(entry) > 0; entry = entry[entrySize:] {
		if string(entry[:tagSize]) == tag {
			start, size = codec.OffsetAt(entry[tagSize:], 0), codec.OffsetAt(entry[tagSize:], 1)
		}
	}
	file := s.file
	return func(offset, n int) []byte {
		if offset < 0 || offset+n > size {
			panic(&DamageError{file.path, "an offset is out of range"})
		}
		return file.read(start+offset, n)
	}, size
}

func (s *Segment) whole(tag string) []byte {
	read, size := s.section(tag)
	return read(0, size)
}

// Close unmaps the file.
func (s *Segment) Close() error { return s.file.close() }

// Label returns the bytes that the segment was started with.
func (s *Segment) Label() []byte { return s.whole("labl") }

// URL returns a page's URL.
func (s *Segment) URL(page int) string { return s.urlPrefix + string(s.urls.item(page)) }

// AppendURL appends a page's URL.
func (s *Segment) AppendURL(out []byte, page int) []byte {
	return append(append(out, s.urlPrefix...), s.urls.item(page)...)
}

// Title returns the title that a page is listed under, or nothing if that is its document's own.
func (s *Segment) Title(page int) []byte { return s.titles.item(page) }

// Outline returns a page's Outline, for Outline.Read.
func (s *Segment) Outline(page int) []byte { return s.outlines.item(page) }

// Record opens a page's document. A page that has only a name has none.
func (s *Segment) Record(page int) store.Record {
	// Of the pages that share a record, the first has it as its item, and the others have nothing.
	first := page
	offset, size := s.docs.place(first)
	for size == 0 {
		first--
		offset, size = s.docs.place(first)
	}
	return store.OpenRecord(s.docs.items, offset, size, page-first)
}

// Lengths returns a postings.Length for each page.
func (s *Segment) Lengths() []byte { return s.lengths(0, s.Pages) }

func (s *Segment) row(page int) []byte { return s.rows(page*s.rowSize, s.rowSize) }

// Identity returns the id of a page's document, and the signature that it was added with.
func (s *Segment) Identity(page int) (doc.ID, uint64) {
	row := s.row(page)
	return doc.ID(row), binary.LittleEndian.Uint64(row[signatureAt:])
}

// PackedSize returns the size of a page's document when inflated.
func (s *Segment) PackedSize(page int) int { return codec.OffsetAt(s.row(page)[sizeAt:], 0) }

// Type returns the type of a page's document.
func (s *Segment) Type(page int) doc.Type {
	if n := int(s.row(page)[typeAt]); n < len(s.types) {
		return doc.Type(s.types[n])
	}
	return ""
}

// Fingerprint returns a page's fingerprint.
func (s *Segment) Fingerprint(page int) Fingerprint {
	return ReadFingerprint(s.row(page)[fingerprintAt:])
}

// PageAt returns the number of the live page with a URL.
func (s *Segment) PageAt(url string) (int, bool) {
	rest, ok := strings.CutPrefix(url, s.urlPrefix)
	page := sort.Search(s.Pages, func(page int) bool { return string(s.urls.item(page)) >= rest })
	return page, ok && page < s.Pages && string(s.urls.item(page)) == rest && !s.IsDeleted(page)
}

// List opens a stem's list, if any page has the stem.
func (s *Segment) List(stem string) (postings.List, bool) {
	value, ok := s.stems.Find(stem)
	if !ok {
		return postings.List{}, false
	}
	return postings.Open(s.stems.values, value.Offset, value.Size), true
}

// Census counts the live pages of a list. Deleted pages are left out, so that scores never depend
// on the history of an index.
func (s *Segment) Census(list *postings.List, cursor *postings.Cursor) postings.Census {
	census := list.Census
	if len(s.Deleted) == 0 {
		return census
	}
	cursor.Reset(list)
	for block, first := 0, 0; block < cursor.Blocks(); block, first = block+1, cursor.LastPage(block) {
		marks := s.Deleted[min(first/8, len(s.Deleted)):min(cursor.LastPage(block)/8+1, len(s.Deleted))]
		if bytes.Count(marks, []byte{0}) == len(marks) {
			continue
		}
		for _, page := range cursor.Pages(block) {
			if s.IsDeleted(int(page)) && cursor.Seek(int(page)) {
				census.Add(cursor.Counts(), -1)
			}
		}
	}
	return census
}
