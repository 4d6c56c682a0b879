package cli

import (
	"runtime/debug"
	"sync"

	"websearch/internal/indexer"
)

// Go collects garbage whenever the heap has doubled, which suits neither end of the range of sources.
const (
	// Reading a few thousand pages makes much garbage and keeps little, so it would be collecting
	// all the time. Memory that is held and never touched puts that off, and costs nothing itself.
	headroomSize = 48 << 20

	// For many pages, doubling would waste a gigabyte. The peak comes while they are indexed.
	manyPages       = 250_000
	readingPercent  = 25
	indexingPercent = 10
)

var collector struct {
	sync.Mutex
	headroom []byte
	percent  int // once it has been set
}

// paceCollector is told how many pages a step of a run has.
func paceCollector(step indexer.Step, pages int) {
	collector.Lock()
	defer collector.Unlock()
	percent := readingPercent
	if step == indexer.Indexing {
		percent = indexingPercent
	}
	if pages >= manyPages && percent != collector.percent {
		collector.headroom, collector.percent = nil, percent
		debug.SetGCPercent(percent)
	} else if collector.percent == 0 && collector.headroom == nil {
		collector.headroom = make([]byte, headroomSize)
	}
}
