package parallel

import (
	"runtime"
	"sync"
)

// Spares keeps the memory that jobs work in for the next ones. A sync.Pool loses what a goroutine has
// left on another core, and growing it again took a third of all that a search allocated.
// The zero value is ready.
type Spares[T any] struct {
	mu   sync.Mutex
	free []*T
}

// Get returns the latest that was put, or else a new one.
func (s *Spares[T]) Get() *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.free) - 1
	if last < 0 {
		return new(T)
	}
	spare := s.free[last]
	s.free[last] = nil
	s.free = s.free[:last]
	return spare
}

// Put keeps one for good, unless there are enough. So do not put one that has grown large.
func (s *Spares[T]) Put(spare *T) {
	const perCore = 4
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) < perCore*runtime.GOMAXPROCS(0) {
		s.free = append(s.free, spare)
	}
}
