package parallel

import (
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
)

func TestEachJobRunsOnceUntilOneFails(t *testing.T) {
	for _, n := range []int{0, 1, 2, 100} {
		runs := make([]atomic.Int32, n)
		err := Each(t.Context(), n, func(i int) error {
			runs[i].Add(1)
			return nil
		})
		for i := range runs {
			if err != nil || runs[i].Load() != 1 {
				t.Errorf("job %d of %d ran %d times: %v", i, n, runs[i].Load(), err)
			}
		}
	}
	var runs atomic.Int32
	err := Each(t.Context(), 1000, func(int) error {
		runs.Add(1)
		return errors.ErrUnsupported
	})
	if !errors.Is(err, errors.ErrUnsupported) || int(runs.Load()) > runtime.GOMAXPROCS(0) {
		t.Errorf("%d jobs ran: %v", runs.Load(), err)
	}
}

func TestOnlySomeSparesAreKeptAndEachIsGivenOnce(t *testing.T) {
	const put = 10_000
	var spares Spares[int]
	for range put {
		spares.Put(new(1))
	}
	kept := 0
	for spare := spares.Get(); *spare == 1; spare = spares.Get() {
		*spare = 2
		kept++
	}
	if kept != 4*runtime.GOMAXPROCS(0) || *spares.Get() != 0 {
		t.Errorf("%d were kept", kept)
	}
}
