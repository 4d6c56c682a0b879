package postings

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// wordBits is how many bits one load or store surely covers, wherever in a byte they begin.
const wordBits = 56

// wordAt returns the bits from a place on. The lowest bit of a byte is its first.
func wordAt(data []byte, place uint) uint64 {
	at := place / 8
	return binary.LittleEndian.Uint64(data[at:at+8:at+8]) >> (place % 8) & (1<<wordBits - 1)
}

// countOnes counts the ones from one place up to another.
func countOnes(data []byte, from, to uint) (ones uint) {
	for ; from < to; from += wordBits {
		ones += uint(bits.OnesCount64(wordAt(data, from) & (1<<min(to-from, wordBits) - 1)))
	}
	return ones
}

// afterOnes passes over a number of ones from a place on, and returns the place after the last.
func afterOnes(data []byte, place, count uint) uint {
	for ; count > 0; place += wordBits {
		word := wordAt(data, place)
		ones := uint(bits.OnesCount64(word))
		if ones >= count {
			return place + selectOne(word, count-1) + 1
		}
		count -= ones
	}
	return place
}

// selectOne returns the place of the one that has a number of ones before it. It finds the byte
// from the running counts of all eight at once.
func selectOne(word uint64, before uint) uint {
	const lows, highs = 0x0101010101010101, 0x8080808080808080
	counts := word - word>>1&(0x55*lows)
	counts = counts&(0x33*lows) + counts>>2&(0x33*lows)
	counts = (counts + counts>>4) & (0x0f * lows) * lows
	place := uint(8*bits.OnesCount64((uint64(before)*lows|highs-counts)&highs)) % 64
	before -= uint(uint8(counts << 8 >> place))
	return place + uint(onesOfByte[uint8(word>>place)][before%8])
}

// onesOfByte has the places of the ones in each byte.
var onesOfByte = func() (table [256][8]uint8) {
	for value := range table {
		for n, rest := 0, uint8(value); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[value][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

// A bitReader reads what a bitWriter wrote.
type bitReader struct {
	data  []byte
	place uint
}

func (r *bitReader) read(width uint) uint {
	value := wordAt(r.data, r.place) & (1<<(width%64) - 1)
	r.place += width
	return uint(value)
}

func (r *bitReader) number() uint {
	zeros := uint(bits.TrailingZeros64(wordAt(r.data, r.place)))
	r.place += zeros + 1
	return r.read(zeros) + 1<<(zeros%64) - 1
}

// take passes over some bits, and returns where they begin.
func (r *bitReader) take(size uint) uint {
	r.place += size
	return r.place - size
}

// A bitWriter packs numbers end to end. The zero value is empty.
type bitWriter struct {
	room []byte // zero after size
	size uint   // in bits
}

// take makes room for some bits, and returns where they begin. Set them with setBits.
func (w *bitWriter) take(size uint) uint {
	w.size += size
	if lacking := int(w.size/8) + Padding - len(w.room); lacking > 0 {
		w.room = append(slices.Grow(w.room, lacking), make([]byte, lacking)...)
	}
	return w.size - size
}

// setBits writes a value of up to wordBits at a place that has only zeros after it.
func setBits(room []byte, place uint, value uint64) {
	at := place / 8
	word := room[at : at+8 : at+8]
	binary.LittleEndian.PutUint64(word, uint64(word[0])|value<<(place%8))
}

func setOne(room []byte, place uint) { room[place/8] |= 1 << (place % 8) }

func (w *bitWriter) write(value, width uint) {
	place := w.take(width)
	setBits(w.room, place, uint64(value))
}

// number writes a number in Elias's gamma code, counted from 0.
func (w *bitWriter) number(value uint) {
	zeros := uint(bits.Len(value+1)) - 1
	w.write(1<<zeros, zeros+1)
	w.write(value+1-1<<zeros, zeros)
}

// bytes returns what was written, filled up to a whole byte.
func (w *bitWriter) bytes() []byte { return w.room[:(w.size+7)/8] }

func (w *bitWriter) reset() {
	clear(w.bytes())
	w.size = 0
}
