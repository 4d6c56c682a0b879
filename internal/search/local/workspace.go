package local

import (
	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/parallel"
	"websearch/internal/rank"
)

// A workspace is the memory that one goroutine of a search works in, kept for the next search.
type workspace struct {
	stems             analyze.Stems
	cursor            postings.Cursor
	forms             []postings.Form
	counts            [postings.BlockSize]postings.Counts
	positions, starts []int32
	formNumbers       []uint16
	pages             []int32
	found             []rank.Mention
	outline           index.Outline
	entries           []doc.Entry
	sums              []postings.Counts // for each page; all zero between uses

	running, merged []partial
	keys            []rankKey
	fits            []fit

	evidence []*rank.Evidence
	examined int // how many of those are in use
}

var workspaces parallel.Spares[workspace]

func (w *workspace) release() {
	const mostKept = 1 << 18 // mentions; what one rare search needed would otherwise be held for good
	kept := cap(w.positions) + cap(w.found) + cap(w.outline.Runs)
	for _, e := range w.evidence[:w.examined] {
		for _, mentions := range e.Mentions[:cap(e.Mentions)] {
			kept += cap(mentions)
		}
	}
	w.examined = 0
	if kept <= mostKept {
		workspaces.Put(w)
	}
}

// newEvidence returns evidence with no mention of any of some clauses.
func (w *workspace) newEvidence(clauses int) *rank.Evidence {
	if w.examined == len(w.evidence) {
		w.evidence = append(w.evidence, new(rank.Evidence))
	}
	e := w.evidence[w.examined]
	w.examined++
	e.Mentions = e.Mentions[:cap(e.Mentions)]
	e.Mentions = append(e.Mentions, make([][]rank.Mention, max(0, clauses-len(e.Mentions)))...)[:clauses]
	for n := range e.Mentions {
		e.Mentions[n] = e.Mentions[n][:0]
	}
	return e
}
