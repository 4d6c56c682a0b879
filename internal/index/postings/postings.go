// Package postings keeps, for each stem, the pages that have it: how often in each field, at which
// positions, and in which of its forms. It knows no weights.
//
// A list has a head, and then its pages in blocks of 128:
//
//	head       its pages times 8, plus a flag for each of these that follows: how many have it only
//	           in their frame, how many repeat it, and its forms (a string), if not just the stem.
//	           With one page, the first two flags say it all
//	bounds     a string: see Bound                                   } only if there is
//	skips      for each block its last page (a uint16), and the      } more than
//	           offsets at which it and its positions end             } one block
//	blocks     each has its bounds, likewise, and then these bits:
//	             pages      a column of the gaps between them
//	             counts     how many more mentions than pages there are, as a number, and for each
//	                        mention a bit, which is set at the last of its page
//	             fields     a sparse column, with the counts of a page that is not all body; see fieldWidths.
//	                        Unless it is empty, the widths of the first four follow as numbers
//	mentions   for each block, these bits:
//	             positions  a column of the gap before each mention in its page
//	             forms      a sparse column, with the number of a mention's form, less one
//
// A lone block and its mentions are one run of bits. Numbers in bits have Elias's gamma code, and see
// column and sparse. The commonest form has the number 0.
//
// "tea" at positions 5 and 7 of page 2's body, and nowhere else, is 0c (one page, which repeats it), and
//
//	0100 1 01 1   010 01   1   0100 010 100 01 01 1   1
//
// Mentions lie apart from the pages, because most are never read. Counting ones finds any page's
// counts and mentions, so none of those before it is decoded.
package postings

import "math"

const (
	// BlockSize is how many pages a block holds.
	BlockSize = 128
	// MaxPages is what a 16-bit page number allows.
	MaxPages = 1<<16 - 1
	// Padding is how many bytes must be readable after a list, since bits are read a word at a time.
	Padding = 8

	skipSize = 10

	hasForms   = 1
	hasFrame   = 2
	hasRepeats = 4
	flagBits   = 3
)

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
	} else if int(counts.In(Body))+int(counts.In(Title))+int(counts.In(Heading)) > 1 {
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
