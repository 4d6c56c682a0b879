package store

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
)

// largestChunk is far above what one block and its links can take.
const largestChunk = 1 << 30

// The zstd checksum is off because every file has its own.
var encoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(1<<17), zstd.WithAllLitEntropyCompression(true)) // only bad options fail
	return encoder
})

var decoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(largestChunk))
	return decoder
})

// Compress appends a document's record: its head, a string with the size of each chunk's frame,
// and the frames.
func (p Packed) Compress(out []byte) []byte {
	chunks := codec.Cursor(p)
	head := codec.Cursor(chunks.Bytes())
	out = codec.AppendString(out, head)
	frames := len(out)
	var sizes []byte
	for readFields(&head); len(head) > 0; {
		head.Number()
		before := len(out)
		out = encoder().EncodeAll(chunks.Take(head.Number()), out)
		sizes = codec.AppendNumber(sizes, len(out)-before)
	}
	return slices.Insert(out, frames, codec.AppendString(nil, sizes)...)
}

// A Record is a compressed document. Only the parts of it that are asked for are read.
type Record struct {
	// Fields is the document without its blocks.
	Fields *doc.Document

	read          codec.Section
	head          []byte
	chunks, sizes codec.Cursor
	frames        int
}

// OpenRecord opens the record that has this place in a section.
func OpenRecord(read codec.Section, offset, size int) Record {
	end := offset + size
	nextString := func() []byte {
		size, used := codec.NumberAt(read(offset, min(binary.MaxVarintLen32, end-offset)), 0)
		offset += used + int(size)
		return read(offset-int(size), int(size))
	}
	r := Record{read: read, head: nextString()}
	r.chunks, r.sizes = r.head, nextString()
	r.Fields, r.frames = readFields(&r.chunks), offset
	return r
}

// Packed inflates the whole document.
func (r Record) Packed() Packed {
	packed := codec.AppendString(nil, r.head)
	for len(r.sizes) > 0 {
		size := r.sizes.Number()
		packed, r.frames = inflate(r.read(r.frames, size), packed), r.frames+size
	}
	return packed
}

func inflate(frame, out []byte) []byte {
	out, err := decoder().DecodeAll(frame, out)
	if err != nil {
		panic(codec.Malformed{})
	}
	return out
}

// A BlockReader reads a few blocks of a record, and inflates only the chunks that hold them.
type BlockReader struct {
	unpacker Unpacker
	record   Record
	chunk    []byte
	frame    int // where the one that was inflated into chunk is
}

// Reset turns the reader to a record. The blocks that it gave before are overwritten.
func (b *BlockReader) Reset(r Record) {
	b.unpacker.reset()
	b.record, b.frame = r, -1
}

// Blocks returns the blocks from one number up to another, or as many of them as there are.
func (b *BlockReader) Blocks(from, to int) []doc.Block {
	r, start := b.record, len(b.unpacker.blocks)
	for first := 0; first < to && len(r.chunks) > 0; {
		count, size, frameSize := r.chunks.Number(), r.chunks.Number(), r.sizes.Number()
		if from < first+count {
			if b.frame != r.frames {
				// The decoder is faster with some room to spare.
				b.chunk, b.frame = inflate(r.read(r.frames, frameSize), slices.Grow(b.chunk[:0], size+64)), r.frames
			}
			b.unpacker.addBlocks(b.chunk, max(from-first, 0), min(to-first, count))
		}
		first, r.frames = first+count, r.frames+frameSize
	}
	return slices.Clip(b.unpacker.blocks[start:])
}
