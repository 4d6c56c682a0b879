package local

import (
	"context"
	"math"
	"slices"

	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// rows are a list that is worked out in memory, for a clause that is not just one stem. They
// leave deleted pages out.
type rows struct {
	pages  []int32
	counts []postings.Counts
}

func (r *rows) census() (census postings.Census) {
	for _, counts := range r.counts {
		census.Add(counts, 1)
	}
	return census
}

// gather lists the pages of a segment that have a clause. Counts are kept by stem and not by form,
// so they are only rough for a clause that is particular about forms or neighbours; the full score
// reads the mentions themselves.
func (w *workspace) gather(ctx context.Context, seg segment, c *query.Clause, m *match) *rows {
	if len(w.sums) < seg.Pages {
		w.sums = make([]postings.Counts, seg.Pages)
	}
	r := &rows{}
	sums := w.sums
	w.sums = nil // until it is clear again, which damage may prevent
	add := func(page int, counts postings.Counts, mentions int) {
		if sums[page] == 0 {
			r.pages = append(r.pages, int32(page))
		}
		sums[page] = sums[page].Combine(counts, func(sum, count uint) uint { return sum + min(count, uint(mentions)) })
	}
	worthReading := func(page int, counts postings.Counts) bool {
		if c.Title {
			return !seg.IsDeleted(page) && counts.In(postings.Title)|counts.In(postings.Frame) != 0
		}
		return !seg.IsDeleted(page) && (c.Role != query.Excluded || counts.IsOwn())
	}
	for n := 0; n < len(m.terms) && ctx.Err() == nil; n++ {
		t := &m.terms[n]
		w.cursor.Reset(&t.list)
		for block := range w.cursor.Blocks() {
			pages := w.cursor.Pages(block)
			w.cursor.AllCounts(&w.counts)
			for i, page := range pages {
				counts, mentions := w.counts[i], math.MaxUint8
				if !worthReading(int(page), counts) {
					continue
				}
				if t.partial || c.Title {
					w.found = w.appendMentions(w.found[:0], int(page), t, postings.AllMentions)
					mentions = len(w.inScope(w.found, seg, int(page), c))
				}
				if mentions > 0 {
					add(int(page), counts, mentions)
				}
			}
		}
	}
	for _, s := range w.spans(ctx, m) {
		for i, page := range w.pagesOf(s.leads()) {
			if i%postings.BlockSize == 0 && ctx.Err() != nil {
				break
			}
			// The words of an identifier stand in a row wherever it stands itself.
			if sums[page] != 0 {
				continue
			}
			w.found = s.appendStarts(w.found[:0], int(page), rank.MostMentions)
			if len(w.found) == 0 {
				continue
			}
			counts := s.counts()
			if counts == 0 || !worthReading(int(page), counts) {
				continue
			}
			if mentions := len(w.inScope(w.found, seg, int(page), c)); mentions > 0 {
				add(int(page), counts, mentions)
			}
		}
	}
	slices.Sort(r.pages)
	r.counts = make([]postings.Counts, len(r.pages))
	for i, page := range r.pages {
		r.counts[i], sums[page] = sums[page], 0
	}
	w.sums = sums
	return r
}

// pagesOf returns the pages that any of some lists has, in order. They are valid until it is next called.
func (w *workspace) pagesOf(lists []*postings.List) []int32 {
	w.pages = w.pages[:0]
	for _, list := range lists {
		w.cursor.Reset(list)
		for block := range w.cursor.Blocks() {
			w.pages = append(w.pages, w.cursor.Pages(block)...)
		}
	}
	if len(lists) > 1 {
		slices.Sort(w.pages)
		w.pages = slices.Compact(w.pages)
	}
	return w.pages
}

// inScope is rank.InScope, which reads the outline only if it has to.
func (w *workspace) inScope(mentions []rank.Mention, seg segment, page int, c *query.Clause) []rank.Mention {
	if len(mentions) == 0 || !c.Title && c.Role != query.Excluded {
		return mentions
	}
	w.outline.Read(seg.Outline(page))
	return rank.InScope(mentions, &w.outline, c)
}

// appendMentions appends a term's accepted mentions in a page, from among its first. The workspace's
// cursor must be on the term's list, and not past the page.
func (w *workspace) appendMentions(mentions []rank.Mention, page int, t *term, limit int) []rank.Mention {
	if !w.cursor.Seek(page) {
		return mentions
	}
	if t.partial {
		limit = postings.AllMentions // the first may all be of other forms
	}
	w.positions = w.cursor.AppendPositions(w.positions[:0], limit, math.MaxInt32)
	w.formNumbers = w.cursor.AppendForms(w.formNumbers[:0], len(w.positions))
	mentions = slices.Grow(mentions, len(w.positions))
	for i, number := range w.formNumbers {
		if f := t.form(number); f.accepted {
			mentions = append(mentions, f.mention.At(w.positions[i]))
		}
	}
	return mentions
}

// acceptedPositions is Cursor.AppendPositions for the forms that a term accepts. It also reports whether
// the limit left none out. They are valid until the workspace next reads any.
func (w *workspace) acceptedPositions(cursor *postings.Cursor, t *term, limit int, goal int32) (positions []int32, whole bool) {
	w.positions = cursor.AppendPositions(w.positions[:0], limit, goal)
	whole = len(w.positions) < limit
	if !t.partial {
		return w.positions, whole
	}
	w.formNumbers = cursor.AppendForms(w.formNumbers[:0], len(w.positions))
	positions = w.positions[:0]
	for i, number := range w.formNumbers {
		if t.form(number).accepted {
			positions = append(positions, w.positions[i])
		}
	}
	return positions, whole
}

// mentionsIn returns a clause's mentions in one page. They are valid until the workspace is next used.
func (w *workspace) mentionsIn(ctx context.Context, seg segment, page int, c *query.Clause, m *match) []rank.Mention {
	w.found = w.found[:0]
	for t := range m.terms {
		w.cursor.Reset(&m.terms[t].list)
		w.found = w.appendMentions(w.found, page, &m.terms[t], postings.AllMentions)
	}
	for _, s := range w.spans(ctx, m) {
		w.found = s.appendStarts(w.found, page, postings.AllMentions)
	}
	return w.inScope(w.found, seg, page, c)
}
