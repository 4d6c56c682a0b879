// Package top picks the best few of many results.
package top

import (
	"container/heap"
	"iter"
	"slices"
)

// Best returns the first k of items as a stable sort by compare would order them.
// It holds no more than k at a time.
func Best[T any](k int, items iter.Seq[T], compare func(a, b T) int) []T {
	kept := &worstFirst[T]{compare: compare}
	arrival := 0
	for item := range items {
		arrival++
		if len(kept.entries) < k {
			heap.Push(kept, entry[T]{item, arrival})
		} else if k > 0 && compare(item, kept.entries[0].item) < 0 {
			kept.entries[0] = entry[T]{item, arrival}
			heap.Fix(kept, 0)
		}
	}
	best := make([]T, kept.Len())
	for i := range slices.Backward(best) {
		best[i] = heap.Pop(kept).(entry[T]).item
	}
	return best
}

type entry[T any] struct {
	item    T
	arrival int
}

// worstFirst is a heap whose root is the entry to give up next.
type worstFirst[T any] struct {
	entries []entry[T]
	compare func(a, b T) int
}

func (h *worstFirst[T]) Len() int      { return len(h.entries) }
func (h *worstFirst[T]) Swap(i, j int) { h.entries[i], h.entries[j] = h.entries[j], h.entries[i] }
func (h *worstFirst[T]) Push(x any)    { h.entries = append(h.entries, x.(entry[T])) }

func (h *worstFirst[T]) Less(i, j int) bool {
	if order := h.compare(h.entries[i].item, h.entries[j].item); order != 0 {
		return order > 0
	}
	return h.entries[i].arrival > h.entries[j].arrival
}

func (h *worstFirst[T]) Pop() any {
	last := h.entries[len(h.entries)-1]
	h.entries = h.entries[:len(h.entries)-1]
	return last
}
