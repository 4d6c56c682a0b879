package web

import (
	"context"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"websearch/internal/doc"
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
	Source     string // of a filter, the source that it chooses
	Current    bool
}

type resultView struct {
	Title, Section, Snippet template.HTML
	PlainTitle              string
	Source, Place           string
	Type                    string // unless it is a web page
	Page                    string // such as "slide 3"
	Missing                 []string
	Href                    string
	Stored                  string // the stored copy, where that is not Href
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

	request := search.Request{Query: v.Query, Source: chosen.Location, Top: pageSize, Offset: (page - 1) * pageSize, Count: true}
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

func (r *resultsView) fill(here address, found *finding, sources sourceList) {
	r.Missing, r.Notes = found.Missing, sources.withoutSecrets(found.Notes)
	for _, text := range []string{found.Suggestion, found.completion} {
		if text != "" {
			r.Suggestions = append(r.Suggestions, link{Text: text, Href: address{root: here.root, query: text, source: here.source}.String()})
		}
	}
	for _, result := range found.Results {
		// A word that no page has is named once, above the results.
		result.Missing = slices.DeleteFunc(result.Missing, func(word string) bool { return slices.Contains(found.Missing, word) })
		r.Results = append(r.Results, newResultView(result, sources.at(result.Source), here))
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

func newResultView(result search.Result, from source, here address) resultView {
	v := resultView{
		Title: marked(result.Title, result.TitleMarks), PlainTitle: result.Title, Snippet: marked(result.Snippet, result.Marks),
		Source: from.Name, Place: place(result.URL, from), Type: typeLabel(result.Type), Missing: result.Missing,
		Href: storedAddress(here.root, result.URL, from) + "&" + here.encode(),
	}
	if result.Passage != "" {
		v.Href += "&at=" + string(result.Passage) + "#" + passageID(result.Passage.Key())
	}
	if result.Page > 0 {
		v.Page = result.Type.Place(result.Page)
	}
	if !strings.HasPrefix(result.Title, result.Section) {
		v.Section = marked(result.Section, result.SectionMarks)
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

// typeLabel is the word that follows "type:" for a file's type. A web page needs none.
func typeLabel(t doc.Type) string {
	if t == doc.HTML {
		return ""
	}
	return string(t)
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
