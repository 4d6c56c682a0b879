package local

import (
	"context"
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/index/postings"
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
	wildcards := 0
	for n := range clauses {
		if clauses[n].Prefix || clauses[n].Suffix {
			wildcards++
		}
	}
	having, weightless := make([]rank.Having, len(clauses)), rank.Weightless(clauses, p.stats)
	p.matches = make([][]match, len(clauses))
	for n := range clauses {
		if weightless>>n&1 != 0 {
			continue
		}
		var err error
		p.matches[n], having[n], err = p.resolveClause(&clauses[n], wildcards)
		if err != nil {
			return err
		}
	}
	p.query = rank.NewQuery(clauses, having, p.stats)
	p.chooseOrder()
	return nil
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

// resolveClause finds a clause in every segment. It sets Split for a rare word that pages also write in pieces.
func (p *plan) resolveClause(c *query.Clause, wildcards int) (matches []match, h rank.Having, err error) {
	stems := stemmer{}
	if c.Prefix || c.Suffix {
		matches, err = p.matchWildcard(c, min(maxExpansion, maxExpansions/wildcards))
		if err != nil {
			return nil, h, err
		}
	} else {
		matches = make([]match, len(p.segments))
		for i, seg := range p.segments {
			matches[i] = p.work.match(seg, c, stems, nil)
		}
	}
	h = p.having(c, matches)
	if h.Pages >= fewPages || !c.MaySplit() {
		return matches, h, p.ctx.Err()
	}
	for i, seg := range p.segments {
		c.Split = p.work.matchSplit(&matches[i], seg, c, stems) || c.Split
	}
	if c.Split {
		h = p.having(c, matches)
	}
	return matches, h, p.ctx.Err()
}

// isPhrase reports whether a clause is checked only in the pages that would otherwise be
// candidates. Lining up common words in every page would take far too long.
func isPhrase(c *query.Clause) bool {
	return c.Role == query.Required && c.Term == "" && !c.Title && c.Variants == nil
}

// having counts the pages that have a clause. A phrase is taken to be as common as its rarest word.
func (p *plan) having(c *query.Clause, matches []match) (h rank.Having) {
	if isPhrase(c) {
		tallies, stems := make([]tally, len(c.Sequence)), stemmer{}
		for i, seg := range p.segments {
			h.Found = h.Found || matches[i].sequences != nil && p.searches(seg)
			for n, slot := range c.Sequence {
				if list, ok := seg.List(stems.stem(seg.Lang, slot.Term)); ok {
					tallies[n].add(seg, seg.Census(&list, &p.work.cursor))
				}
			}
		}
		slots := make([]postings.Census, len(tallies))
		for n, t := range tallies {
			slots[n] = p.census(t)
		}
		h.Census = slices.MinFunc(slots, func(a, b postings.Census) int { return a.Pages - b.Pages })
		for i := range matches {
			matches[i].rarest = slices.Index(slots, h.Census)
		}
		return h
	}
	var t tally
	if len(p.stats.Sources) > 1 {
		h.BySource = map[string]postings.Census{}
	}
	inflected := false
	for i, seg := range p.segments {
		var census postings.Census
		if m := &matches[i]; !m.isOneList(c) {
			if m.rows == nil {
				m.rows = p.work.gather(p.ctx, seg, c, m)
			}
			census = m.rows.census()
		} else if len(m.terms) > 0 {
			census = seg.Census(&m.terms[0].list, &p.work.cursor)
		}
		t.add(seg, census)
		if h.BySource != nil && census.Pages > 0 && seg.Tier != index.NameOnly {
			h.BySource[seg.source] = h.BySource[seg.source].Plus(census)
		}
		if census.Pages > 0 && p.searches(seg) {
			h.Found = true
			inflected = inflected || matches[i].inflected || len(matches[i].sequences)+len(matches[i].splits) > 0
		}
	}
	h.Census = p.census(t)
	h.StemOnly = h.Found && c.Stemmed && !inflected
	return h
}

// A tally counts the texts that have a word, and apart from them the files that have only a name.
type tally struct {
	texts postings.Census
	names int
}

func (t *tally) add(seg segment, census postings.Census) {
	if seg.Tier == index.NameOnly {
		t.names += census.Pages
	} else {
		t.texts = t.texts.Plus(census)
	}
}

// census says how common a word is. Names have a say only if no text has it, so that pictures never
// change the order of documents.
func (v *view) census(t tally) postings.Census {
	if t.texts.Pages > 0 || t.names == 0 {
		return t.texts
	}
	return postings.Census{Pages: max(1, t.names*min(v.stats.Pages, v.nameCount)/v.nameCount)}
}
