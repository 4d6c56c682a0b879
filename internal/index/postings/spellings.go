package postings

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A spellingTable numbers spellings in the order that they are met. A build looks up every word of every
// page, and a Go map spends most of that time waiting for the memory of its keys. Here a slot
// holds the first bytes of its key, which for most words is all of it.
type spellingTable struct {
	keys  []string
	slots []slot // a power of two, at most half full
	// Random, so that no page can be written to fill one run of slots.
	seed  maphash.Seed
	mixer [2]uint64
}

// A slot has a key's first bytes, padded with zeros, and then its size. A free one is zero.
type slot struct {
	low  uint64
	high uint32
	id   int32
}

const headBytes = 11

func headOf(key []byte) (low uint64, high uint32) {
	size := uint(len(key))
	if cap(key) <= headBytes {
		var padded [headBytes + 1]byte
		copy(padded[:], key)
		key = padded[:]
	}
	// Reading past the key's end and masking is far faster than a loop whose length is a surprise.
	key = key[:headBytes+1]
	low = binary.LittleEndian.Uint64(key) & (1<<(8*size) - 1)
	high = binary.LittleEndian.Uint32(key[8:]) & (1<<(8*(min(max(size, 8), headBytes)-8)) - 1)
	return low, high | uint32(size)<<24
}

// A lookup is a key of up to headBytes, which is all in its slot.
type lookup struct {
	slot
	place, hash uint32 // the place is the caller's own
}

// lookupsAtOnce is enough to keep the memory busy.
const lookupsAtOnce = 256

func (l *lookup) set(key []byte, place int) {
	l.low, l.high = headOf(key)
	l.place = uint32(place)
}

func (t *spellingTable) hash(low uint64, high uint32) uint32 {
	upper, lower := bits.Mul64(low^t.mixer[0], uint64(high)^t.mixer[1])
	return uint32(upper ^ lower)
}

// numberAll sets the id of each lookup. It first reads all of their slots with no branch between, so that
// the processor waits for them together.
func (t *spellingTable) numberAll(lookups []lookup) {
	t.makeRoom(len(lookups))
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for i := range lookups {
		l := &lookups[i]
		l.hash = t.hash(l.low, l.high)
		l.id = slots[l.hash&mask].id
	}
	for i := range lookups {
		l := &lookups[i]
		s := &slots[l.hash&mask]
		for next := l.hash + 1; s.low != l.low || s.high != l.high; next++ {
			if s.high == 0 {
				*s = slot{l.low, l.high, int32(len(t.keys))}
				t.keys = append(t.keys, s.key())
				break
			}
			s = &slots[next&mask]
		}
		l.id = s.id
	}
}

func (s *slot) key() string {
	var key [headBytes + 1]byte
	binary.LittleEndian.PutUint64(key[:], s.low)
	binary.LittleEndian.PutUint32(key[8:], s.high)
	return string(key[:key[headBytes]])
}

func (t *spellingTable) makeRoom(keys int) {
	if 2*(len(t.keys)+keys) >= len(t.slots) {
		t.reserve(2*len(t.keys) + keys)
	}
}

// id returns the number of a key of 1 to 255 bytes.
func (t *spellingTable) id(key []byte) int32 {
	t.makeRoom(1)
	id := t.find(key, int32(len(t.keys)))
	if int(id) == len(t.keys) {
		t.keys = append(t.keys, string(key))
	}
	return id
}

// find returns a key's number, after giving it next if it had none.
func (t *spellingTable) find(key []byte, next int32) int32 {
	low, high := headOf(key)
	i := t.hash(low, high)
	if len(key) > headBytes {
		i = uint32(maphash.Bytes(t.seed, key))
	}
	for ; ; i++ {
		s := &t.slots[i&uint32(len(t.slots)-1)]
		if s.low == low && s.high == high && (len(key) <= headBytes || t.keys[s.id] == string(key)) {
			return s.id
		} else if s.high == 0 {
			*s = slot{low, high, next}
			return next
		}
	}
}

// reserve makes room for at least this many keys.
func (t *spellingTable) reserve(keys int) {
	t.keys = slices.Grow(t.keys, keys-len(t.keys))
	t.slots, t.seed, t.mixer = make([]slot, 1<<bits.Len(uint(max(2*keys, 1<<10)-1))), maphash.MakeSeed(), [2]uint64{rand.Uint64(), rand.Uint64()}
	var key []byte
	for id := range t.keys {
		key = append(key[:0], t.keys[id]...)
		t.find(key, int32(id))
	}
}
