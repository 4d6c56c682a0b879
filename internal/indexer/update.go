package indexer

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/parallel"
	"websearch/internal/walk"
)

// An update works out which pages to index, and indexes them.
type update struct {
	writer   *index.Writer
	store    *textStore
	old      []*index.Segment
	progress Progress
	report   *Report
	label    []byte

	erase   bool     // leave no segment with a deleted page
	changes []change // if set, the old segments are known to be right but for these

	*plan
	boilerplate walk.Boilerplate
}

// run returns the source's new list of segments, and sets after's boilerplate.
func (u *update) run(ctx context.Context, before, after *Catalog) (segments []index.SegmentInfo, err error) {
	err = index.Guard(func() error {
		sample := sampleTexts(after.Pages)
		if after.Boilerplate = before.Boilerplate; u.changes == nil || !slices.Equal(sample, sampleTexts(before.Pages)) {
			u.store.locate(u.old, sample)
			if after.Boilerplate, err = findBoilerplate(sample, u.store); err != nil {
				return err
			}
		}
		sameBoilerplate := slices.Equal(before.Boilerplate, after.Boilerplate)
		if u.changes != nil && sameBoilerplate {
			u.plan = u.planNearby(after, u.changes)
		}
		if u.plan == nil {
			u.plan = u.planAll(after, sameBoilerplate)
		}
		segments = u.finish()
		u.store.locate(u.old, u.pendingTexts())
		return nil
	})
	if err != nil {
		return nil, err
	}
	u.report.Added, u.report.Changed, u.report.Removed = u.added, u.changed, u.removed
	u.boilerplate = walk.NewBoilerplate(after.Boilerplate)
	written, err := u.write(ctx)
	return append(segments, written...), err
}

// classOf returns the class of segment that a row belongs in, and about how many bytes it adds there.
func (u *update) classOf(tier index.Tier, text doc.ID) (index.Class, int) {
	if tier == index.NameOnly {
		return index.Class{Tier: tier, Lang: analyze.English}, nameSize
	}
	lang, size := u.store.Describe(text)
	return index.Class{Tier: tier, Lang: lang}, size
}

func (u *update) size(at row) int {
	_, size := u.classOf(at.tier, u.text(at))
	return size + len(u.said(at).wordings) + len(u.pages[at.page].URL)
}

func (u *update) write(ctx context.Context) ([]index.SegmentInfo, error) {
	batches := u.batches()
	var done atomic.Int64
	segments := make([]index.SegmentInfo, len(batches))
	return segments, parallel.Each(ctx, len(batches), func(n int) error {
		b := &batches[n]
		out, err := u.writer.NewSegment(b.class, walk.Analysis(b.class.Lang), b.size, u.label)
		if err != nil {
			return err
		}
		defer out.Abandon()
		walker := walk.Walker{Lang: b.class.Lang, Boilerplate: u.boilerplate}
		var unpacker store.Unpacker
		return index.Guard(func() error {
			for _, at := range b.rows {
				page, d := index.Page{ID: u.text(at), Signature: u.signature(at)}, &doc.Document{}
				if at.tier != index.NameOnly {
					page.Document, err = u.store.Load(page.ID)
				}
				if err := cmp.Or(err, ctx.Err()); err != nil {
					return err
				}
				if page.Document != nil {
					d = unpacker.Unpack(page.Document)
				}
				described := u.describe(at, d)
				walker.Walk(described, out.Mentions)
				page.Entries, page.Keys = described.Entries, index.DocumentKeys(d)
				page.Title, page.Outline, page.Fingerprint = walker.Title, &walker.Outline, walker.Fingerprint
				out.Add(page)
				u.progress(Indexing, int(done.Add(1)), len(u.pending))
			}
			segments[n], err = out.Finish(walker.Stem)
			return err
		})
	})
}
