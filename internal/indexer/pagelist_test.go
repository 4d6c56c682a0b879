package indexer

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"websearch/internal/source"
)

func TestSortByURLSortsHoweverMuchIsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 60 {
		var pages []*source.Page
		for _, n := range random.Perm(size) {
			pages = append(pages, &source.Page{URL: fmt.Sprint(n)})
		}
		slices.SortFunc(pages[:random.IntN(size+1)], source.ByURL)
		want := slices.SortedFunc(slices.Values(pages), source.ByURL)
		if sortByURL(pages); !slices.Equal(pages, want) {
			t.Errorf("%d pages came out of order", size)
		}
	}
}
