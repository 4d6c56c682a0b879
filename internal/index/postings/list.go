package postings

import (
	"encoding/binary"

	"websearch/internal/index/codec"
)

// longestHead has room for the numbers that a list begins with.
const longestHead = 4 * binary.MaxVarintLen32

// A List is an open list. It includes deleted pages.
type List struct {
	Census

	read       codec.Section
	forms      []byte
	start, end int // of what follows the head
}

// Open reads the head of the list that has this place in a section.
func Open(read codec.Section, offset, size int) List {
	l := List{read: read, end: offset + size}
	c := codec.Cursor(read(offset, min(size, longestHead)))
	whole, head, formsSize := len(c), c.Number(), 0
	l.Pages = head >> flagBits
	count := func(flag int) int {
		switch {
		case head&flag == 0:
			return 0
		case l.Pages == 1:
			return 1
		}
		return c.Number()
	}
	l.InFrame = count(hasFrame)
	l.Repeating = count(hasRepeats)
	if head&hasForms != 0 {
		formsSize = c.Number()
	}
	offset += whole - len(c)
	l.forms, l.start = read(offset, formsSize), offset+formsSize
	return l
}

// Bounds are the bounds of a block or a list. One that has a single block has none.
type Bounds []byte

// Len returns their number.
func (b Bounds) Len() int { return len(b) / boundSize }

// At returns one of them.
func (b Bounds) At(i int) Bound {
	b = b[i*boundSize:][:boundSize]
	return Bound{Counts(binary.LittleEndian.Uint32(b)), Length(b[Frame])}
}

// Bounds returns the bounds of the whole list.
func (l *List) Bounds() Bounds {
	if l.Pages <= BlockSize {
		return nil
	}
	return l.read(l.start+1, int(l.read(l.start, 1)[0]))
}
