package index

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDigestsAreFoundHoweverUnevenlyTheyAreSpread(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var digests []uint32
		for range random.IntN(300) {
			digest := random.Uint32() >> random.IntN(1+random.IntN(2)*30)
			digests = append(digests, slices.Repeat([]uint32{digest}, 1+random.IntN(1+random.IntN(20)/19*500))...)
		}
		slices.Sort(digests)
		for _, wanted := range append(slices.Compact(slices.Clone(digests)), 0, random.Uint32(), 1<<32-1) {
			want, _ := slices.BinarySearch(digests, wanted)
			if got := searchDigests(len(digests), func(i int) uint32 { return digests[i] }, wanted); got != want {
				t.Fatalf("%d is at row %d of %d, not %d", wanted, want, len(digests), got)
			}
		}
	}
}
