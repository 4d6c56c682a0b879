package indexer

import (
	"context"
	"errors"
	"maps"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/store"
	"websearch/internal/source"
)

// A Repair says what could not be saved of a damaged source.
type Repair struct {
	Lost []string // the URLs of the pages whose text is gone
	// CatalogLost is set if only the pages with a text of their own are still known, and not the
	// redirects, the duplicates, or what was skipped or failed.
	CatalogLost bool
	Unnamed     int // pages that are lost along with their URLs
}

// lose turns a page into a failure, which the next refresh reads again.
func (r *Repair) lose(page *source.Page) {
	page.State, page.Cause, page.Reason = source.Failed, source.Unreachable, "its stored copy was lost to damage in the index"
	page.Text, page.ETag, page.Modified, page.Stamp = doc.ID{}, "", "", 0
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
	r = &Repair{}
	catalog, err := ReadCatalog(open)
	if err != nil {
		if catalog, err = catalogFromSegments(open); err != nil {
			return saved, nil, err
		}
		r.CatalogLost, r.Unnamed = true, max(0, saved.Pages()-countDistinct(originals(catalog.Pages)))
	}
	intact := slices.DeleteFunc(slices.Clone(open.Open), func(s *index.Segment) bool { return s.Verify() != nil })
	if len(intact) == len(saved.Segments) && !hasOutdated(saved) { // they stay as they are, with link texts that are known nowhere else
		saved.Sequence++
		saved, err = writeCatalog(w, saved, catalog)
	} else {
		saved, err = r.rewrite(ctx, w, open, intact, catalog, progress)
	}
	if whole {
		return saved, nil, err
	}
	return saved, r, err
}

// rewrite indexes again what can still be read of the segments that are not intact.
func (r *Repair) rewrite(ctx context.Context, w *index.Writer, open *index.OpenSource, intact []*index.Segment, catalog *Catalog, progress Progress) (saved index.Source, err error) {
	texts, err := openStore(w, &index.OpenSource{Source: open.Source, Open: intact}, false)
	if err != nil {
		return saved, err
	}
	defer func() { err = errors.Join(err, texts.Close(false)) }()
	missing := map[doc.ID]bool{}
	for _, page := range catalog.Pages {
		if page.HasText() && !texts.Has(page.Text) {
			missing[page.Text] = true
		}
		if page.Earlier != (doc.ID{}) && !texts.Has(page.Earlier) {
			missing[page.Earlier] = true
		}
	}
	for _, segment := range open.Segments {
		if slices.ContainsFunc(intact, func(s *index.Segment) bool { return s.File == segment.File }) {
			continue
		}
		err := w.Salvage(segment, func(d *doc.Document) error {
			id, text := store.Pack(d, segment.Lang, func(id doc.ID) bool { return !missing[id] })
			if text == nil {
				return ctx.Err()
			}
			delete(missing, id)
			return texts.append(&source.Page{Text: id}, text)
		})
		if err != nil {
			return saved, err
		}
	}
	for _, page := range catalog.Pages {
		if missing[page.Earlier] {
			page.Earlier, page.LastSeen = doc.ID{}, 0
			r.Lost = append(r.Lost, page.URL)
		}
		if missing[page.Text] {
			r.lose(page)
			if i := find(catalog.Pages, page.Inside); i >= 0 { // its archive must be read again, though that has not changed
				catalog.Pages[i].ETag, catalog.Pages[i].Modified, catalog.Pages[i].Stamp = "", "", 0
			}
		}
	}
	before := *catalog
	u := update{writer: w, store: texts, old: intact, progress: progress, report: &Report{}}
	return (&revision{before: &before, after: catalog}).save(ctx, &u, open.Source)
}

// catalogFromSegments lists the pages that can be found, so that a refresh knows what it would lose.
func catalogFromSegments(open *index.OpenSource) (*Catalog, error) {
	spec, err := SpecOf(open.Source)
	catalog := &Catalog{Spec: spec}
	byAddress := map[string]*source.Page{}
	for _, segment := range open.Open {
		for page := range segment.Pages {
			_ = index.Guard(func() error { // a page that is damaged too is left out
				if !segment.IsDeleted(page) {
					addEntries(byAddress, segment, page)
				}
				return nil
			})
		}
	}
	catalog.Pages = slices.SortedFunc(maps.Values(byAddress), byURL)
	return catalog, err
}

// addEntries adds what a page of a segment says of its entries to the pages at their URLs.
func addEntries(pages map[string]*source.Page, segment *index.Segment, number int) {
	id, _ := segment.Identity(number)
	for _, e := range segment.Entries(nil, number) {
		page := pages[e.URL]
		if page == nil {
			page = &source.Page{URL: e.URL, Inside: e.Inside, Date: e.Date, From: e.From, To: e.To}
			pages[e.URL] = page
		}
		switch segment.Tier {
		case index.Current:
			page.Text = id
		case index.Earlier:
			page.Earlier, page.LastSeen = id, e.LastSeen
		case index.NameOnly:
			page.ByName, page.Size = true, e.Size
		}
		for _, address := range e.Redirects {
			pages[address] = &source.Page{URL: address, State: source.Redirected, Target: e.URL}
		}
	}
}
