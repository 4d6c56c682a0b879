package local

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/parallel"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
)

// parallelPostings is how many postings a search must have before it gains by waking other cores.
const parallelPostings = 100_000

// chooseOrder picks the clauses that find candidates: those that a page must have, then the rest,
// the weightiest first. Every segment adds them up in this order, so its sums are the same whatever
// other pages it holds. Small words are left to the full score.
func (p *plan) chooseOrder() {
	clauses := p.query.Clauses
	for n, c := range clauses {
		if c.Role == query.Required || c.Found && !c.Small {
			p.order = append(p.order, n)
			for _, m := range p.matches[n] {
				for _, t := range m.terms {
					p.postings += t.list.Pages
				}
				for _, t := range m.slots {
					p.postings += t.list.Pages
				}
			}
		}
	}
	turn := map[query.Role]int{query.Required: 0, query.Wanted: 1, query.Optional: 2}
	slices.SortStableFunc(p.order, func(a, b int) int {
		return cmp.Or(turn[clauses[a].Role]-turn[clauses[b].Role], cmp.Compare(clauses[b].FindWeight(), clauses[a].FindWeight()))
	})
}

// A fit is a page and its rough score.
type fit struct {
	score         float32
	segment, page int
}

// Best implements search.Matches.
func (p *plan) Best(n int) ([]*search.Candidate, error) {
	var mu sync.Mutex
	var best []fit
	searchSegment := func(w *workspace, i int) {
		var floor float32 // that enough pages have reached, so that no lower one matters
		mu.Lock()
		if len(best) == n {
			floor = best[n-1].score
		}
		mu.Unlock()
		keys := p.findIn(w, i, n, floor)
		if len(keys) == 0 {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		for _, key := range keys {
			best = append(best, fit{key.score(), i, key.page()})
		}
		slices.SortFunc(best, p.compare)
		best = best[:min(len(best), n)]
	}
	var err error
	if p.postings < parallelPostings {
		for i := 0; i < len(p.segments) && err == nil; i++ {
			searchSegment(p.work, i)
			err = p.ctx.Err()
		}
	} else {
		err = parallel.Each(p.ctx, len(p.segments), func(i int) error {
			w := newWorkspace()
			defer w.release()
			return index.Guard(func() error {
				searchSegment(w, i)
				return p.ctx.Err()
			})
		})
	}
	if err != nil {
		return nil, err
	}
	candidates, slab := make([]*search.Candidate, len(best)), make([]search.Candidate, len(best))
	for i, f := range best {
		seg := p.segments[f.segment]
		slab[i] = search.Candidate{Place: search.Place{URL: string(seg.URL(f.page)), Source: seg.source},
			Face: faceOf(seg, f.page), Lang: seg.Lang, Fit: f.score, Ref: f.segment*index.MaxSegmentPages + f.page}
		candidates[i] = &slab[i]
	}
	return candidates, nil
}

func segmentOf(c *search.Candidate) int { return c.Ref / index.MaxSegmentPages }

func pageOf(c *search.Candidate) int { return c.Ref % index.MaxSegmentPages }

func faceOf(seg segment, page int) rank.Face {
	id, _ := seg.Identity(page)
	return rank.Face{ID: id, Type: seg.Type(page), Card: seg.Card(page)}
}

// compare puts the better fit first. Ties go by URL, so that segments make no difference.
func (p *plan) compare(a, b fit) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	x, y := p.segments[a.segment], p.segments[b.segment]
	return cmp.Or(bytes.Compare(x.URL(a.page), y.URL(b.page)), strings.Compare(x.source, y.source))
}

// Each implements search.Matches.
func (p *plan) Each(yield func(*rank.Face, string) bool) error {
	var face rank.Face
	for i, seg := range p.segments {
		pages := p.addUp(p.work, i, 0, 0)
		passes := p.filter(p.work, i, len(pages))
		for _, found := range pages {
			if page := int(found.page); passes(page) {
				if face = faceOf(seg, page); !yield(&face, string(seg.URL(page))) {
					return nil
				}
			}
		}
		if err := p.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// findIn returns the n best pages of one segment that score at least floor, in order.
func (p *plan) findIn(w *workspace, i, n int, floor float32) []rankKey {
	// A floor can be raised before the filters are tried only if they will turn no page down.
	raising := n
	if p.hasFilters() {
		raising = 0
	}
	pages := p.addUp(w, i, raising, floor)
	return w.pickBest(pages, n, floor, p.filter(w, i, len(pages)))
}

// pickBest returns the n best of some pages that score at least floor and pass a test, in order.
func (w *workspace) pickBest(pages []partial, n int, floor float32, passes func(page int) bool) []rankKey {
	best := w.keys[:0]
	for _, found := range pages {
		if found.score < floor || !passes(int(found.page)) {
			continue
		}
		if best = append(best, newRankKey(found.score, found.page)); len(best) == 2*n {
			slices.Sort(best)
			best, floor = best[:n], math.Nextafter32(best[n-1].score(), math.MaxFloat32) // later pages lose ties
		}
	}
	slices.Sort(best)
	w.keys = best
	return best[:min(len(best), n)]
}

// A rankKey is a score and a page in one number that sorts the best first. Positive floats are in
// the order of their bits, and a segment's pages are in the order of their URLs.
type rankKey uint64

func newRankKey(score float32, page uint16) rankKey {
	return rankKey(^math.Float32bits(score))<<32 | rankKey(page)
}

func (k rankKey) score() float32 { return math.Float32frombits(^uint32(k >> 32)) }

func (k rankKey) page() int { return int(uint16(k)) }

func (p *plan) hasFilters() bool {
	q := p.typed
	return len(p.exclusions)+len(q.Sites)+len(q.NotSites)+len(q.Types)+len(q.NotTypes) > 0 ||
		slices.ContainsFunc(p.query.Clauses, func(c rank.Clause) bool { return isPhrase(&c.Clause) })
}

// filter returns the test of what scores do not settle, for up to some pages of a segment, in
// ascending order. It is tried only on those that score well enough.
func (p *plan) filter(w *workspace, i, pages int) func(page int) bool {
	seg, q := p.segments[i], p.typed
	if pages == 0 || !p.hasFilters() {
		return func(page int) bool { return !seg.IsDeleted(page) }
	}
	excluded := make([]bool, seg.Pages)
	for n := 0; n < len(p.exclusions) && p.ctx.Err() == nil; n++ {
		c := &p.exclusions[n]
		m := w.match(seg, c, stemmer{}, nil)
		for _, page := range w.gather(p.ctx, seg, c, &m).pages {
			excluded[page] = true
		}
	}
	var phrases []*sequence
	for n := range p.query.Clauses {
		if c := &p.query.Clauses[n].Clause; isPhrase(c) {
			phrases = append(phrases, w.sequence(p.ctx, c, &p.matches[n][i]))
		}
	}
	return func(page int) bool {
		if seg.IsDeleted(page) || excluded[page] || len(q.Types)+len(q.NotTypes) > 0 && !q.AllowsType(seg.Type(page)) ||
			len(q.Sites)+len(q.NotSites) > 0 && !q.Allows(string(seg.URL(page))) {
			return false
		}
		for _, phrase := range phrases {
			if _, ok := phrase.seek(page); !ok {
				return false
			}
			if w.found = phrase.appendStarts(w.found[:0], 1); len(w.found) == 0 {
				return false
			}
		}
		return true
	}
}

// A step adds one list to the scores of a segment's pages.
type step struct {
	list     *postings.List
	rows     *rows // in its place
	weight   float32
	most     float32 // that it adds to any page
	admits   bool    // a page that had none of the earlier steps may be a result for this one
	required bool
}

// steps returns the lists to add up in a segment, and whether any page there can be a result.
func (p *plan) steps(i int) (steps []step, possible bool) {
	required, admitting := false, false
	for _, n := range p.order {
		c, m := &p.query.Clauses[n], &p.matches[n][i]
		s := step{weight: c.FindWeight(), required: c.Role == query.Required}
		s.admits = !required && (c.Role != query.Optional || !admitting)
		required, admitting = required || s.required, admitting || c.Role != query.Optional
		switch {
		case isPhrase(&c.Clause) && m.slots != nil:
			s.weight /= float32(len(m.slots))
			for slot := range m.slots {
				s.list = &m.slots[slot].list
				steps, s.admits = append(steps, s), false
			}
		case m.rows != nil:
			s.rows = m.rows
			steps = append(steps, s)
		case len(m.terms) > 0:
			s.list = &m.terms[0].list
			steps = append(steps, s)
		case s.required:
			return nil, false
		}
	}
	for n := range steps {
		s := &steps[n]
		if s.most = s.weight; s.list != nil {
			s.most *= p.query.BestFit(s.list.Bounds())
		}
	}
	return steps, true
}
