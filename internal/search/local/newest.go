package local

import (
	"cmp"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/index"
)

// newestIn returns the n matches of one segment that have the latest dates. One with no date comes last.
func (p *plan) newestIn(w *workspace, i, n int) (newest []fit) {
	seg := p.segments[i]
	pages := p.addUp(w, i, 0, 0)
	passes := p.filter(w, i, len(pages))
	var floor doc.Date // that n pages have reached, if full
	full := false
	cut := func() {
		slices.SortStableFunc(newest, func(a, b fit) int { return compareDates(a.date, b.date) })
		newest = newest[:min(len(newest), n)]
	}
	for _, found := range pages {
		page := int(found.page)
		date := seg.Newest(page)
		if full && compareDates(date, floor) >= 0 || !passes(page) {
			continue
		}
		if p.hasFilters() { // which its newest entry may not pass
			w.entries = seg.Entries(w.entries[:0], page)
			date = index.Newest(p.allowed(w, i, page, w.entries))
		}
		newest = append(newest, fit{date: date, segment: i, page: page})
		if len(newest) == 2*n {
			cut()
			floor, full = newest[n-1].date, true
		}
	}
	cut()
	return newest
}

// compareDates puts the later date first, and none last.
func compareDates(a, b doc.Date) int {
	if a == 0 || b == 0 {
		return cmp.Compare(max(b, -b), max(a, -a))
	}
	return cmp.Compare(b, a)
}
