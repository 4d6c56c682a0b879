package site

import (
	"fmt"
	"slices"

	"websearch/internal/source"
	"websearch/internal/source/remote"
)

// afterRedirects is for the URL at which a long row of redirects is given up.
var afterRedirects = omission{source.Limit, "reached only after more than the limit of 10 redirects"}

// result turns the nodes into pages, and says which limits were met. The last so many are unlinked.
func (w *walk) result(unlinked int) source.Result {
	pages := make([]*source.Page, 0, len(w.order))
	cutShort, kept := w.cutShort(), 0
	for _, n := range w.order {
		page := n.page
		switch {
		case w.isNewlyUnwanted(n):
			page = skipped(n.url, &omission{source.ByOption, w.scope.unwanted(n.url)})
		case n.state == taken && page.State == source.Redirected:
			page = w.explainRedirect(page)
		case n.state == taken:
		case n.state != refused && cutShort && w.wasIndexed(n.url):
			page = w.keptAsItWas(n.url)
			kept++
		case n.state == queued:
			page = skipped(n.url, &omission{source.Limit, fmt.Sprint("not reached within --max-pages ", w.maxPages)})
		default:
			page = skipped(n.url, n.omission)
		}
		if page.Details().Referrer != n.referrer {
			moved := *page
			moved.Edit().Referrer = n.referrer
			page = &moved
		}
		pages = append(pages, page)
	}
	linked := len(pages) - unlinked
	result := source.Result{Scope: w.scope.prefix, Pages: pages[:linked:linked], Unlinked: pages[linked:]}
	notes := w.limitNotes(result.Pages)
	if cutShort {
		for _, address := range w.missed() {
			if n := w.nodes[address]; n == nil || n.state == unreached {
				result.Pages = append(result.Pages, w.keptAsItWas(address))
				kept++
			}
		}
		notes = slices.Insert(notes, 0, w.cutShortNote(kept))
	}
	result.Pages = w.archives.unpack(result.Pages)
	result.Notes = slices.Concat(notes, w.notes, source.Warnings(result.Pages))
	return result
}

// isNewlyUnwanted reports whether the globs leave out an indexed page that gives another cause, such
// as a redirect, and would keep an earlier copy for it.
func (w *walk) isNewlyUnwanted(n *node) bool {
	isMarked := n.state == taken && n.page.Cause == source.ByOption
	return !isMarked && w.scope.hasGlobs && w.wasIndexed(n.url) && w.scope.unwanted(n.url) != ""
}

func skipped(address string, why *omission) *source.Page {
	return &source.Page{URL: address, State: source.Skipped, Cause: why.cause, Reason: why.reason}
}

// keptAsItWas returns an indexed page that was not asked for, unless a rule now leaves it out.
func (w *walk) keptAsItWas(address string) *source.Page {
	if why := w.refusal(address); why != nil {
		return skipped(address, why)
	}
	if reason := w.scope.unwanted(address); reason != "" {
		return skipped(address, &omission{source.ByOption, reason})
	}
	return w.session.Previous.At(address)
}

func (w *walk) cutShortNote(kept int) string {
	note := fmt.Sprintf("stopped at the limit of %s (--max-pages), with more to fetch", count(w.maxPages, "page"))
	if w.head() == nil {
		note = fmt.Sprintf("stopped taking new links at the limit of %d URLs (twice --max-pages)", len(w.order))
	}
	if kept > 0 {
		note += fmt.Sprintf("; kept %s from before that this crawl did not reach", count(kept, "page"))
	}
	return note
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
	for hops := 1; n != nil && n.state == taken && n.page.State == source.Redirected && hops <= 2*remote.MaxRedirects; hops++ {
		if n.url == page.URL {
			return w.withCopy(remote.Failure(page.URL, source.Unreachable, remote.ReasonLoop))
		}
		n = w.nodes[n.page.Target]
	}
	if n != nil && n.state == held && n.omission == &afterRedirects && w.nodes[page.URL].hops == 0 {
		return w.withCopy(remote.Failure(page.URL, source.Unreachable, remote.ReasonRedirects))
	}
	return &page
}

// limitNotes names each limit and kind of trap that left pages out, with the first of them. The
// pages are those of the walk's order.
func (w *walk) limitNotes(pages []*source.Page) []string {
	const longestExample = 200
	var first []*node
	counts := map[omission]int{}
	for i, page := range pages {
		n := w.order[i]
		if n.state <= refused && (page.Cause == source.Limit || page.Cause == source.Trap || n.omission == w.nowTooFar) {
			if counts[*n.omission]++; counts[*n.omission] == 1 {
				first = append(first, n)
			}
		}
	}
	var notes []string
	for _, n := range first {
		example := n.url
		if len(example) > longestExample {
			example = example[:longestExample] + "..."
		}
		notes = append(notes, fmt.Sprintf("left out %s, such as %s: %s", count(counts[*n.omission], "URL"), example, n.omission.reason))
	}
	return notes
}
