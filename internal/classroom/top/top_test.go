package top

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBestAgreesWithStableSort(t *testing.T) {
	type item struct{ key, place int }
	byKey := func(a, b item) int { return cmp.Compare(a.key, b.key) }
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		items := make([]item, random.IntN(40))
		for i := range items {
			items[i] = item{random.IntN(6), i}
		}
		k := random.IntN(12)
		want := slices.SortedStableFunc(slices.Values(items), byKey)[:min(k, len(items))]
		if got := Best(k, slices.Values(items), byKey); !slices.Equal(got, want) {
			t.Fatalf("best %d of %v: got %v, want %v", k, items, got, want)
		}
	}
}
