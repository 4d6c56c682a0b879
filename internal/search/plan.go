package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/parallel"
	"websearch/internal/query"
)

// MaxExpansion is how many words a prefix* stands for; beyond it, the commonest are used.
const MaxExpansion = 1000

// parallelPages is the size of index from which a search gains by waking other cores.
const parallelPages = 20_000

// A plan is a query with its lists found in every segment and weighed by the whole index.
type plan struct {
	*snapshot
	query   *query.Query
	clauses []*clause
	missing []*clause
	notes   []string

	// Masks with a bit for each clause.
	wanted, required uint64
	// allWordsBonus is more than any page can score, so pages with every word come first.
	allWordsBonus float32
	nameWeight    float32
}

type clause struct {
	query.Clause
	matches     []match // for each segment
	weight      float32
	exactWeight float32
}

// A match is what a clause comes to in one segment.
type match struct {
	forms []form // in order

	slots    []index.Postings // of the clause's sequence, if the segment has them all
	sequence index.Postings   // the pages where they line up
}

// A form is a term that a clause accepts.
type form struct {
	word     string
	term     index.Term
	postings index.Postings // of every page with the word
	pages    index.Postings // those where it counts
}

// eachSegment calls work for every segment's number, under index.Guard.
func (s *snapshot) eachSegment(ctx context.Context, work func(i int)) error {
	if !s.parallel {
		for i := range s.segments {
			work(i)
		}
		return ctx.Err()
	}
	return parallel.Each(ctx, len(s.segments), func(i int) error {
		return index.Guard(func() error {
			work(i)
			return nil
		})
	})
}

func (s *snapshot) newPlan(ctx context.Context, q *query.Query) (*plan, error) {
	p := &plan{snapshot: s, query: q}
	if q.Cut {
		p.notes = append(p.notes, fmt.Sprintf("Only the first %d words were used.", query.MaxClauses))
	}
	for queue := q.Clauses; len(queue) > 0 && len(p.clauses) < query.MaxClauses; queue = queue[1:] {
		c := &clause{Clause: queue[0], matches: make([]match, len(s.segments))}
		found, err := p.resolve(ctx, c)
		if err != nil {
			return nil, err
		}
		bit := uint64(1) << len(p.clauses)
		switch {
		case found && c.Role == query.Wanted:
			p.wanted |= bit
		case c.Role == query.Required:
			p.required |= bit
		}
		if found || c.Role == query.Required {
			p.clauses = append(p.clauses, c)
		}
		if !found && (c.Role == query.Wanted || c.Role == query.Required) {
			p.missing = append(p.missing, c)
			queue = append(slices.Clip(queue), c.Pairs()...)
		}
	}
	var total float32
	for _, c := range p.clauses {
		if c.Role != query.Excluded {
			total += c.weight
		}
	}
	p.nameWeight = nameWeight * total
	p.allWordsBonus = float32(total * (1 + nameWeight + adjacentWeight))
	for _, c := range p.clauses {
		p.allWordsBonus += c.exactWeight
	}
	return p, nil
}

// resolve finds a clause in every segment, weighs it, and reports whether any page has it.
func (p *plan) resolve(ctx context.Context, c *clause) (bool, error) {
	stems := p.stems(c.Term, c.Stemmed)
	err := p.eachSegment(ctx, func(i int) {
		c.matches[i].forms = findForms(p.segments[i], c, stems[p.segments[i].Lang])
	})
	if err != nil {
		return false, err
	}
	counts := map[string]index.Count{}
	for i, m := range c.matches {
		for _, f := range m.forms {
			count := counts[f.word]
			count.Add(p.segments[i].Count(f.term))
			counts[f.word] = count
		}
	}
	p.limitExpansion(c, counts)
	if err := p.eachSegment(ctx, func(i int) { c.matches[i].open(ctx, p.segments[i], c) }); err != nil {
		return false, err
	}

	// The forms of a word are as common as the commonest of them, which is nearly true and
	// needs no list to be read.
	var most index.Count
	found := false
	for _, m := range c.matches {
		most.Add(countPages(&m.sequence))
		found = found || c.Title && slices.ContainsFunc(m.forms, func(f form) bool { return f.pages.Len() > 0 })
	}
	found = found || most.All > 0
	for _, count := range counts {
		most.Own, found = max(most.Own, count.Own), found || !c.Title && count.All > 0
	}
	c.weight, c.exactWeight = Weigh(c.Clause, p.pages, most.Own, counts[c.Term].Own)
	return found, nil
}

// stems returns a term's stem in each language of the index.
func (s *snapshot) stems(term string, stemmed bool) map[string]string {
	stems := map[string]string{}
	for _, seg := range s.segments {
		if _, done := stems[seg.Lang]; stemmed && !done {
			stems[seg.Lang] = analyze.Stem(seg.Lang, term)
		}
	}
	return stems
}

func findForms(seg segment, c *clause, stem string) []form {
	words := []string{c.Term}
	if stem != "" {
		words = seg.Forms(stem)
		if stem == c.Term || analyze.Stem(seg.Lang, stem) == stem {
			words = append(words, stem)
		}
	}
	forms := make([]form, 0, len(words))
	for _, word := range words {
		if term, ok := seg.Lookup(word); ok && word != "" {
			forms = append(forms, form{word: word, term: term})
		}
	}
	if c.Prefix {
		for word, term := range seg.Terms(c.Term) {
			forms = append(forms, form{word: string(word), term: term})
		}
	}
	slices.SortFunc(forms, func(a, b form) int { return cmp.Compare(a.word, b.word) })
	return slices.CompactFunc(forms, func(a, b form) bool { return a.word == b.word })
}

func (p *plan) limitExpansion(c *clause, counts map[string]index.Count) {
	maps.DeleteFunc(counts, func(_ string, count index.Count) bool { return count.All == 0 })
	if len(counts) > MaxExpansion {
		words := make([]candidate, 0, len(counts))
		for word, count := range counts {
			words = append(words, candidate{word: word, pages: count.All})
		}
		slices.SortFunc(words, commonestFirst)
		for _, w := range words[MaxExpansion:] {
			if w.word != c.Term {
				delete(counts, w.word)
			}
		}
		p.notes = append(p.notes, fmt.Sprintf("%s* matches %d words; the %d commonest were used.", c.Text, len(words), MaxExpansion))
	}
	for i := range c.matches {
		c.matches[i].forms = slices.DeleteFunc(c.matches[i].forms, func(f form) bool { return counts[f.word].All == 0 })
	}
}

func countPages(list *index.Postings) index.Count {
	var count index.Count
	for i := range list.Len() {
		count.All++
		if list.Body[i]|list.Boost[i] != 0 {
			count.Own++
		}
	}
	return count
}

func commonestFirst(a, b candidate) int {
	if a.pages != b.pages {
		return b.pages - a.pages
	}
	return cmp.Compare(a.word, b.word)
}
