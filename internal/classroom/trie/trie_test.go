package trie

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// checkAgainstMap asks for every word, every prefix of one, and some near misses.
func checkAgainstMap(t *testing.T, builder *Builder, words [][]byte) {
	t.Helper()
	want := map[string]int{}
	for _, word := range words {
		builder.Add(word)
		want[string(word)]++
	}
	trie := builder.Build()
	if trie.Total() != len(words) {
		t.Fatalf("total %d, want %d", trie.Total(), len(words))
	}
	for word := range want {
		for i := range len(word) + 1 {
			for _, probe := range []string{word[:i], word[:i] + "a", word[i:], word[:i] + "\x00"} {
				if got := trie.Count(probe); got != want[probe] {
					t.Fatalf("%q: count %d, want %d", probe, got, want[probe])
				}
			}
		}
	}
}

func TestAgreesWithMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var builder Builder // reused, as in a crawl
	for range 300 {
		alphabet := []int{1, 2, 5, 26, 256}[random.IntN(5)]
		words := make([][]byte, random.IntN(200))
		for i := range words {
			for range random.IntN(9) {
				words[i] = append(words[i], byte('a'+random.IntN(alphabet)))
			}
		}
		checkAgainstMap(t, &builder, words)
	}
}

func TestLayout(t *testing.T) {
	var builder Builder
	for word := range bytes.FieldsSeq([]byte("tea tea to")) {
		builder.Add(word)
	}
	want := Trie{total: 3, nodes: []byte{
		0, 0, 1, 't', 8, 0, 0, 0,
		0, 0, 2, 'o', 'e', 25, 0, 0, 0, 21, 0, 0, 0,
		1, 'a', 2, 0,
		0, 1, 0,
	}}
	if got := builder.Build(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLongWord(t *testing.T) {
	word := strings.Repeat("a", 300_000)
	var builder Builder
	builder.Add([]byte(word))
	trie := builder.Build()
	if trie.Count(word) != 1 || trie.Count(word[1:]) != 0 || trie.Count(word+"a") != 0 || len(trie.nodes) > len(word)+20 {
		t.Errorf("count %d, in %d bytes", trie.Count(word), len(trie.nodes))
	}
}

func TestZeroValueIsEmpty(t *testing.T) {
	var trie Trie
	if trie.Count("a") != 0 || trie.Count("") != 0 || trie.Total() != 0 {
		t.Error("the zero Trie has words")
	}
}

func FuzzAgreesWithMap(f *testing.F) {
	f.Add([]byte("tea teapot to \x00\x00 tea"))
	f.Fuzz(func(t *testing.T, text []byte) {
		checkAgainstMap(t, new(Builder), bytes.Split(text[:min(len(text), 500)], []byte(" ")))
	})
}
