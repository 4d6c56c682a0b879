package search

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"websearch/internal/rank"
)

// mostTwins bounds the search for enough different pages to score, among many versions of each.
const mostTwins = 16

// A hit is a result: a page and its twins.
type hit struct {
	*Candidate            // the one that is shown, once it has been judged
	likeliest  *Candidate // by its Fit
	verdict    rank.Verdict
	score      float32
	judged     bool
}

// A ranking orders the matches of one query. The likeliest are scored in full, and the rest
// follow in their rough order. How many are scored does not depend on how many are asked for,
// so pages of results agree with each other.
type ranking struct {
	Matches
	scorer *rank.Scorer
}

var rankings = sync.Pool{New: func() any { return &ranking{scorer: new(rank.Scorer)} }}

func newRanking(m Matches) *ranking {
	r, _ := rankings.Get().(*ranking)
	r.Matches, r.scorer.Query = m, m.Query()
	return r
}

func (r *ranking) release() {
	r.Matches, r.scorer.Query = nil, nil
	rankings.Put(r)
}

// best returns at least count hits in order, or else all that there are, and reports which.
func (r *ranking) best(count int) (hits []*hit, all bool, err error) {
	depth := rank.Depth
	for ; ; depth *= 2 {
		if hits, all, err = r.fetch(depth); err != nil {
			return nil, false, err
		} else if all || len(hits) >= rank.Depth/2 || depth >= mostTwins*rank.Depth {
			break
		}
	}
	head := hits
	if err := r.judge(head); err != nil {
		return nil, false, err
	}
	for _, h := range head {
		h.score = max(h.score, h.verdict.Score)
	}
	lowerRepeats(head)
	slices.SortFunc(head, func(a, b *hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return strings.Compare(a.URL, b.URL)
	})

	for !all && len(hits) < count {
		depth = max(2*depth, count+count/4)
		if hits, all, err = r.fetch(depth); err != nil {
			return nil, false, err
		}
	}
	tail := hits[min(len(head), len(hits)):]
	for _, h := range tail {
		if h.score = 0; h.likeliest.Fit > 0 {
			h.score = head[len(head)-1].score * (h.likeliest.Fit / tail[0].likeliest.Fit)
		}
	}
	return append(head, tail...), all, nil
}

// fetch makes hits of the likeliest candidates, and reports whether there are no others.
func (r *ranking) fetch(depth int) (hits []*hit, all bool, err error) {
	candidates, err := r.Best(depth)
	twins, slab := newTwinSet(), make([]hit, len(candidates))
	defer twins.release()
	hits = make([]*hit, 0, len(candidates))
	for _, c := range candidates {
		if n := twins.add(&c.Face, c.URL); n == len(hits) {
			slab[n] = hit{Candidate: c, likeliest: c}
			hits = append(hits, &slab[n])
		} else if h := hits[n]; isBetterTwin(c, h.Candidate) {
			h.Candidate = c
		}
	}
	return hits, len(candidates) < depth, err
}

// isBetterTwin also chooses between two pages with the very same words: the shorter address wins.
func isBetterTwin(a, b *Candidate) bool {
	return rank.IsBetterTwin(&a.Face, &b.Face) || a.ID.Text() == b.ID.Text() && a.Secondary == b.Secondary && len(a.URL) < len(b.URL)
}

// judge scores hits in full. The better twin is shown unless it lacks a word that the other has,
// and in the head of the ranking it takes the higher score of the two.
func (r *ranking) judge(hits []*hit) error {
	candidates := make([]*Candidate, 0, len(hits))
	for _, h := range hits {
		if h.judged {
			continue
		}
		if candidates = append(candidates, h.Candidate); h.likeliest != h.Candidate {
			candidates = append(candidates, h.likeliest)
		}
	}
	if err := r.Examine(candidates); err != nil {
		return err
	}
	for _, h := range hits {
		if h.judged {
			continue
		}
		if h.verdict, h.judged = r.scorer.Score(h.Evidence), true; h.likeliest != h.Candidate {
			other := r.scorer.Score(h.likeliest.Evidence)
			best := max(other.Score, h.verdict.Score)
			if r.scorer.Lacks(h.verdict)&^r.scorer.Lacks(other) != 0 {
				h.Candidate, h.verdict = h.likeliest, other
			}
			h.verdict.Score = best
		}
	}
	return nil
}

// lowerRepeats puts a page that gathers others, such as a book's print page, just below the
// page whose section it was found for.
func lowerRepeats(hits []*hit) {
	const timesLonger, justBelow = 2, 0.99
	for _, whole := range hits {
		for _, part := range hits {
			if part.verdict.Section == whole.verdict.Section && part.verdict.Section != 0 && whole.Words > timesLonger*part.Words {
				whole.score = min(whole.score, justBelow*part.verdict.Score)
			}
		}
	}
}

// countResults counts the results as far as one past MaxCount.
func countResults(m Matches) (count int, err error) {
	twins := newTwinSet()
	defer twins.release()
	err = m.Each(func(face *rank.Face, url string) bool {
		count = max(count, twins.add(face, url)+1)
		return count <= MaxCount
	})
	return count, err
}
