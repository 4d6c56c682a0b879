package site

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/source"
)

// Reasons that come from a limit.
const (
	reasonDepth          = "more links from the start page than --max-depth "
	reasonPages          = "not reached within --max-pages "
	reasonLoop           = "redirects in a loop"
	reasonRedirects      = "redirects more than the limit of 10 times"
	reasonAfterRedirects = "reached only after more than the limit of 10 redirects"
)

// result turns the nodes into pages, and says which limits were met.
func (w *walk) result() source.Result {
	result := source.Result{Scope: w.scope.prefix, Pages: make([]*source.Page, 0, len(w.order))}
	cutShort, kept := w.cutShort(), 0
	for _, n := range w.order {
		page := n.page
		switch {
		case n.state == taken && page.State == source.Redirected:
			page = w.explainRedirect(page)
		case n.state == taken:
		case n.state != refused && cutShort && w.canKeep(n.url):
			earlier := *w.session.Previous[n.url]
			page = &earlier
			kept++
		case n.state == queued:
			page = &source.Page{URL: n.url, State: source.Skipped, Reason: fmt.Sprintf("%s%d", reasonPages, w.maxPages)}
		default:
			page = &source.Page{URL: n.url, State: source.Skipped, Reason: n.reason}
		}
		if page.Referrer != n.referrer {
			moved := *page
			moved.Referrer, page = n.referrer, &moved
		}
		result.Pages = append(result.Pages, page)
	}
	if cutShort {
		for _, address := range slices.Sorted(maps.Keys(w.session.Previous)) {
			if n := w.nodes[address]; (n == nil || n.state == unreached) && w.canKeep(address) {
				result.Pages = append(result.Pages, w.session.Previous[address])
				kept++
			}
		}
		note := fmt.Sprintf("stopped at the limit of %s (--max-pages), with more to fetch", count(w.maxPages, "page"))
		if w.head() == nil {
			note = fmt.Sprintf("stopped taking new links at the limit of %d URLs (twice --max-pages)", len(w.order))
		}
		if kept > 0 {
			note += fmt.Sprintf("; kept %s from before that this crawl did not reach", count(kept, "page"))
		}
		result.Notes = append(result.Notes, note)
	}
	result.Notes = slices.Concat(result.Notes, limitNotes(result.Pages), w.notes)
	return result
}

// canKeep reports whether an unvisited URL is in the index, and may stay.
func (w *walk) canKeep(address string) bool {
	page := w.session.Previous[address]
	return page != nil && page.Text != doc.ID{} && w.scope.holds(address) &&
		w.refusal(address) == "" && w.scope.unwanted(address) == ""
}

// explainRedirect says where a redirect ends, if that is not at a page of the site.
func (w *walk) explainRedirect(redirect *source.Page) *source.Page {
	page := *redirect
	page.Reason = ""
	n := w.nodes[page.Target]
	if n == nil {
		page.Reason = "outside " + w.scope.prefix
		return &page
	}
	for hops := 1; n != nil && n.state == taken && n.page.State == source.Redirected && hops <= 2*maxRedirects; hops++ {
		if n.url == page.URL {
			return w.failure(page.URL, reasonLoop)
		}
		n = w.nodes[n.page.Target]
	}
	if n != nil && n.state == held && n.reason == reasonAfterRedirects && w.nodes[page.URL].hops == 0 {
		return w.failure(page.URL, reasonRedirects)
	}
	return &page
}

// limitNotes names each limit and kind of trap that left pages out, with the first of them.
func limitNotes(pages []*source.Page) []string {
	var first []*source.Page
	counts := map[string]int{}
	for _, page := range pages {
		reason := page.Reason
		if page.State == source.Skipped && (reason == reasonLongURL || reason == reasonTooLarge ||
			strings.HasPrefix(reason, reasonDepth) || strings.HasPrefix(reason, reasonTrap)) {
			if counts[reason]++; counts[reason] == 1 {
				first = append(first, page)
			}
		}
	}
	var notes []string
	for _, page := range first {
		example := page.URL
		if len(example) > 200 {
			example = example[:200] + "..."
		}
		notes = append(notes, fmt.Sprintf("left out %s, such as %s: %s", count(counts[page.Reason], "URL"), example, page.Reason))
	}
	return notes
}
