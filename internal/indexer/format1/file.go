package format1

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	blockSize = 4096
	wordSize  = 4 // of a checksum or an offset

	// largestFrame is more than 0.1.0 ever inflated.
	largestFrame = 256 << 20
)

var decoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(largestFrame)) // only bad options fail
	return decoder
})

// A checkedFile is its content, and then a CRC-32 for each block of that.
type checkedFile []byte

// readChecked reads a file. A missing one is as good as an empty one.
func readChecked(dir, name string) (checkedFile, error) {
	data, err := os.ReadFile(filepath.Join(dir, filepath.Base(name)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return withLostSums(data), err
}

// withLostSums completes a file that was cut short within its checksums. It finds where they
// begin by the first of them.
func withLostSums(f checkedFile) checkedFile {
	sumOf := func(start, size int) []byte {
		return binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(f[start:min(start+blockSize, size)]))
	}
	for size := f.size(); size > 0 && size < len(f)-1; size++ {
		if !bytes.HasPrefix(sumOf(0, size), f[size:min(size+wordSize, len(f))]) {
			continue
		}
		if size == f.size() && len(f)-size == (size+blockSize-1)/blockSize*wordSize {
			break // none is lost
		}
		var sums []byte
		for start := 0; start < size; start += blockSize {
			sums = append(sums, sumOf(start, size)...)
		}
		return append(f, sums[min(len(f)-size, len(sums)):]...)
	}
	return f
}

// size is that of the content.
func (f checkedFile) size() int {
	blocks := (len(f) + blockSize + wordSize - 1) / (blockSize + wordSize)
	return max(0, len(f)-blocks*wordSize)
}

// read returns a part of the content, or nil unless all of that is there and undamaged.
func (f checkedFile) read(start, end int) []byte {
	size := f.size()
	if start < 0 || start >= end || end > size {
		return nil
	}
	for block := start / blockSize; block*blockSize < end; block++ {
		sum := binary.LittleEndian.Uint32(f[size+block*wordSize:])
		if crc32.ChecksumIEEE(f[block*blockSize:min((block+1)*blockSize, size)]) != sum {
			return nil
		}
	}
	return f[start:end]
}

// offset returns the little-endian uint32 at a place, or -1.
func (f checkedFile) offset(at int) int {
	if word := f.read(at, at+wordSize); word != nil {
		return int(binary.LittleEndian.Uint32(word))
	}
	return -1
}

// A cursor reads numbers and strings. Once it has gone wrong it gives only zeros.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) fail() { c.rest, c.bad = nil, true }

func (c *cursor) number() int {
	value, size := binary.Uvarint(c.rest)
	if size <= 0 || value > largestFrame {
		c.fail()
		return 0
	}
	c.rest = c.rest[size:]
	return int(value)
}

func (c *cursor) take(size int) []byte {
	if size < 0 || size > len(c.rest) {
		c.fail()
		return nil
	}
	taken := c.rest[:size:size]
	c.rest = c.rest[size:]
	return taken
}

func (c *cursor) bytes() []byte { return c.take(c.number()) }

// fixed fills a field of a fixed size.
func (c *cursor) fixed(field []byte) { copy(field, c.take(len(field))) }
