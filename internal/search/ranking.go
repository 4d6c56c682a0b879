package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/rank"
)

// twinDepth bounds the search for enough different pages to score, among many versions of each,
// and for the twin to show.
const twinDepth = 16 * rank.Depth

// A hit is a result: a page and its twins.
type hit struct {
	*Candidate            // the one that is shown, once it has been judged
	likeliest  *Candidate // by its Fit
	verdict    rank.Verdict
	score      float32
	judged     bool
	mixed      bool // it has twins of different types
}

// A ranking orders the matches of one query. The likeliest are scored in full, and the rest
// follow in their rough order. How many are scored does not depend on how many are asked for,
// so pages of results agree with each other.
type ranking struct {
	Matches
	ctx context.Context
	// twinsLeft is set if some of the likeliest are twins, so that others may have one further down.
	twinsLeft bool
}

// best returns at least count hits in order, or else all that there are, and reports which.
func (r *ranking) best(count int) (hits []*hit, all bool, err error) {
	depth := rank.Depth
	for ; ; depth *= 2 {
		if hits, all, err = r.fetch(depth); err != nil {
			return nil, false, err
		} else if all || len(hits) >= rank.Depth/2 || depth >= twinDepth {
			break
		}
	}
	head := hits
	r.twinsLeft = !all && slices.ContainsFunc(head, func(h *hit) bool { return h.mixed || h.Secondary })
	if err := r.judge(head); err != nil {
		return nil, false, err
	}
	for _, h := range head {
		h.score = h.verdict.Score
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
	return groupTwins(candidates), len(candidates) < depth, err
}

// groupTwins makes a hit of each group of twins. More candidates never change the order of the first hits.
func groupTwins(candidates []*Candidate) []*hit {
	twins, slab := newTwinSet(), make([]hit, len(candidates))
	defer twins.release()
	hits := make([]*hit, 0, len(candidates))
	for _, c := range candidates {
		if n := twins.add(&c.Face, c.URL); n == len(hits) {
			slab[n] = hit{Candidate: c, likeliest: c}
			hits = append(hits, &slab[n])
		} else {
			h := hits[n]
			if h.mixed = h.mixed || c.Type != h.Type; isBetterTwin(c, h.Candidate) {
				h.Candidate = c
			}
		}
	}
	return hits
}

// isBetterTwin also chooses between two pages of one kind: the later version wins and, if they have
// the very same words, the shorter address.
func isBetterTwin(a, b *Candidate) bool {
	if better := rank.IsBetterTwin(&a.Face, &b.Face); better || rank.IsBetterTwin(&b.Face, &a.Face) {
		return better
	} else if order := rank.CompareVersions(a.URL, b.URL); order != 0 {
		return order > 0
	}
	return a.ID.Text() == b.ID.Text() && len(a.URL) < len(b.URL)
}

// judge scores hits in full. The better twin is shown unless it lacks a word that the other has,
// and in the head of the ranking it takes the higher score of the two.
func (r *ranking) judge(hits []*hit) error {
	hits = slices.DeleteFunc(slices.Clone(hits), func(h *hit) bool { return h.judged })
	candidates := make([]*Candidate, 0, len(hits))
	for _, h := range hits {
		if candidates = append(candidates, h.Candidate); h.likeliest != h.Candidate {
			candidates = append(candidates, h.likeliest)
		}
	}
	if err := r.Examine(candidates); err != nil {
		return err
	}
	for _, c := range candidates {
		c.Evidence.Lang = c.Lang
	}
	return eachHit(r.ctx, r.Query(), len(hits), func(w *worker, i int) error {
		h := hits[i]
		if h.verdict, h.judged = w.scorer.Score(h.Evidence), true; h.likeliest != h.Candidate {
			other := w.scorer.Score(h.likeliest.Evidence)
			best := max(other.Score, h.verdict.Score)
			if w.scorer.Lacks(h.verdict)&^w.scorer.Lacks(other) != 0 {
				h.Candidate, h.verdict = h.likeliest, other
			}
			h.verdict.Score = best
		}
		return nil
	})
}

// showBetterTwins looks further down for the better twins of hits that have been judged. A page's
// source is often far shorter than the page, and so among the likeliest when the page is not.
func (r *ranking) showBetterTwins(hits []*hit) error {
	if !r.twinsLeft || !slices.ContainsFunc(hits, func(h *hit) bool { return h.Type != doc.HTML || h.Secondary }) {
		return nil
	}
	candidates, err := r.Best(twinDepth)
	if err != nil {
		return err
	}
	var changed []*hit
	for _, group := range groupTwins(candidates) {
		i := slices.IndexFunc(hits, func(h *hit) bool { return h.likeliest.Place == group.likeliest.Place })
		if i >= 0 && rank.IsBetterTwin(&group.Face, &hits[i].Face) {
			hits[i].Candidate, hits[i].judged = group.Candidate, false
			changed = append(changed, hits[i])
		}
	}
	return r.judge(changed)
}

// lowerRepeats orders the pages that were found for the very same section. One that gathers others,
// such as a book's print page, goes just below the chapter, unless its title is what was asked for.
// A text file that a web page includes goes just below that page.
func lowerRepeats(hits []*hit) {
	const justBelow = 0.99
	for _, h := range hits {
		if slices.ContainsFunc(hits, func(other *hit) bool { return other != h && other.repeats(h) && !other.gathers(h) }) {
			h.score = h.verdict.Shared()
		}
	}
	for _, whole := range hits {
		for _, part := range hits {
			switch {
			case !whole.repeats(part) || !whole.gathers(part):
			case whole.Type == doc.HTML && part.Type == doc.Text:
				part.score = min(part.score, justBelow*whole.score)
			case !whole.verdict.TitleHasAll || part.verdict.TitleHasAll:
				whole.score = min(whole.score, justBelow*part.score)
			}
		}
	}
}

// repeats reports whether two hits have the same best section.
func (h *hit) repeats(other *hit) bool {
	return h.verdict.Section == other.verdict.Section && h.verdict.Section != 0
}

// gathers reports whether a hit is long enough to hold another and more like it.
func (h *hit) gathers(other *hit) bool { return h.Words > 2*other.Words }

// count counts the results as far as one past MaxCount.
func (r *ranking) count() (count int, err error) {
	twins, pages := newTwinSet(), 0
	defer twins.release()
	err = r.Each(func(face *rank.Face, url string) bool {
		count, pages = max(count, twins.add(face, url)+1), pages+1
		return count <= MaxCount
	})
	if err != nil || count == pages || count > MaxCount {
		return count, err
	}
	// A page may be the twin of two that are not twins, so only the order of the listing gives its count.
	hits, _, err := r.fetch(pages)
	return len(hits), err
}
