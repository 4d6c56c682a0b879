package local

import (
	"context"
	"slices"

	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// count takes the census of a match, or of each word of a phrase. It works out the rows of one that needs them.
func (w *workspace) count(ctx context.Context, seg segment, c *query.Clause, m *match) {
	switch {
	case isPhrase(c):
		m.ofSlots = make([]postings.Census, len(c.Sequence))
		for n, slot := range c.Sequence {
			if m.sequences != nil {
				m.ofSlots[n] = seg.Census(&m.sequences[0].slots[n].list, &w.cursor)
			} else if list, ok := seg.List(w.stems.Stem(seg.Lang, slot.Term)); ok {
				m.ofSlots[n] = seg.Census(&list, &w.cursor)
			}
		}
	case !m.isOneList(c):
		m.rows = w.gather(ctx, seg, c, m)
		m.census = m.rows.census()
	case len(m.terms) > 0:
		m.census = seg.Census(&m.terms[0].list, &w.cursor)
	}
}

// having counts the pages of the whole index that have a clause.
func (p *plan) having(c *query.Clause, matches []match) (h rank.Having) {
	if isPhrase(c) {
		return p.havingPhrase(c, matches)
	}
	var t tally
	if len(p.stats.Sources) > 1 {
		h.BySource = map[string]postings.Census{}
	}
	inflected := false
	for i, seg := range p.segments {
		m := &matches[i]
		t.add(seg, m.census)
		if h.BySource != nil && m.census.Pages > 0 && seg.Tier != index.NameOnly {
			h.BySource[seg.source] = h.BySource[seg.source].Plus(m.census)
		}
		if m.census.Pages > 0 && p.searches(seg) {
			h.Found = true
			inflected = inflected || m.inflected || len(m.sequences)+len(m.splits) > 0
		}
	}
	h.Census = p.census(t)
	h.StemOnly = h.Found && c.Stemmed && !inflected
	return h
}

// havingPhrase takes a phrase to be as common as its rarest word.
func (p *plan) havingPhrase(c *query.Clause, matches []match) (h rank.Having) {
	slots := make([]postings.Census, len(c.Sequence))
	for n := range slots {
		var t tally
		for i, seg := range p.segments {
			t.add(seg, matches[i].ofSlots[n])
		}
		slots[n] = p.census(t)
	}
	h.Census = slices.MinFunc(slots, func(a, b postings.Census) int { return a.Pages - b.Pages })
	for i, seg := range p.segments {
		h.Found = h.Found || matches[i].sequences != nil && p.searches(seg)
		matches[i].rarest = slices.Index(slots, h.Census)
	}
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
