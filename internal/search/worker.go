package search

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/parallel"
	"websearch/internal/rank"
	"websearch/internal/search/passage"
)

// hitsPerWorker is the least work that repays waking another core.
const hitsPerWorker = 4

// A worker scores and describes hits. Its memory is kept for the next search.
type worker struct {
	scorer  rank.Scorer
	markers []*passage.Marker // for each language
	reader  store.BlockReader
	blocks  []doc.Block
	earlier passage.Earlier
}

var workers parallel.Spares[worker]

// eachHit shares out some hits, by their numbers, among the cores. Each hit has its own outline to read
// and its own text to inflate, and those are most of the time that a search takes.
func eachHit(ctx context.Context, q *rank.Query, hits []*hit, work func(w *worker, i int)) error {
	const hugePage = 1 << 19 // words; the memory that it needs is not worth keeping
	hasHuge := slices.ContainsFunc(hits, func(h *hit) bool { return max(h.Words, h.likeliest.Words) > hugePage })
	var next atomic.Int64
	return parallel.Each(ctx, max(1, min(runtime.GOMAXPROCS(0), len(hits)/hitsPerWorker)), func(int) error {
		w := workers.Get()
		if !hasHuge {
			defer workers.Put(w)
		}
		w.scorer.Reset(q)
		return index.Guard(func() error {
			for i := int(next.Add(1)) - 1; i < len(hits) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(w, i)
			}
			return ctx.Err()
		})
	})
}

func (w *worker) marker(lang string) *passage.Marker {
	i := slices.IndexFunc(w.markers, func(m *passage.Marker) bool { return m.Lang() == lang })
	if i < 0 {
		i, w.markers = len(w.markers), append(w.markers, passage.NewMarker(lang))
	}
	w.markers[i].TurnTo(w.scorer.Query)
	return w.markers[i]
}
