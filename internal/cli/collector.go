package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Go collects garbage whenever the heap has doubled, which suits neither end of the range of sources.
const (
	// Reading a few thousand pages makes much garbage and keeps little, so it would be collecting
	// all the time. Memory that is held and never touched puts that off, and costs nothing itself.
	headroomSize = 48 << 20

	// For a million pages, doubling would waste a gigabyte. So the heap grows by only this much between
	// collections, or by this share of itself if that is more.
	mostGrowth   = 112 << 20
	leastPercent = 10
)

// paceCollector has the collector suit indexing from now on, unless the user has set its pace.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		setPace(make([]byte, headroomSize))
	}
})

// setPace runs again after each collection, and holds the headroom until then.
func setPace(headroom []byte) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := mostGrowth * 100 / max(live[0].Value.Uint64(), mostGrowth)
	debug.SetGCPercent(int(max(percent, leastPercent)))
	runtime.AddCleanup(new(*byte), setPace, headroom)
}
