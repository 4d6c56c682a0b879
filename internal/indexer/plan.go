package indexer

import (
	"cmp"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/index"
)

const (
	// After a few changes, a segment of less than twice this many bytes is always merged, which takes no time.
	slightSize = 32 << 10

	// Looking pages up one by one is quicker than going through them all, up to this share of a source.
	nearbyShare  = 8
	fewestNearby = 1000

	// nameSize is how many bytes of text take about as long to index as an entry that has only a name.
	nameSize = 128
)

// A plan says which rows to index, and what stays of the old segments.
type plan struct {
	*rows
	survivors   []*survivor
	known, kept []tierSet // by page: a segment has its row; and has it as it is now
	pending     []row

	added, changed, removed int // of the current texts
}

type tierSet uint8

func (s tierSet) has(tier index.Tier) bool { return s>>tier&1 != 0 }

// A survivor is an old segment and what is still right in it.
type survivor struct {
	segment  *index.Segment
	kept     []row
	stale    []int // numbers in the segment
	absorbed bool  // its kept rows are to be indexed again, and it is to go
}

func (s *survivor) live() int { return s.segment.Live - len(s.stale) }

func (s *survivor) isSparse() bool { return s.live()*3 <= s.segment.Pages*2 }

// size returns the bytes of text that are still right.
func (s *survivor) size() (size int) {
	if s.segment.Tier == index.NameOnly {
		return s.live() * nameSize
	}
	for page := range s.segment.Pages {
		if !s.segment.IsDeleted(page) {
			size += s.segment.PackedSize(page)
		}
	}
	for _, page := range s.stale {
		size -= s.segment.PackedSize(page)
	}
	return size
}

func (u *update) survivors() (survivors []*survivor) {
	for _, segment := range u.old {
		survivors = append(survivors, &survivor{segment: segment})
	}
	return survivors
}

func newPlan(rows *rows, survivors []*survivor) *plan {
	return &plan{rows: rows, survivors: survivors, known: make([]tierSet, len(rows.pages)), kept: make([]tierSet, len(rows.pages))}
}

// planAll checks every row of the old segments.
func (u *update) planAll(catalog *Catalog, sameBoilerplate bool) *plan {
	p := newPlan(newRows(catalog, catalog.Pages, 0), u.survivors())
	for _, s := range p.survivors {
		sameWalk := !isOutdated(s.segment.SegmentInfo) && (sameBoilerplate || s.segment.Tier == index.NameOnly)
		for page := range s.segment.Pages {
			if !s.segment.IsDeleted(page) {
				p.check(s, page, sameWalk)
			}
		}
	}
	for i := range catalog.Pages {
		p.addMissing(i)
	}
	u.store.locate(u.old, p.pendingTexts())
	for _, s := range p.survivors {
		s.absorbed = s.isSparse() || u.erase && s.live() < s.segment.Pages
	}
	writing := map[index.Class]int{}
	for _, at := range p.pending {
		class, size := u.classOf(at.tier, p.text(at))
		writing[class] += size
	}
	absorbSmall(p.survivors, writing, largestSegment)
	return p
}

// planNearby checks only the pages that some changes may affect, and merges only small segments.
// It returns nil if the changes reach too far for that.
func (u *update) planNearby(catalog *Catalog, changes []change) *plan {
	survivors, distinct := u.survivors(), 0
	writing := map[index.Class]int{}
	for _, c := range changes {
		if c.after.HasText() {
			class, size := u.classOf(index.Current, c.after.Text)
			writing[class] += size
		}
	}
	for _, segment := range u.old {
		writing[segment.Class] = max(writing[segment.Class], slightSize)
		if segment.Tier == index.Current {
			distinct += segment.Live
		}
	}
	absorbSmall(survivors, writing, smallestSegment)
	var urls []string
	for _, s := range survivors {
		for page := 0; s.absorbed && page < s.segment.Pages; page++ {
			urls = append(urls, s.segment.URL(page))
		}
	}
	affected, needed, ok := nearby(catalog.Pages, changes, urls)
	if !ok || len(affected) > max(fewestNearby, len(catalog.Pages)/nearbyShare) {
		return nil
	}

	p := newPlan(newRows(catalog, needed, distinct), survivors)
	for _, c := range changes {
		if c.after == nil {
			p.checkURL(c.before.URL)
		}
	}
	for _, page := range affected {
		p.checkURL(page.URL)
		p.addMissing(find(needed, page.URL))
	}
	if menuLinks(distinct) != menuLinks(distinct+p.added-p.removed) {
		return nil
	}
	return p
}

func (p *plan) checkURL(address string) {
	for _, s := range p.survivors {
		if page, live := s.segment.PageAt(address); live {
			p.check(s, page, true)
		}
	}
}

// check compares a live page of an old segment with what is now to be indexed under its URL.
func (p *plan) check(s *survivor, page int, sameWalk bool) {
	id, signature := s.segment.Identity(page)
	at := row{int32(find(p.pages, s.segment.URL(page))), s.segment.Tier}
	exists := at.page >= 0 && p.exists(at)
	if exists {
		p.known[at.page] |= 1 << at.tier
	}
	sameText := exists && id == p.text(at)
	if sameText && sameWalk && signature == p.signature(at) {
		p.kept[at.page] |= 1 << at.tier
		s.kept = append(s.kept, at)
		return
	}
	s.stale = append(s.stale, page)
	switch {
	case at.tier != index.Current:
	case !exists:
		p.removed++
	case !sameText:
		p.changed++
	}
}

// addMissing makes pending each row of a page that has been found in no segment.
func (p *plan) addMissing(page int) {
	for _, tier := range []index.Tier{index.Current, index.Earlier, index.NameOnly} {
		at := row{int32(page), tier}
		if !p.exists(at) || p.kept[page].has(tier) {
			continue
		}
		p.pending = append(p.pending, at)
		if tier == index.Current && !p.known[page].has(tier) {
			p.added++
		}
	}
}

func (p *plan) pendingTexts() (texts []doc.ID) {
	for _, at := range p.pending {
		if at.tier != index.NameOnly {
			texts = append(texts, p.text(at))
		}
	}
	return texts
}

// finish makes the absorbed segments' rows pending, and returns the other segments.
func (p *plan) finish() (segments []index.SegmentInfo) {
	for _, s := range p.survivors {
		if s.absorbed {
			p.pending = append(p.pending, s.kept...)
		} else if s.live() > 0 {
			segments = append(segments, s.segment.Without(s.stale))
		}
	}
	slices.SortFunc(p.pending, func(a, b row) int { return cmp.Compare(a.page, b.page) })
	return segments
}

// absorbSmall absorbs the segments that are not much larger than what is being written anyway, up
// to some bytes in all. Like carrying in a binary count, that keeps segments few, and rewrites each
// page only a few times in its life.
func absorbSmall(survivors []*survivor, writing map[index.Class]int, most int) {
	sizes, total := map[*survivor]int{}, 0
	for _, s := range survivors {
		sizes[s] = s.size()
		total += sizes[s]
	}
	slices.SortStableFunc(survivors, func(a, b *survivor) int { return cmp.Compare(sizes[a], sizes[b]) })
	budget := min(max(total/8, smallestSegment/8), most)
	for _, s := range survivors {
		class, size := s.segment.Class, sizes[s]
		if (s.isSparse() || size <= 2*writing[class]) && writing[class]+size <= budget {
			s.absorbed = true
		}
		if s.absorbed {
			writing[class] += size
		}
	}
}
