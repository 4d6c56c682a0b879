package local

import (
	"sync"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/rank"
)

// A workspace is the memory that one goroutine of a search works in, kept for the next search.
type workspace struct {
	cursor   postings.Cursor
	forms    []postings.Form
	mentions []postings.Mention
	pages    []uint16
	found    []rank.Mention
	outline  index.Outline
	entries  []doc.Entry
	sums     []postings.Counts // for each page; all zero between uses

	running, merged []partial
	keys            []rankKey

	evidence []*rank.Evidence
	examined int // how many of those are in use
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func newWorkspace() *workspace {
	w, _ := workspaces.Get().(*workspace)
	return w
}

func (w *workspace) release() {
	// A busy server's pool never empties, so what one rare search needed would be held for good.
	const mostKept = 1 << 16
	kept := cap(w.mentions) + cap(w.found)
	for _, e := range w.evidence[:w.examined] {
		for _, mentions := range e.Mentions[:cap(e.Mentions)] {
			kept += cap(mentions)
		}
	}
	if w.examined = 0; kept > mostKept {
		w.evidence, w.mentions, w.found = nil, nil, nil
	}
	workspaces.Put(w)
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
