package indexer

import (
	"context"
	"slices"

	"websearch/internal/index"
)

// A revision takes a source from one catalog to the next.
type revision struct {
	before, after *Catalog
	changes       []change // nil if they are not known
	erase         bool     // leave nothing in the source's files that is not in after
	incremental   bool     // trust that the old segments agree with before
}

func newRevision(job Job, before, after *Catalog) *revision {
	r := &revision{before: before, after: after, changes: differences(before.Pages, after.Pages)}
	removed := before.Unerased || removesAny(r.changes)
	r.erase = job.Erase || removed && job.Paths == nil
	r.incremental = job.Paths != nil && !r.erase
	after.Unerased = removed && !r.erase
	return r
}

func (r *revision) isNeeded() bool {
	return r.erase || len(r.changes) > 0 || !r.before.Spec.equal(r.after.Spec) ||
		r.before.Scope != r.after.Scope || !slices.Equal(r.before.Notes, r.after.Notes)
}

// save writes the source's new segments and catalog, and returns it for Put.
func (r *revision) save(ctx context.Context, u *update, saved index.Source) (_ index.Source, err error) {
	saved = r.after.Spec.applyTo(saved)
	saved.Sequence++
	u.label, u.erase = saved.Label(), r.erase
	if r.incremental {
		u.changes = r.changes
	}
	if saved.Segments, err = u.run(ctx, r.before, r.after); err != nil {
		return saved, err
	}
	if r.erase || r.changes == nil {
		return writeCatalog(u.writer, saved, r.after)
	}
	return amendCatalog(u.writer, saved, r.before, r.after, r.changes)
}
