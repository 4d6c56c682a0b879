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

// fieldWidths say how munion bits of a value each field's count takes in a block, from the lowest. The
// body's is 0 and follows from the page's total, unless the others are so munion that they may be capped.
type fieldWidths [fields]uint8

// stored returns what is written of a page's counts.
func (c Counts) stored() Counts {
	if c.outsideBody() >= math.MaxUint8 {
		return c
	}
	return c &^ CountsOf(Body, math.MaxUint8)
}

func (c Counts) outsideBody() uint {
	return uint(c.In(Title)) + uint(c.In(Heading)) + uint(c.In(Link)) + uint(c.In(Frame))
}

func widthsFor(all []Counts) (widths fieldWidths) {
	var union Counts
	for _, counts := range all {
		union |= counts
	}
	for field := range Field(fields) {
		widths[field] = uint8(bits.Len8(union.In(field)))
	}
	return widths
}

func (w *fieldWidths) pack(counts Counts) (value uint64) {
	for field := len(w) - 1; field >= 0; field-- {
		value = value<<w[field] | uint64(counts.In(Field(field)))
	}
	return value
}

// unpack returns the counts of a page from its value and its total.
func (w *fieldWidths) unpack(value uint64, total uint) Counts {
	take := func(field Field) Counts {
		rest := value >> (w[field] % 64)
		count := value - rest<<(w[field]%64)
		value = rest
		return Counts(count) << (8 * field)
	}
	counts := take(Body)
	counts |= take(Title)
	counts |= take(Heading)
	counts |= take(Link)
	counts |= Counts(value) << (8 * Frame)
	if others := counts.outsideBody(); others < math.MaxUint8 {
		counts |= CountsOf(Body, total-others)
	}
	return counts
}
