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

	// For a million pages, doubling would waste a gigabyte. So the heap doubles only up to this size, and
	// beyond that grows between collections by this much or by this share, whichever is more.
	largestDoubled = 720 << 20
	leastGrowth    = 80 << 20
	leastPercent   = 10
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
	size := max(int64(live[0].Value.Uint64()), headroomSize)
	growth := min(size, max(largestDoubled-size, leastGrowth))
	debug.SetGCPercent(int(max(growth*100/size, leastPercent)))
	runtime.AddCleanup(new(*byte), setPace, headroom)
}
