package postings

import (
	"math"
	"math/bits"
)

// Counts has a page's mentions in each Field, up to 255. It is one number, so that it stays in a register.
type Counts uint64

// CountsOf returns the counts of some mentions in one field.
func CountsOf(field Field, mentions uint) Counts {
	return Counts(min(mentions, math.MaxUint8)) << (8 * field % 64)
}

// In returns the count in a field.
func (c Counts) In(field Field) uint8 { return uint8(c >> (8 * field % 64)) }

// Combine returns what a function makes of two counts in each field.
func (c Counts) Combine(other Counts, of func(a, b uint) uint) (combined Counts) {
	for field := range Field(fields) {
		combined |= CountsOf(field, of(uint(c.In(field)), uint(other.In(field))))
	}
	return combined
}

// IsOwn reports whether any of the mentions is in the page's own words.
func (c Counts) IsOwn() bool { return c.In(Body)|c.In(Title)|c.In(Heading) != 0 }

// IsInFrame reports whether all of the mentions are in the page's frame.
func (c Counts) IsInFrame() bool { return !c.IsOwn() && c.In(Link) == 0 }

// otherCounts are a page's mentions in the fields after the body, which has the rest.
type otherCounts [fields - 1]uint16

// mostInField lets them all fit in one value of a sparse column.
const mostInField = 1<<(wordBits/len(otherCounts{})) - 1

// withBody returns the counts of a page that has some total.
func withBody(total, title, heading, link, frame uint) Counts {
	body := total - title - heading - link - frame
	return CountsOf(Body, body) | CountsOf(Title, title) | CountsOf(Heading, heading) | CountsOf(Link, link) | CountsOf(Frame, frame)
}

// fieldWidths say how many bits of a value each of a block's otherCounts takes, from the lowest.
type fieldWidths [len(otherCounts{})]uint8

func widthsFor(all []otherCounts) (widths fieldWidths) {
	for _, counts := range all {
		for i, count := range counts {
			widths[i] = max(widths[i], uint8(bits.Len16(count)))
		}
	}
	return widths
}

func (w *fieldWidths) pack(counts otherCounts) (value uint64) {
	for i := len(w) - 1; i >= 0; i-- {
		value = value<<w[i] | uint64(counts[i])
	}
	return value
}

// unpack returns the counts of a page from its value and its total.
func (w *fieldWidths) unpack(value uint64, total uint) Counts {
	afterTitle := value >> (w[0] % 64)
	afterHeading := afterTitle >> (w[1] % 64)
	frame := afterHeading >> (w[2] % 64)
	return withBody(total, uint(value-afterTitle<<(w[0]%64)), uint(afterTitle-afterHeading<<(w[1]%64)), uint(afterHeading-frame<<(w[2]%64)), uint(frame))
}
