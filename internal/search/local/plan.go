package local

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
	"websearch/internal/search"
)

// The prefixes of a query stand for this many stems each, and together; beyond that, the commonest are used.
const (
	maxExpansion  = 1000
	maxExpansions = 8 * maxExpansion
)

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

// A match is what a clause comes to in one segment.
type match struct {
	terms  []term // any of which will do
	slots  []term // of the clause's sequence, if the segment has them all
	rarest int    // of a phrase, the slot that the fewest pages of the whole index have
	rows   *rows  // the pages that have it, once those have been worked out
}

// A term is a stem's list, and which of its forms a clause accepts.
type term struct {
	list    postings.List
	forms   []form
	partial bool // some forms are not accepted
}

type form struct {
	accepted bool
	mention  rank.Mention // its kind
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
	prefixes := 0
	for _, c := range clauses {
		if c.Prefix {
			prefixes++
		}
	}
	having, weightless := make([]rank.Having, len(clauses)), rank.Weightless(clauses, p.stats)
	for n := range clauses {
		if weightless>>n&1 != 0 {
			p.matches = append(p.matches, nil)
			continue
		}
		c, matches := &clauses[n], make([]match, len(p.segments))
		var kept map[string]bool
		if c.Prefix {
			kept = p.commonestStems(c, min(maxExpansion, maxExpansions/prefixes))
		}
		stems := stemmer{}
		for i, seg := range p.segments {
			matches[i] = p.work.match(seg, c, stems, kept)
		}
		p.matches, having[n] = append(p.matches, matches), p.having(c, matches)
		if err := p.ctx.Err(); err != nil {
			return err
		}
	}
	p.query = rank.NewQuery(clauses, having, p.stats)
	p.chooseOrder()
	return nil
}

// A stemmer remembers stems, by language and word, from one segment to the next.
type stemmer map[[2]string]string

func (s stemmer) stem(lang, word string) string {
	key := [2]string{lang, word}
	stem, known := s[key]
	if !known {
		stem = analyze.Stem(lang, word)
		s[key] = stem
	}
	return stem
}

// match finds a clause's lists in a segment. A prefix stands for the stems that are kept, or all if that is nil.
func (w *workspace) match(seg segment, c *query.Clause, stems stemmer, kept map[string]bool) (m match) {
	if c.Term != "" {
		own := stems.stem(seg.Lang, c.Term)
		all := []string{own}
		if c.Prefix {
			all = stemsOfPrefix(seg, c, own, kept)
		}
		for _, stem := range all {
			if t, ok := w.term(seg, stem, c, c.Stemmed && stem == own); ok {
				m.terms = append(m.terms, t)
			}
		}
	}
	for _, slot := range c.Sequence {
		t, ok := w.term(seg, stems.stem(seg.Lang, slot.Term), &query.Clause{Term: slot.Term}, false)
		if !ok {
			m.slots = nil
			break
		}
		m.slots = append(m.slots, t)
	}
	return m
}

func stemsOfPrefix(seg segment, c *query.Clause, own string, kept map[string]bool) []string {
	stems := []string{own}
	prefix := []byte(c.Term)
	for word, stem := range seg.Words(c.Term) {
		listedAlready := !bytes.Equal(word, stem) && bytes.HasPrefix(stem, prefix)
		if !listedAlready && (kept == nil || kept[string(stem)]) {
			stems = append(stems, string(stem))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// term opens a stem's list, if it has a form that a clause accepts.
func (w *workspace) term(seg segment, stem string, c *query.Clause, anyForm bool) (t term, ok bool) {
	if t.list, ok = seg.List(stem); !ok {
		return t, false
	}
	w.forms = t.list.AppendForms(w.forms[:0], stem)
	t.forms, ok = make([]form, len(w.forms)), false
	for i, f := range w.forms {
		accepted := anyForm || c.Accepts(analyze.Fold(f.Spelling))
		t.forms[i] = form{accepted, rank.NewMention(0, f.Spelling == c.Spelling, f.Part)}
		ok, t.partial = ok || accepted, t.partial || !accepted
	}
	return t, ok
}

// commonestStems returns the stems that a prefix stands for, or nil if it stands for all that it matches.
func (p *plan) commonestStems(c *query.Clause, limit int) map[string]bool {
	pages := map[string]int{}
	for _, seg := range p.segments {
		if p.ctx.Err() != nil {
			return nil
		}
		for _, stem := range stemsOfPrefix(seg, c, c.Term, nil) {
			if list, ok := seg.List(stem); ok {
				if all := seg.Census(&list, &p.work.cursor).Pages; all > 0 {
					pages[stem] += all
				}
			}
		}
	}
	if len(pages) <= limit {
		return nil
	}
	if !c.Stemmed { // a word that is still being typed has no star of the user's
		p.notes = append(p.notes, fmt.Sprintf("%s* matches %d words; the %d commonest were used.", c.Text, len(pages), limit))
	}
	type counted struct {
		stem  string
		pages int
	}
	// Most stems are in a page or two, so finding the least count that is kept saves sorting them.
	least := slices.Sorted(maps.Values(pages))[len(pages)-limit]
	var commonest []counted
	for stem, count := range pages {
		if count >= least {
			commonest = append(commonest, counted{stem, count})
		}
	}
	slices.SortFunc(commonest, func(a, b counted) int { return cmp.Or(b.pages-a.pages, strings.Compare(a.stem, b.stem)) })
	kept := make(map[string]bool, limit)
	for _, c := range commonest[:limit] {
		kept[c.stem] = true
	}
	return kept
}

// isPhrase reports whether a clause is checked only in the pages that would otherwise be
// candidates. Lining up common words in every page would take far too long.
func isPhrase(c *query.Clause) bool { return c.Role == query.Required && c.Term == "" && !c.Title }

// isOneList reports whether the pages of a match are just those of one list, or none.
func (m *match) isOneList(c *query.Clause) bool {
	return m.slots == nil && !c.Title && (len(m.terms) == 0 || len(m.terms) == 1 && !m.terms[0].partial)
}

// having counts the pages that have a clause. A phrase is taken to be as common as its rarest word.
func (p *plan) having(c *query.Clause, matches []match) (h rank.Having) {
	if isPhrase(c) {
		tallies, stems := make([]tally, len(c.Sequence)), stemmer{}
		for i, seg := range p.segments {
			h.Found = h.Found || matches[i].slots != nil && p.searches(seg)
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
	for i, seg := range p.segments {
		var census postings.Census
		if m := &matches[i]; !m.isOneList(c) {
			m.rows = p.work.gather(p.ctx, seg, c, m)
			census = m.rows.census()
		} else if len(m.terms) > 0 {
			census = seg.Census(&m.terms[0].list, &p.work.cursor)
		}
		t.add(seg, census)
		h.Found = h.Found || census.Pages > 0 && p.searches(seg)
	}
	h.Census = p.census(t)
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
