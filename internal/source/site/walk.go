package site

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/source"
)

// A walk goes through a site breadth first. It takes in the pages in one fixed order, and only then
// decides which links count, so the result is that of a crawl with one connection. The fetching
// runs ahead of it, in any order. A walk belongs to one goroutine.
type walk struct {
	*site
	nodes map[string]*node // nil for a URL outside the scope
	order []*node          // all that are in the result, as they were found
	depth int              // of the current level
	level queue            // the URLs at that depth
	next  queue            // and those one link further

	jobs    chan *node
	answers chan answer
	busy    int     // jobs without an answer
	pending int     // URLs that have been started and not yet taken in
	early   []*node // answered before their turn
	ahead   []*node // their links, to fetch while there is nothing else
	guessed int     // URLs from ahead that the walk has not come to

	texts     map[doc.ID]int // how many pages have each
	maxPages  int
	done      int
	known     int
	traps     *traps
	tooFar    *omission // for the URLs beyond --max-depth
	nowTooFar *omission // for the indexed ones, if the user has just lowered it
	notes     []string
	overflown bool // there were more URLs than could be held

	// mayHaveMissedLinks is set when a sitemap or a new page could not be read.
	mayHaveMissedLinks bool
	// revisiting is set for the last step, which asks for indexed pages and follows no link.
	revisiting bool
}

type answer struct {
	node *node
	page *source.Page
}

type queue struct {
	nodes          []*node
	started, taken int // how far along each has got
}

func newWalk(ctx context.Context, s *site, landing []*source.Page) *walk {
	workers := s.connections + runtime.GOMAXPROCS(0) + spareWorkers
	w := &walk{
		site: s, nodes: make(map[string]*node, len(s.session.Previous)), texts: map[doc.ID]int{},
		jobs: make(chan *node, workers), answers: make(chan answer, workers),
		maxPages: cmp.Or(s.options.MaxPages, DefaultMaxPages),
		traps:    newTraps(ctx, s),
		tooFar:   &omission{source.Limit, fmt.Sprint("more links from the start page than --max-depth ", *cmp.Or(s.options.MaxDepth, new(0)))},
	}
	var n *node
	for _, page := range landing {
		n = &node{url: page.URL, page: page, started: true, state: taken}
		w.nodes[n.url], w.order = n, append(w.order, n)
	}
	n.state, w.level.nodes, w.pending, w.known = queued, []*node{n}, 1, 1
	return w
}

// run walks until no URL is left, the page limit is reached or ctx ends.
func (w *walk) run(ctx context.Context) {
	for ctx.Err() == nil {
		head := w.head()
		if head == nil && w.releaseHeld() {
			continue
		}
		if head == nil || w.room() <= 0 {
			return
		}
		if head.page != nil {
			w.take(head)
			w.session.Progress(w.done, min(w.known, w.done+w.room()))
			continue
		}
		w.dispatch(head)
		select {
		case a := <-w.answers:
			w.busy--
			if a.node.page = a.page; a.node != head && w.options.MaxPages == 0 {
				w.early = append(w.early, a.node)
			}
		case <-ctx.Done():
		}
	}
}

// room returns how many more pages may be taken in.
func (w *walk) room() int {
	if w.revisiting {
		return w.known
	}
	return w.maxPages - len(w.texts)
}

// releaseHeld queues the URLs that looked like a trap's, and have since been paid for.
func (w *walk) releaseHeld() bool {
	if w.revisiting {
		return false
	}
	released := w.traps.release()
	for _, n := range released {
		w.enqueue(n, &w.level, n.depth)
	}
	return len(released) > 0
}

// head returns the URL whose turn it is, or nil at the end.
func (w *walk) head() *node {
	for {
		for q := &w.level; q.taken < len(q.nodes); q.taken++ {
			if n := q.nodes[q.taken]; n.state == queued {
				return n
			}
		}
		if len(w.next.nodes) == 0 {
			return nil
		}
		w.level, w.next = w.next, queue{}
		w.depth++
	}
}

func (w *walk) tooDeep(depth int) bool {
	return w.options.MaxDepth != nil && depth > *w.options.MaxDepth
}

// take makes a page part of the result, and queues what it leads to.
func (w *walk) take(n *node) {
	page := n.page
	n.state = taken
	w.pending--
	w.done++
	copies := w.texts[page.Text.Text()]
	if page.HasText() {
		w.texts[page.Text.Text()]++
	}
	if page.State == source.Failed && page.Cause != source.Gone && page.Details().Digest.IsZero() && page.Target == "" { // never yet read
		w.mayHaveMissedLinks = true
	}
	// A redirect that fails this time still has its Target, and neither text nor links.
	if page.Target != "" && (page.State == source.Redirected || page.State == source.Failed && !page.HasText() && page.Details().Digest.IsZero()) {
		w.followRedirect(n)
	} else if !w.revisiting {
		w.followLinks(n, copies)
	}
}

func (w *walk) followLinks(n *node, copies int) {
	var found []*node
	for link := range n.page.Links.All() {
		target, seen := w.nodes[string(link)]
		if !seen {
			target = w.add(string(link))
		}
		if target != nil && target.state <= held && target.parent != n {
			w.reach(target, n, n.url)
			if target.state == held {
				found = append(found, target)
			}
		}
	}
	w.traps.judge(n, copies, len(found) == 0)
	for _, target := range found {
		if w.tooDeep(n.depth + 1) {
			target.omission = cmp.Or(target.omission, w.tooFar)
			continue
		}
		target.depth = n.depth + 1
		if target.omission = w.traps.admit(target); target.omission == nil {
			w.enqueue(target, &w.next, n.depth+1)
		}
	}
}

// cutShort reports whether a limit on the number of pages left some unvisited.
func (w *walk) cutShort() bool { return w.overflown || w.head() != nil }

// holds reports whether some URL is held back in a way that passes a test.
func (w *walk) holds(test func(*omission) bool) bool {
	return slices.ContainsFunc(w.order, func(n *node) bool { return n.state == held && test(n.omission) })
}

// metDepthLimit reports whether --max-depth has left out a linked page, or allows only the start page.
func (w *walk) metDepthLimit() bool {
	return w.tooDeep(1) || w.holds(func(o *omission) bool { return o == w.tooFar })
}
