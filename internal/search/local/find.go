package local

import (
	"bytes"
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/parallel"
	"websearch/internal/query"
	"websearch/internal/search"
	"websearch/internal/search/duplicate"
)

// A step of a search gains by waking other cores only if it has this many postings to add up, or this many
// places in segments to look up.
const parallelPostings, parallelLookups = 10_000, 24

// chooseOrder picks the clauses that find candidates: those that a page must have, then the rest,
// the weightiest first. Every segment adds them up in this order, so its sums are the same whatever
// other pages it holds. Small words are left to the full score.
func (p *plan) chooseOrder() {
	clauses := p.query.Clauses
	for n, c := range clauses {
		if c.Role == query.Required || c.Found && !c.Small {
			p.order = append(p.order, n)
			for i := range p.matches[n] {
				p.postings += p.matches[n][i].postings()
			}
		}
	}
	if len(clauses) == 0 { // every page is tried against the filters
		p.postings = p.stats.Pages + p.nameCount
	}
	turn := [...]int{query.Required: 0, query.Wanted: 1, query.Optional: 2}
	slices.SortStableFunc(p.order, func(a, b int) int {
		return cmp.Or(turn[clauses[a].Role]-turn[clauses[b].Role], cmp.Compare(clauses[b].FindWeight(), clauses[a].FindWeight()))
	})
}

// eachSegment calls work for the segments from one number up to another.
func (p *plan) eachSegment(from, to int, work func(w *workspace, i int)) error {
	return p.spread(p.postings >= parallelPostings, from, to, work)
}

// spread is eachSegment on this core or on all.
func (p *plan) spread(allCores bool, from, to int, work func(w *workspace, i int)) error {
	if !allCores {
		for i := from; i < to && p.ctx.Err() == nil; i++ {
			work(p.work, i)
		}
		return p.ctx.Err()
	}
	return parallel.Each(p.ctx, to-from, func(n int) error {
		w := workspaces.Get()
		defer w.release()
		return index.Guard(func() error {
			work(w, from+n)
			return p.ctx.Err()
		})
	})
}

// A fit is a page and its rough score.
type fit struct {
	score         float32
	date          doc.Date // in its place, if the query is by date
	segment, page int
}

// Best implements search.Matches.
func (p *plan) Best(n int) ([]*search.Candidate, error) {
	var mu sync.Mutex
	var best, merged []fit
	searchSegment := func(w *workspace, i int) {
		var floor float32 // that enough pages have reached, so that no lower one matters
		mu.Lock()
		if len(best) == n {
			floor = best[n-1].score
		}
		mu.Unlock()
		fits := w.fits[:0]
		if p.typed.ByDate {
			fits = p.newestIn(w, i, n)
		} else {
			for _, key := range p.findIn(w, i, n, floor) {
				fits = append(fits, fit{score: key.score(), segment: i, page: key.page()})
			}
		}
		w.fits = fits
		mu.Lock()
		defer mu.Unlock()
		best, merged = p.merge(merged[:0], best, fits, n), best
	}
	err := p.eachSegment(0, len(p.segments), searchSegment)
	if err != nil {
		return nil, err
	}
	return p.candidates(best), nil
}

// merge appends, in order, the first n of two ordered lists.
func (p *plan) merge(out, a, b []fit, n int) []fit {
	n = min(n, len(a)+len(b))
	out = slices.Grow(out, n)
	for range n {
		if len(a) == 0 || len(b) > 0 && p.compare(b[0], a[0]) < 0 {
			a, b = b, a
		}
		out, a = append(out, a[0]), a[1:]
	}
	return out
}

func (p *plan) candidates(fits []fit) []*search.Candidate {
	candidates, slab := make([]*search.Candidate, len(fits)), make([]search.Candidate, len(fits))
	for i, f := range fits {
		seg := p.segments[f.segment]
		slab[i] = search.Candidate{Profile: profileOf(seg, f.page), Source: seg.source, Lang: seg.Lang, Fit: f.score, Date: f.date, Ref: ref(f.segment, f.page)}
		candidates[i] = &slab[i]
	}
	return candidates
}

func ref(segment, page int) int { return segment*index.MaxSegmentPages + page }

func segmentOf(c *search.Candidate) int { return c.Ref / index.MaxSegmentPages }

func pageOf(c *search.Candidate) int { return c.Ref % index.MaxSegmentPages }

func profileOf(seg segment, page int) duplicate.Profile {
	id, _ := seg.Identity(page)
	return duplicate.Profile{URL: seg.URL(page), ID: id, Type: seg.Type(page), Tier: seg.Tier, Fingerprint: seg.Fingerprint(page)}
}

// compare puts the better fit first. Ties go by URL, so that segments make no difference.
func (p *plan) compare(a, b fit) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	if a.date != b.date {
		return compareDates(a.date, b.date)
	}
	x, y := p.segments[a.segment], p.segments[b.segment]
	var first, second [256]byte
	return cmp.Or(bytes.Compare(x.AppendURL(first[:0], a.page), y.AppendURL(second[:0], b.page)), strings.Compare(x.source, y.source), cmp.Compare(x.Tier, y.Tier))
}

// Each implements search.Matches. The first segment most often has enough. After it, every core
// takes one, and their pages are passed on in order, so that a count never depends on timing.
func (p *plan) Each(yield func(*duplicate.Profile) bool) error {
	var profile duplicate.Profile
	found := make([][]int32, len(p.segments))
	for from, to := 0, 1; from < len(p.segments); from, to = to, min(to+runtime.GOMAXPROCS(0), len(p.segments)) {
		err := p.eachSegment(from, to, func(w *workspace, i int) {
			pages := p.addUp(w, i, 0, 0)
			passes := p.filter(w, i, len(pages))
			for _, partial := range pages {
				if passes(int(partial.page)) {
					found[i] = append(found[i], partial.page)
				}
			}
		})
		if err != nil {
			return err
		}
		for i := from; i < to; i++ {
			for _, page := range found[i] {
				profile = profileOf(p.segments[i], int(page))
				if !yield(&profile) {
					return nil
				}
			}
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

func newRankKey(score float32, page int32) rankKey {
	return rankKey(^math.Float32bits(score))<<32 | rankKey(page)
}

func (k rankKey) score() float32 { return math.Float32frombits(^uint32(k >> 32)) }

func (k rankKey) page() int { return int(uint16(k)) }
