package postings

import (
	"math/bits"

	"websearch/internal/index/codec"
)

// A column is a run of numbers in the exponential Golomb code of some order k: a number plus 2^k has
// a leading one and then k+z bits. The column is k (4 bits), the sum of all z as a number, the last k+z
// bits of each, and then z zeros and a one for each. With k = 2, 5 and 2 become 9 and 6, and, lowest bit first,
//
//	0100 010   100 01   01 1
//
// Since the two halves lie apart, counting ones finds both halves of any number, 56 bits at a time.
type column struct {
	data          []byte
	order         uint
	lows, highs   uint // where they begin
	passed, place uint // how many numbers have been passed, and the place among the highs after them
}

const orderBits = 4

// open reads the head of a column with a count of numbers, and passes over the rest.
func (c *column) open(r *bitReader, count uint) {
	c.data, c.order = r.data, r.read(orderBits)
	zeros := r.number()
	c.lows = r.take(zeros + count*c.order)
	c.highs = r.take(zeros + count)
	c.passed, c.place = 0, c.highs
}

// turnTo makes the n-th number the next to be read.
func (c *column) turnTo(n uint) {
	if n < c.passed {
		c.passed, c.place = 0, c.highs
	}
	c.passed, c.place = n, afterOnes(c.data, c.place, n-c.passed)
}

// addUp reads gaps. It adds each, and a step, to a sum, and notes the sums until it has no more room
// or one has reached a goal. It returns how many it noted.
func (c *column) addUp(sums []int32, sum, step, goal int32) int {
	data, low := c.data, c.lows+c.passed*c.order+(c.place-c.highs-c.passed)
	order := c.order % 32
	step -= 1 << order
	n := 0
	for n < len(sums) && sum < goal {
		highs, first, firstLow := wordAt(data, c.place), n, low
		for ; highs != 0 && n < len(sums) && sum < goal; n++ {
			zeros := uint(bits.TrailingZeros64(highs))
			highs = highs >> zeros >> 1
			width := order + zeros
			lead := int32(1) << (width % 32)
			sum += int32(wordAt(data, low))&(lead-1) + lead + step
			low += width
			sums[n] = sum
		}
		if n == first {
			panic(codec.Malformed{})
		}
		c.place += low - firstLow - uint(n-first)*(order-1) // kept out of the loop, which is short of registers
	}
	c.passed += uint(n)
	return n
}

// column writes some numbers, which are below 2^30. It overwrites them.
func (w *bitWriter) column(numbers []uint32) {
	lengths := 0
	for _, number := range numbers {
		lengths += bits.Len32(number)
	}
	// The best order is about a quarter below the mean length, and for one number it is its length.
	order := uint(min(max((4*lengths-len(numbers)+1)/(4*len(numbers)), 0), 1<<orderBits-1))
	var lowBits uint
	for i := range numbers {
		numbers[i] += 1 << (order % 32)
		lowBits += uint(bits.Len32(numbers[i] >> 1))
	}
	zeros := lowBits - uint(len(numbers))*order
	w.write(order, orderBits)
	w.number(zeros)

	place := w.take(lowBits + zeros + uint(len(numbers)))
	room := w.room
	for i, number := range numbers {
		width := uint(bits.Len32(number >> 1))
		setBits(room, place, uint64(number&^(1<<(width%32))))
		place += width
		numbers[i] = uint32(width - order)
	}
	for _, zeros := range numbers {
		place += uint(zeros) + 1
		setOne(room, place-1)
	}
}
