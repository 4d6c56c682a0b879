package walk

import (
	"encoding/binary"

	"websearch/internal/index"
)

// A sketcher sums up a page's words for its index.Fingerprint. Each run of three words falls into one of
// the sketch's bins, which keeps the one with the least hash, so two pages agree in a bin about as
// often as they share a run.
type sketcher struct {
	first, second uint64
	highest       [index.SketchSize]uint64 // of the inverted hashes, so that an empty bin is zero
	bag           [index.BagSize]byte
	page          uint64 // a digest of all the words
	section       uint64 // and of those since it was last cleared
}

const goldenRatio = 0x9E3779B97F4A7C15

func (s *sketcher) add(spelling []byte) {
	word := hashWord(spelling)
	hash := (word + 3*s.second + 7*s.first) * goldenRatio
	hash ^= hash >> 32
	bin := &s.highest[hash%index.SketchSize]
	*bin = max(*bin, ^hash)
	s.bag[word>>32%index.BagSize] += byte(word>>48) | 1
	s.first, s.second = s.second, word
	s.page = (s.page + word) * goldenRatio
	s.section = (s.section + word) * goldenRatio
}

// hashWord reads a word's two ends, which are all of any word up to 16 bytes, in the same time for any length.
func hashWord(spelling []byte) uint64 {
	le, n := binary.LittleEndian, len(spelling)
	var word uint64
	switch {
	case n > 8:
		word = le.Uint64(spelling)*goldenRatio + le.Uint64(spelling[n-8:])
	case n >= 4:
		word = uint64(le.Uint32(spelling))<<32 | uint64(le.Uint32(spelling[n-4:]))
	default:
		word = uint64(spelling[0])<<16 | uint64(spelling[n/2])<<8 | uint64(spelling[n-1])
	}
	word = (word ^ word>>31 + uint64(n)) * goldenRatio
	return word ^ word>>29
}

func (s *sketcher) finish() index.Fingerprint {
	f := index.Fingerprint{Wording: uint32(s.page >> 32), Bag: s.bag}
	for i, hash := range s.highest {
		if hash != 0 {
			f.Sketch[i] = byte(hash>>8%255) + 1
		}
	}
	return f
}
