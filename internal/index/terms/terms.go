// Package terms is a sorted table from keys to their values, which lie end to end elsewhere.
//
// Keys are kept in blocks of 16. A block is the offset of its first value, then for each key how
// many bytes it shares with the one before, the rest as a string, and the size of its value:
//
//	tea, teapot   00 00 00 00   00 03 t e a 05   03 03 p o t 09
//
// After the blocks come the offset of each block and of their end, the first 8 bytes of each
// block's first key, and the number of blocks. Those heads lie close together, so a search
// through them stays in the processor's cache.
//
// A table may have signatures, which lie apart from it: for each block 8 bytes, with a bit set for
// each two neighbouring bytes in its keys. A search for a part of a key reads only the blocks
// that have all of the part's bits.
package terms

import (
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"websearch/internal/index/codec"
)

const (
	// keysPerBlock balances a lookup's linear scan against the size of the heads.
	keysPerBlock = 16
	headSize     = 8
)

func headOf[T string | []byte](key T) uint64 {
	var head [headSize]byte
	copy(head[:], key)
	return binary.BigEndian.Uint64(head[:])
}

// A Writer makes a table from keys that come in order.
type Writer struct {
	blocks, starts, heads []byte
	signatures            []uint64
	previous              string
	count, offset         int
}

// Add adds a key whose value has this size.
func (w *Writer) Add(key string, size int) {
	shared := 0
	if w.count%keysPerBlock == 0 {
		w.starts = codec.AppendOffset(w.starts, len(w.blocks))
		w.heads = binary.BigEndian.AppendUint64(w.heads, headOf(key))
		w.blocks = codec.AppendOffset(w.blocks, w.offset)
		w.signatures = append(w.signatures, 0)
	} else {
		shared = codec.SharedPrefix(key, w.previous)
	}
	w.blocks = codec.AppendString(codec.AppendNumber(w.blocks, shared), key[shared:])
	w.blocks = codec.AppendNumber(w.blocks, size)
	w.signatures[len(w.signatures)-1] |= signatureOf(key[max(shared-2, 0):])
	w.previous, w.count, w.offset = key, w.count+1, w.offset+size
}

// Finish returns the table.
func (w *Writer) Finish() []byte {
	starts := codec.AppendOffset(w.starts, len(w.blocks))
	return slices.Concat(w.blocks, starts, w.heads, codec.AppendOffset(nil, len(w.heads)/headSize))
}

// A Table reads what a Writer made.
type Table struct {
	read codec.Section
	size int
}

// Open returns the table in a section of this size. It reads nothing yet.
func Open(read codec.Section, size int) Table { return Table{read, size} }

// A Value says where a key's value is.
type Value struct{ Offset, Size int }

// Find returns a key's value, if the key is there.
func (t Table) Find(key string) (found Value, ok bool) {
	var buffer [64]byte
	s := t.seek(key)
	for at := buffer[:0]; s.more(); {
		if at = s.next(at); string(at) >= key {
			return s.value, string(at) == key
		}
	}
	return Value{}, false
}

// WithPrefix yields the keys that begin with prefix, in order. The key's bytes are reused.
func (t Table) WithPrefix(prefix string) iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		s := t.seek(prefix)
		for key := make([]byte, 0, 64); s.more(); {
			if key = s.next(key); string(key) < prefix {
				continue
			}
			if string(key[:min(len(key), len(prefix))]) != prefix || !yield(key, s.value) {
				return
			}
		}
	}
}

// A scanner goes through the keys from the start of some block.
type scanner struct {
	read          codec.Section
	starts, heads int // where those are
	blocks, block int // how many there are, and the next
	rest          codec.Cursor
	shared        int // bytes of the key with the one before
	value         Value
}

func (t Table) scanner() scanner {
	blocks := codec.OffsetAt(t.read(t.size-codec.OffsetSize, codec.OffsetSize), 0)
	heads := t.size - codec.OffsetSize - headSize*blocks
	return scanner{read: t.read, starts: heads - codec.OffsetSize*(blocks+1), heads: heads, blocks: blocks}
}

// seek returns a scanner at the last block that does not begin after key.
func (t Table) seek(key string) scanner {
	s := t.scanner()
	head := headOf(key)
	after := sort.Search(s.blocks, func(i int) bool {
		if other := binary.BigEndian.Uint64(t.read(s.heads+headSize*i, headSize)); other != head {
			return other > head
		}
		return string(s.firstKey(i)) > key
	})
	s.block = max(after-1, 0)
	return s
}

func (s *scanner) firstKey(block int) []byte {
	first := s.blockAt(block)
	first.Take(codec.OffsetSize)
	first.Number()
	return first.Bytes()
}

func (s *scanner) blockAt(i int) codec.Cursor {
	ends := s.read(s.starts+codec.OffsetSize*i, 2*codec.OffsetSize)
	return s.read(codec.OffsetAt(ends, 0), codec.OffsetAt(ends, 1)-codec.OffsetAt(ends, 0))
}

func (s *scanner) more() bool { return len(s.rest) > 0 || s.block < s.blocks }

// next turns the previous key into the next.
func (s *scanner) next(key []byte) []byte {
	if len(s.rest) == 0 {
		s.rest, s.block = s.blockAt(s.block), s.block+1
		s.value = Value{Offset: codec.OffsetAt(s.rest.Take(codec.OffsetSize), 0)}
	}
	rest := s.rest // a copy stays in registers
	shared, at := codec.NumberAt(rest, 0)
	added, at := codec.NumberAt(rest, at)
	if end := at + int(added); added < 0 || end >= len(rest) {
		panic(codec.Malformed{})
	}
	s.shared = min(int(shared), len(key))
	key = append(key[:s.shared], rest[at:at+int(added)]...)
	size, at := codec.NumberAt(rest, at+int(added))
	s.rest, s.value = rest[at:], Value{s.value.Offset + s.value.Size, int(size)}
	return key
}
