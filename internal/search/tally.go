package search

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"websearch/internal/index"
	"websearch/internal/query"
)

// A tally gathers one page's score, a clause at a time. Adding whole lists into an array is
// simpler than merging them, and faster, as the array of a segment fits in the processor's cache.
type tally struct {
	score     float32
	frequency float32 // of the current clause
	has       uint64  // a bit for each clause
}

var tallies = sync.Pool{New: func() any { return new([]tally) }}

// rankSegment returns the best pages of one segment, in order. The bar holds the bits of a score
// that enough pages of some segment have reached, so that no lower one matters.
func (p *plan) rankSegment(number int, nameKey string, depth int, bar *atomic.Uint32) []hit {
	seg := p.segments[number]
	pooled, _ := tallies.Get().(*[]tally)
	defer tallies.Put(pooled)
	*pooled = slices.Grow((*pooled)[:0], seg.Pages)
	pages := (*pooled)[:seg.Pages]
	clear(pages)

	s := scorer{pages, seg.Lengths(), &p.lengthNorm}
	var excluded uint64
	for n, c := range p.clauses {
		if c.Role == query.Excluded {
			excluded |= 1 << n
			s.exclude(&c.matches[number], 1<<n)
		} else {
			s.add(c, &c.matches[number], 1<<n)
		}
	}
	if term, ok := seg.Lookup(nameKey); ok {
		list := seg.Postings(term)
		for i := range list.Len() {
			pages[list.Page(i)].score += saturate(p.nameWeight, weightValues[list.Boost[i]])
		}
	}
	hits := p.pickBest(number, pages, excluded, depth, math.Float32frombits(bar.Load()))
	if len(hits) == depth {
		bar.Store(math.Float32bits(hits[depth-1].score)) // if two race, either will do
	}
	return hits
}

// pickBest returns the best pages that pass the query's filters and score at least floor.
func (p *plan) pickBest(number int, pages []tally, excluded uint64, depth int, floor float32) []hit {
	seg := p.segments[number]
	// A query of nothing but filters lists the pages that pass them.
	onlyFilters := !slices.ContainsFunc(p.query.Clauses, func(c query.Clause) bool { return c.Role != query.Excluded })
	needed := p.wanted | p.required
	if needed == 0 {
		needed = ^excluded
	}
	filtered := len(p.query.Sites)+len(p.query.NotSites) > 0
	best := make([]rankKey, 0, min(2*depth, seg.Pages))
	if !onlyFilters {
		floor = max(floor, math.SmallestNonzeroFloat32)
	}
	// Nearly every page fails the first test, so the processor seldom guesses wrong. Adding the
	// bonus by a branch would make it guess for each.
	wanted, bonus := p.wanted, [2]float32{0, p.allWordsBonus}
	for page := range pages {
		t, hasAll := &pages[page], 0
		if t.has&wanted == wanted {
			hasAll = 1
		}
		score := t.score + bonus[hasAll]
		if score < floor {
			continue
		}
		if t.has&needed == 0 && !onlyFilters || t.has&(p.required|excluded) != p.required || seg.IsDeleted(page) ||
			filtered && !p.query.Allows(string(seg.URL(page))) {
			continue
		}
		if best = append(best, newRankKey(score, page)); len(best) == 2*depth {
			slices.Sort(best)
			best, floor = best[:depth], math.Nextafter32(best[depth-1].score(), math.MaxFloat32) // later pages lose ties
		}
	}
	slices.Sort(best)
	hits := make([]hit, min(len(best), depth))
	for i := range hits {
		hits[i] = hit{best[i].score(), int32(number), best[i].page(), pages[best[i].page()].has}
	}
	return hits
}

// A rankKey is a score and a page in one number that sorts the best first. Positive floats are in
// the order of their bits, and a segment's pages are in the order of their URLs.
type rankKey uint64

func newRankKey(score float32, page int) rankKey {
	return rankKey(^math.Float32bits(score))<<32 | rankKey(page)
}

func (k rankKey) score() float32 { return math.Float32frombits(^uint32(k >> 32)) }

func (k rankKey) page() int32 { return int32(k) }

type scorer struct {
	pages   []tally
	lengths []byte
	norms   *[256]float32
}

// add scores a clause: the frequencies of its forms are summed, and the sum is saturated.
// The exact form goes last, since it can then do both in one pass, and it is most often the longest.
func (s scorer) add(c *clause, m *match, bit uint64) {
	exact := slices.IndexFunc(m.forms, func(f form) bool { return f.word == c.Term })
	for i := range m.forms {
		if i != exact {
			s.gather(&m.forms[i].pages)
		}
	}
	s.gather(&m.sequence)
	if exact >= 0 {
		s.addExact(&m.forms[exact].pages, c, bit)
	}
	for i := range m.forms {
		if i != exact {
			s.settle(&m.forms[i].pages, c.weight, bit)
		}
	}
	s.settle(&m.sequence, c.weight, bit)
}

func (s scorer) gather(list *index.Postings) {
	for i, body := range list.Body {
		page := list.Page(i)
		s.pages[page].frequency += frequency(body, list.Boost[i], s.norms[s.lengths[page]])
	}
}

func (s scorer) addExact(list *index.Postings, c *clause, bit uint64) {
	for i, body := range list.Body {
		page := list.Page(i)
		t, f := &s.pages[page], frequency(body, list.Boost[i], s.norms[s.lengths[page]])
		t.score += saturate(c.exactWeight, f) + saturate(c.weight, t.frequency+f)
		t.frequency, t.has = 0, t.has|bit
	}
}

func (s scorer) settle(list *index.Postings, weight float32, bit uint64) {
	for i := range list.Body {
		t := &s.pages[list.Page(i)]
		t.score += saturate(weight, t.frequency)
		t.frequency, t.has = 0, t.has|bit
	}
}

// exclude marks the pages that have a clause in their own text. A menu, or another page's link,
// is no reason to leave a page out.
func (s scorer) exclude(m *match, bit uint64) {
	mark := func(list *index.Postings) {
		for i, body := range list.Body {
			if body != 0 {
				s.pages[list.Page(i)].has |= bit
			}
		}
	}
	for i := range m.forms {
		mark(&m.forms[i].pages)
	}
	mark(&m.sequence)
}
