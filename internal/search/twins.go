package search

import (
	"cmp"
	"encoding/binary"
	"sync"

	"websearch/internal/rank"
)

// mostCompared is how many pages with its name, or its title, a page is compared with.
const mostCompared = 64

// A twinSet sorts pages into groups of twins. Twins share a name, a title or their whole text, so
// a page is compared only with the first page of each group that shares one.
type twinSet struct {
	groups []group
	latest [keyKinds][buckets]int32 // one more than the latest group in each bucket
}

const (
	keyKinds = 3
	buckets  = 1 << 11
)

type group struct {
	face    rank.Face
	url     string
	keys    [keyKinds]uint32
	earlier [keyKinds]int32 // in the same bucket, likewise
}

var twinSets = sync.Pool{New: func() any { return new(twinSet) }}

func newTwinSet() *twinSet {
	s, _ := twinSets.Get().(*twinSet)
	return s
}

func (s *twinSet) release() {
	for i := range s.groups {
		for kind, key := range s.groups[i].keys {
			s.latest[kind][key%buckets] = 0
		}
	}
	s.groups = s.groups[:0]
	twinSets.Put(s)
}

// add returns the number of a page's group, which is the next one if it has no twin yet.
func (s *twinSet) add(face *rank.Face, url string) int {
	// Pages with no title are too many to compare, so one sample of their wording sorts them.
	title := cmp.Or(face.Title, uint32(face.Sketch[0]))
	g := group{face: *face, url: url, keys: [...]uint32{binary.LittleEndian.Uint32(face.ID[:]), face.Name, title}}
	for kind, key := range g.keys {
		g.earlier[kind] = s.latest[kind][key%buckets]
		for n, compared := g.earlier[kind], 0; n > 0 && compared < mostCompared; compared++ {
			other := &s.groups[n-1]
			if other.keys[kind] == key && rank.AreTwins(&other.face, face, other.url, url) {
				return int(n - 1)
			}
			n = other.earlier[kind]
		}
	}
	s.groups = append(s.groups, g)
	for kind, key := range g.keys {
		s.latest[kind][key%buckets] = int32(len(s.groups))
	}
	return len(s.groups) - 1
}
