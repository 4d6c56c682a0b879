package index

import (
	"encoding/binary"
	"math"
)

// pagesPerMark is how many pages' positions lie between two marks.
const pagesPerMark = 32

// Postings lists the pages that have a term. On disk it is these columns, one after another:
//
//	pages      a uint16 each, ascending
//	body       a Weight each: how much the page's own text uses the term
//	boost      a Weight each: how much its title, headings and incoming links do
//	marks      for every 32nd page after the first, where its positions start
//	positions  for each page, an odd number that is twice the term's only position plus one, or
//	           an even number that is twice the size of what follows: the gaps between positions
//
// Both weights are zero where the term is only in boilerplate.
type Postings struct {
	Pages       []byte
	Body, Boost []byte

	file       *mappedFile
	marks, end int
}

func marksSize(pages int) int { return 4 * ((pages - 1) / pagesPerMark) }

// Postings opens a term's list. It includes deleted pages.
func (s *Segment) Postings(term Term) Postings {
	n := term.pages
	columns := s.file.read(term.offset, 4*n)
	return Postings{columns[:2*n], columns[2*n : 3*n], columns[3*n:], s.file, term.offset + 4*n, term.offset + term.size}
}

// Len returns the number of pages.
func (p *Postings) Len() int { return len(p.Body) }

// Page returns the number of the i-th page.
func (p *Postings) Page(i int) int { return int(binary.LittleEndian.Uint16(p.Pages[2*i:])) }

// Append adds a page to a list that is being worked out in memory. Such a list has no positions.
func (p *Postings) Append(page int, body, boost Weight) {
	p.Pages = binary.LittleEndian.AppendUint16(p.Pages, uint16(page))
	p.Body, p.Boost = append(p.Body, byte(body)), append(p.Boost, byte(boost))
}

// Seek returns the first index from i on whose page is not below page, and whether it is that page.
func (p *Postings) Seek(i, page int) (int, bool) {
	step := 1
	for i+step < p.Len() && p.Page(i+step) < page {
		i, step = i+step, step*4
	}
	for end := min(i+step, p.Len()); i < end; {
		if middle := (i + end) / 2; p.Page(middle) < page {
			i = middle + 1
		} else {
			end = middle
		}
	}
	return i, i < p.Len() && p.Page(i) == page
}

// AllPositions is a limit that no page reaches.
const AllPositions = math.MaxInt32

// Positions appends the term's first positions in the i-th page, up to a limit.
func (p *Postings) Positions(i, limit int, positions []int32) []int32 {
	marks := p.file.read(p.marks, marksSize(p.Len()))
	first := p.marks + len(marks)
	start, end, mark := first, p.end, i/pagesPerMark
	if mark > 0 {
		start = first + offsetAt(marks, mark-1)
	}
	if 4*mark < len(marks) {
		end = first + offsetAt(marks, mark)
	}
	data, at := p.file.read(start, end-start), 0
	for range i % pagesPerMark {
		at = skipPositions(data, at)
	}
	head, first := numberAt(data, at)
	if head&1 != 0 {
		return append(positions, head>>1)
	}
	var position, gap int32
	for gaps, at := data[first:skipPositions(data, at)], 0; at < len(gaps) && limit > 0; limit-- {
		gap, at = numberAt(gaps, at)
		position += gap
		positions = append(positions, position)
	}
	return positions
}

// skipPositions returns where the positions of one page end.
func skipPositions(data []byte, at int) int {
	head, at := numberAt(data, at)
	if head&1 != 0 {
		return at
	}
	return at + int(head>>1)
}

// A Count says how many pages have a term.
type Count struct {
	All int
	Own int // those that have it outside boilerplate
}

// Add adds other to c.
func (c *Count) Add(other Count) { c.All, c.Own = c.All+other.All, c.Own+other.Own }

// Count counts the pages that have a term. Deleted pages are left out, so that scores never
// depend on the history of an index.
func (s *Segment) Count(term Term) Count {
	count := Count{term.pages, term.pages - term.faint}
	if len(s.Deleted) == 0 {
		return count
	}
	postings := s.Postings(term)
	for i := range postings.Len() {
		if s.IsDeleted(postings.Page(i)) {
			count.All--
			if postings.Body[i]|postings.Boost[i] != 0 {
				count.Own--
			}
		}
	}
	return count
}
