package index

import (
	"encoding/binary"
	"math"
)

// A cursor reads the numbers and strings of a record that has passed its checksum.
type cursor []byte

func malformed() *DamageError { return &DamageError{"a record", "it is malformed"} }

func (c *cursor) number() int {
	if len(*c) > 0 && (*c)[0] < 0x80 {
		value := (*c)[0]
		*c = (*c)[1:]
		return int(value)
	}
	value, size := binary.Uvarint(*c)
	if size <= 0 || value > math.MaxInt32 {
		panic(malformed())
	}
	*c = (*c)[size:]
	return int(value)
}

// numberAt reads the number at data[at], and returns where it ends. Unlike a cursor it is inlined,
// which makes a long run of numbers three times faster.
func numberAt(data []byte, at int) (value int32, end int) {
	for shift := 0; at < len(data); shift += 7 {
		b := data[at]
		value, at = value|int32(b&0x7f)<<(shift&31), at+1
		if b < 0x80 {
			break
		}
	}
	return value, at
}

func (c *cursor) take(size int) []byte {
	if size > len(*c) {
		panic(malformed())
	}
	taken := (*c)[:size:size]
	*c = (*c)[size:]
	return taken
}

func (c *cursor) bytes() []byte { return c.take(c.number()) }

func (c *cursor) string() string { return string(c.bytes()) }

func appendNumber(out []byte, value int) []byte { return binary.AppendUvarint(out, uint64(value)) }

func appendString[T ~string | ~[]byte](out []byte, s T) []byte {
	return append(appendNumber(out, len(s)), s...)
}

func appendOffset(out []byte, offset int) []byte {
	return binary.LittleEndian.AppendUint32(out, uint32(offset))
}

func offsetAt(table []byte, i int) int { return int(binary.LittleEndian.Uint32(table[4*i:])) }

// A Weight is a number from 1/16 to 4,000, or zero, in one byte: a float with four bits each of
// exponent and mantissa. Counts up to 32 are exact, and ranking cannot tell larger ones apart.
type Weight uint8

const (
	weightShift = 23 - 4
	weightBias  = (127 - 4) << 4
)

// NewWeight rounds a value down to a Weight, but never a positive one to zero.
func NewWeight(value float32) Weight {
	if value <= 0 {
		return 0
	}
	return Weight(min(max(int(math.Float32bits(value)>>weightShift)-weightBias, 1), math.MaxUint8))
}

// Value returns the number that w stands for.
func (w Weight) Value() float32 {
	if w == 0 {
		return 0
	}
	return math.Float32frombits((uint32(w) + weightBias) << weightShift)
}
