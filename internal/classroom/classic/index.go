package classic

import (
	"cmp"
	"math/big"

	"websearch/internal/classroom/top"
	"websearch/internal/classroom/trie"
)

const resultCount = 3

// Index is the pages of a finished walk, in the order in which they were met.
type Index struct {
	pages []indexedPage
	trace Tracer
}

type indexedPage struct {
	url   string
	terms trie.Trie
}

type result struct {
	page  int // in Index.pages
	url   string
	score float64
}

// search returns each query term's IDF, and the best pages.
func (x *Index) search(query []string) (idfs []float64, best []result) {
	counts := make([]int, len(x.pages))
	scores := make([]float64, len(x.pages))
	idfByHolders := map[int]float64{}
	for _, term := range query {
		holders := 0
		for i := range x.pages {
			if counts[i] = x.pages[i].terms.Count(term); counts[i] > 0 {
				holders++
			}
		}
		idf, ok := idfByHolders[holders]
		if !ok {
			idf = ln(float64(1+len(x.pages)) / float64(1+holders))
			idfByHolders[holders] = idf
		}
		idfs = append(idfs, idf)
		x.trace.printf("IDF(%s) = ln((1 + %d pages) / (1 + %d that have it)) = %.7f", term, len(x.pages), holders, idf)
		for i, count := range counts {
			if count > 0 {
				// The outer conversion rounds the product, which forbids a fused multiply-add.
				scores[i] += float64(float64(count) / float64(x.pages[i].terms.Total()) * idf)
			}
		}
	}
	matches := func(yield func(result) bool) {
		for i, score := range scores {
			if score > 0 && !yield(result{i, x.pages[i].url, score}) {
				return
			}
		}
	}
	best = top.Best(resultCount, matches, func(a, b result) int { return cmp.Compare(b.score, a.score) })
	if x.trace != nil {
		x.traceResults(query, idfs, scores, best)
	}
	return idfs, best
}

// ln returns the float64 nearest to the natural logarithm of x, for x >= 1.
//
// glibc's log nearly always does, and math.Log is often one bit off. That bit decides the order
// of pages whose scores are equal on paper, such as ln 6 against ln 2 + ln 3.
func ln(x float64) float64 {
	const precision, roots, seriesTerms = 160, 8, 16
	number := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(precision) }

	// Square roots bring x near 1, where ln x = 2(z + z^3/3 + ...) with z = (x-1)/(x+1) is quick.
	root := number(x)
	for range roots {
		root.Sqrt(root)
	}
	z := number(0).Quo(number(0).Sub(root, number(1)), number(0).Add(root, number(1)))
	square, sum := number(0).Mul(z, z), number(0)
	for i := range seriesTerms {
		sum.Add(sum, number(0).Quo(z, number(float64(2*i+1))))
		z.Mul(z, square)
	}
	nearest, _ := sum.SetMantExp(sum, roots+1).Float64()
	return nearest
}
