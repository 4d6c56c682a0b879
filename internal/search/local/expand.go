package local

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"websearch/internal/analyze"
	"websearch/internal/query"
)

// The wildcards of a query stand for this many stems each, and together; beyond that, the commonest are used.
const (
	maxExpansion  = 1000
	maxExpansions = 8 * maxExpansion
)

// eachDictionary calls work for every segment, to look through its words.
func (p *plan) eachDictionary(work func(w *workspace, i int)) error {
	const parallelPages = 20_000 // fewer have too few words to gain by waking other cores
	return p.spread(p.stats.Pages+p.nameCount >= parallelPages, 0, len(p.segments), work)
}

// stemsOf yields the stems of a segment's words that a wildcard or a compound clause accepts, some
// more than once. The bytes are reused.
func stemsOf(seg segment, c *query.Clause) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		switch {
		case c.Compound:
			part := analyze.NewCompoundPart(seg.nouns, c.Term)
			if part.Root == "" {
				return
			}
			for word, stem := range seg.WordsContaining(part.Root) {
				if part.IsIn(string(word)) && !yield(stem) {
					return
				}
			}
		case c.Suffix:
			for word, stem := range seg.WordsContaining(c.Term) {
				if c.Accepts(seg.nouns, string(word)) && !yield(stem) {
					return
				}
			}
		default:
			prefix := []byte(c.Term)
			for word, stem := range seg.Words(c.Term) {
				isRepeated := !bytes.Equal(word, stem) && bytes.HasPrefix(stem, prefix)
				if !isRepeated && !yield(stem) {
					return
				}
			}
		}
	}
}

// expand returns stemsOf in order, each once. It is never nil.
func expand(seg segment, c *query.Clause) []string {
	stems := []string{}
	for stem := range stemsOf(seg, c) {
		stems = append(stems, string(stem))
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// matchWildcard finds a wildcard in every segment, as up to some number of stems.
func (p *plan) matchWildcard(c *query.Clause, matches []match, limit int) error {
	expanded, err := p.expandWildcard(c, limit)
	if err != nil {
		return err
	}
	return p.eachDictionary(func(w *workspace, i int) {
		matches[i] = w.match(p.segments[i], c, expanded[i])
		w.count(p.ctx, p.segments[i], c, &matches[i])
	})
}

// expandWildcard returns, for each segment, those of a wildcard's stems that are among the commonest of the whole index.
func (p *plan) expandWildcard(c *query.Clause, limit int) ([][]string, error) {
	expanded := make([][]string, len(p.segments))
	err := p.eachDictionary(func(_ *workspace, i int) { expanded[i] = expand(p.segments[i], c) })
	if err != nil {
		return nil, err
	}
	different := map[string]bool{}
	for i := 0; i < len(expanded) && len(different) <= limit; i++ {
		for _, stem := range expanded[i] {
			different[stem] = true
		}
	}
	if len(different) <= limit {
		return expanded, nil
	}
	pages := map[string]int{}
	for i := 0; i < len(expanded) && p.ctx.Err() == nil; i++ {
		seg := p.segments[i]
		for _, stem := range expanded[i] {
			list, ok := seg.List(stem)
			if !ok {
				continue
			}
			if live := seg.Census(&list, &p.work.cursor).Pages; live > 0 {
				pages[stem] += live
			}
		}
	}
	if len(pages) <= limit {
		return expanded, p.ctx.Err()
	}
	if !c.Stemmed { // a word that is still being typed has no star of the user's
		p.notes = append(p.notes, fmt.Sprintf("%s matches %d words; the %d commonest were used.", c.Label(), len(pages), limit))
	}
	kept := commonest(pages, limit)
	for i := range expanded {
		expanded[i] = slices.DeleteFunc(expanded[i], func(stem string) bool { return !kept[stem] })
	}
	return expanded, p.ctx.Err()
}

// commonest returns some number of the stems that the most pages have.
func commonest(pages map[string]int, limit int) map[string]bool {
	// Most stems are in a page or two, so finding the least count that is kept saves sorting them.
	least := slices.Sorted(maps.Values(pages))[len(pages)-limit]
	var stems []string
	for stem, count := range pages {
		if count >= least {
			stems = append(stems, stem)
		}
	}
	slices.SortFunc(stems, func(a, b string) int { return cmp.Or(pages[b]-pages[a], strings.Compare(a, b)) })
	kept := make(map[string]bool, limit)
	for _, stem := range stems[:limit] {
		kept[stem] = true
	}
	return kept
}

// HasWord implements search.Matches. It stops at the first word that a live page has.
func (p *plan) HasWord(wildcard *query.Clause) (bool, error) {
	var found atomic.Bool
	err := p.eachDictionary(func(w *workspace, i int) {
		seg := p.segments[i]
		if found.Load() || !p.searches(seg) {
			return
		}
		for stem := range stemsOf(seg, wildcard) {
			t, ok := w.term(seg, string(stem), wildcard, false)
			if ok && len(w.gather(p.ctx, seg, wildcard, &match{terms: []term{t}}).pages) > 0 {
				found.Store(true)
				return
			}
		}
	})
	return found.Load(), err
}
