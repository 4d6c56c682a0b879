package site

import (
	"context"
	"fmt"
	"net/http"

	"websearch/internal/doc"
	"websearch/internal/source"
)

const (
	lossesToCheck = 3  // pages lost, from which the start page is asked for once more
	lossesToDoubt = 10 // pages lost, from which losing nine in ten may be an outage
)

// losses compares a result with the index that it would replace. Copies count as one page.
type losses struct {
	before, after int
	withdrawn     int // of before, those that the site itself says are gone or not to be indexed
	gone          int // URLs that had a text, and now fail or redirect
	likeStart     int // URLs that had a text of their own, and now have the start page's
	startChanged  bool
}

func isGone(page *source.Page) bool {
	return page.State == source.Failed && (page.Reason == statusText(http.StatusNotFound) || page.Reason == statusText(http.StatusGone))
}

func (w *walk) losses(pages []*source.Page) losses {
	before, after, withdrawn := map[doc.ID]bool{}, map[doc.ID]bool{}, map[doc.ID]bool{}
	visited := make(map[string]bool, len(pages))
	narrowed := false
	start, startBefore := w.nodes[w.scope.start].page, w.session.Previous[w.scope.start]
	l := losses{startChanged: startBefore == nil || startBefore.Text != start.Text}
	for _, page := range pages {
		visited[page.URL], after[page.Text] = true, true
		previous := w.session.Previous[page.URL]
		switch {
		case previous == nil || previous.Text == doc.ID{}:
		case page.State == source.Skipped && page.Reason != reasonNoText && page.Reason != reasonNoIndex:
			narrowed = true // on purpose, and so perhaps are the pages that only it led to
		default:
			before[previous.Text] = true
			if page.Text == (doc.ID{}) && page.State != source.Skipped {
				l.gone++
			}
			// A maintenance notice often says noindex too, but not in the words of the page.
			if isGone(page) || page.Reason == reasonNoIndex && page.Gist == previous.Gist {
				withdrawn[previous.Text] = true
			} else if page.URL != start.URL && page.Text == start.Text && page.Text != previous.Text {
				l.likeStart++
			}
		}
	}
	for address, previous := range w.session.Previous {
		if !visited[address] && !narrowed {
			before[previous.Text] = true
		}
	}
	delete(before, doc.ID{})
	delete(after, doc.ID{})
	l.before, l.after, l.withdrawn = len(before), len(after), len(withdrawn)
	return l
}

// most reports whether nearly all of a site is lost, and the site has not said why.
func (l losses) most() bool {
	return l.before-l.withdrawn-l.after >= lossesToDoubt && l.after <= max(l.before/10, 2)
}

// allButStart reports whether a site of any size has come down to a start page that is new.
func (l losses) allButStart() bool { return l.startChanged && l.after <= 1 && l.before > 1 }

// checkLosses refuses a result that looks like an outage which the server did not own up to, such
// as one maintenance page at every address.
func (w *walk) checkLosses(ctx context.Context, l losses) error {
	// A start page that has moved to a dead end is a notice and not a new site.
	moved := w.session.Previous[w.scope.start] == nil || w.session.Previous[w.scope.start].State == source.Redirected
	if l.most() || l.allButStart() && (moved || l.likeStart > 0 && l.likeStart >= l.before-1) {
		return fmt.Errorf("only %d of the %d pages that were indexed are there now, which looks like an outage; "+
			"if the site has really shrunk, remove the source and add it again", l.after, l.before)
	}
	if l.gone >= lossesToCheck {
		if trouble := w.host.checkHome(ctx); trouble != "" {
			return fmt.Errorf("the site went away during the crawl: its start page now gives %s", trouble)
		}
	}
	return nil
}
