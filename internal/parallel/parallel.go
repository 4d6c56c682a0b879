// Package parallel spreads numbered jobs over the machine's cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls job for 0 to n-1 and waits for the calls to end. The first error, or the end of
// ctx, stops further calls and is returned.
func Each(ctx context.Context, n int, job func(i int) error) error {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	work := func() {
		for i := int(next.Add(1)) - 1; i < n && failure.Load() == nil; i = int(next.Add(1)) - 1 {
			err := ctx.Err()
			if err == nil {
				err = job(i)
			}
			if err != nil {
				first := err
				failure.CompareAndSwap(nil, &first)
			}
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	if n > 1 && runtime.GOMAXPROCS(0) > 1 {
		// Go keeps the latest goroutine for this core, and an idle one waits some 70 µs before it
		// takes that. A search is too short for such a wait, so the latest is one with nothing to do.
		others.Go(func() {})
	}
	work()
	others.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}
