package web

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"websearch/internal/search"
)

const (
	pageSize = 10
	lastPage = maxOffset / pageSize
	// mostFiltersShown is how many sources fit above the results; more are folded away.
	mostFiltersShown = 8
)

type homeView struct {
	Pages   int
	Sources []sourceRow
}

type sourceRow struct {
	source
	Where string // empty if it is secret
	Href  string
}

type resultsView struct {
	Source     string // the name of the one that is searched
	Everywhere string // the same search in all sources
	Filters    []link
	Folded     bool
	Front      link // with no query, the source's first page

	Choices []choiceGroup

	Missing    []absence
	Searched   string // the query that the results are of, if that is not the one typed
	Suggestion link
	Notes      []string

	Summary        string
	First          int // the rank of the first result
	Results        []resultView
	Page           int
	Previous, Next string
}

// An absence is a sentence such as: No page has “a” or “b”.
type absence struct {
	Who   string
	Words []string
}

type link struct {
	Text, Href string
	Source     string // of a filter, the source that it chooses
	Current    bool
}

func (h *handler) searchPage(ctx context.Context, params url.Values, v *view) error {
	page, err := number(params, "page", 1, 1, lastPage)
	if err != nil {
		return err
	}
	sources, err := h.sources(ctx)
	if err != nil {
		return err
	}
	chosen, err := sources.named(params.Get("source"))
	if err != nil {
		return err
	}
	v.Source = chosen.Name
	here := address{h.Path, v.Query, chosen.Name, page, params.Has("typing")}
	blank := strings.TrimSpace(v.Query) == ""
	if blank && chosen.Name == "" {
		v.NoIndex = len(sources) == 0
		v.Home = h.home(sources)
		return nil
	}
	v.Results = newResultsView(here, sources)
	if blank {
		v.Title, v.Results.Summary = chosen.Name, fmt.Sprintf("Type to search %s in %s", count(chosen.Pages, "page"), chosen.Name)
		v.Results.Front = h.frontPage(ctx, chosen)
		return nil
	}
	v.Title = strings.TrimSpace(v.Query)

	request := search.Request{Query: v.Query, Source: chosen.Location, Top: pageSize, Offset: (page - 1) * pageSize, Count: true, Fallback: true}
	found, err := h.find(ctx, request, here.typing)
	if err != nil {
		return err
	}
	v.Results.fill(here, found, sources)
	return nil
}

func (h *handler) home(sources sourceList) *homeView {
	home := &homeView{}
	for _, s := range sources {
		row := sourceRow{source: s, Href: address{root: h.Path, source: s.Name}.String()}
		if !s.secret {
			row.Where = strings.ToValidUTF8(s.Location, "\uFFFD")
		}
		home.Pages += s.Pages
		home.Sources = append(home.Sources, row)
	}
	return home
}

func newResultsView(here address, sources sourceList) *resultsView {
	r := &resultsView{Source: here.source, Everywhere: here.in("").String(), Folded: len(sources) > mostFiltersShown}
	if len(sources) > 1 {
		r.Filters = []link{{"All sources", r.Everywhere, "", here.source == ""}}
		for _, s := range sources {
			r.Filters = append(r.Filters, link{s.Name, here.in(s.Name).String(), s.Name, s.Name == here.source})
		}
	}
	return r
}

func (r *resultsView) fill(here address, found *search.Response, sources sourceList) {
	r.Searched, r.Notes, r.Choices = found.Searched, sources.withoutSecrets(found.Notes), choices(here, found)
	for _, word := range found.Missing {
		if i := len(r.Missing) - 1; i >= 0 && r.Missing[i].Who == found.Absence(word) {
			r.Missing[i].Words = append(r.Missing[i].Words, word)
		} else {
			r.Missing = append(r.Missing, absence{found.Absence(word), []string{word}})
		}
	}
	if text := found.Suggestion; text != "" {
		r.Suggestion = link{Text: text, Href: address{root: here.root, query: text, source: here.source}.String()}
	}
	for _, result := range found.Results {
		// A word that no page has is named once, above the results.
		result.Missing = slices.DeleteFunc(result.Missing, func(word string) bool { return slices.Contains(found.Missing, word) })
		r.Results = append(r.Results, newResultView(result, sources, here, found.Searched))
	}

	r.Page, r.First = here.page, (here.page-1)*pageSize+1
	if here.page > 1 {
		r.Previous = here.onPage(here.page - 1).String()
	}
	if found.More && here.page < lastPage {
		r.Next = here.onPage(here.page + 1).String()
	}
	last := r.First + len(r.Results) - 1
	total := count(max(found.Count, last), "result")
	if found.CountCut && found.More {
		total = "at least " + total
	}
	switch {
	case len(r.Results) == 0 && here.page > 1:
		r.Summary, r.Previous = "No more results", here.onPage(1).String()
	case len(r.Results) == 0:
		r.Summary = "No results"
	case here.page == 1:
		r.Summary = capitalized(total)
	default:
		r.Summary = fmt.Sprintf("%d to %d of %s", r.First, last, total)
	}
}
