package duplicate

import (
	"sync"

	"websearch/internal/index"
)

// mostCompared is how many groups with its name a page is compared with. Past that it starts its own.
const mostCompared = 64

// Groups sorts pages into groups of duplicates. A page joins the first group whose first page is its
// duplicate, so more pages never change the groups that there are.
type Groups struct {
	groups      []group
	first, last [keyKinds][buckets]int32 // one more than a group of each bucket
}

const (
	keyKinds = 2
	buckets  = 1 << 11
)

type group struct {
	Profile
	keys [keyKinds]uint32
	next [keyKinds]int32 // in the same bucket, likewise
}

var pool = sync.Pool{New: func() any { return new(Groups) }}

// NewGroups returns no groups. Release them after use.
func NewGroups() *Groups {
	g, _ := pool.Get().(*Groups)
	return g
}

// Release gives the memory to the next search.
func (g *Groups) Release() {
	for i := range g.groups {
		for kind, key := range g.groups[i].keys {
			g.first[kind][key%buckets] = 0
		}
	}
	g.groups = g.groups[:0]
	pool.Put(g)
}

// Digests returns two digests of a page, at least one of which any duplicate has too.
func (p *Profile) Digests() [keyKinds]uint32 {
	if p.Tier == index.NameOnly {
		address := index.Digest(p.URL)
		return [...]uint32{address, address}
	}
	return [...]uint32{index.TextDigest(p.ID), p.Name}
}

// Find returns the number of the group that a page belongs to, or -1.
func (g *Groups) Find(p *Profile) int {
	for kind, key := range p.Digests() {
		n := g.first[kind][key%buckets]
		for compared := 0; n > 0 && compared < mostCompared; compared++ {
			other := &g.groups[n-1]
			if other.keys[kind] == key && Are(&other.Profile, p) {
				return int(n - 1)
			}
			n = other.next[kind]
		}
	}
	return -1
}

// Add returns the number of a page's group, which is the next one if it has no duplicate yet.
func (g *Groups) Add(p *Profile) int {
	if n := g.Find(p); n >= 0 {
		return n
	}
	keys := p.Digests()
	g.groups = append(g.groups, group{Profile: *p, keys: keys})
	number := int32(len(g.groups))
	for kind, key := range keys {
		bucket := key % buckets
		if g.first[kind][bucket] == 0 {
			g.first[kind][bucket] = number
		} else {
			g.groups[g.last[kind][bucket]-1].next[kind] = number
		}
		g.last[kind][bucket] = number
	}
	return int(number - 1)
}
