package search

import (
	"context"
	"runtime"
	"sync"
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
	markers map[string]*passage.Marker // by language
	reader  store.BlockReader
	blocks  []doc.Block
}

var workers = sync.Pool{New: func() any { return &worker{markers: map[string]*passage.Marker{}} }}

// eachHit shares out the numbers up to count among the cores. Each hit has its own outline to read
// and its own text to inflate, and those are most of the time that a search takes.
func eachHit(ctx context.Context, q *rank.Query, count int, work func(w *worker, i int) error) error {
	var next atomic.Int64
	return parallel.Each(ctx, max(1, min(runtime.GOMAXPROCS(0), count/hitsPerWorker)), func(int) error {
		w, _ := workers.Get().(*worker)
		defer workers.Put(w)
		w.scorer.Query = q
		clear(w.markers)
		return index.Guard(func() (err error) {
			for i := int(next.Add(1)) - 1; i < count && err == nil; i = int(next.Add(1)) - 1 {
				if err = ctx.Err(); err == nil {
					err = work(w, i)
				}
			}
			return err
		})
	})
}

func (w *worker) marker(lang string) *passage.Marker {
	if w.markers[lang] == nil {
		w.markers[lang] = newMarker(w.scorer.Query, lang)
	}
	return w.markers[lang]
}
