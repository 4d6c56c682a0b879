package web

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"websearch/internal/search"
	"websearch/internal/weburl"
)

type storedView struct {
	*article
	Lang, Type string
	Tags       []link
	Source     link
	Back       string // the results that led here, if any did

	Original link   // its address on the web, if it has one
	Path     string // its file, unless that is secret
}

func (h *handler) storedPage(ctx context.Context, params url.Values, v *view) error {
	resultsPage, err := number(params, "page", 1, 1, lastPage)
	if err != nil {
		return err
	}
	sources, err := h.sources(ctx)
	if err != nil {
		return err
	}
	// A link outlasts a change to the name of a source.
	searched, _ := sources.named(params.Get("source"))
	preferred, _ := sources.named(params.Get("from"))
	back := address{h.Path, v.Query, searched.Name, resultsPage, params.Has("typing")}

	request := search.PageRequest{Source: preferred.Location, Query: v.Query}
	request.URL, _, _ = strings.Cut(params.Get("url"), "#")
	if open, word := openEnded(v.Query); back.typing && isTelling(word) {
		request.Query, request.Typing = open, true
	}
	page, err := h.engine.Page(ctx, request)
	if err != nil {
		return err
	}
	v.Title, v.Source, v.Stored = page.Heading(), searched.Name, newStoredView(page, search.Locator(params.Get("at")), sources, back)
	return nil
}

// frontPage returns a link to where one would begin to read a source, if it has such a page.
func (h *handler) frontPage(ctx context.Context, s source) link {
	addresses := []string{s.Location}
	if !isWebAddress(s.Location) {
		folder := strings.TrimSuffix(cmp.Or(s.BaseURL, weburl.FileURL(s.Location)), "/") + "/"
		addresses = []string{folder + "index.html", folder + "index.md", folder + "README.md"}
	}
	for _, address := range addresses {
		if page, err := h.engine.Page(ctx, search.PageRequest{URL: address, Source: s.Location}); err == nil {
			return link{Text: page.Heading(), Href: storedAddress(h.Path, page.URL, s)}
		}
	}
	return link{}
}

func newStoredView(page *search.Page, at search.Locator, sources sourceList, back address) *storedView {
	from := sources.at(page.Source)
	v := &storedView{
		article: newArticle(page, at, newLinker(page, sources, back.root).href),
		Lang:    page.Lang, Type: typeLabel(page.Type),
		Source: link{Text: from.Name, Href: address{root: back.root, source: from.Name}.String()},
	}
	if strings.TrimSpace(back.query) != "" {
		v.Back = back.String()
	}
	if isWebAddress(page.URL) {
		v.Original = link{Text: readable(page.URL), Href: page.URL}
	}
	if !from.secret {
		v.Path = readablePath(from.File(page.URL))
	}
	for _, keyword := range page.Keywords {
		if strings.HasPrefix(keyword, "#") {
			v.Tags = append(v.Tags, link{Text: keyword, Href: address{root: back.root, query: keyword}.String()})
		}
	}
	return v
}
