package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/rank"
	"websearch/internal/search/duplicate"
)

// groupDepth bounds the search for enough different documents to score, among many versions of each.
const groupDepth = 16 * rank.Depth

// A hit is a result: a group of duplicates.
type hit struct {
	*Candidate            // the member that is shown
	likeliest  *Candidate // by its Fit
	group      int
	verdict    rank.Verdict
	score      float32
	judged     bool

	// Of a hit that is to be shown; see chooseEntries.
	entry  *doc.Entry
	copies []string
}

// A ranking orders some matches. The likeliest are scored in full, and the rest follow in their
// rough order. How many are scored does not depend on how many are asked for, so pages of results
// agree with each other.
type ranking struct {
	Matches
	ctx    context.Context
	byDate bool

	// What was last fetched.
	groups  *duplicate.Groups
	members [][]*Candidate // of each group, the likeliest first
	all     bool           // there are no other matches
}

func newRanking(ctx context.Context, m Matches, byDate bool) *ranking {
	return &ranking{Matches: m, ctx: ctx, byDate: byDate, groups: duplicate.NewGroups()}
}

func (r *ranking) release() { r.groups.Release() }

// best returns at least count hits in order, or else all that there are.
func (r *ranking) best(count int) ([]*hit, error) {
	depth := rank.Depth
	for {
		if err := r.fetch(depth); err != nil {
			return nil, err
		}
		if r.all || len(r.members) >= rank.Depth/2 || depth >= groupDepth {
			break
		}
		depth *= 2
	}
	head := r.hits(0)
	if !r.byDate {
		if err := r.scoreInFull(head); err != nil {
			return nil, err
		}
	}
	for !r.all && len(r.members) < count {
		depth = max(2*depth, count+count/4)
		if err := r.fetch(depth); err != nil {
			return nil, err
		}
	}
	tail := r.hits(len(head))
	for _, h := range tail {
		if h.likeliest.Fit > 0 {
			h.score = head[len(head)-1].score * (h.likeliest.Fit / tail[0].likeliest.Fit)
		}
	}
	return append(head, tail...), nil
}

// fetch groups the likeliest candidates. More of them never change the order of the first groups.
func (r *ranking) fetch(depth int) error {
	candidates, err := r.Best(depth)
	r.groups.Release()
	r.groups = duplicate.NewGroups()
	r.members = make([][]*Candidate, 0, len(candidates))
	r.all = len(candidates) < depth
	for i, c := range candidates {
		if n := r.groups.Add(&c.Profile); n == len(r.members) {
			r.members = append(r.members, candidates[i:i+1:i+1])
		} else {
			r.members[n] = append(r.members[n], c)
		}
	}
	return err
}

// hits makes a hit of each group from one on.
func (r *ranking) hits(first int) []*hit {
	groups := r.members[min(first, len(r.members)):]
	hits, slab := make([]*hit, len(groups)), make([]hit, len(groups))
	for i, members := range groups {
		slab[i] = hit{Candidate: slices.MinFunc(members, comparePreference), likeliest: members[0], group: first + i}
		hits[i] = &slab[i]
	}
	return hits
}

func (r *ranking) scoreInFull(hits []*hit) error {
	if err := r.judge(hits); err != nil {
		return err
	}
	for _, h := range hits {
		h.score = h.verdict.Score
	}
	lowerRepeats(hits)
	slices.SortFunc(hits, func(a, b *hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(compareMoved(a.Candidate, b.Candidate), strings.Compare(a.URL, b.URL))
	})
	return nil
}

// judge scores hits in full. A group takes the higher score of its likeliest member and the one that is preferred.
func (r *ranking) judge(hits []*hit) error {
	candidates := make([]*Candidate, 0, len(hits))
	for _, h := range hits {
		candidates = append(candidates, h.Candidate, h.likeliest)
	}
	if err := r.examine(candidates); err != nil {
		return err
	}
	return eachHit(r.ctx, r.Query(), hits, func(w *worker, i int) {
		h := hits[i]
		h.verdict = w.scorer.Score(h.Evidence)
		h.judged = true
		if h.likeliest == h.Candidate {
			return
		}
		other := w.scorer.Score(h.likeliest.Evidence)
		best := max(other.Score, h.verdict.Score)
		if w.scorer.Lacks(h.verdict)&^w.scorer.Lacks(other) != 0 {
			h.Candidate, h.verdict = h.likeliest, other
		}
		h.verdict.Score = best
	})
}

// examine gives evidence to those of some candidates that have none. It overwrites the list.
func (r *ranking) examine(candidates []*Candidate) error {
	candidates = slices.DeleteFunc(slices.Compact(candidates), func(c *Candidate) bool { return c.Evidence != nil })
	if len(candidates) == 0 {
		return nil
	}
	if err := r.Examine(candidates); err != nil {
		return err
	}
	for _, c := range candidates {
		c.Evidence.Lang = c.Lang
		c.Evidence.Source = c.Source
	}
	return nil
}

// lowerRepeats orders the pages that were found for the very same section. One that gathers others,
// such as a book's print page, goes just below the chapter, unless its title is what was asked for.
// A text file that a web page includes goes just below that page.
func lowerRepeats(hits []*hit) {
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
				part.score = min(part.score, rank.JustBelow*whole.score)
			case !whole.verdict.TitleHasAll || part.verdict.TitleHasAll:
				whole.score = min(whole.score, rank.JustBelow*part.score)
			}
		}
	}
}

// repeats reports whether two hits have the same best section.
func (h *hit) repeats(other *hit) bool {
	return h.verdict.Section == other.verdict.Section && h.verdict.Section != 0 && h.Tier == other.Tier
}

// gathers reports whether a hit is long enough to hold another and more like it.
func (h *hit) gathers(other *hit) bool { return h.Words > 2*other.Words }

// count counts the results as far as one past MaxCount.
func (r *ranking) count() (count int, err error) {
	if r.all {
		return len(r.members), nil
	}
	groups, pages := duplicate.NewGroups(), 0
	defer groups.Release()
	err = r.Each(func(p *duplicate.Profile) bool {
		pages++
		count = max(count, groups.Add(p)+1)
		return count <= MaxCount
	})
	if err != nil || count == pages || count > MaxCount {
		return count, err
	}
	// A page may be the duplicate of two that are not each other's, so only the order of the listing gives its count.
	err = r.fetch(pages)
	return len(r.members), err
}
