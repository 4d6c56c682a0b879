package classic

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"websearch/internal/classroom/trie"
)

func indexOf(pages [][]string) *Index {
	var index Index
	var builder trie.Builder
	for i, page := range pages {
		for _, term := range page {
			builder.Add([]byte(term))
		}
		index.pages = append(index.pages, indexedPage{strconv.Itoa(i), builder.Build()})
	}
	return &index
}

func TestTopThreeAgreeWithFullSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someTerms := func(most int) []string {
		list := make([]string, random.IntN(most+1))
		for i := range list {
			list[i] = string(rune('a' + random.IntN(6)))
		}
		return list
	}
	for range 300 {
		pages, query := make([][]string, random.IntN(25)), someTerms(3)
		all := make([]result, len(pages))
		for i := range pages {
			pages[i], all[i] = someTerms(5), result{page: i, url: strconv.Itoa(i)}
		}
		for _, term := range query {
			holders := slices.DeleteFunc(slices.Clone(pages), func(page []string) bool { return !slices.Contains(page, term) })
			idf := ln(float64(1+len(pages)) / float64(1+len(holders)))
			for i, page := range pages {
				all[i].score += float64(float64(strings.Count(strings.Join(page, ""), term)) / float64(max(len(page), 1)) * idf)
			}
		}
		all = slices.DeleteFunc(all, func(r result) bool { return r.score <= 0 })
		slices.SortStableFunc(all, func(a, b result) int { return cmp.Compare(b.score, a.score) })

		if _, got := indexOf(pages).search(query); !slices.Equal(got, all[:min(3, len(all))]) {
			t.Fatalf("%q in %q: got %v, want the first three of %v", query, pages, got, all)
		}
	}
}

func TestLnMatchesGlibc(t *testing.T) {
	for x, want := range map[float64]float64{1: 0, 2: math.Ln2, 3: 0x1.193ea7aad030bp+0, 4.0 / 3: 0x1.269621134db91p-2, 1 << 40: 40 * math.Ln2} {
		if got := ln(x); got != want {
			t.Errorf("ln(%v) = %x, want %x", x, got, want)
		}
	}
}

func TestLongQueryIsTakenWhole(t *testing.T) {
	word := strings.Repeat("a", 100_000)
	var out, complaints strings.Builder
	if err := indexOf([][]string{{word}, {"b"}}).Answer(strings.NewReader(word+"\n"), &out, &complaints); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); strings.Count(got, "Query is") != 1 || !strings.Contains(got, "1. 0 (score: 0.4055)") {
		t.Errorf("got %q", strings.ReplaceAll(got, word, "WORD"))
	}
}
