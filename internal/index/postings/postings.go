// Package postings keeps, for each stem, the pages that have it: how often in each field, at which
// positions, and in which of its forms. It knows no weights.
//
// A list has a head, and then its pages in blocks of 128:
//
//	head       its pages times 8, plus a flag for each of these that follows: how many have it only
//	           in their frame, how many repeat it, and its forms (a string), if not just the stem
//	bounds     a string: see Bound                                   } only if there is
//	skips      for each block its last page (a uint16), and the      } more than
//	           offsets at which it and its positions end             } one block
//	blocks     each is: its bounds, likewise; a width, and the gaps between its pages in that many
//	           bits each; a code for each page; the counts that did not fit in the codes
//	positions  for each page of each block, the gap before each mention, and its form's number
//
// The high half of a code chooses the width of that page's gaps from gapWidths. The low half is
// its number of mentions if all are in the body, and otherwise 0. Then that number follows the codes,
// with a byte that has a bit for each other field that has some, and a count for each of those.
//
// "tea" at positions 5 and 7 of page 2's body, and nowhere else, is
//
//	0c 01   02 02   02   15
//	one page, which repeats it; its gap in two bits; two mentions with gaps of three bits; 5 and 2
//
// Positions lie apart from the pages, because most are never read. Their widths are fixed within a
// page, so the codes alone say where each page's begin.
package postings

import "math"

const (
	// BlockSize is how many pages a block holds.
	BlockSize = 128
	// MaxPages is what a 16-bit page number allows.
	MaxPages = 1<<16 - 1
	// Padding is how many bytes must be readable after a list, since bits are read a word at a time.
	Padding = 8

	skipSize   = 10
	mostInCode = 15

	hasForms   = 1
	hasFrame   = 2
	hasRepeats = 4
	flagBits   = 3
)

var gapWidths = [16]uint8{3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 20, positionBits}

// A Field is a part of a page whose mentions are counted apart. Saved indexes hold these numbers.
type Field uint8

// The fields.
const (
	Body    Field = 0
	Title   Field = 1 // and the page's other names
	Heading Field = 2 // and defined terms
	Link    Field = 3 // the texts of the links that lead to the page
	Frame   Field = 4 // menus, footers and other boilerplate

	fields = 5
)

// Counts has a page's mentions in each Field, up to 255.
type Counts [8]uint8

// IsOwn reports whether any of the mentions is in the page's own words.
func (c Counts) IsOwn() bool { return c[Body]|c[Title]|c[Heading] != 0 }

// IsInFrame reports whether all of the mentions are in the page's frame.
func (c Counts) IsInFrame() bool { return !c.IsOwn() && c[Link] == 0 }

// A Census counts the pages that have a stem.
type Census struct {
	Pages     int
	InFrame   int // of those, how many have it only in their frame
	Repeating int // and how many have it more than once in their own words
}

// Add counts a page, or with -1 takes it out.
func (c *Census) Add(counts Counts, pages int) {
	if c.Pages += pages; counts.IsInFrame() {
		c.InFrame += pages
	} else if int(counts[Body])+int(counts[Title])+int(counts[Heading]) > 1 {
		c.Repeating += pages
	}
}

// Plus returns the sum of two censuses.
func (c Census) Plus(other Census) Census {
	return Census{c.Pages + other.Pages, c.InFrame + other.InFrame, c.Repeating + other.Repeating}
}

// A Bound is a made-up page. For each page of a block or list, one of its bounds has at least as
// many mentions in every field but the frame, and at least as many in the body for its length.
// So under any sane weights, no page scores more than the best bound. On disk it is five bytes.
type Bound struct {
	Counts Counts
	Length Length
}

const boundSize = 5

// A Form is one way in which a stem is written.
type Form struct {
	Spelling string
	Part     bool // of a longer identifier
}

// A Mention is a position, and the number of the form that stands there.
type Mention struct{ Position, Form int32 }

// A Length is a page's number of words in one byte: a float with four bits each of exponent and
// mantissa, from 4 to about 250,000.
type Length uint8

const (
	lengthShift = 23 - 4
	lengthBias  = (127 + 2) << 4
)

// NewLength rounds a number of words down to a Length.
func NewLength(words float32) Length {
	return Length(min(max(int(math.Float32bits(words)>>lengthShift)-lengthBias, 0), math.MaxUint8))
}

// Words returns the number that l stands for.
func (l Length) Words() float32 { return math.Float32frombits((uint32(l) + lengthBias) << lengthShift) }
