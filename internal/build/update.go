package build

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/parallel"
	"websearch/internal/rank"
	"websearch/internal/source"
)

const (
	// largestSegment bounds, in bytes of text, what each core holds in memory.
	largestSegment = 24 << 20
	// smallestSegment is the least that is worth a core, and a file for every search to open.
	smallestSegment = 2 << 20
)

// An update works out which pages to index, and indexes them.
type update struct {
	writer   *index.Writer
	store    *textStore
	old      []*index.Segment
	progress func(step Step, done, total int)
	report   *Report
	label    []byte

	pages       []*source.Page
	original    []int32
	incoming    []incoming
	boilerplate rank.Boilerplate
	pending     map[string][]int32 // the pages to index, by language
}

// survivor is an old segment and what is still right in it.
type survivor struct {
	segment *index.Segment
	kept    []int32 // numbers in update.pages
	stale   []int   // numbers in the segment
	size    int     // of the kept pages
}

// run returns the source's new list of segments, and sets after's boilerplate.
func (u *update) run(ctx context.Context, before, after *Catalog) (segments []index.SegmentInfo, err error) {
	u.pages, u.original = after.Pages, originals(after.Pages)
	u.incoming = gatherIncoming(u.pages, u.original)
	var ids []doc.ID
	for i, page := range u.pages {
		if u.original[i] == int32(i) {
			ids = append(ids, page.Text)
		}
	}
	err = index.Guard(func() error {
		if after.Boilerplate, err = findBoilerplate(ids, u.store); err != nil {
			return err
		}
		u.boilerplate = rank.NewBoilerplate(after.Boilerplate)
		sameBoilerplate := before.Pages != nil && slices.Equal(before.Boilerplate, after.Boilerplate)
		for _, s := range u.absorbSmall(u.compare(sameBoilerplate)) {
			segments = append(segments, s.segment.Without(s.stale))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	written, err := u.write(ctx)
	return append(segments, written...), err
}

// compare checks the old segments against the pages, counts the differences, and makes pending
// every page that they do not hold as it is now.
func (u *update) compare(sameBoilerplate bool) []survivor {
	known, kept := make([]bool, len(u.pages)), make([]bool, len(u.pages))
	survivors := make([]survivor, len(u.old))
	for n, segment := range u.old {
		s := &survivors[n]
		s.segment = segment
		for page := range segment.Pages {
			if segment.IsDeleted(page) {
				continue
			}
			id, signature := segment.Identity(page)
			i := find(u.pages, string(segment.URL(page)))
			if i < 0 || u.original[i] != int32(i) {
				u.report.Removed++
			} else if known[i] = true; id != u.pages[i].Text {
				u.report.Changed++
			} else if sameBoilerplate && signature == u.incoming[i].signature() {
				kept[i], s.kept, s.size = true, append(s.kept, int32(i)), s.size+u.size(int32(i))
				continue
			}
			s.stale = append(s.stale, page)
		}
	}
	u.pending = map[string][]int32{}
	for i, page := range u.pages {
		if u.original[i] == int32(i) && !kept[i] {
			stored, _ := u.store.Find(page.Text)
			u.pending[stored.Lang] = append(u.pending[stored.Lang], int32(i))
			if !known[i] {
				u.report.Added++
			}
		}
	}
	return survivors
}

func (u *update) size(page int32) int {
	stored, _ := u.store.Find(u.pages[page].Text)
	return int(stored.Size) + len(u.incoming[page]) + len(u.pages[page].URL)
}

func (u *update) sizeOfAll(pages []int32) int {
	size := 0
	for _, page := range pages {
		size += u.size(page)
	}
	return size
}

// absorbSmall makes pending the pages of segments that are a third deleted, or not much larger
// than what is being written anyway, and returns the others. Like carrying in a binary count,
// that keeps segments few, and rewrites each page only a few times in its life.
func (u *update) absorbSmall(survivors []survivor) []survivor {
	slices.SortStableFunc(survivors, func(a, b survivor) int { return cmp.Compare(a.size, b.size) })
	writing := map[string]int{}
	for lang, pages := range u.pending {
		writing[lang] = u.sizeOfAll(pages)
	}
	total := 0
	for _, s := range survivors {
		total += s.size
	}
	budget := min(max(total/8, smallestSegment/8), largestSegment)
	return slices.DeleteFunc(survivors, func(s survivor) bool {
		lang := s.segment.Lang
		if len(s.kept)*3 > s.segment.Pages*2 && (s.size > 2*writing[lang] || writing[lang]+s.size > budget) {
			return false
		}
		u.pending[lang], writing[lang] = append(u.pending[lang], s.kept...), writing[lang]+s.size
		return true
	})
}

type batch struct {
	lang  string
	pages []int32
	size  int
}

// batches splits the pending pages evenly, into a number of segments that keeps every core busy.
func (u *update) batches() []batch {
	var batches []batch
	cores := runtime.GOMAXPROCS(0)
	for _, lang := range slices.Sorted(maps.Keys(u.pending)) {
		pages := u.pending[lang]
		slices.Sort(pages)
		left := u.sizeOfAll(pages)
		count := max(1, min(cores*(left/(cores*largestSegment)+1), left/smallestSegment))
		for ; len(pages) > 0; count = max(1, count-1) {
			b := batch{lang: lang}
			for n := 0; n < min(len(pages), index.MaxSegmentPages) && b.size*count < left; n++ {
				b.pages, b.size = pages[:n+1], b.size+u.size(pages[n])
			}
			batches, pages, left = append(batches, b), pages[len(b.pages):], left-b.size
		}
	}
	slices.SortStableFunc(batches, func(a, b batch) int { return cmp.Compare(b.size, a.size) })
	return batches
}

func (u *update) write(ctx context.Context) ([]index.SegmentInfo, error) {
	batches, total := u.batches(), 0
	for _, b := range batches {
		total += len(b.pages)
	}
	var done atomic.Int64
	segments := make([]index.SegmentInfo, len(batches))
	return segments, parallel.Each(ctx, len(batches), func(n int) error {
		out, err := u.writer.NewSegment(batches[n].lang, batches[n].size, u.label)
		if err != nil {
			return err
		}
		defer out.Abandon()
		walker := rank.Walker{Lang: batches[n].lang, Boilerplate: u.boilerplate}
		var unpacker store.Unpacker
		return index.Guard(func() error {
			for _, i := range batches[n].pages {
				page := u.pages[i]
				text, err := u.store.Load(page.Text)
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				described, keys := u.incoming[i].describe(page.URL, unpacker.Unpack(text))
				walker.Walk(described, out.Mentions)
				out.Add(index.Page{URL: page.URL, ID: page.Text, Signature: u.incoming[i].signature(), Document: text,
					Type: described.Type, Title: walker.Title, Keys: keys, Outline: &walker.Outline, Card: walker.Card})
				u.progress(Indexing, int(done.Add(1)), total)
			}
			segments[n], err = out.Finish(walker.Stem)
			return err
		})
	})
}
