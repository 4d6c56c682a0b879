package loss

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"websearch/internal/doc"
	"websearch/internal/parallel"
	"websearch/internal/source"
)

// This file follows a site's texts and links from one address to another.

// unlinked returns what stands for a page that the crawl no longer reaches.
func unlinked(old *source.Page) *source.Page {
	page := &source.Page{URL: old.URL, State: source.Skipped, Cause: source.Unlinked, Reason: "no link leads to it any more"}
	*page.Edit() = source.Details{Referrer: old.Details().Referrer, Via: old.Details().Via}
	return page
}

// keepOrphans adds the unlinked pages whose links went with the text of another. If that was the
// start page's, the whole site is in doubt, and they are left to the guard.
func (r *Refresh) keepOrphans(pages map[string]*source.Page, orphans []*source.Page, texts *comparer) {
	children := map[string][]*source.Page{}
	for _, page := range orphans {
		if old := r.Previous.At(page.URL); old != nil && old.Cause != source.Unlinked {
			referrer := old.Details().Referrer
			children[referrer] = append(children[referrer], page)
		}
	}
	var kept []*source.Page
	for address := range children {
		old, now := r.Previous.At(address), pages[address]
		if old == nil || now == nil || now.Details().Referrer == "" || now.Cause == source.ByOption {
			continue
		}
		c := change{old: old, now: now}
		r.compare(&c, texts, copyOf(destination(pages, now)))
		if id, _ := r.earlier(&c); id != (doc.ID{}) {
			kept = append(kept, children[address]...)
		}
	}
	for ; len(kept) > 0; kept = kept[1:] {
		if page := kept[0]; pages[page.URL] == nil {
			pages[page.URL], kept = page, append(kept, children[page.URL]...)
		}
	}
}

// findMoved settles the changes whose lost texts are now at other addresses.
func (r *Refresh) findMoved(ctx context.Context, changes []*change, pages map[string]*source.Page, texts *comparer) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c *change) bool {
		return c.retained >= editedFrom && (c.isBack || !c.old.HasEarlier())
	})
	if len(changes) == 0 {
		return nil
	}
	present := map[doc.ID]bool{}
	var arrivals []*source.Page
	for address, page := range pages {
		present[page.Text.Text()] = page.HasText()
		if old := r.Previous.At(address); page.HasText() && (old == nil || old.Text.Text() != page.Text.Text()) {
			arrivals = append(arrivals, page)
		}
	}
	const sampleSize = 64 // shingles are in the order of their hashes, so the first are a fair sample
	samples, wanted := map[doc.ID]set{}, set{}
	for _, c := range changes {
		for _, id := range []doc.ID{c.old.Text, c.old.Details().Earlier} {
			if len(arrivals) > 0 && !present[id.Text()] {
				own := texts.text(c.old.URL, id).shingles.without(texts.template())
				own = own.without(texts.text(c.old.URL, c.now.Text).shingles) // what has stayed has not moved
				samples[id] = slices.Clone(own[:min(len(own), sampleSize)])
				wanted = append(wanted, samples[id]...)
			}
		}
	}
	wanted = asSet(wanted)
	isFound := make([]atomic.Bool, len(wanted))
	err := parallel.Each(ctx, len(arrivals), func(i int) error {
		for _, shingle := range runs(source.AppendContent(nil, r.Load(arrivals[i].Text)), shingleLength) {
			if at, isWanted := slices.BinarySearch(wanted, shingle); isWanted {
				isFound[at].Store(true)
			}
		}
		return nil
	})
	var found set
	for at, shingle := range wanted {
		if isFound[at].Load() {
			found = append(found, shingle)
		}
	}
	hasMoved := func(id doc.ID) bool {
		return present[id.Text()] || len(samples[id]) > 0 && samples[id].shareIn(found) >= movedFrom
	}
	for _, c := range changes {
		if hasMoved(c.old.Text) {
			c.retained = 1
		}
		c.isBack = c.isBack || hasMoved(c.old.Details().Earlier)
	}
	return err
}

// dropDetours keeps track of the pages that are known only through one with an earlier copy, as a
// sign-in form is. When that has its text back and they are gone, they leave no copy.
func (r *Refresh) dropDetours(pages map[string]*source.Page, gone []*source.Page, texts *comparer) {
	redirected := map[string]string{}
	for _, page := range pages {
		if end := destination(pages, page); page.HasEarlier() && end != nil && end != page {
			redirected[end.URL] = max(redirected[end.URL], page.URL)
		}
	}
	var viaOf func(page *source.Page, steps int) string
	viaOf = func(page *source.Page, steps int) string {
		old, referrer := r.Previous.At(page.URL), pages[page.Details().Referrer]
		switch {
		case old != nil && old.Details().Via == "":
			return ""
		case referrer == nil || !referrer.Links.Has(page.URL):
			return cmp.Or(redirected[page.URL], cmp.Or(old, page).Details().Via)
		case referrer.HasEarlier():
			return referrer.URL
		case steps < longestChain:
			return viaOf(referrer, steps+1)
		}
		return ""
	}
	for address, page := range pages {
		via := viaOf(page, 0)
		isNewlyLinked := via != redirected[address] && r.Previous.At(address) == nil
		if isNewlyLinked && len(texts.text(address, page.Text).shingles.without(texts.template())) >= long {
			via = redirected[address] // a page that says so much is worth keeping, whatever links to it
		}
		if via != page.Details().Via {
			marked := *page
			marked.Edit().Via = via
			pages[address] = &marked
		}
	}
	for _, page := range gone {
		if page.Details().Via != "" && !pages[page.Details().Via].HasEarlier() {
			delete(pages, page.URL)
		}
	}
}
