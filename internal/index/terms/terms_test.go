package terms

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"websearch/internal/index/codec"
)

func TestTheDocumentedExample(t *testing.T) {
	var w Writer
	w.Add("tea", 5)
	w.Add("teapot", 9)
	if got := string(w.Finish()); !strings.HasPrefix(got, "\x00\x00\x00\x00\x00\x03tea\x05\x03\x03pot\x09") {
		t.Errorf("got %q", got)
	}
}

func checkTable(t *testing.T, keys, probes []string) {
	slices.Sort(keys)
	keys = slices.Compact(keys)
	var w Writer
	want, offset := map[string]Value{}, 0
	for i, key := range keys {
		w.Add(key, i%5)
		want[key], offset = Value{offset, i % 5}, offset+i%5
	}
	data := w.Finish()
	table := Open(codec.Of(data), len(data))
	for _, probe := range slices.Concat(keys, probes) {
		value, has := want[probe]
		if got, found := table.Find(probe); found != has || found && got != value {
			t.Fatalf("%q: found %v, %v", probe, got, found)
		}
		var got []string
		for key := range table.WithPrefix(probe) {
			got = append(got, string(key))
		}
		if !slices.Equal(got, slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !strings.HasPrefix(key, probe) })) {
			t.Fatalf("%q begins %q", probe, got)
		}
	}
}

func TestEveryKeyAndPrefixIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(n int) (words []string) {
		for range n {
			word := []string{"", "longer than a head "}[random.IntN(2)]
			for range random.IntN(6) {
				word += string("ab\x00\xff"[random.IntN(4)])
			}
			words = append(words, word)
		}
		return words
	}
	for _, n := range []int{0, 1, keysPerBlock + 1, 600} {
		checkTable(t, words(n), words(100))
	}
}

func FuzzTable(f *testing.F) {
	f.Add("tea teapot a b", "te")
	f.Fuzz(func(t *testing.T, keys, probe string) { checkTable(t, strings.Split(keys, " "), []string{probe}) })
}
