package search

import (
	"slices"
	"sync"

	"websearch/internal/query"
)

// A pair is two words that are neighbours in the query.
type pair struct {
	first, second *clause
	bits          uint64
	weight        float32
}

func (p *plan) pairs() []pair {
	var pairs []pair
	last := -1
	for n, c := range p.clauses {
		if c.Role > query.Required && !c.IsSmall() {
			continue
		}
		if last >= 0 {
			pairs = append(pairs, pair{p.clauses[last], c, 1<<last | 1<<n, adjacentWeight * (p.clauses[last].weight + c.weight) / 2})
		}
		last = n
	}
	return pairs
}

type reranker struct {
	locator
	first, second []int32
}

var rerankers = sync.Pool{New: func() any { return new(reranker) }}

// rerank rewards the best hits for having the query's pairs side by side, and sorts them again.
// Reading positions is the costly part of ranking, so it is skipped for a hit that no reward
// could lift into the first count.
func (p *plan) rerank(hits []hit, count int) {
	r, _ := rerankers.Get().(*reranker)
	defer rerankers.Put(r)
	pairs := p.pairs()
	for i, h := range hits {
		most := h.score
		for _, pair := range pairs {
			if h.has&pair.bits == pair.bits {
				most += pair.weight
			}
		}
		if most == h.score || i >= count && most < hits[count-1].score {
			continue
		}
		h.score = r.reward(h, pairs)
		at, _ := slices.BinarySearchFunc(hits[:i], h, p.order)
		copy(hits[at+1:i+1], hits[at:i])
		hits[at] = h
	}
}

func (r *reranker) reward(h hit, pairs []pair) float32 {
	var located *clause // whose positions are in r.first
	for _, pair := range pairs {
		if h.has&pair.bits != pair.bits {
			continue
		}
		if located != pair.first {
			r.first = r.locate(pair.first, h, rerankMentions, r.first)
		}
		r.second = r.locate(pair.second, h, rerankMentions, r.second)
		h.score += saturate(pair.weight, k1*float32(len(followedBy(r.first, r.second, pair.first.Width()))))
		r.first, r.second, located = r.second, r.first, pair.second
	}
	return h.score
}
