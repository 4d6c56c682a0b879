package search

import "websearch/internal/index"

// The parts of the formula in scoring.go, for an engine that keeps its own lists of pages.
const (
	K1             = k1
	ExactWeight    = exactWeight
	NameWeight     = nameWeight
	AdjacentWeight = adjacentWeight
	SequenceWeight = sequenceWeight
)

// IDF returns the weight of a word that some of the pages have.
func IDF(pages, having int) float32 { return idf(pages, having) }

// Frequency returns BM25F's term frequency from a word's summed weights in a page of some length.
func Frequency(body, boost float32, length index.Weight, averageLength float64) float32 {
	return frequency(byte(index.NewWeight(body)), byte(index.NewWeight(boost)), lengthNorm(length, averageLength))
}
