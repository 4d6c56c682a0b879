package indexer

import (
	"cmp"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/source"
)

const (
	// In a hurry, a segment of less than twice this many bytes is always merged, which takes no time.
	slightSize = 32 << 10

	// Looking pages up one by one is quicker than going through them all, up to this share of a source.
	nearbyShare  = 8
	fewestNearby = 1000
)

// A plan says which pages to index, and what stays of the old segments.
type plan struct {
	pages    []*source.Page // those of the source, or a part of them
	original []int32
	incoming []incoming

	survivors               []*survivor
	known, kept             []bool // by page: a segment has its URL; and has it as it is now
	pending                 []int32
	added, changed, removed int
}

// A survivor is an old segment and what is still right in it.
type survivor struct {
	segment  *index.Segment
	kept     []int32 // numbers in plan.pages
	stale    []int   // numbers in the segment
	absorbed bool    // its kept pages are to be indexed again, and it is to go
}

func (s *survivor) live() int { return s.segment.Live - len(s.stale) }

// size returns the bytes of text that are still right.
func (s *survivor) size() (size int) {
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

// newPlan works out how some pages are to be indexed. The whole source has so many distinct texts.
func newPlan(pages []*source.Page, original []int32, distinct int, survivors []*survivor) *plan {
	return &plan{pages: pages, original: original, incoming: gatherIncoming(pages, original, distinct),
		survivors: survivors, known: make([]bool, len(pages)), kept: make([]bool, len(pages))}
}

// planAll checks every page of the old segments.
func (u *update) planAll(pages []*source.Page, sameBoilerplate bool) *plan {
	original := originals(pages)
	p := newPlan(pages, original, countDistinct(original), u.survivors())
	for _, s := range p.survivors {
		for page := range s.segment.Pages {
			if !s.segment.IsDeleted(page) {
				p.check(s, page, sameBoilerplate && !isOutdated(s.segment.SegmentInfo))
			}
		}
	}
	for i := range pages {
		p.addIfMissing(i)
	}
	u.store.locate(u.old, p.pendingTexts())
	for _, s := range p.survivors {
		s.absorbed = s.live()*3 <= s.segment.Pages*2 || u.erase && s.live() < s.segment.Pages
	}
	absorbSmall(p.survivors, u.sizesByLanguage(p.pendingTexts()), largestSegment)
	return p
}

// planNearby checks only the pages that some changes may affect, and merges only small segments.
// It returns nil if the changes reach too far for that.
func (u *update) planNearby(pages []*source.Page, changes []change) *plan {
	survivors, distinct := u.survivors(), 0
	var texts []doc.ID
	for _, c := range changes {
		if c.after != nil {
			texts = append(texts, c.after.Text)
		}
	}
	writing := u.sizesByLanguage(texts)
	for _, segment := range u.old {
		writing[segment.Lang], distinct = max(writing[segment.Lang], slightSize), distinct+segment.Live
	}
	absorbSmall(survivors, writing, smallestSegment)
	var urls []string
	for _, s := range survivors {
		for page := 0; s.absorbed && page < s.segment.Pages; page++ {
			urls = append(urls, string(s.segment.URL(page)))
		}
	}
	affected, needed, ok := nearby(pages, changes, urls)
	if !ok || len(affected) > max(fewestNearby, len(pages)/nearbyShare) {
		return nil
	}

	p := newPlan(needed, originals(needed), distinct, survivors)
	for _, c := range changes {
		if c.after == nil {
			p.checkURL(c.before.URL)
		}
	}
	for _, page := range affected {
		p.checkURL(page.URL)
		p.addIfMissing(find(needed, page.URL))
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
func (p *plan) check(s *survivor, page int, sameBoilerplate bool) {
	id, signature := s.segment.Identity(page)
	i := find(p.pages, string(s.segment.URL(page)))
	if i < 0 || p.original[i] != int32(i) {
		p.removed++
	} else if p.known[i] = true; id != p.pages[i].Text {
		p.changed++
	} else if sameBoilerplate && signature == p.incoming[i].signature() {
		p.kept[i], s.kept = true, append(s.kept, int32(i))
		return
	}
	s.stale = append(s.stale, page)
}

// addIfMissing makes a page pending if it needs a place in a segment, and has been found in none.
func (p *plan) addIfMissing(i int) {
	if p.original[i] == int32(i) && !p.kept[i] {
		if p.pending = append(p.pending, int32(i)); !p.known[i] {
			p.added++
		}
	}
}

func (p *plan) pendingTexts() []doc.ID {
	texts := make([]doc.ID, len(p.pending))
	for n, i := range p.pending {
		texts[n] = p.pages[i].Text
	}
	return texts
}

// finish makes the absorbed segments' pages pending, and returns the other segments.
func (p *plan) finish() (segments []index.SegmentInfo) {
	for _, s := range p.survivors {
		if s.absorbed {
			p.pending = append(p.pending, s.kept...)
		} else if s.live() > 0 {
			segments = append(segments, s.segment.Without(s.stale))
		}
	}
	slices.Sort(p.pending)
	return segments
}

func (u *update) sizesByLanguage(texts []doc.ID) map[string]int {
	sizes := map[string]int{}
	for _, id := range texts {
		stored, _ := u.store.Find(id)
		sizes[stored.Lang] += int(stored.Size)
	}
	return sizes
}

// absorbSmall absorbs the segments that are not much larger than what is being written anyway, up
// to some bytes in all. Like carrying in a binary count, that keeps segments few, and rewrites each
// page only a few times in its life.
func absorbSmall(survivors []*survivor, writing map[string]int, most int) {
	sizes, total := map[*survivor]int{}, 0
	for _, s := range survivors {
		sizes[s] = s.size()
		total += sizes[s]
	}
	slices.SortStableFunc(survivors, func(a, b *survivor) int { return cmp.Compare(sizes[a], sizes[b]) })
	budget := min(max(total/8, smallestSegment/8), most)
	for _, s := range survivors {
		lang, size := s.segment.Lang, sizes[s]
		isSparse := s.live()*3 <= s.segment.Pages*2
		if s.absorbed = s.absorbed || (isSparse || size <= 2*writing[lang]) && writing[lang]+size <= budget; s.absorbed {
			writing[lang] += size
		}
	}
}
