package site

import (
	"websearch/internal/source"
	"websearch/internal/source/remote"
)

// A node is a URL in the scope.
type node struct {
	url      string
	referrer string
	parent   *node        // the page that links here, if a page does
	page     *source.Page // the answer, or nil
	omission *omission    // why it is held or refused
	depth    int
	hops     int // redirects that led here
	state    nodeState
	started  bool

	// For telling traps:
	isNew     bool       // its wording is like no earlier page's
	isEndless bool       // it is one of a series that has no end
	isFilter  bool       // it is one more view of the same things
	isEcho    bool       // it has the very text of the page that links here, or of many others
	waits     bool       // it has had to wait to be paid for
	dry       int        // the dry pages in a row that end with it, until it leads to something new
	account   accountKey // that pays for its request; none, if its step is 0
}

type nodeState uint8

const (
	unreached nodeState = iota // known only from looking ahead
	held                       // refused for the way it was reached; another way may do
	refused
	queued
	taken
)

// nodeAt returns the node for a URL, or nil if it is outside the scope.
func (w *walk) nodeAt(address string) *node {
	if n, seen := w.nodes[address]; seen {
		return n
	}
	return w.add(address)
}

// add makes the node for a URL that is new, unless it is outside the scope.
func (w *walk) add(address string) *node {
	if len(w.order) >= 2*max(w.maxPages, DefaultMaxPages) {
		w.overflown = true
		return nil
	}
	var n *node
	if w.scope.holds(address) {
		n = &node{url: address}
	}
	w.nodes[address] = n
	return n
}

// reach notes the way to a node that is not queued. It leaves it refused, or held for the caller to queue.
func (w *walk) reach(n, parent *node, referrer string) {
	n.parent = parent
	if n.state == held {
		return
	}
	if n.started {
		w.guessed--
	}
	w.order, n.referrer, n.state = append(w.order, n), referrer, held
	if n.omission = w.refusal(n.url); n.omission != nil {
		n.state = refused
	}
}

func (w *walk) enqueue(n *node, q *queue, depth int) {
	if n.state != queued {
		w.known++
		if n.started {
			w.pending++
		}
	}
	n.state, n.depth, q.nodes = queued, depth, append(q.nodes, n)
}

// followRedirect queues a redirect's target in its place: at its depth, and with its referrer.
func (w *walk) followRedirect(n *node) {
	target := w.nodeAt(n.page.Target)
	if target != nil && target.state <= held {
		w.reach(target, n.parent, n.referrer)
	}
	switch {
	case target == nil:
	case target.state == held && n.hops >= remote.MaxRedirects:
		target.omission = &afterRedirects
	case target.state == held:
		target.hops = n.hops + 1
		w.enqueue(target, &w.level, n.depth)
	case target.state == queued && target.depth > n.depth:
		w.enqueue(target, &w.level, n.depth)
	}
}

// seed queues a URL that no page links to.
func (w *walk) seed(address, referrer string) {
	n := w.nodeAt(address)
	if n == nil || n.state > held {
		return
	}
	if w.reach(n, nil, referrer); n.state == held {
		w.enqueue(n, &w.level, w.depth)
	}
}
