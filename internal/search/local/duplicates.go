package local

import (
	"slices"

	"websearch/internal/index/postings"
	"websearch/internal/search"
	"websearch/internal/search/duplicate"
)

// Duplicates implements search.Matches.
func (p *plan) Duplicates(of []*search.Candidate, wanted func(*duplicate.Profile) bool) ([]*search.Candidate, error) {
	if p.names { // which have no duplicate but at their own URL
		return nil, nil
	}
	var digests []uint32
	given := make(map[int]bool, len(of))
	for _, c := range of {
		own := c.Digests()
		digests = append(digests, own[:]...)
		given[c.Ref] = true
	}
	slices.Sort(digests)
	digests = slices.Compact(digests)
	inSegments := make([][]fit, len(p.segments))
	err := p.spread(len(of)*len(p.segments) >= parallelLookups, 0, len(p.segments), func(w *workspace, i int) {
		seg := p.segments[i]
		if !p.lists(seg) {
			return
		}
		var pages []int
		var profile duplicate.Profile
		for _, digest := range digests {
			pages = seg.PagesWithDigest(pages, digest)
		}
		slices.Sort(pages)
		pages = slices.DeleteFunc(slices.Compact(pages), func(page int) bool {
			if given[ref(i, page)] {
				return true
			}
			profile = profileOf(seg, page)
			return !wanted(&profile)
		})
		inSegments[i] = p.matchesAmong(w, i, pages)
	})
	found := slices.Concat(inSegments...)
	slices.SortFunc(found, p.compare)
	return p.candidates(found), err
}

// matchesAmong returns those of some pages of a segment, in ascending order, that match the query.
func (p *plan) matchesAmong(w *workspace, i int, pages []int) (found []fit) {
	if len(pages) == 0 {
		return found
	}
	steps, possible := p.steps(i)
	if !possible {
		return found
	}
	a := adder{query: p.query, lengths: p.segments[i].Lengths()}
	scores := make([]float32, len(pages))
	admitted, refused := make([]bool, len(pages)), make([]bool, len(pages))
	for _, a.step = range steps {
		if a.list != nil {
			w.cursor.Reset(a.list)
		}
		for n, page := range pages {
			counts, has := a.countsIn(&w.cursor, page)
			if has {
				scores[n] += a.gain(int32(page), counts)
			}
			admitted[n] = admitted[n] || has && a.admits
			refused[n] = refused[n] || !has && a.required
		}
	}
	passes := p.filter(w, i, len(pages))
	for n, page := range pages {
		if (admitted[n] || len(p.query.Clauses) == 0) && !refused[n] && passes(page) {
			found = append(found, fit{score: scores[n], segment: i, page: page})
		}
	}
	return found
}

// countsIn returns a step's counts in a page, which must not be before the cursor's.
func (s *step) countsIn(cursor *postings.Cursor, page int) (counts postings.Counts, has bool) {
	if s.rows != nil {
		if n, ok := slices.BinarySearch(s.rows.pages, int32(page)); ok {
			return s.rows.counts[n], true
		}
	} else if cursor.Seek(page) {
		return cursor.Counts(), true
	}
	return counts, false
}
