package terms

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"websearch/internal/index/codec"
)

// distance is the textbook's table.
func distance(a, b []rune) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			if i == 0 || j == 0 {
				rows[i][j] = i + j
				continue
			}
			rows[i][j] = min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1]) + 1
			if a[i-1] == b[j-1] {
				rows[i][j] = rows[i-1][j-1]
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				rows[i][j] = min(rows[i][j], rows[i-2][j-2]+1)
			}
		}
	}
	return rows[len(a)][len(b)]
}

func TestNearKeysAndPartsAreThoseThatAScanFinds(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(3, 4)), []rune("abcdяю新")
	word := func() string {
		text := []string{"", "", "past a head "}[random.IntN(3)]
		for range 1 + random.IntN(6) {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	for _, size := range []int{0, 40, 2000} {
		var keys []string
		for range size {
			keys = append(keys, word())
		}
		slices.Sort(keys)
		keys = slices.Compact(keys)
		var w Writer
		for _, key := range keys {
			w.Add(key, 1)
		}
		data := w.Finish()
		table := Open(codec.Of(data), len(data))
		check := func(what string, found func(func([]byte, Value) bool), wanted func(key string) bool) {
			var got []string
			for key, value := range found {
				if keys[value.Offset] != string(key) {
					t.Fatalf("%s: %q has the value of %q", what, key, keys[value.Offset])
				}
				got = append(got, string(key))
			}
			if want := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !wanted(key) }); !slices.Equal(got, want) {
				t.Fatalf("%s: got %q, want %q", what, got, want)
			}
		}
		for try := range 90 {
			pattern, edits := word(), try%(MaxEdits+1)
			prefix := string([]rune(pattern)[:try%2])
			check("near "+pattern, table.Near(prefix, NewLevenshtein(pattern, edits)), func(key string) bool {
				return strings.HasPrefix(key, prefix) && distance([]rune(key), []rune(pattern)) <= edits
			})
			for _, signatures := range [][]byte{nil, w.Signatures()} {
				check("containing "+pattern, table.Containing(pattern, signatures), func(key string) bool { return strings.Contains(key, pattern) })
			}
		}
	}
}

func FuzzLevenshtein(f *testing.F) {
	f.Add("plumber", "plumebr")
	f.Add(strings.Repeat("a", longestPattern), strings.Repeat("a", longestPattern+MaxEdits))
	f.Add(strings.Repeat("a", longestPattern+1), "a")
	f.Fuzz(func(t *testing.T, pattern, word string) {
		want := distance([]rune(pattern), []rune(word))
		near := want <= MaxEdits && len([]rune(pattern)) <= longestPattern
		if got, ok := NewLevenshtein(pattern, MaxEdits).Distance([]byte(word)); ok != near || ok && got != want {
			t.Fatalf("got %d, %v; want %d", got, ok, want)
		}
	})
}
