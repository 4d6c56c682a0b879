// Package loss keeps a refresh from destroying what a web page said. The text that a page loses
// stays as its earlier copy, and a refresh that loses too much is refused. Nothing here asks why
// a text went, so an error, a notice, a paywall and a blank page are all the same.
package loss

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/parallel"
	"websearch/internal/source"
)

const (
	// Shares of a text that are retained.
	editedFrom     = 0.75
	movedFrom      = 0.6 // of what it has lost
	unrelatedBelow = 1.0 / 3

	// Sizes of a text, in shingles of its own.
	stubBelow, substantial, long = 25, 40, 100

	longestChain = 20 // of redirects, which may form a loop
)

// A Refresh is one run over a source whose pages come from servers.
type Refresh struct {
	Location  string
	Bookmarks bool
	Previous  source.Pages
	Updated   doc.Date                   // when the last run ended
	Load      func(doc.ID) *doc.Document // gives the old and the new texts; it is called concurrently
}

// A change is what has become of a page that had a text or an earlier copy.
type change struct {
	old, now *source.Page

	retained float64 // the share of old.Text that is still to be found
	isBack   bool    // old.Earlier is to be found again
	isSlight bool    // old.Text stood in for old.Earlier, and said little
	isBetter bool    // old.Text is more worth keeping than old.Earlier
}

// copyOf returns the id of what a page says, unless that is only its bookmark's title.
func copyOf(page *source.Page) doc.ID {
	if page == nil || page.Reader == source.TitleOnly {
		return doc.ID{}
	}
	return page.Text
}

func oldestText(page *source.Page) doc.ID { return cmp.Or(page.Details().Earlier, copyOf(page)) }

// Distrust drops the pages of an interrupted run that may show the outage which stopped it, so
// that they are asked for again.
func (r *Refresh) Distrust(resumed map[string]*source.Page) {
	copies := map[doc.ID]int{}
	for _, page := range resumed {
		copies[page.Text.Text()]++
	}
	if copies[doc.ID{}] == len(resumed) {
		clear(resumed) // a run that found nothing to index would fail again, though the site had been put right
		return
	}
	texts := newComparer(r.Previous, r.Load)
	maps.DeleteFunc(resumed, func(address string, page *source.Page) bool {
		switch old := r.Previous.At(address); {
		case !old.HasText():
			return page.HasText() && copies[page.Text.Text()] > 1
		case old.Text == page.Text:
			return false
		default:
			return texts.retained(texts.text(address, old.Text), texts.text(address, page.Text)) < editedFrom
		}
	})
}

// Settle returns the pages to commit, with their earlier copies. Its error is an *Error if too much would be lost.
func (r *Refresh) Settle(ctx context.Context, result source.Result) ([]*source.Page, error) {
	if len(r.Previous) == 0 {
		return result.Pages, nil
	}
	before := r.Previous
	texts := newComparer(before, r.Load)
	pages := make(map[string]*source.Page, len(result.Pages))
	for _, page := range result.Pages {
		pages[page.URL] = page
	}
	r.keepOrphans(pages, result.Unlinked, texts)

	var changes []*change
	for _, old := range before {
		now := pages[old.URL]
		isLeftOut := now == nil && r.Bookmarks || now != nil && now.Cause == source.ByOption
		if now != nil && now.Text == old.Text && !old.HasEarlier() || isLeftOut || oldestText(old) == (doc.ID{}) {
			continue
		}
		changes = append(changes, &change{old: old, now: cmp.Or(now, unlinked(old))})
	}
	err := parallel.Each(ctx, len(changes), func(i int) error {
		r.compare(changes[i], texts, copyOf(destination(pages, changes[i].now)))
		return nil
	})
	if err == nil && !r.Bookmarks { // each bookmark keeps its own copy, since the other may be deleted
		err = r.findMoved(ctx, changes, pages, texts)
	}
	if err = cmp.Or(err, r.guard(changes)); err != nil {
		return nil, err
	}
	return r.commit(changes, pages, texts), nil
}

// destination returns the page at the end of a page's redirects, or nil.
func destination(pages map[string]*source.Page, page *source.Page) *source.Page {
	for hops := 0; hops < longestChain && page != nil && page.State == source.Redirected; hops++ {
		page = pages[page.Target]
	}
	return page
}

// compare weighs a page's old texts against the one that its address now leads to.
func (r *Refresh) compare(c *change, texts *comparer, id doc.ID) {
	address := c.old.URL
	c.retained = 1
	if id == copyOf(c.old) {
		return
	}
	was, is := texts.text(address, copyOf(c.old)), texts.text(address, id)
	c.retained = texts.retained(was, is)
	if !c.old.HasEarlier() {
		return
	}
	earlier := texts.text(address, c.old.Details().Earlier)
	back := texts.retained(earlier, is)
	c.isBack = id == c.old.Details().Earlier || back >= editedFrom && back > texts.retained(earlier, was)

	own := earlier.shingles.without(texts.template())
	lost := len(own.without(was.shingles))
	added := len(was.shingles.without(texts.template()).without(earlier.shingles))
	c.isSlight = added < substantial

	// Only one text can stay. That is the first, unless the second was a new version of the page.
	switch {
	case c.isSlight, 3*added < 2*lost, texts.showing[c.old.Details().Digest.Wording] > 1:
	case len(own) < stubBelow && added >= long:
		c.isBetter = true
	case c.isBack:
	case was.sharesTitle(earlier) && texts.isOwn(was.title):
		c.isBetter = true
	case !r.Bookmarks: // a bookmark's address may have passed to a stranger
		c.isBetter = long <= added && added <= 2*lost
	}
}

// earlier returns the copy that a page is to keep, and when that was last seen.
func (r *Refresh) earlier(c *change) (doc.ID, doc.Date) {
	switch {
	case c.retained < editedFrom && (c.isBetter || !c.old.HasEarlier()):
		return c.old.Text, cmp.Or(c.old.Details().Answered, r.Updated)
	case c.isBack:
		return doc.ID{}, 0
	}
	return c.old.Details().Earlier, c.old.Details().LastSeen
}

// commit gives each page its earlier copy. It changes none of the pages that it is given.
func (r *Refresh) commit(changes []*change, pages map[string]*source.Page, texts *comparer) []*source.Page {
	for address, page := range pages {
		answered := doc.Date(0)
		if old := r.Previous.At(address); old != nil && page.State == source.Failed && copyOf(page) != (doc.ID{}) {
			answered = cmp.Or(old.Details().Answered, r.Updated)
		}
		if page.HasEarlier() || page.Details().Answered != answered {
			plain := page.WithoutEarlier()
			plain.Edit().Answered = answered
			pages[address] = plain
		}
	}
	var gone []*source.Page
	for _, c := range changes {
		page := *cmp.Or(pages[c.old.URL], c.now)
		page.SetEarlier(r.earlier(c))
		if !page.HasEarlier() {
			continue
		}
		if !page.HasText() {
			page.Date = c.old.Date
		}
		if pages[page.URL] == nil {
			gone = append(gone, &page)
		}
		pages[page.URL] = &page
	}
	r.dropDetours(pages, gone, texts)
	return slices.Collect(maps.Values(pages))
}
