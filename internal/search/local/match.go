package local

import (
	"context"
	"slices"
	"unicode/utf8"

	"websearch/internal/analyze"
	"websearch/internal/index/codec"
	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A match is what a clause and its variants come to in one segment. Any of its terms, sequences and splits will do.
type match struct {
	terms     []term
	sequences []slotted // those that the segment has every word of
	splits    []pieces
	inflected bool // it has the word, or a form that differs from that only by a short ending
	rarest    int  // of a phrase, the slot that the fewest pages of the whole index have

	// See workspace.count.
	rows    *rows // the pages that have it, unless those are one list's
	census  postings.Census
	ofSlots []postings.Census // in its place, for a phrase
}

// A slotted clause has a term for each slot of its sequence.
type slotted struct {
	clause *query.Clause
	slots  []term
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

func (t *term) form(number uint16) form { return t.forms[min(int(number), len(t.forms)-1)] }

// match finds a clause's lists in a segment. A wildcard stands for the stems that it was expanded
// to, or for all that it matches if those are nil.
func (w *workspace) match(seg segment, c *query.Clause, expanded []string) (m match) {
	for way := range c.Ways {
		if way.Term != "" && (!way.Compound || analyze.JoinsNouns(seg.nouns)) {
			w.matchTerm(&m, seg, way, w.stems.Stem(seg.Lang, way.Term), expanded)
		}
		if slots := w.slots(seg, way.Sequence); slots != nil {
			m.sequences = append(m.sequences, slotted{way, slots})
		}
		if way.Split {
			w.matchSplit(&m, seg, way)
		}
		expanded = nil
	}
	return m
}

func (w *workspace) matchTerm(m *match, seg segment, c *query.Clause, own string, expanded []string) {
	if t, ok := w.term(seg, own, c, c.Stemmed); ok {
		m.terms = append(m.terms, t)
		m.inflected = m.inflected || c.Spelling == "" || slices.ContainsFunc(w.forms, func(f postings.Form) bool { return isInflection(f.Spelling, c.Spelling) })
	}
	if expanded == nil && (c.Prefix || c.Suffix || c.Compound) {
		expanded = expand(seg, c)
	}
	for _, stem := range expanded {
		if stem == own {
			continue
		}
		if t, ok := w.term(seg, stem, c, false); ok {
			m.terms = append(m.terms, t)
		}
	}
}

// isInflection tells "walked" for "walking" from "invocation" for "invoce", which share a stem by chance.
func isInflection(form, typed string) bool {
	const longestEnding = 3
	shared := codec.SharedPrefix(form, typed)
	return shared == len(typed) || utf8.RuneCountInString(form[shared:]) <= longestEnding
}

// slots returns the terms of a sequence, or nil if the segment lacks one. The last is the likeliest to be lacking.
func (w *workspace) slots(seg segment, sequence []query.Slot) (slots []term) {
	for n, slot := range slices.Backward(sequence) {
		t, ok := w.term(seg, w.stems.Stem(seg.Lang, slot.Term), &query.Clause{Term: slot.Term}, false)
		if !ok {
			return nil
		}
		if slots == nil {
			slots = make([]term, len(sequence))
		}
		slots[n] = t
	}
	return slots
}

// term opens a stem's list, if it has a form that a clause accepts. It leaves the forms in the workspace.
func (w *workspace) term(seg segment, stem string, c *query.Clause, anyForm bool) (t term, ok bool) {
	t.list, ok = seg.List(stem)
	if !ok {
		return t, false
	}
	w.forms = t.list.AppendForms(w.forms[:0], stem)
	t.forms, ok = make([]form, len(w.forms)), false
	for i, f := range w.forms {
		accepted := c.AcceptsSpelling(f.Spelling) && (anyForm || c.Accepts(seg.nouns, analyze.Fold(f.Spelling)))
		t.forms[i] = form{accepted, rank.NewMention(0, f.Spelling == c.Spelling, f.Part)}
		ok, t.partial = ok || accepted, t.partial || !accepted
	}
	return t, ok
}

// isOneList reports whether the pages of a match are just those of one list, or none.
func (m *match) isOneList(c *query.Clause) bool {
	return len(m.sequences)+len(m.splits) == 0 && !c.Title && (len(m.terms) == 0 || len(m.terms) == 1 && !m.terms[0].partial)
}

// postings returns how many postings the lists of its terms and sequences have.
func (m *match) postings() (count int) {
	for i := range m.terms {
		count += m.terms[i].list.Pages
	}
	for _, s := range m.sequences {
		for i := range s.slots {
			count += s.slots[i].list.Pages
		}
	}
	return count
}

// A span finds a clause that takes several words, in pages that come in ascending order.
type span interface {
	// leads returns some lists, one of which has every page that has the clause.
	leads() []*postings.List
	// appendStarts appends the first places in a page where the clause starts, up to a limit.
	appendStarts(starts []rank.Mention, page, limit int) []rank.Mention
	// counts returns at most how often each field has it, in the page where it was just found.
	counts() postings.Counts
}

// spans returns a span for each of a match's sequences and splits.
func (w *workspace) spans(ctx context.Context, m *match) (spans []span) {
	for _, s := range m.sequences {
		spans = append(spans, w.sequence(ctx, s))
	}
	for _, p := range m.splits {
		spans = append(spans, w.split(p))
	}
	return spans
}
