package postings

import "math/bits"

// A sparse column has a value for only some of its rows. It is how many have one, as a number, and unless
// that is 0: the width of the values as a number, a flag for each row, and the values.
type sparse struct {
	data            []byte // nil if no row has a value
	width           uint
	flags, values   uint // where they begin
	passed, flagged uint // rows, and how many of those have a value
}

// open reads the head of a sparse column with a count of rows, and passes over the rest.
func (s *sparse) open(r *bitReader, rows uint) {
	s.data, s.passed, s.flagged = nil, 0, 0
	if flagged := r.number(); flagged > 0 {
		s.data, s.width = r.data, r.number()
		s.flags = r.take(rows)
		s.values = r.take(flagged * s.width)
	}
}

// flagsAt returns the flags of some rows from one on, or of the first wordBits of them.
func (s *sparse) flagsAt(row, rows uint) uint64 {
	if s.data == nil {
		return 0
	}
	return wordAt(s.data, s.flags+row) & (1<<min(rows, wordBits) - 1)
}

// flaggedBefore counts the values of the rows before one.
func (s *sparse) flaggedBefore(row uint) uint {
	if row < s.passed {
		s.passed, s.flagged = 0, 0
	}
	s.flagged += countOnes(s.data, s.flags+s.passed, s.flags+row)
	s.passed = row
	return s.flagged
}

// value returns the n-th value.
func (s *sparse) value(n uint) uint64 {
	return wordAt(s.data, s.values+n*s.width) & (1<<(s.width%64) - 1)
}

// sparse writes the values of the flagged ones of some number of rows. A value has up to wordBits.
func (w *bitWriter) sparse(rows int, flagged []uint32, values []uint64) {
	w.number(uint(len(flagged)))
	if len(flagged) == 0 {
		return
	}
	var all uint64
	for _, value := range values {
		all |= value
	}
	width := uint(bits.Len64(all))
	w.number(width)
	flags := w.take(uint(rows))
	place := w.take(width * uint(len(values)))
	for _, row := range flagged {
		setOne(w.room, flags+uint(row))
	}
	for i, value := range values {
		setBits(w.room, place+uint(i)*width, value)
	}
}
