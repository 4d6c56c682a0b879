package local

import (
	"slices"

	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A partial is a page and its score so far.
type partial struct {
	score float32
	page  int32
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
			w.running = append(w.running, partial{page: int32(page)})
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
		if !step.required {
			floor = raiseFloor(floor, rest[0]-rest[s], seg, w.running, n)
		}
		a.step, a.need, a.in, a.out = step, floor/rounding-rest[s+1], w.running, w.merged[:0]
		if step.rows != nil {
			a.merge(step.rows.pages, step.rows.counts)
		} else {
			a.addList(&w.cursor, &w.counts)
		}
		a.passOver(postings.MaxPages + 1)
		w.running, w.merged = a.out, w.running
	}
	if raised := raiseFloor(floor, rest[0], seg, w.running, n); raised > floor {
		w.running = slices.DeleteFunc(w.running, func(p partial) bool { return p.score < raised })
	}
	return w.running
}

// raiseFloor returns a score that n of some pages have reached, if that is above a floor. It counts them
// in even steps up to a ceiling, which takes far less time than finding the n-th best.
func raiseFloor(floor, ceiling float32, seg segment, pages []partial, n int) float32 {
	const steps = 256
	if n == 0 || len(pages) < n || ceiling <= floor {
		return floor
	}
	var counts [steps]int32
	scale := steps / (ceiling - floor)
	for _, p := range pages {
		if !seg.IsDeleted(int(p.page)) {
			counts[min(max(int((p.score-floor)*scale), 0), steps-1)]++
		}
	}
	for step := steps - 1; step > 0; step-- {
		n -= int(counts[step])
		if n <= 0 {
			return max(floor, (floor+float32(step)/scale)/rounding)
		}
	}
	return floor
}

// An adder takes one step.
type adder struct {
	step
	query   *rank.Query
	lengths []byte
	need    float32 // the least that a page may have after it
	in, out []partial
}

func (a *adder) addList(cursor *postings.Cursor, counts *[postings.BlockSize]postings.Counts) {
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
			pages := cursor.Pages(block)
			cursor.AllCounts(counts)
			a.merge(pages, counts[:])
			continue
		}
		for len(a.in) > 0 && int(a.in[0].page) <= last && a.in[0].score+most < a.need {
			a.in = a.in[1:]
		}
		// Seeking a page costs about as much as reading four.
		const mostSought = postings.BlockSize / 4
		if len(a.in) > mostSought && int(a.in[mostSought].page) <= last {
			pages := cursor.Pages(block)
			cursor.AllCounts(counts)
			a.update(pages, counts[:])
		} else {
			a.seekEach(cursor, last)
		}
	}
}

// seekEach is update for the few running pages up to one, which it seeks in the list.
func (a *adder) seekEach(cursor *postings.Cursor, last int) {
	for ; len(a.in) > 0 && int(a.in[0].page) <= last; a.in = a.in[1:] {
		p := a.in[0]
		if cursor.Seek(int(p.page)) {
			p.score += a.gain(p.page, cursor.Counts())
		} else if a.required {
			continue
		}
		if p.score >= a.need {
			a.out = append(a.out, p)
		}
	}
}

func (a *adder) gain(page int32, counts postings.Counts) float32 {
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
func (a *adder) merge(pages []int32, counts []postings.Counts) {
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
func (a *adder) update(pages []int32, counts []postings.Counts) {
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
