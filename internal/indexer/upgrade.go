package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"websearch/internal/index"
	"websearch/internal/indexer/format1"
	"websearch/internal/source"
	"websearch/internal/walk"
)

// upgradeRetry is how often a command looks whether another has finished upgrading the index.
const upgradeRetry = 50 * time.Millisecond

// An Upgraded is a source that has been brought over from an older format.
type Upgraded struct {
	Location string
	Pages    int
	Repair   *Repair // nil unless the old files were damaged
}

// isOutdated reports whether a segment's terms differ from those that its text would give today.
func isOutdated(segment index.SegmentInfo) bool {
	return segment.Analysis != walk.Analysis(segment.Lang)
}

func hasOutdated(saved index.Source) bool { return slices.ContainsFunc(saved.Segments, isOutdated) }

// NeedsUpgrade reports whether dir holds an index in an older format, or one with an outdated segment.
func NeedsUpgrade(dir string) bool {
	if manifest, err := index.ReadManifest(dir); err == nil {
		return manifest.Version < index.FormatVersion || slices.ContainsFunc(manifest.Sources, hasOutdated)
	}
	old, err := format1.Open(dir)
	return old != nil || err != nil
}

// Upgrade rewrites what is out of date in an index from its stored text, all at once or not at all.
// If another process is doing so, it waits for that, and returns no source.
func Upgrade(ctx context.Context, dir string, progress Progress) (sources []Upgraded, err error) {
	for NeedsUpgrade(dir) {
		w, err := index.OpenUpgradeWriter(dir)
		if err == nil {
			sources, err = upgrade(ctx, w, dir, progress)
			err = errors.Join(err, w.Close())
		}
		if err == nil {
			return sources, nil
		} else if !errors.Is(err, index.ErrBusy) {
			return nil, fmt.Errorf("the index in %s is from an earlier webSearch, and could not be upgraded: %w; nothing was lost. "+
				"Upgrading needs permission to write there, and room for a second copy", dir, err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(upgradeRetry):
		}
	}
	return nil, nil
}

func upgrade(ctx context.Context, w *index.Writer, dir string, progress Progress) ([]Upgraded, error) {
	manifest, err := index.ReadManifest(dir) // again, now that nobody else can change it
	if err != nil {
		return upgradeFormat1(ctx, w, dir, progress)
	}
	sweep := func() { w.SweepExcept(manifest.Files(dir)) }
	sweep() // whatever a killed upgrade left
	sources := slices.Clone(manifest.Sources)
	var reports []Upgraded
	for i, saved := range sources {
		if !hasOutdated(saved) {
			continue
		}
		restored, repair, err := restore(ctx, w, saved, progress)
		if err != nil {
			sweep()
			return nil, err
		}
		sources[i] = restored
		reports = append(reports, Upgraded{restored.Location, restored.Pages(), repair})
	}
	if err := w.Replace(sources); err != nil {
		return nil, err
	}
	return reports, nil
}

func upgradeFormat1(ctx context.Context, w *index.Writer, dir string, progress Progress) ([]Upgraded, error) {
	old, err := format1.Open(dir)
	if old == nil || err != nil {
		return nil, err
	}
	var strays []string
	if old.Recovered { // any of its files may be of a source that is no longer known
		if strays, err = w.SetAside("", w.DataFiles()); err != nil {
			return nil, err
		}
	}
	w.SweepExcept(old.Files()) // old journals, and whatever a killed upgrade left
	var sources []index.Source
	if old.Sources != nil {
		sources = []index.Source{}
	}
	var reports []Upgraded
	for _, from := range old.Sources {
		saved, repair, err := upgradeSource(ctx, w, dir, from, progress)
		if err != nil {
			w.SweepExcept(old.Files())
			return nil, err
		}
		sources, reports = append(sources, saved), append(reports, Upgraded{saved.Location, saved.Pages(), repair})
	}
	if len(strays) > 0 {
		reports[0].Repair = cmp.Or(reports[0].Repair, &Repair{})
		reports[0].Repair.SetAside = append(reports[0].Repair.SetAside, strays...)
	}
	return reports, w.Replace(sources)
}

func upgradeSource(ctx context.Context, w *index.Writer, dir string, from *format1.Source, progress Progress) (saved index.Source, repair *Repair, err error) {
	spec := convertOldSpec(Spec{Location: from.Location, Options: from.Options, Private: from.Private})
	old := &index.OpenSource{Source: index.Source{Location: spec.Location, Updated: from.Updated}}
	store, err := openStore(w, old, false)
	if err != nil {
		return saved, nil, err
	}
	defer func() { err = errors.Join(err, store.Close(false)) }()
	contents, err := from.Read(ctx, dir, source.Session{Save: store.Save, Progress: progress.of(Gathering)})
	if err != nil {
		return saved, nil, err
	}
	if contents.CatalogLost || contents.Lost != nil {
		repair = &Repair{CatalogLost: contents.CatalogLost}
		for _, page := range contents.Lost {
			repair.lose(page)
		}
		if repair.SetAside, err = w.SetAside(from.Location, from.Files()); err != nil {
			return saved, nil, err
		}
	}
	convertOldPages(spec, contents.Pages)
	after := &Catalog{Spec: spec, Scope: contents.Scope, Notes: contents.Notes, Pages: contents.Pages}
	u := update{writer: w, store: store, progress: progress, report: &Report{}}
	saved, err = (&revision{before: &Catalog{}, after: after}).save(ctx, &u, old.Source)
	return saved, repair, err
}
