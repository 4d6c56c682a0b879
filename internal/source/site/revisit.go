package site

import (
	"context"
	"fmt"

	"websearch/internal/source"
)

// This file decides what becomes of the indexed pages that a walk has not come to.

// wasIndexed reports whether the index holds a page from a request for this address.
func (w *walk) wasIndexed(address string) bool {
	page := w.session.Previous.At(address)
	return (page.HasText() || page.HasEarlier()) && page.Inside == "" || len(w.archives.before[address]) > 0
}

// missed returns the indexed pages of the scope that have been neither asked for nor refused, in order.
func (w *walk) missed() (addresses []string) {
	for _, page := range w.session.Previous {
		n := w.nodes[page.URL]
		if (n == nil || n.state <= held) && w.wasIndexed(page.URL) && w.scope.holds(page.URL) {
			addresses = append(addresses, page.URL)
		}
	}
	return addresses
}

// leaveOutByOption refuses the pages that a new option has put out of reach, so that they are
// neither kept nor taken for a loss.
func (w *walk) leaveOutByOption() {
	before := w.session.PreviousOptions.MaxDepth
	if w.metDepthLimit() && (before == nil || *w.options.MaxDepth < *before) {
		w.nowTooFar = &omission{source.ByOption, w.tooFar.reason}
		for _, address := range w.missed() {
			w.refuse(address, w.nowTooFar)
		}
	}
	behind := &omission{source.ByOption, "only pages that --exclude leaves out lead to it"}
	refuseUnreached := func(address string) {
		if n := w.nodes[address]; (n == nil || n.state == unreached) && w.session.Previous.At(address) != nil {
			w.refuse(address, behind)
		}
	}
	for seen := 0; seen < len(w.order); { // which grows
		n := w.order[seen]
		seen++
		if previous := w.session.Previous.At(n.url); previous != nil && n.state == refused && n.omission.cause == source.ByOption {
			refuseUnreached(previous.Target)
			for link := range previous.Links.All() {
				refuseUnreached(string(link))
			}
		}
	}
}

func (w *walk) refuse(address string, why *omission) {
	if n := w.nodeAt(address); n != nil {
		w.reach(n, nil, w.session.Previous.At(address).Details().Referrer)
		n.state, n.omission = refused, why
	}
}

// revisit asks for the indexed pages that the walk missed. If a limit, a trap or a failure may
// have hidden the links to them, each stays or goes by its own answer. Otherwise they are
// unlinked, and it returns how many nodes at the end of the walk's order they are.
func (w *walk) revisit(ctx context.Context) (unlinked int) {
	if w.cutShort() {
		return 0 // they are kept without a request
	}
	linksHidden := w.mayHaveMissedLinks || w.metDepthLimit() || w.holds(func(*omission) bool { return true })
	linked := len(w.order)
	w.revisiting = true
	for _, address := range w.missed() {
		w.seed(address, w.session.Previous.At(address).Details().Referrer)
	}
	w.run(ctx)
	if linksHidden {
		return 0
	}
	return len(w.order) - linked
}

// checkStillUp asks for the start page once more, if several pages have gone. A site that is taken
// down during a crawl answers for its last pages as if they had been deleted.
func (w *walk) checkStillUp(ctx context.Context) error {
	const several = 3
	gone := 0
	for _, n := range w.order {
		if n.state == taken && n.page.State != source.Skipped && !n.page.HasText() && w.session.Previous.At(n.url).HasText() {
			gone++
		}
	}
	if gone < several {
		return nil
	}
	if trouble := w.host.CheckHome(ctx); trouble != "" {
		return fmt.Errorf("the site went away during the crawl: its start page now gives %s", trouble)
	}
	return nil
}
