package site

const (
	// Workers mostly wait, for a connection or to try again. There are enough that a run of
	// failing pages does not hold up the rest.
	spareWorkers = 28
	// maxAhead bounds the URLs that are fetched before the walk has come to a link to them.
	maxAhead = 1000
)

// dispatch gives the workers all that they can take. Near the page limit it starts only the URLs
// that are sure to be needed.
func (w *walk) dispatch(head *node) {
	for _, q := range []*queue{&w.level, &w.next} {
		for ; q.started < len(q.nodes); q.started++ {
			n := q.nodes[q.started]
			if n.started {
				continue
			}
			if w.busy == cap(w.jobs) || n != head && w.pending >= w.room() {
				return
			}
			w.pending++
			w.start(n)
		}
	}
	// One slow page would now leave the connections idle, so fetch what the pages behind it link to.
	for w.busy < cap(w.jobs) && w.guessed < maxAhead && len(w.ahead)+len(w.early) > 0 && !w.traps.suspected {
		if len(w.ahead) == 0 {
			w.lookAhead(w.early[0])
			w.early = w.early[1:]
			continue
		}
		if n := w.ahead[0]; n.state == unreached {
			w.guessed++
			w.start(n)
		}
		w.ahead = w.ahead[1:]
	}
}

func (w *walk) start(n *node) {
	n.started = true
	w.busy++
	w.jobs <- n
}

// lookAhead lines up the new links of a page that waits for its turn.
func (w *walk) lookAhead(from *node) {
	if from.state == taken || w.revisiting || w.tooDeep(from.depth+1) {
		return
	}
	for link := range from.page.Links.All() {
		if _, seen := w.nodes[string(link)]; seen {
			continue
		}
		address := string(link)
		if w.scope.holds(address) && w.refusal(address) == nil && !loops(w.scope.below(address)) {
			n := &node{url: address, depth: from.depth + 1}
			w.nodes[address], w.ahead = n, append(w.ahead, n)
		}
	}
}
