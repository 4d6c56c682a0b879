package rank

import (
	"hash/fnv"
	"path"
	"strings"

	"websearch/internal/doc"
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

// twinName is the same for x.html and x.rst.txt, whose Name has an extension left.
func twinName(name string) uint32 {
	if ext := path.Ext(name); strings.ContainsFunc(ext, func(r rune) bool { return r >= 'a' }) && len(ext) <= len(".adoc") {
		name = strings.TrimSuffix(name, ext)
	}
	return digest(strings.ToLower(name))
}

// A Face is what tells whether two pages are twins, and which to show.
type Face struct {
	ID   doc.ID
	Type doc.Type
	index.Card
}

// How much of their wording two pages share when they are twins. Hiding a page that is not one
// is the worse fault, so the less else they have in common, the more it takes.
const (
	renditionShare = 0.4  // of the shorter, for one name in two types of file
	versionShare   = 0.65 // of both, for one name in two folders
	copyShare      = 0.9  // of both, for one title under two names

	// Below this many words, pages made from one template would pass for copies.
	shortestCopy = 100
	// fewestSamples that agree rule out chance.
	fewestSamples = 2
)

// AreTwins reports whether two pages should make one result. Twins always have the same Name, or
// the same Title.
func AreTwins(a, b *Face) bool {
	if a.ID.Text() == b.ID.Text() {
		return true
	}
	shorter, longer := float32(min(a.Words, b.Words)), float32(max(a.Words, b.Words))
	var least float32
	switch {
	case a.Name == b.Name && a.Type != b.Type:
		least = renditionShare * shorter / longer
	case a.Name == b.Name && shorter >= versionShare*longer:
		least = versionShare
	case a.Title == b.Title && shorter >= max(shortestCopy, copyShare*longer):
		least = copyShare
	default:
		return false
	}
	same, used := 0, 0
	for i, sample := range a.Sketch {
		if sample|b.Sketch[i] != 0 {
			if used++; sample == b.Sketch[i] {
				same++
			}
		}
	}
	// A source that is mostly instructions to include other files shares little with what it makes.
	if a.Type != b.Type && a.Name == b.Name && a.Title == b.Title && a.Title != 0 {
		return true
	}
	return same >= min(fewestSamples, max(used, 1)) && float32(same) >= least*float32(used)
}

// IsBetterTwin reports whether a is the one to show in place of b: the canonical one, and then a
// web page before what it was made from or into.
func IsBetterTwin(a, b *Face) bool {
	if a.Secondary != b.Secondary {
		return b.Secondary
	}
	return a.Type == doc.HTML && b.Type != doc.HTML
}
