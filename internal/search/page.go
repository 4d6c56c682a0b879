package search

import (
	"cmp"
	"context"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// Page implements Engine.
func (e engine) Page(ctx context.Context, request PageRequest) (*Page, error) {
	q, err := parse(request.Query, request.Typing)
	if err != nil {
		return nil, err
	}
	found, err := e.Find(ctx, []string{index.AddressKey(request.URL)})
	if err != nil {
		return nil, err
	} else if len(found[0]) == 0 {
		return nil, ErrNoPage
	}
	place := nearest(found[0], Place{URL: request.URL, Source: request.Source})
	page, err := e.load(ctx, q, place)
	// If the URL now redirects, its earlier copy is still under its own address.
	for _, address := range []string{request.URL, place.URL} {
		earlier := Place{address, place.Source, index.Earlier}
		if err == nil && place.Tier != index.Earlier && page.Earlier == nil && slices.Contains(found[0], earlier) {
			page.Earlier, err = e.load(ctx, q, earlier)
		}
	}
	return page, err
}

func (e engine) load(ctx context.Context, q *query.Query, place Place) (*Page, error) {
	stored, err := e.Load(ctx, place)
	if err != nil {
		return nil, err
	}
	stored.Name = doc.NameOf(place.URL)
	page := &Page{URL: place.URL, Source: place.Source, Document: stored.Document, Entry: stored.Entry, Tier: place.Tier}
	if place.Tier == index.NameOnly {
		page.Name, page.Type = doc.Line(doc.FileName(place.URL)), TypeOf(&page.Entry)
		return page, nil
	}
	page.Marks = make([][]Mark, len(stored.Blocks))
	top, bottom := rank.Frames(stored.Outline)
	for i := range page.Blocks {
		if i < top || i >= bottom {
			page.Blocks[i].Role = doc.Frame
		}
	}
	if len(q.Clauses) > 0 {
		// Only the index knows which of the words are small.
		err = e.Match(ctx, q, "", func(m Matches) error {
			marker := newMarker(m.Query(), stored.Lang)
			page.TitleMarks = marker.TitleMarks(page.Heading())
			for i := 0; i < len(page.Blocks) && ctx.Err() == nil; i++ {
				page.Marks[i] = marker.Marks(page.Blocks[i].Text)
			}
			return ctx.Err()
		})
	}
	if err == nil {
		page.Targets, err = e.targets(ctx, page)
	}
	return page, err
}

// nearest returns the place in the same source as another, and then the one whose URL is most like its.
func nearest(places []Place, to Place) Place {
	likeness := func(p Place) int {
		shared := codec.SharedPrefix(p.URL, to.URL)
		if p.Source == to.Source {
			shared += len(to.URL) + 1
		}
		return shared
	}
	return slices.MinFunc(places, func(a, b Place) int {
		return cmp.Or(likeness(b)-likeness(a), cmp.Compare(a.Tier, b.Tier), len(a.URL)-len(b.URL), cmp.Compare(a.URL, b.URL), cmp.Compare(a.Source, b.Source))
	})
}
