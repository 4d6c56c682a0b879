package rank

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAPositionSetCountsAsComparingEveryPairDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 5))
	mentions := func() (all []Mention) {
		length := 1 + random.Int32N(400)
		for range 1 + random.IntN(20) {
			all = append(all, NewMention(random.Int32N(length), random.IntN(2) == 0, false))
		}
		return FirstMentions(all)
	}
	var set positionSet
	for range 2000 {
		first, second := mentions(), mentions()
		set.mark(second)
		for _, reach := range [][2]int32{{-nearWords, nearWords}, {1, 1}, {1, farthestAfter}} {
			var want float32
			for _, a := range first {
				isNear := func(b Mention) bool {
					return b.Position()-a.Position() >= reach[0] && b.Position()-a.Position() <= reach[1]
				}
				if slices.ContainsFunc(second, isNear) {
					want++
				}
			}
			if got := set.countNear(first, reach[0], reach[1]); got != want {
				t.Fatalf("%v within %v of %v: counted %v, want %v", second, reach, first, got, want)
			}
		}
		set.unmark(second)
	}
}
