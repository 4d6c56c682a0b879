package search

import (
	"math"

	"websearch/internal/index"
)

// A page's score is BM25F, with three additions that each raised the scores in docs/ranking.md.
const (
	// k1 is high because the boosts of titles and headings need room above the body's counts.
	k1 = 3
	// lengthB is low because a long page of a manual is long for covering much, not for padding.
	lengthB = 0.35

	// exactWeight rewards the word as it was typed, over its other forms.
	exactWeight = 0.45
	// nameWeight rewards a title, heading or link text that says the query and nothing else.
	nameWeight = 0.2
	// adjacentWeight rewards two neighbouring words of the query that are neighbours in the page.
	adjacentWeight = 0.4
	// smallWordWeight is for "how" and "I", which are rare in a manual but say nothing.
	smallWordWeight = 0.25
	// sequenceWeight is what an identifier's parts in a row count for, beside the identifier.
	sequenceWeight = 0.5

	// faintCount stands for any number of mentions in boilerplate: found, but after all others.
	faintCount = 1.0 / 256
)

// rerankDepth is how many of the best pages have their positions read for adjacent words.
const rerankDepth = 16

// rerankMentions is how many of a word's positions are read in each. A page with more is either
// about the word or huge, and in a huge page neighbours come by chance.
const rerankMentions = 64

// weightValues holds index.Weight.Value for every byte.
var weightValues = func() (values [256]float32) {
	for w := range values {
		values[w] = index.Weight(w).Value()
	}
	return values
}()

func lengthNorm(length index.Weight, average float64) float32 {
	return float32(1 / (1 - lengthB + lengthB*float64(length.Value())/average))
}

func idf(pages, having int) float32 {
	return float32(math.Log(1 + (float64(pages-having)+0.5)/(float64(having)+0.5)))
}

// frequency combines a posting's two weights into BM25F's term frequency. The conversions here
// and below keep arm64 from fusing a multiply and an add, so every machine ranks alike.
func frequency(body, boost byte, norm float32) float32 {
	return float32(weightValues[body]*norm) + weightValues[boost] + faintCount
}

// saturate makes each further mention count for less. The result is below weight.
func saturate(weight, frequency float32) float32 {
	return float32(weight*frequency) / (frequency + k1)
}
