package indexer

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"websearch/internal/index"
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

// A batch is the rows of one new segment.
type batch struct {
	class index.Class
	rows  []row
	size  int
}

// batches splits the pending rows into segments, the largest first.
func (u *update) batches() (batches []batch) {
	byClass := map[index.Class][]row{}
	for _, at := range u.pending {
		class, _ := u.classOf(at.tier, u.text(at))
		byClass[class] = append(byClass[class], at)
	}
	classes := slices.SortedFunc(maps.Keys(byClass), func(a, b index.Class) int {
		return cmp.Or(cmp.Compare(a.Tier, b.Tier), cmp.Compare(a.Lang, b.Lang))
	})
	for _, class := range classes {
		batches = append(batches, u.split(class, byClass[class])...)
	}
	slices.SortStableFunc(batches, func(a, b batch) int { return cmp.Compare(b.size, a.size) })
	return batches
}

// split shares rows out evenly, among a number of segments that keeps every core busy.
func (u *update) split(class index.Class, rows []row) (batches []batch) {
	cores, size := runtime.GOMAXPROCS(0), 0
	for _, at := range rows {
		size += u.size(at)
	}
	rounds := max(size/(cores*largestSegment), len(rows)/(cores*index.MaxSegmentPages)) + 1
	width := min(max(size/smallestSegment, len(rows)/index.MaxSegmentPages+1), cores)
	for ; len(rows) > 0; rounds = max(1, rounds-1) {
		round := make([]batch, width)
		for goal := size / rounds; len(rows) > 0 && goal > 0; {
			b := smallest(round)
			if len(b.rows)+stripe > index.MaxSegmentPages {
				break
			}
			count, taken := 0, 0
			for ; count < min(stripe, len(rows)) && taken < stripeSize; count++ {
				taken += u.size(rows[count])
			}
			b.class = class
			b.rows = append(b.rows, rows[:count]...)
			b.size += taken
			rows = rows[count:]
			goal -= taken
			size -= taken
		}
		batches = append(batches, slices.DeleteFunc(round, func(b batch) bool { return b.size == 0 })...)
	}
	return batches
}

func smallest(batches []batch) *batch {
	least := &batches[0]
	for i := range batches {
		if batches[i].size < least.size {
			least = &batches[i]
		}
	}
	return least
}
