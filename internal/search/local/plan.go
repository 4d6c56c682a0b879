package local

import (
	"context"
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
)

// A word that this many pages have is not looked for in pieces. Doing that for every word would slow every search.
const fewPages = 50

// A plan is a query with its lists found in every segment, and weighed by the whole index.
type plan struct {
	*view
	ctx    context.Context
	typed  *query.Query
	source string
	names  bool // it lists the pages that have no text, and otherwise those that have
	notes  []string
	work   *workspace

	query      *rank.Query
	matches    [][]match // for each clause that scores, for each segment
	exclusions []query.Clause
	order      []int // of the clauses that find candidates; see steps
	postings   int   // in all of their lists
}

func (p *plan) Query() *rank.Query { return p.query }

func (p *plan) Notes() []string { return p.notes }

func (p *plan) searches(seg segment) bool { return p.source == "" || p.source == seg.source }

// lists reports whether a segment's pages may be among the matches.
func (p *plan) lists(seg segment) bool {
	return p.searches(seg) && p.names == (seg.Tier == index.NameOnly)
}

// Names implements search.Matches.
func (p *plan) Names() search.Matches {
	if p.nameCount == 0 {
		return nil
	}
	names := *p
	names.names = true
	return &names
}

func (p *plan) resolve() error {
	// The exclusions come first. Each is found only when a segment is searched, since there may be hundreds.
	clauses := p.typed.Clauses
	for len(clauses) > 0 && clauses[0].Role == query.Excluded {
		p.exclusions, clauses = append(p.exclusions, clauses[0]), clauses[1:]
	}
	if p.typed.EveryWord {
		clauses = rank.RequireAll(clauses, p.stats)
	}
	clauses = p.withCompounds(clauses)
	weighed, err := p.matchAll(clauses)
	if err != nil {
		return err
	}
	having := make([]rank.Having, len(clauses))
	var rare []int
	for _, n := range weighed {
		having[n] = p.having(&clauses[n], p.matches[n])
		if having[n].Pages < fewPages && clauses[n].MaySplit() {
			rare = append(rare, n)
		}
	}
	if err := p.matchSplits(clauses, rare); err != nil {
		return err
	}
	for _, n := range rare {
		having[n] = p.having(&clauses[n], p.matches[n])
	}
	p.query = rank.NewQuery(clauses, having, p.stats)
	p.chooseOrder()
	return nil
}

// matchAll finds in every segment the clauses that will have a weight, and returns their numbers.
func (p *plan) matchAll(clauses []query.Clause) (weighed []int, err error) {
	var plain, wildcards []int
	weightless := rank.Weightless(clauses, p.stats)
	p.matches = make([][]match, len(clauses))
	for n := range clauses {
		switch {
		case weightless>>n&1 != 0:
			continue
		case clauses[n].Prefix || clauses[n].Suffix:
			wildcards = append(wildcards, n)
		default:
			plain = append(plain, n)
		}
		p.matches[n] = make([]match, len(p.segments))
	}
	for _, n := range wildcards {
		if err := p.matchWildcard(&clauses[n], p.matches[n], min(maxExpansion, maxExpansions/len(wildcards))); err != nil {
			return nil, err
		}
	}
	err = p.spread(len(plain)*len(p.segments) >= parallelLookups, 0, len(p.segments), func(w *workspace, i int) {
		for _, n := range plain {
			p.matches[n][i] = w.match(p.segments[i], &clauses[n], nil)
			w.count(p.ctx, p.segments[i], &clauses[n], &p.matches[n][i])
		}
	})
	return append(plain, wildcards...), err
}

// matchSplits looks for some clauses in pieces too, and sets Split for those that pages write so.
func (p *plan) matchSplits(clauses []query.Clause, rare []int) error {
	if len(rare) == 0 {
		return nil
	}
	const lookupsPerWord = 8
	err := p.spread(lookupsPerWord*len(rare)*len(p.segments) >= parallelLookups, 0, len(p.segments), func(w *workspace, i int) {
		for _, n := range rare {
			if m := &p.matches[n][i]; w.matchSplit(m, p.segments[i], &clauses[n]) {
				w.count(p.ctx, p.segments[i], &clauses[n], m)
			}
		}
	})
	for _, n := range rare {
		clauses[n].Split = slices.ContainsFunc(p.matches[n], func(m match) bool { return m.splits != nil })
	}
	return err
}

// withCompounds returns a copy of some clauses, which finds compound nouns if any page's language has them.
func (p *plan) withCompounds(clauses []query.Clause) []query.Clause {
	for lang, pages := range p.stats.Languages {
		if pages > 0 && analyze.JoinsNouns(lang) {
			return query.WithCompounds(clauses)
		}
	}
	return slices.Clone(clauses)
}

// isPhrase reports whether a clause is checked only in the pages that would otherwise be
// candidates. Lining up common words in every page would take far too long.
func isPhrase(c *query.Clause) bool {
	return c.Role == query.Required && c.Term == "" && !c.Title && c.Variants == nil
}
