package numeral

import "testing"

func TestEachSystemCounts(t *testing.T) {
	for _, c := range [][2]string{
		{InSystem(26, "a"), "z"}, {InSystem(28, "A"), "AB"}, {InSystem(0, "a"), "0"}, {InSystem(1994, "I"), "MCMXCIV"},
		{InSystem(4000, "i"), "4000"}, {InSystem(7, "1"), "7"}, {Repeated(28, Latin), "bb"}, {Repeated(1<<30, Latin), "1073741824"},
		{Han(3), "三"}, {Han(10), "十"}, {Han(21), "二十一"},
	} {
		if got, want := c[0], c[1]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
