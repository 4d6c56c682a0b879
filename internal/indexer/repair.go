package indexer

import (
	"context"
	"errors"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/source"
)

// A Repair says what could not be saved of a damaged source.
type Repair struct {
	Lost []string // the URLs of the pages whose text is gone
	// CatalogLost is set if only the pages with a text are still known, and not what was skipped or failed.
	CatalogLost bool
	Unnamed     int      // pages that are lost along with their URLs
	Nameless    int      // texts that were saved without their URLs, and are below LostAndFound
	SetAside    []string // the paths of the damaged files, if they may hold more than was saved
}

// lose turns a page into a failure, which the next refresh reads again.
func (r *Repair) lose(page *source.Page) {
	page.State, page.Cause, page.Reason = source.Failed, source.Unreachable, "its stored copy was lost to damage in the index"
	page.Text = doc.ID{}
	forgetVersion(page)
	r.Lost = append(r.Lost, page.URL)
}

// restore checks every byte of a source. If any is damaged, or a segment is outdated, it writes the
// source again from all that is intact, and returns it for Put. It needs nothing but the index, so it
// works while a site is down. The repair is nil if the source was whole.
func restore(ctx context.Context, w *index.Writer, saved index.Source, progress Progress) (_ index.Source, r *Repair, err error) {
	open, err := w.Open(saved)
	if err != nil {
		return saved, nil, err
	}
	defer func() { err = errors.Join(err, open.Close()) }()
	whole := open.Verify() == nil
	if whole && !hasOutdated(saved) {
		return saved, nil, nil
	}
	intact := slices.DeleteFunc(slices.Clone(open.Open), func(s *index.Segment) bool { return s.Verify() != nil })
	texts, err := openStore(w, &index.OpenSource{Source: saved, Open: intact}, false)
	if err != nil {
		return saved, nil, err
	}
	defer func() { err = errors.Join(err, texts.Close(false)) }()

	r = &Repair{}
	catalog, damaged, err := r.salvage(ctx, w, open, intact, texts)
	if err != nil {
		return saved, nil, err
	}
	r.loseMissing(catalog, texts)
	if len(damaged) > 0 && (r.CatalogLost || len(r.Lost) > 0) {
		if r.CatalogLost {
			damaged = append(damaged, fileNames(saved.Catalogs)...)
		}
		if r.SetAside, err = w.SetAside(saved.Location, damaged); err != nil {
			return saved, nil, err
		}
	}
	if len(damaged) == 0 && !hasOutdated(saved) { // the segments stay, with link texts that are known nowhere else
		saved.Sequence++
		saved, err = writeCatalog(w, saved, catalog)
	} else {
		before := *catalog
		u := update{writer: w, store: texts, old: intact, progress: progress, report: &Report{}}
		saved, err = (&revision{before: &before, after: catalog}).save(ctx, &u, saved)
	}
	if whole {
		return saved, nil, err
	}
	return saved, r, err
}

func fileNames(files []index.File) (names []string) {
	for _, file := range files {
		names = append(names, file.Name)
	}
	return names
}

// salvage adds to a store what can be read of the segments that are not intact, and returns their
// names. The catalog is the source's own, or else is made from all that is left.
func (r *Repair) salvage(ctx context.Context, w *index.Writer, open *index.OpenSource, intact []*index.Segment, texts *textStore) (catalog *Catalog, damaged []string, err error) {
	catalog, err = ReadCatalog(open)
	r.CatalogLost = err != nil
	found := newInventory()
	for _, info := range open.Segments {
		if i := slices.IndexFunc(intact, func(s *index.Segment) bool { return s.File == info.File }); i >= 0 {
			if r.CatalogLost {
				found.addIntact(intact[i])
			}
			continue
		}
		damaged = append(damaged, info.Name)
		remains, err := w.ReadRemains(open.Source, info)
		if err == nil {
			err = found.addRemains(ctx, info, remains, texts)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if !r.CatalogLost {
		return catalog, damaged, nil
	}
	spec, err := SpecOf(open.Source)
	if err != nil {
		return nil, nil, err
	}
	hints, err := readDamagedCatalog(w, open.Source, spec)
	if err != nil {
		return nil, nil, err
	}
	found.addHints(hints.Pages, len(damaged) > 0)
	catalog = &Catalog{Spec: spec, Pages: found.list(doc.DateOf(open.Updated.Local()))}
	if isAddress(hints.Scope) {
		catalog.Scope = hints.Scope
	}
	r.Nameless = len(catalog.Pages.WithPrefix(LostAndFound))
	earlier := len(filter(catalog.Pages, (*source.Page).HasEarlier)) // the nameless are among them
	r.Unnamed = max(0, open.Pages()+open.Count(index.Earlier)-countDistinct(originals(catalog.Pages))-earlier)
	return catalog, damaged, nil
}

// loseMissing takes from a catalog the texts that a store lacks.
func (r *Repair) loseMissing(catalog *Catalog, texts *textStore) {
	for _, page := range catalog.Pages {
		lacksEarlier := page.HasEarlier() && !texts.Has(page.Details().Earlier)
		if lacksEarlier {
			page.SetEarlier(doc.ID{}, 0)
		}
		switch {
		case page.HasText() && !texts.Has(page.Text):
			r.lose(page)
			// What holds it must be read again, though that has not changed.
			holder := page.Details().Holder
			for end := len(holder); end > len(page.Inside); end = strings.LastIndexByte(holder[:end], '/') {
				forgetVersionAt(catalog.Pages, holder[:end])
			}
			forgetVersionAt(catalog.Pages, page.Inside)
		case lacksEarlier:
			r.Lost = append(r.Lost, page.URL)
		}
	}
}

// forgetVersion has the next refresh read a page again.
func forgetVersion(page *source.Page) {
	page.Stamp = 0
	if page.HasDetails() {
		details := page.Edit()
		details.ETag, details.Modified, details.Version = "", "", ""
	}
}

func forgetVersionAt(pages []*source.Page, address string) {
	if i := find(pages, address); i >= 0 {
		forgetVersion(pages[i])
	}
}
