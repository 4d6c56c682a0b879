package index

import "websearch/internal/extract"

// A Layout says which positions each block of a page takes, so that the best passage can be
// chosen without inflating any text. It is the position where the first block starts, then for
// each block its count of positions times 16, plus its kind, plus 8 if it is boilerplate.
type Layout []byte

const boilerplateBit = 8

// NewLayout returns a layout whose first block will start at a position.
func NewLayout(start int) Layout { return appendNumber(nil, start) }

// Append adds a block that takes some positions.
func (l Layout) Append(kind extract.Kind, boilerplate bool, positions int) Layout {
	code := positions<<4 | int(kind)
	if boilerplate {
		code |= boilerplateBit
	}
	return appendNumber(l, code)
}

// A Span is a place in a Layout: one block. A copy can be moved on without moving the original.
type Span struct {
	Block      int
	Start, End int32 // its positions

	code   int32
	layout Layout
	next   int
}

// Before returns the place before the first block.
func (l Layout) Before() Span {
	start, next := numberAt(l, 0)
	return Span{Block: -1, End: start, layout: l, next: next}
}

// Next moves to the next block, and reports whether there is one.
func (s *Span) Next() bool {
	if s.next >= len(s.layout) {
		return false
	}
	s.code, s.next = numberAt(s.layout, s.next)
	s.Block, s.Start, s.End = s.Block+1, s.End, s.End+s.code>>4
	return true
}

// Seek moves on to the block that has a position, and reports whether one does. If it passes or
// stops at a heading, it sets heading to the number of the last.
func (s *Span) Seek(position int32, heading *int) bool {
	block, end, code, next := s.Block, s.End, s.code, s.next
	for end <= position && next < len(s.layout) {
		code, next = numberAt(s.layout, next)
		block, end = block+1, end+code>>4
		if extract.Kind(code&7) == extract.Heading {
			*heading = block
		}
	}
	s.Block, s.Start, s.End, s.code, s.next = block, end-code>>4, end, code, next
	return s.Start <= position && position < end
}

// Kind returns the block's kind.
func (s *Span) Kind() extract.Kind { return extract.Kind(s.code & 7) }

// IsBoilerplate reports whether the block is a menu or footer, not the page's own text.
func (s *Span) IsBoilerplate() bool { return s.code&boilerplateBit != 0 }
