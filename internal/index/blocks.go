package index

import (
	"bytes"
	"slices"

	"websearch/internal/extract"
)

// Blocks returns every block.
func (t Text) Blocks() []extract.Block { return new(BlockReader).appendAll(nil, t) }

func (r *BlockReader) appendAll(blocks []extract.Block, text Text) []extract.Block {
	frames := cursor(text)
	head := frames.bytes()
	r.start(head, func(_, size int) []byte { return frames.take(size) })
	for len(r.rest) > 0 {
		r.nextChunk()
		r.inflate()
		all := string(r.plain) // one allocation serves every block of the chunk
		for _, b := range r.blocks {
			blocks = append(blocks, b.with(all[b.start:b.idEnd], all[b.idEnd:b.end]))
		}
	}
	return blocks
}

// A BlockReader reads single blocks of a text, and inflates only the chunks that hold them.
// It reuses its memory from one text to the next.
type BlockReader struct {
	table, rest  cursor // of all chunks, and of those after the current one
	frames       func(offset, size int) []byte
	offset, size int // of the current chunk's frame
	first, count int // its blocks
	plain        []byte
	blocks       []storedBlock
}

// storedBlock is a block's place in an inflated chunk.
type storedBlock struct{ kind, start, idEnd, end int32 }

func (b storedBlock) with(id, text string) extract.Block {
	return extract.Block{Kind: extract.Kind(b.kind & 7), Continued: b.kind&continuedBit != 0, ID: id, Text: text}
}

func (r *BlockReader) start(head cursor, frames func(offset, size int) []byte) {
	head.bytes()
	head.bytes()
	head.number()
	r.table, r.frames = head, frames
	r.rewind()
}

func (r *BlockReader) rewind() { r.rest, r.offset, r.size, r.first, r.count = r.table, 0, 0, 0, 0 }

// Block returns block number n.
func (r *BlockReader) Block(n int) extract.Block {
	if n < r.first {
		r.rewind()
	}
	if n >= r.first+r.count {
		for n >= r.first+r.count {
			r.nextChunk()
		}
		r.inflate()
	}
	b := r.blocks[n-r.first]
	return b.with(string(r.plain[b.start:b.idEnd]), string(r.plain[b.idEnd:b.end]))
}

func (r *BlockReader) nextChunk() {
	r.first, r.offset = r.first+r.count, r.offset+r.size
	r.count, r.size = r.rest.number(), r.rest.number()
}

func (r *BlockReader) inflate() {
	var err error
	if r.plain, err = decoder().DecodeAll(r.frames(r.offset, r.size), slices.Grow(r.plain[:0], 2*chunkSize)); err != nil {
		panic(malformed())
	}
	r.blocks = slices.Grow(r.blocks[:0], min(r.count, len(r.plain)))
	for c := cursor(r.plain); len(r.blocks) < r.count; {
		kind, idSize := c.number(), 0
		if kind&hasIDBit != 0 {
			idSize = len(c.bytes())
		}
		idEnd, size := len(r.plain)-len(c), bytes.IndexByte(c, 0)
		if size < 0 {
			panic(malformed())
		}
		r.blocks = append(r.blocks, storedBlock{int32(kind), int32(idEnd - idSize), int32(idEnd), int32(idEnd + size)})
		c = c[size+1:]
	}
}
