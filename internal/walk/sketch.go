package walk

import (
	"hash/fnv"

	"websearch/internal/index"
)

// A sketcher samples a page's runs of three words. Each run falls into one of the sketch's bins,
// which keeps the one with the least hash, so two pages agree in a bin about as often as they share a run.
type sketcher struct {
	first, second uint64
	highest       [index.SketchSize]uint64 // of the inverted hashes, so that an empty bin is zero
	section       uint64                   // a digest of the words since it was last cleared
}

func (s *sketcher) add(spelling []byte) {
	const odd = 0x9E3779B97F4A7C15
	// A few of its letters tell words apart well enough, and cost the same for any length.
	n := len(spelling)
	word := uint64(n) | uint64(spelling[0])<<8 | uint64(spelling[n/3])<<16 | uint64(spelling[n/2])<<24 |
		uint64(spelling[max(n-2, 0)])<<32 | uint64(spelling[n-1])<<40
	word *= odd
	word ^= word >> 29
	hash := (word + 3*s.second + 7*s.first) * odd
	hash ^= hash >> 32
	bin := &s.highest[hash%index.SketchSize]
	s.first, s.second, s.section, *bin = s.second, word, (s.section+word)*odd, max(*bin, ^hash)
}

func (s *sketcher) finish() (sketch [index.SketchSize]byte) {
	for i, hash := range s.highest {
		if hash != 0 {
			sketch[i] = byte(hash>>8%255) + 1
		}
	}
	return sketch
}

func digest(text string) uint32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text))
	return hash.Sum32()
}
