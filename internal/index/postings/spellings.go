package postings

import "hash/maphash"

// A spellingTable numbers spellings in the order that they are met. A build looks up every word of every
// page, and a Go map spends most of that time waiting for the memory of its keys. Here a slot
// holds the first bytes of its key, which for most words is all of it.
type spellingTable struct {
	keys  []string
	slots []slot // a power of two, at most half full
	seed  maphash.Seed
}

type slot struct {
	head [slotHead]byte
	size uint8 // 0 for a free slot
	id   int32
}

const slotHead = 11 // which makes a slot 16 bytes

// id returns the number of a key of 1 to 255 bytes.
func (t *spellingTable) id(key []byte) int32 {
	if 2*len(t.keys) >= len(t.slots) {
		t.grow()
	}
	s := t.find(key)
	if s.size == 0 {
		s.fill(key, len(t.keys))
		t.keys = append(t.keys, string(key))
	}
	return s.id
}

func (s *slot) fill(key []byte, id int) {
	copy(s.head[:], key)
	s.size, s.id = uint8(len(key)), int32(id)
}

// find returns the key's slot, or the free one where it belongs.
func (t *spellingTable) find(key []byte) *slot {
	for i := maphash.Bytes(t.seed, key); ; i++ {
		s := &t.slots[i&uint64(len(t.slots)-1)]
		if s.size == 0 {
			return s
		}
		if int(s.size) != len(key) {
			continue
		}
		if len(key) <= slotHead && string(s.head[:len(key)]) == string(key) || len(key) > slotHead && t.keys[s.id] == string(key) {
			return s
		}
	}
}

func (t *spellingTable) grow() {
	t.slots, t.seed = make([]slot, max(1<<10, 4*len(t.keys))), maphash.MakeSeed()
	for id, key := range t.keys {
		t.find([]byte(key)).fill([]byte(key), id)
	}
}
