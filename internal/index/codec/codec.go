// Package codec has the numbers and strings that every part of a segment is made of. A number is
// an unsigned varint, a string is a number and that many bytes, and an offset is a little-endian uint32.
package codec

import (
	"encoding/binary"
	"math"
)

// Malformed is what a reader panics with when bytes that passed their checksum make no sense.
// Checking an error at every byte would bury the search in them; index.Guard catches it.
type Malformed struct{}

// A Section returns checked bytes from one part of a file, or panics.
type Section func(offset, size int) []byte

// Of returns the Section that is these bytes.
func Of(data []byte) Section {
	return func(offset, size int) []byte {
		if offset < 0 || size < 0 || offset+size > len(data) {
			panic(Malformed{})
		}
		return data[offset : offset+size : offset+size]
	}
}

// A Cursor reads from the start of its bytes.
type Cursor []byte

// Number reads a number.
func (c *Cursor) Number() int {
	if len(*c) > 0 && (*c)[0] < 0x80 {
		value := (*c)[0]
		*c = (*c)[1:]
		return int(value)
	}
	value, size := binary.Uvarint(*c)
	if size <= 0 || value > math.MaxInt32 {
		panic(Malformed{})
	}
	*c = (*c)[size:]
	return int(value)
}

// Take reads some bytes.
func (c *Cursor) Take(size int) []byte {
	if size > len(*c) {
		panic(Malformed{})
	}
	taken := (*c)[:size:size]
	*c = (*c)[size:]
	return taken
}

// Byte reads one byte.
func (c *Cursor) Byte() byte { return c.Take(1)[0] }

// Bytes reads a string, without copying it.
func (c *Cursor) Bytes() []byte { return c.Take(c.Number()) }

// Text reads a string.
func (c *Cursor) Text() string { return string(c.Bytes()) }

// NumberAt reads the number at data[at], and returns where it ends. Unlike a Cursor it is inlined,
// which makes a long run of numbers three times faster.
func NumberAt(data []byte, at int) (value int32, end int) {
	for shift := 0; at < len(data); shift += 7 {
		b := data[at]
		value, at = value|int32(b&0x7f)<<(shift&31), at+1
		if b < 0x80 {
			break
		}
	}
	return value, at
}

// AppendNumber writes a number.
func AppendNumber[T int | int32](out []byte, value T) []byte {
	return binary.AppendUvarint(out, uint64(value))
}

// AppendString writes a string.
func AppendString[T ~string | ~[]byte](out []byte, s T) []byte {
	return append(AppendNumber(out, len(s)), s...)
}

// A run of fields lets a record gain one with no change of format. Each is a tag, which is a number
// from 1, and a string. A tag of 0 ends the run. An empty field is left out, and a reader passes over
// a tag that it does not know. So {1: "ab", 2: "", 3: 5} is
//
//	01 02 61 62  03 01 0a  00

// AppendField writes a field that holds a string.
func AppendField[T ~string | ~[]byte](out []byte, tag int, value T) []byte {
	if len(value) == 0 {
		return out
	}
	return AppendString(AppendNumber(out, tag), value)
}

// AppendIntField writes a field that holds a signed varint.
func AppendIntField(out []byte, tag int, value int64) []byte {
	if value == 0 {
		return out
	}
	var room [binary.MaxVarintLen64]byte
	return AppendField(out, tag, binary.AppendVarint(room[:0], value))
}

// EndFields ends a run of fields.
func EndFields(out []byte) []byte { return append(out, 0) }

// Field reads the next field. The tag is 0 at the end of the run.
func (c *Cursor) Field() (tag int, value Cursor) {
	tag = c.Number()
	if tag == 0 {
		return 0, nil
	}
	return tag, c.Bytes()
}

// Int reads a signed varint.
func (c *Cursor) Int() int64 {
	value, size := binary.Varint(*c)
	if size <= 0 {
		panic(Malformed{})
	}
	*c = (*c)[size:]
	return value
}

// OffsetSize is the bytes that an offset takes.
const OffsetSize = 4

// AppendOffset writes an offset.
func AppendOffset(out []byte, offset int) []byte {
	return binary.LittleEndian.AppendUint32(out, uint32(offset))
}

// OffsetAt reads the i-th of a run of offsets.
func OffsetAt(table []byte, i int) int { return int(binary.LittleEndian.Uint32(table[OffsetSize*i:])) }

// SharedPrefix returns how many bytes two strings begin with in common.
func SharedPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
