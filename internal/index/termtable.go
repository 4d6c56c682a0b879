package index

import "hash/maphash"

// A termTable numbers terms in the order that they are met. A build looks up every word of every
// page, and a Go map spends most of that time waiting for the memory of its keys. Here a slot
// holds the first bytes of its key, which for most words is all of it.
type termTable struct {
	keys  []string
	slots []termSlot // a power of two, at most half full
	seed  maphash.Seed
}

type termSlot struct {
	head [termHead]byte
	size uint8 // 0 for a free slot
	id   int32
}

const termHead = 11 // which makes a slot 16 bytes

// id returns the number of a key of 1 to 255 bytes.
func (t *termTable) id(key []byte) int32 {
	if 2*len(t.keys) >= len(t.slots) {
		t.grow()
	}
	slot := t.find(key)
	if slot.size == 0 {
		slot.fill(key, len(t.keys))
		t.keys = append(t.keys, string(key))
	}
	return slot.id
}

func (s *termSlot) fill(key []byte, id int) {
	copy(s.head[:], key)
	s.size, s.id = uint8(len(key)), int32(id)
}

// find returns the key's slot, or the free one where it belongs.
func (t *termTable) find(key []byte) *termSlot {
	for i := maphash.Bytes(t.seed, key); ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if slot.size == 0 {
			return slot
		}
		if int(slot.size) != len(key) {
			continue
		}
		if len(key) <= termHead && string(slot.head[:len(key)]) == string(key) || len(key) > termHead && t.keys[slot.id] == string(key) {
			return slot
		}
	}
}

func (t *termTable) grow() {
	t.slots, t.seed = make([]termSlot, max(1<<10, 4*len(t.keys))), maphash.MakeSeed()
	for id, key := range t.keys {
		t.find([]byte(key)).fill([]byte(key), id)
	}
}
