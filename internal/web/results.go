package web

import (
	"context"
	"fmt"
	"html/template"
	"net/url"
	"strconv"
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
	Where string // empty if it is private
	Href  string
}

type resultsView struct {
	Source     string // the name of the one that is searched
	Everywhere string // the same search in all sources
	Filters    []link
	Folded     bool

	Missing     []string
	Suggestions []link
	Notes       []string

	Summary        string
	First          int // the rank of the first result
	Results        []resultView
	Page           int
	Previous, Next string
}

type link struct {
	Text, Href string
	Current    bool
}

type resultView struct {
	Title, Source, Place string
	Section, Snippet     template.HTML
	Href                 string
	Stored               string // the stored text, where that is not Href
}

// An address is everything that decides what the search page shows.
type address struct {
	query, source string
	page          int
	typing        bool // the last word may be unfinished
}

func (a address) String() string { return "/?" + a.encode() }

func (a address) encode() string {
	href := "q=" + url.QueryEscape(a.query)
	if a.source != "" {
		href += "&source=" + url.QueryEscape(a.source)
	}
	if a.typing {
		href += "&typing=1"
	}
	if a.page > 1 {
		href += "&page=" + strconv.Itoa(a.page)
	}
	return href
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
	var chosen source
	if name := params.Get("source"); name != "" {
		if chosen, err = h.findSource(sources, name); err != nil {
			return err
		}
	}
	here := address{v.Query, chosen.Name, page, params.Has("typing")}
	blank := strings.TrimSpace(v.Query) == ""
	if blank && chosen.Name == "" {
		v.NoIndex = len(sources) == 0
		v.Home = h.home(sources)
		return nil
	}
	v.Results = newResultsView(here, sources)
	if blank {
		v.Title, v.Results.Summary = chosen.Name, fmt.Sprintf("Type to search %s in %s", count(chosen.Pages, "page"), chosen.Name)
		return nil
	}
	v.Title = strings.TrimSpace(v.Query)

	request := search.Request{Query: v.Query, Source: chosen.Location, Top: pageSize, Offset: (page - 1) * pageSize}
	found, err := h.find(ctx, request, here.typing)
	if err != nil {
		return err
	}
	v.Results.fill(here, found, sources)
	return nil
}

func (h *handler) home(sources []source) *homeView {
	home := &homeView{}
	for _, s := range sources {
		row := sourceRow{source: s, Href: address{source: s.Name}.String()}
		if h.showsLocation(s) {
			row.Where = strings.ToValidUTF8(s.Location, "\uFFFD")
		}
		home.Pages += s.Pages
		home.Sources = append(home.Sources, row)
	}
	return home
}

func newResultsView(here address, sources []source) *resultsView {
	in := func(name string) string { return address{here.query, name, 1, here.typing}.String() }
	r := &resultsView{Source: here.source, Everywhere: in(""), Folded: len(sources) > mostFiltersShown}
	if len(sources) > 1 {
		r.Filters = []link{{"All sources", r.Everywhere, here.source == ""}}
		for _, s := range sources {
			r.Filters = append(r.Filters, link{s.Name, in(s.Name), s.Name == here.source})
		}
	}
	return r
}

func (r *resultsView) fill(here address, found *finding, sources []source) {
	r.Missing, r.Notes = found.Missing, found.Notes
	for _, text := range []string{found.Suggestion, found.completion} {
		if text != "" {
			r.Suggestions = append(r.Suggestions, link{Text: text, Href: address{query: text, source: here.source}.String()})
		}
	}
	for _, result := range found.Results {
		r.Results = append(r.Results, newResultView(result, nameOf(sources, result.Source), here))
	}

	r.Page, r.First = here.page, (here.page-1)*pageSize+1
	turnTo := func(page int) string { return address{here.query, here.source, page, here.typing}.String() }
	if here.page > 1 {
		r.Previous = turnTo(here.page - 1)
	}
	if found.More && here.page < lastPage {
		r.Next = turnTo(here.page + 1)
	}
	switch {
	case len(r.Results) == 0 && here.page > 1:
		r.Summary, r.Previous = "No more results", turnTo(1)
	case len(r.Results) == 0:
		r.Summary = "No results"
	case here.page == 1 && !found.More:
		r.Summary = count(len(r.Results), "result")
	default:
		r.Summary = fmt.Sprintf("Results %d to %d", r.First, r.First+len(r.Results)-1)
	}
}

func newResultView(result search.Result, sourceName string, here address) resultView {
	v := resultView{
		Title: result.Title, Snippet: marked(result.Snippet, result.Marks),
		Source: sourceName, Place: place(result.URL, result.Source, sourceName),
		Href: "/page?url=" + url.QueryEscape(result.URL) + "&" + here.encode() + "#" + blockID(result.Passage),
	}
	if !strings.HasPrefix(result.Title, result.Section) {
		v.Section = marked(result.Section, nil)
	}
	// A snippet that begins with its heading shows it once, with its marks.
	if heading := result.Section; heading != "" && strings.HasPrefix(result.Snippet, heading+" · ") {
		v.Section = marked(heading, marksIn(result.Marks, 0, len(heading)))
		start := len(heading + " · ")
		v.Snippet = marked(result.Snippet[start:], marksIn(result.Marks, start, len(result.Snippet)))
	}
	if isWebAddress(result.Link) {
		v.Href, v.Stored = result.Link, v.Href
	}
	return v
}

// marksIn returns the marks of the text from start to end, as offsets into that part.
func marksIn(marks []search.Mark, start, end int) (inside []search.Mark) {
	for _, mark := range marks {
		if from, to := max(mark.Start, start), min(mark.End, end); from < to {
			inside = append(inside, search.Mark{Start: from - start, End: to - start})
		}
	}
	return inside
}
