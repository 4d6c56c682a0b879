// Package index stores sources as immutable segments under a manifest, and reads them back.
//
// A segment holds up to 65,535 pages of one source and one language, numbered in URL order.
// Numbers are unsigned varints, strings are a number and that many bytes, and offsets are
// little-endian uint32s from the start of the file. The sections are, in order:
//
//	records     for each page: text id (16 bytes), signature (8), Layout (string), Text
//	urls        each page's URL, with nothing between them
//	postings    for each term, see Postings
//	terms       blocks of 16 terms in byte order, see Terms
//	record ends an offset for the start of the first record and for the end of each
//	url ends    likewise
//	block ends  likewise, for the blocks of terms
//	heads       the first 8 bytes of each block's first term, padded with zeros
//	lengths     a Weight for each page: its words divided by 64
//	footer      the offset of record ends, the number of pages, the number of blocks of terms
//
// One page that says "tea tea" has a single term, whose postings are
//
//	00 00  50  00  06 80 01 01
//	page 0, body weight 2, no boost, three bytes of positions: 128, then 1 further on
//
// Page numbers and weights have fixed widths, so a search reads them straight from the mapped
// file, with nothing to decode and no skip list. docs/index-format.md covers the other files.
package index

import (
	"encoding/binary"
	"path/filepath"

	"websearch/internal/doc"
)

const (
	// MaxSegmentPages is what a 16-bit page number allows.
	MaxSegmentPages = 1<<16 - 1

	footerSize   = 12
	wordsPerUnit = 64                // of a page's length
	identitySize = len(doc.ID{}) + 8 // and a signature
)

// A Segment reads one segment file. Its methods panic on damage, so call them under Guard.
// The bytes that they return are valid until it is closed.
type Segment struct {
	SegmentInfo
	file *mappedFile

	recordEnds, urlEnds, blockEnds, heads, lengths int // offsets of those sections
	blocks                                         int
}

func openSegment(dir string, info SegmentInfo) (*Segment, error) {
	file, err := openMapped(filepath.Join(dir, info.Name), info.File)
	if err != nil {
		return nil, err
	}
	s := &Segment{SegmentInfo: info, file: file}
	err = Guard(func() error {
		footer := file.read(info.Size-footerSize, footerSize)
		if offsetAt(footer, 1) != info.Pages {
			return &DamageError{file.path, "it is not the file that was written"}
		}
		s.recordEnds, s.blocks = offsetAt(footer, 0), offsetAt(footer, 2)
		s.urlEnds = s.recordEnds + 4*(info.Pages+1)
		s.blockEnds = s.urlEnds + 4*(info.Pages+1)
		s.heads = s.blockEnds + 4*(s.blocks+1)
		s.lengths = s.heads + headSize*s.blocks
		return nil
	})
	if err != nil {
		_ = file.close()
		return nil, err
	}
	return s, nil
}

// Close unmaps the file.
func (s *Segment) Close() error { return s.file.close() }

// item returns entry i of the section whose ends are listed at table.
func (s *Segment) item(table, i int) []byte {
	ends := s.file.read(table+4*i, 8)
	return s.file.read(offsetAt(ends, 0), offsetAt(ends, 1)-offsetAt(ends, 0))
}

// URL returns a page's URL.
func (s *Segment) URL(page int) []byte { return s.item(s.urlEnds, page) }

// Lengths returns a Weight for each page, in proportion to its number of words.
func (s *Segment) Lengths() []byte { return s.file.read(s.lengths, s.Pages) }

// Identity returns the id of a page's text, and the signature that it was added with.
func (s *Segment) Identity(page int) (doc.ID, uint64) {
	head := s.file.read(s.recordStart(page), identitySize)
	return doc.ID(head), binary.LittleEndian.Uint64(head[len(doc.ID{}):])
}

// Text returns a page's text.
func (s *Segment) Text(page int) Text {
	c := cursor(s.item(s.recordEnds, page))
	c.take(identitySize)
	c.bytes()
	return Text(c)
}

// OpenPage returns a page's layout and title, and turns reader to its blocks. Unlike Text, it
// touches only the parts of a long page that are then read.
func (s *Segment) OpenPage(page int, reader *BlockReader) (Layout, string) {
	layout, end := s.file.stringAt(s.recordStart(page) + identitySize)
	head, frames := s.file.stringAt(end)
	reader.start(head, func(offset, size int) []byte { return s.file.read(frames+offset, size) })
	c := cursor(head)
	return layout, c.string()
}

func (s *Segment) recordStart(page int) int { return offsetAt(s.file.read(s.recordEnds+4*page, 4), 0) }
