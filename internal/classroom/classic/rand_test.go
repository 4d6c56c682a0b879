package classic

import "testing"

// The values are glibc 2.36's.
func TestRandomMatchesGlibc(t *testing.T) {
	for _, c := range []struct {
		seed       uint32
		first      [3]uint32
		thousandth uint32
	}{
		{0, [3]uint32{1804289383, 846930886, 1681692777}, 1143565421},
		{1, [3]uint32{1804289383, 846930886, 1681692777}, 1143565421},
		{12345, [3]uint32{383100999, 858300821, 357768173}, 121832119},
		{2147483647, [3]uint32{1065668062, 2142264300, 1066566375}, 1698607095},
		{2147483648, [3]uint32{1336741213, 1210407648, 1447044896}, 193932953},
		{4294967289, [3]uint32{1013596334, 188151887, 775240502}, 1185338327},
		{4294967295, [3]uint32{254925627, 1205188300, 366127624}, 1892540048},
	} {
		r := newRandom(c.seed)
		var values [1000]uint32
		for i := range values {
			values[i] = r.next()
		}
		if [3]uint32(values[:3]) != c.first || values[999] != c.thousandth {
			t.Errorf("seed %d: got %d and %d, want %d and %d", c.seed, values[:3], values[999], c.first, c.thousandth)
		}
	}
}

func TestParseSeedMatchesAtol(t *testing.T) {
	for _, c := range []struct {
		text  string
		seed  uint32
		whole bool
	}{
		{" 7", 7, true}, {"+7", 7, true}, {"-7", 4294967289, true}, {"010", 10, true}, {"4294967297", 1, true},
		{"99999999999999999999", 4294967295, true}, {"-99999999999999999999", 0, true},
		{"12abc", 12, false}, {"1e3", 1, false}, {"0x10", 0, false}, {"--1", 0, false}, {"-", 0, false}, {"", 0, false},
	} {
		if seed, whole := ParseSeed(c.text); seed != c.seed || whole != c.whole {
			t.Errorf("%q: got %d, %v; want %d, %v", c.text, seed, whole, c.seed, c.whole)
		}
	}
}
