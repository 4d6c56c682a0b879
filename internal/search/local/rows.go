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
	pages  []uint16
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
		if sums[page] == (postings.Counts{}) {
			r.pages = append(r.pages, uint16(page))
		}
		for field, count := range counts {
			sums[page][field] = uint8(min(int(sums[page][field])+min(int(count), mentions), math.MaxUint8))
		}
	}
	worthReading := func(page int, counts postings.Counts) bool {
		if c.Title {
			return !seg.IsDeleted(page) && counts[postings.Title]|counts[postings.Frame] != 0
		}
		return !seg.IsDeleted(page) && (c.Role != query.Excluded || counts.IsOwn())
	}
	for n := 0; n < len(m.terms) && ctx.Err() == nil; n++ {
		t := &m.terms[n]
		w.cursor.Reset(&t.list)
		for block := range w.cursor.Blocks() {
			w.cursor.Load(block)
			for i, page := range w.cursor.Pages {
				counts, mentions := w.cursor.Counts[i], math.MaxUint8
				if !worthReading(int(page), counts) {
					continue
				}
				if t.partial || c.Title {
					w.found = w.appendMentions(w.found[:0], &w.cursor, i, t, postings.AllMentions)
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
			if sums[page] != (postings.Counts{}) {
				continue
			}
			counts, ok := s.seek(int(page))
			if !ok || !worthReading(int(page), counts) {
				continue
			}
			w.found = s.appendStarts(w.found[:0], rank.MostMentions)
			if mentions := len(w.inScope(w.found, seg, int(page), c)); mentions > 0 {
				add(int(page), counts, mentions)
			}
		}
	}
	slices.Sort(r.pages)
	r.counts = make([]postings.Counts, len(r.pages))
	for i, page := range r.pages {
		r.counts[i], sums[page] = sums[page], postings.Counts{}
	}
	w.sums = sums
	return r
}

// pagesOf returns the pages that any of some lists has, in order. They are valid until it is next called.
func (w *workspace) pagesOf(lists []*postings.List) []uint16 {
	w.pages = w.pages[:0]
	for _, list := range lists {
		w.cursor.Reset(list)
		for block := range w.cursor.Blocks() {
			w.cursor.Load(block)
			w.pages = append(w.pages, w.cursor.Pages...)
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

// appendMentions appends a term's accepted mentions in the cursor's i-th page, from among its first.
func (w *workspace) appendMentions(mentions []rank.Mention, cursor *postings.Cursor, i int, t *term, limit int) []rank.Mention {
	if t.partial {
		limit = postings.AllMentions // the first may all be of other forms
	}
	mentions, _ = w.appendAccepted(mentions, cursor, i, t, limit)
	return mentions
}

// appendAccepted appends those of a page's first mentions that a term accepts, and reports whether the page has no others.
func (w *workspace) appendAccepted(mentions []rank.Mention, cursor *postings.Cursor, i int, t *term, limit int) (_ []rank.Mention, whole bool) {
	w.mentions = cursor.AppendMentions(w.mentions[:0], i, limit)
	mentions = slices.Grow(mentions, len(w.mentions))
	for _, m := range w.mentions {
		if f := t.forms[min(int(m.Form), len(t.forms)-1)]; f.accepted {
			mentions = append(mentions, f.mention.At(m.Position))
		}
	}
	return mentions, len(w.mentions) < limit
}

// mentionsIn returns a clause's mentions in one page. They are valid until the workspace is next used.
func (w *workspace) mentionsIn(ctx context.Context, seg segment, page int, c *query.Clause, m *match) []rank.Mention {
	w.found = w.found[:0]
	for t := range m.terms {
		w.cursor.Reset(&m.terms[t].list)
		if place, ok := w.cursor.Seek(page); ok {
			w.found = w.appendMentions(w.found, &w.cursor, place, &m.terms[t], postings.AllMentions)
		}
	}
	for _, s := range w.spans(ctx, m) {
		if _, ok := s.seek(page); ok {
			w.found = s.appendStarts(w.found, postings.AllMentions)
		}
	}
	return w.inScope(w.found, seg, page, c)
}
