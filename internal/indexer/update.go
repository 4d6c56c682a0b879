package indexer

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/parallel"
	"websearch/internal/walk"
)

const (
	// largestSegment bounds, in bytes of text, what each core holds in memory.
	largestSegment = 32 << 20
	// smallestSegment is the least that is worth a core, and a file for every search to open.
	smallestSegment = 2 << 20

	// Segments that are written side by side take turns at stripes of this many pages or bytes. Some
	// folders are far more work for their size than others, as Chinese is, and would hold one core up.
	stripe, stripeSize = 256, 512 << 10
)

// An update works out which pages to index, and indexes them.
type update struct {
	writer   *index.Writer
	store    *textStore
	old      []*index.Segment
	progress Progress
	report   *Report
	label    []byte

	erase   bool     // leave no segment with a deleted page
	changes []change // if set, the old segments are known to be right but for these

	*plan
	boilerplate walk.Boilerplate
}

// run returns the source's new list of segments, and sets after's boilerplate.
func (u *update) run(ctx context.Context, before, after *Catalog) (segments []index.SegmentInfo, err error) {
	err = index.Guard(func() error {
		sample := sampleTexts(after.Pages)
		if after.Boilerplate = before.Boilerplate; u.changes == nil || !slices.Equal(sample, sampleTexts(before.Pages)) {
			u.store.locate(u.old, sample)
			if after.Boilerplate, err = findBoilerplate(sample, u.store); err != nil {
				return err
			}
		}
		sameBoilerplate := slices.Equal(before.Boilerplate, after.Boilerplate)
		if u.changes != nil && sameBoilerplate {
			u.plan = u.planNearby(after.Pages, u.changes)
		}
		if u.plan == nil {
			u.plan = u.planAll(after.Pages, sameBoilerplate)
		}
		segments = u.finish()
		u.store.locate(u.old, u.pendingTexts())
		return nil
	})
	if err != nil {
		return nil, err
	}
	u.report.Added, u.report.Changed, u.report.Removed = u.added, u.changed, u.removed
	u.boilerplate = walk.NewBoilerplate(after.Boilerplate)
	written, err := u.write(ctx)
	return append(segments, written...), err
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

type batch struct {
	lang  string
	pages []int32
	size  int
}

// batches splits the pending pages evenly, into a number of segments that keeps every core busy.
func (u *update) batches() []batch {
	var batches []batch
	cores := runtime.GOMAXPROCS(0)
	byLanguage := map[string][]int32{}
	for _, i := range u.pending {
		stored, _ := u.store.Find(u.pages[i].Text)
		byLanguage[stored.Lang] = append(byLanguage[stored.Lang], i)
	}
	for _, lang := range slices.Sorted(maps.Keys(byLanguage)) {
		pages := byLanguage[lang]
		size := u.sizeOfAll(pages)
		rounds := max(size/(cores*largestSegment), len(pages)/(cores*index.MaxSegmentPages)) + 1
		width := min(max(size/smallestSegment, len(pages)/index.MaxSegmentPages+1), cores)
		for ; len(pages) > 0; rounds = max(1, rounds-1) {
			round := make([]batch, width)
			for goal := size / rounds; len(pages) > 0 && goal > 0; {
				b := &round[0]
				for i := range round {
					if round[i].size < b.size {
						b = &round[i]
					}
				}
				if len(b.pages)+stripe > index.MaxSegmentPages {
					break
				}
				taken := 0
				for n := 0; n < stripe && taken < stripeSize && len(pages) > 0; n++ {
					b.pages, taken, pages = append(b.pages, pages[0]), taken+u.size(pages[0]), pages[1:]
				}
				b.lang, b.size, goal, size = lang, b.size+taken, goal-taken, size-taken
			}
			batches = append(batches, slices.DeleteFunc(round, func(b batch) bool { return b.size == 0 })...)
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
		out, err := u.writer.NewSegment(batches[n].lang, walk.Analysis(batches[n].lang), batches[n].size, u.label)
		if err != nil {
			return err
		}
		defer out.Abandon()
		walker := walk.Walker{Lang: batches[n].lang, Boilerplate: u.boilerplate}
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
					Type: described.Type, Title: walker.Title, Keys: keys, Outline: &walker.Outline, Fingerprint: walker.Fingerprint})
				u.progress(Indexing, int(done.Add(1)), total)
			}
			segments[n], err = out.Finish(walker.Stem)
			return err
		})
	})
}
