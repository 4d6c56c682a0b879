package store

import (
	"encoding/binary"
	"iter"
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
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(1<<17), zstd.WithAllLitEntropyCompression(true)) // only bad options fail
	return encoder
})

var decoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(largestChunk))
	return decoder
})

// RecordMark begins every record, so that records can be found in a file that has lost its tables.
const RecordMark = "\xf7doc"

// sharedSize is about how many bytes of small documents share a record. Neighbours are often
// alike, and compress a tenth better together; but a snippet from one inflates them all.
const sharedSize = 26 << 10

// MostShared is more documents than a record has room for.
const MostShared = sharedSize / 8

// CanShare reports whether a document should join others, of this size in all, in one record.
func CanShare(p Packed, others int) bool { return len(p) < chunkSize && others+len(p) <= sharedSize }

// AppendRecord appends a record of one or more documents: RecordMark, a string of their heads,
// a string with each frame's size when inflated and as it is, and the frames. A document that
// is alone has a frame for each chunk, and several share one.
func AppendRecord(out []byte, documents ...Packed) []byte {
	var heads, sizes []byte
	var frames [][]byte
	for _, p := range documents {
		chunks := codec.Cursor(p)
		head := codec.Cursor(chunks.Bytes())
		heads = codec.AppendString(heads, head)
		for skipFields(&head); len(head) > 0; {
			head.Number()
			frames = append(frames, chunks.Take(head.Number()))
		}
	}
	if len(documents) > 1 {
		p, _ := packers.Get().(*packer)
		defer packers.Put(p)
		p.chunks = p.chunks[:0]
		for _, chunk := range frames {
			p.chunks = append(p.chunks, chunk...)
		}
		frames = [][]byte{p.chunks}
	}
	out = codec.AppendString(append(out, RecordMark...), heads)
	start := len(out)
	for _, frame := range frames {
		before := len(out)
		out = encoder().EncodeAll(frame, out)
		sizes = codec.AppendNumber(codec.AppendNumber(sizes, len(frame)), len(out)-before)
	}
	return slices.Insert(out, start, codec.AppendString(nil, sizes)...)
}

// A Record is one document of a record. Only the parts of it that are asked for are read.
type Record struct {
	// Fields is the document without its blocks.
	Fields *doc.Document
	// IsLast is set if the record has no document after this one.
	IsLast bool

	read          codec.Section
	head          []byte
	chunks, sizes codec.Cursor
	frames        int // where the one that sizes begins with is
	within        int // where the first of chunks is, once that frame is inflated
}

// OpenRecord opens the n-th document of the record that has this place in a section.
func OpenRecord(read codec.Section, offset, size, n int) Record {
	end := offset + size
	offset += len(RecordMark)
	nextString := func() codec.Cursor {
		size, used := codec.NumberAt(read(offset, min(binary.MaxVarintLen32, end-offset)), 0)
		offset += used + int(size)
		return read(offset-int(size), int(size))
	}
	heads := nextString()
	r := Record{read: read, sizes: nextString()}
	for range n {
		earlier := codec.Cursor(heads.Bytes())
		for skipFields(&earlier); len(earlier) > 0; {
			earlier.Number()
			r.within += earlier.Number()
		}
	}
	r.head = heads.Bytes()
	r.chunks = r.head
	r.Fields, r.IsLast, r.frames = readFields(&r.chunks), len(heads) == 0, offset
	return r
}

// End returns where the record's last frame ends.
func (r Record) End() int {
	end := r.frames
	for len(r.sizes) > 0 {
		r.sizes.Number()
		end += r.sizes.Number()
	}
	return end
}

// A chunkPlace says where a chunk is.
type chunkPlace struct {
	blocks           int
	frame, frameSize int
	start, end       int // in the inflated frame
}

// nextChunk moves past a chunk, without reading it.
func (r *Record) nextChunk() chunkPlace {
	blocks, size, sizes := r.chunks.Number(), r.chunks.Number(), r.sizes
	inflated, frameSize := sizes.Number(), sizes.Number()
	place := chunkPlace{blocks, r.frames, frameSize, r.within, r.within + size}
	if r.within += size; r.within >= inflated {
		r.sizes, r.frames, r.within = sizes, r.frames+frameSize, 0
	}
	return place
}

// Packed inflates the whole document.
func (r Record) Packed() Packed {
	packed := codec.AppendString(nil, r.head)
	var reader BlockReader
	for reader.Reset(r); len(r.chunks) > 0; {
		packed = append(packed, reader.chunk(r.nextChunk())...)
	}
	return packed
}

// A BlockReader reads a few blocks of a record, and inflates only the chunks that hold them.
type BlockReader struct {
	unpacker Unpacker
	record   Record
	inflated []byte
	frame    int // where the one that was inflated is
}

// Reset turns the reader to a record. The blocks that it gave before are overwritten.
func (b *BlockReader) Reset(r Record) {
	const mostKept = 1 << 20 // only a huge block makes a chunk so large
	if cap(b.inflated) > mostKept {
		*b = BlockReader{}
	}
	b.unpacker.reset()
	b.record, b.frame = r, -1
}

func (b *BlockReader) chunk(place chunkPlace) []byte {
	if b.frame != place.frame {
		var err error
		b.frame = -1
		if b.inflated, err = decoder().DecodeAll(b.record.read(place.frame, place.frameSize), slices.Grow(b.inflated[:0], 2*sharedSize)); err != nil {
			panic(codec.Malformed{})
		}
		b.frame = place.frame
	}
	return codec.Of(b.inflated)(place.start, place.end-place.start)
}

// A part is the blocks of an inflated chunk from one number up to another.
type part struct {
	chunk    codec.Cursor
	from, to int
}

// parts yields the record's blocks from one number up to another, a chunk at a time.
func (b *BlockReader) parts(from, to int) iter.Seq[part] {
	return func(yield func(part) bool) {
		r := b.record
		for first := 0; first < to && from < to && len(r.chunks) > 0; {
			place := r.nextChunk()
			if from < first+place.blocks && !yield(part{b.chunk(place), max(from-first, 0), min(to-first, place.blocks)}) {
				return
			}
			first += place.blocks
		}
	}
}

// Blocks returns the blocks from one number up to another, or as many of them as there are.
func (b *BlockReader) Blocks(from, to int) []doc.Block {
	start := len(b.unpacker.blocks)
	for p := range b.parts(from, to) {
		b.unpacker.addPart(p)
	}
	return slices.Clip(b.unpacker.blocks[start:])
}

// Texts yields only the texts of those blocks, each with a NUL after it, in pieces that last until
// the next. It allocates nothing, so it suits a search through many blocks.
func (b *BlockReader) Texts(from, to int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for p := range b.parts(from, to) {
			if !yield(stringsOf(p.chunk.Bytes(), p.from, p.to-p.from)) {
				return
			}
		}
	}
}
