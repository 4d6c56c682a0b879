package search

import (
	"cmp"

	"websearch/internal/index"
	"websearch/internal/query"
)

// The parts of the formula in scoring.go, for an engine that keeps its own lists of pages.
const (
	K1             = k1
	NameWeight     = nameWeight
	AdjacentWeight = adjacentWeight
	SequenceWeight = sequenceWeight
)

// Weigh returns the weights of a clause and of its exact form, from how many of the pages have each.
func Weigh(c query.Clause, pages, having, havingExact int) (weight, exact float32) {
	weight = idf(pages, cmp.Or(having, pages))
	if c.IsSmall() {
		weight *= smallWordWeight
	} else if havingExact > 0 {
		exact = exactWeight * idf(pages, havingExact)
	}
	return weight, exact
}

// Frequency returns BM25F's term frequency from a word's summed weights in a page of some length.
func Frequency(body, boost float32, length index.Weight, averageLength float64) float32 {
	return frequency(byte(index.NewWeight(body)), byte(index.NewWeight(boost)), lengthNorm(length, averageLength))
}
