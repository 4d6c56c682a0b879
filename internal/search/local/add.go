package local

import (
	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A partial is a page and its score so far.
type partial struct {
	score float32
	page  uint16
}

// rounding keeps a sum that was worked out in another order from passing for too low.
const rounding = 1.0001

// A step adds one list to the scores of a segment's pages.
type step struct {
	list     *postings.List
	rows     *rows // in its place
	weight   float32
	most     float32 // that it adds to any page
	admits   bool    // a page that had none of the earlier steps may be a result for this one
	required bool
}

// steps returns the lists to add up in a segment, and whether any page there can be a result.
func (p *plan) steps(i int) (steps []step, possible bool) {
	required, admitting := false, false
	for _, n := range p.order {
		c, m := &p.query.Clauses[n], &p.matches[n][i]
		s := step{weight: p.query.FindWeightIn(p.segments[i].source, n), required: c.Role == query.Required}
		s.admits = !required && (c.Role != query.Optional || !admitting)
		required, admitting = required || s.required, admitting || c.Role != query.Optional
		switch {
		case isPhrase(&c.Clause) && m.sequences != nil:
			// Its rarest word finds it and stands for it. The filter looks for the rest.
			s.list = &m.sequences[0].slots[m.rarest].list
			steps = append(steps, s)
		case m.rows != nil:
			s.rows = m.rows
			steps = append(steps, s)
		case len(m.terms) > 0:
			s.list = &m.terms[0].list
			steps = append(steps, s)
		case s.required:
			return nil, false
		}
	}
	for n := range steps {
		s := &steps[n]
		if s.most = s.weight; s.list != nil {
			s.most *= p.query.BestFit(s.list.Bounds())
		}
	}
	return steps, true
}

// addUp returns, in ascending order, the pages of a segment that may reach floor, and their scores.
//
// It adds one list at a time, the weightiest first, to a running list of pages. A page leaves that
// when the lists to come could not lift it to the floor, and a block that could lift no new page
// so far is read only for the running pages within it. So the long lists of common words, which
// come last, are mostly skipped. If n is not zero, the floor rises to what n pages have reached.
func (p *plan) addUp(w *workspace, i, n int, floor float32) []partial {
	seg := p.segments[i]
	w.running = w.running[:0]
	if !p.lists(seg) {
		return nil
	}
	if len(p.query.Clauses) == 0 { // a query of filters alone lists the pages that pass them
		for page := range seg.Pages {
			w.running = append(w.running, partial{page: uint16(page)})
		}
		return w.running
	}
	steps, possible := p.steps(i)
	if !possible || len(steps) == 0 {
		return nil
	}
	rest := make([]float32, len(steps)+1) // the most that each step and those after it add
	for s := len(steps) - 1; s >= 0; s-- {
		rest[s] = rest[s+1] + steps[s].most
	}
	a := adder{query: p.query, lengths: seg.Lengths()}
	for s, step := range steps {
		if len(w.running) == 0 && (!step.admits || rest[s]*rounding < floor) || p.ctx.Err() != nil {
			return nil
		}
		if s > 0 && n > 0 && !step.required && len(w.running) >= n {
			if best := w.pickBest(w.running, n, floor, func(page int) bool { return !seg.IsDeleted(page) }); len(best) == n {
				floor = best[n-1].score()
			}
		}
		a.step, a.need, a.in, a.out = step, floor/rounding-rest[s+1], w.running, w.merged[:0]
		if step.rows != nil {
			a.merge(step.rows.pages, step.rows.counts)
		} else {
			a.addList(&w.cursor)
		}
		a.passOver(postings.MaxPages + 1)
		w.running, w.merged = a.out, w.running
	}
	return w.running
}

// An adder takes one step.
type adder struct {
	step
	query   *rank.Query
	lengths []byte
	need    float32 // the least that a page may have after it
	in, out []partial
}

func (a *adder) addList(cursor *postings.Cursor) {
	cursor.Reset(a.list)
	for block := range cursor.Blocks() {
		last := cursor.LastPage(block)
		admits := a.admits && a.most >= a.need
		if !admits && len(a.in) == 0 {
			return
		} else if !admits && int(a.in[0].page) > last {
			continue
		}
		most := a.most
		if a.need > 0 {
			most = min(most, a.weight*a.query.BestFit(cursor.Bounds(block)))
		}
		if admits && most >= a.need {
			cursor.Load(block)
			a.merge(cursor.Pages, cursor.Counts[:])
			continue
		}
		for len(a.in) > 0 && int(a.in[0].page) <= last && a.in[0].score+most < a.need {
			a.in = a.in[1:]
		}
		if len(a.in) > 0 && int(a.in[0].page) <= last {
			cursor.Load(block)
			a.update(cursor.Pages, cursor.Counts[:])
		}
	}
}

func (a *adder) gain(page uint16, counts postings.Counts) float32 {
	return float32(a.weight * a.query.Fit(counts, postings.Length(a.lengths[page])))
}

// passOver moves on past the running pages below one, which lack this step's clause.
func (a *adder) passOver(page int) {
	in, out := a.in, a.out
	for ; len(in) > 0 && int(in[0].page) < page; in = in[1:] {
		if in[0].score >= a.need && !a.required {
			out = append(out, in[0])
		}
	}
	a.in, a.out = in, out
}

// merge adds some pages of the list, admitting new ones if the step does.
func (a *adder) merge(pages []uint16, counts []postings.Counts) {
	if !a.admits {
		a.update(pages, counts)
		return
	}
	in, out, need := a.in, a.out, a.need
	for i, page := range pages {
		score := a.gain(page, counts[i])
		for ; len(in) > 0 && in[0].page <= page; in = in[1:] {
			if in[0].page == page {
				score += in[0].score
			} else if in[0].score >= need {
				out = append(out, in[0])
			}
		}
		if score >= need {
			out = append(out, partial{score, page})
		}
	}
	a.in, a.out = in, out
}

// update adds some pages of the list to those that are running already.
func (a *adder) update(pages []uint16, counts []postings.Counts) {
	in, out := a.in, a.out
	for i := 0; len(in) > 0; in = in[1:] {
		p := in[0]
		for i < len(pages) && pages[i] < p.page {
			i++
		}
		if i == len(pages) {
			break
		}
		if pages[i] == p.page {
			p.score += a.gain(p.page, counts[i])
		} else if a.required {
			continue
		}
		if p.score >= a.need {
			out = append(out, p)
		}
	}
	a.in, a.out = in, out
}
