// Package loss guards the pages that an index holds against a server's outage.
//
// An outage has many faces: errors, notices, blank pages, redirects, a home page with no links.
// The guard knows none of them. It measures what a refresh would destroy, and refuses too much.
package loss

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/source"
)

const (
	fewestLosses = 3 // pages, below which a refresh is never refused
	lossShare    = 5 // more than one page in so many is refused
	lossesShown  = 3
	longestChain = 20 // of redirects, which may form a loop
)

// An Error is the refusal of a refresh that would destroy too much of a source.
type Error struct {
	Location    string
	Lost, Pages int
	Examples    []string // URLs, each with what became of it
}

func (e *Error) Error() string {
	location := e.Location
	if strings.ContainsAny(location, " \t&?;|<>()[]*$`\"'#!") {
		location = "'" + strings.ReplaceAll(location, "'", `'\''`) + "'"
	}
	return fmt.Sprintf("this refresh would lose %d of its %d pages, such as %s; if that is no outage, go ahead with `webSearch index --accept-losses %s`",
		e.Lost, e.Pages, strings.Join(e.Examples, ", "), location)
}

// A Guard stands between the pages that servers have given and the copies that the index holds.
type Guard struct {
	location  string
	bookmarks bool
	before    []*source.Page // in URL order
	previous  map[string]*source.Page
	texts     *comparer

	answers   map[string]*source.Page // this run's, by URL, those of unlinked pages too
	staying   map[string]bool         // the URLs of the new catalog
	readAgain func(context.Context, string) *doc.Document
}

// NewGuard returns the guard for one refresh of a source. Load gives the old and the new texts,
// and is called concurrently.
func NewGuard(location string, options source.Options, previous map[string]*source.Page, load func(doc.ID) (*doc.Document, error)) *Guard {
	before := slices.SortedFunc(maps.Values(previous), func(a, b *source.Page) int { return strings.Compare(a.URL, b.URL) })
	return &Guard{location: location, bookmarks: options.Bookmarks, before: before, previous: previous, texts: newComparer(before, load)}
}

// A change is what has become of a page that had a text.
type change struct {
	old *source.Page
	now *source.Page // at the same URL, or nil
	end *source.Page // where that leads, or nil

	likeness likeness // of end's text to old's
	moved    bool     // its text is at another URL
}

// Distrust drops the pages of an interrupted run that may show the outage which stopped it, so
// that they are asked for again.
func (g *Guard) Distrust(ctx context.Context, resumed map[string]*source.Page) error {
	copies := map[doc.ID]int{}
	var changes []*change
	for address, page := range resumed {
		copies[page.Text.Text()]++
		if old := g.previous[address]; old.HasText() {
			changes = append(changes, &change{old: old, now: page, end: page})
		}
	}
	if copies[doc.ID{}] == len(resumed) {
		clear(resumed) // a run that found nothing to index would fail again, though the site had been put right
	}
	maps.DeleteFunc(resumed, func(address string, page *source.Page) bool {
		old := g.previous[address]
		isNewCopy := page.HasText() && copies[page.Text.Text()] > 1 && (old == nil || old.Text != page.Text)
		return isNewCopy || old != nil && old.State != page.State && !page.HasText()
	})
	if err := g.texts.compare(ctx, changes); err != nil {
		return err
	}
	for _, c := range changes {
		if c.likeness == unrelated {
			delete(resumed, c.old.URL)
		}
	}
	return nil
}

// Check returns the pages to commit, in which those that have turned into a notice keep their
// copies. Its error is an *Error if too much would be lost.
func (g *Guard) Check(ctx context.Context, result source.Result) ([]*source.Page, error) {
	if len(g.before) == 0 {
		return result.Pages, nil
	}
	g.answers, g.staying = make(map[string]*source.Page, len(result.Pages)), make(map[string]bool, len(result.Pages))
	g.readAgain = result.ReadAgain
	for _, page := range result.Unlinked {
		g.answers[page.URL] = page
	}
	for _, page := range result.Pages {
		g.answers[page.URL], g.staying[page.URL] = page, true
	}
	changes := g.changes()
	if err := g.texts.compare(ctx, changes); err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(c *change) bool { return c.likeness == related && g.staying[c.end.URL] })
	if len(changes) == 0 {
		return result.Pages, nil
	}
	if err := g.findMoved(ctx, changes, result.Pages); err != nil {
		return nil, err
	}
	if err := g.keepFromNotices(ctx, changes); err != nil {
		return nil, err
	}
	if err := g.weigh(changes); err != nil {
		return nil, err
	}
	pages := make([]*source.Page, 0, len(g.staying))
	for address := range g.staying {
		pages = append(pages, g.answers[address])
	}
	return pages, nil
}

// changes lists the indexed pages, but for those that are plainly the same, and those that the
// user has put out by an option or by deleting a bookmark.
func (g *Guard) changes() (changes []*change) {
	for _, old := range g.before {
		now := g.answers[old.URL]
		if !old.HasText() || now == nil && g.bookmarks || now != nil && now.Text == old.Text && g.staying[old.URL] {
			continue
		}
		end := now
		for hops := 0; hops < longestChain && end != nil && end.State == source.Redirected && g.answers[end.Target] != nil; hops++ {
			end = g.answers[end.Target]
		}
		if now == nil || now.Cause != source.ByOption {
			changes = append(changes, &change{old: old, now: now, end: end})
		}
	}
	return changes
}

// findMoved marks the changes whose old text, or most of it, is in some page of the new catalog.
func (g *Guard) findMoved(ctx context.Context, changes []*change, pages []*source.Page) error {
	present := make(map[doc.ID]bool, len(pages))
	var arrivals []*source.Page
	for _, page := range pages {
		id := page.Text.Text()
		if old := g.previous[page.URL]; page.HasText() && !present[id] && (old == nil || old.Text.Text() != id) {
			arrivals = append(arrivals, page)
		}
		present[id] = true
	}
	var missing []*change
	for _, c := range changes {
		if c.moved = present[c.old.Text.Text()]; !c.moved {
			missing = append(missing, c)
		}
	}
	return g.texts.findIn(ctx, missing, arrivals)
}

// weigh returns an *Error if the changes lose too much. Identical pages count as one.
func (g *Guard) weigh(changes []*change) error {
	refusal := &Error{Location: g.location}
	lost, all := map[doc.ID]bool{}, map[doc.ID]bool{}
	for _, c := range changes {
		if c.moved || c.likeness != unrelated && g.staying[c.end.URL] || lost[c.old.Text.Text()] {
			continue
		}
		if lost[c.old.Text.Text()] = true; len(lost) <= lossesShown {
			refusal.Examples = append(refusal.Examples, fmt.Sprintf("%s (%s)", c.old.URL, c.fate()))
		}
	}
	for _, old := range g.before {
		if old.HasText() {
			all[old.Text.Text()] = true
		}
	}
	if refusal.Lost, refusal.Pages = len(lost), len(all); len(lost) < fewestLosses || len(lost)*lossShare <= len(all) {
		return nil
	}
	return refusal
}

// fate says how a page is lost.
func (c *change) fate() string {
	switch {
	case c.now == nil || c.likeness != unrelated:
		return "no link leads to it any more"
	case c.now.State == source.Redirected:
		return "it redirects to " + c.now.Target
	case c.now.HasText():
		return "it now says something unrelated"
	}
	return cmp.Or(c.now.Reason, "it has no text")
}
