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
	"websearch/internal/search/passage"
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
	for p := page; p != nil && request.Answers && err == nil; p = p.Earlier {
		p.Answers, err = e.answersIn(ctx, p, request.Query)
	}
	return page, err
}

// answersIn returns the sections of a page that answer a query. They are read by one who has asked in
// their own words, so a word that no page has is tried as it is in a search.
func (e engine) answersIn(ctx context.Context, page *Page, text string) (answers []rank.Stretch, err error) {
	response, err := e.Search(ctx, Request{Query: text, Fallback: true})
	if err != nil {
		return nil, err
	}
	q, err := query.Parse(cmp.Or(response.Searched, text))
	if err != nil || len(q.Clauses) == 0 {
		return nil, err
	}
	err = e.Match(ctx, q.Within(page.URL), page.Source, func(m Matches) error {
		const tiers = 2
		candidates, err := m.Best(tiers)
		candidates = slices.DeleteFunc(candidates, func(c *Candidate) bool { return c.Tier != page.Tier })
		if err != nil || len(candidates) == 0 {
			return err
		}
		if err := m.Examine(candidates); err != nil {
			return err
		}
		scorer := rank.Scorer{Query: m.Query()}
		answers = scorer.Answers(candidates[0].Evidence)
		return nil
	})
	return answers, err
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
			marker := passage.NewMarker(stored.Lang)
			marker.TurnTo(m.Query())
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
