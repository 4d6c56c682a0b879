package web

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"websearch/internal/index"
	"websearch/internal/search"
)

// Parameters of a stored page.
const (
	earlierParameter  = "earlier"  // asks for the earlier copy of a page that also has a current one
	searchedParameter = "searched" // the query to mark, where a fallback made that differ from q
	headingParameter  = "heading"  // a path such as "Beds#Spring", which says which "Spring" the fragment means
)

type storedView struct {
	*article
	Heading    string
	Lang, Type string
	Tags       []link
	Back       link // the results that led here, or else the source

	Web        link   // its address on the web, if it has one
	Path       string // its file, unless that is secret
	Date       string
	Holder     link
	HolderVerb string
	Original   link
	File       original
	Page       string // where it opens, such as "Page 3"

	About   string // of a file that is known only by name
	Message *messageView

	Earlier   string // the words that mark an earlier copy
	OtherCopy link   // the current copy of an earlier one, or the reverse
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

	request := search.PageRequest{Source: preferred.Location, Query: cmp.Or(params.Get(searchedParameter), v.Query)}
	request.URL, _, _ = strings.Cut(params.Get("url"), "#")
	if open, word := openEnded(request.Query); back.typing && isWorthCompleting(word) {
		request.Query = open
	}
	request.Typing = back.typing
	page, err := h.engine.Page(ctx, request)
	if err != nil {
		return err
	}
	page, otherCopy := chooseCopy(page, params.Has(earlierParameter), sources.at(page.Source), back)

	links := newLinker(page, sources, h.Path)
	opening := opening{search.Locator(params.Get("at")), params.Get(headingParameter)}
	stored := newStoredView(newArticle(links, opening, h.embeddedNotes(ctx, links, request)), links, back)
	stored.OtherCopy = otherCopy
	h.addHolder(ctx, stored, page, sources.at(page.Source))
	if page.Mail != nil {
		stored.Message = h.newMessageView(ctx, links)
	}
	v.Title, v.Source, v.Stored = page.Heading(), searched.Name, stored
	return nil
}

// chooseCopy returns the current or the earlier copy of a page, and a link to the other if it has both.
func chooseCopy(page *search.Page, earlier bool, from source, back address) (*search.Page, link) {
	switch {
	case page.Earlier == nil:
		return page, link{}
	case earlier:
		return page.Earlier, link{Text: "See what it says now", Href: storedAddress(back.root, page.URL, from) + "&" + back.encode()}
	}
	return page, link{
		Text: capitalized(search.EarlierCopy(page.Earlier.Entry.LastSeen.String())),
		Href: storedAddress(back.root, page.Earlier.URL, from) + "&" + back.encode() + "&" + earlierParameter + "=1",
	}
}

func newStoredView(a *article, l linker, back address) *storedView {
	page, from := l.page, l.sources.at(l.page.Source)
	v := &storedView{
		article: a, Heading: page.Heading(), Lang: page.Lang, Type: typeLabel(page.Type), Date: page.Entry.Date.String(),
		Back: link{Text: from.Name, Href: address{root: back.root, source: from.Name}.String()},
		File: originalOf(back.root, from, page.Entry),
	}
	if strings.TrimSpace(back.query) != "" {
		v.Back = link{Text: "Results", Href: back.String()}
	}
	if a.Page > 0 {
		v.Page = capitalized(page.Type.Place(a.Page))
	}
	switch page.Tier {
	case index.NameOnly:
		v.About, v.Date = search.AboutFile(&page.Entry), ""
	case index.Earlier:
		v.Earlier = capitalized(search.EarlierCopy(page.Entry.LastSeen.String()))
	default:
	}

	file := page.URL
	if memberOf(page.URL, page.Entry.Inside) != "" {
		file = page.Entry.Inside
	}
	v.Original = v.File.link(a.Page)
	if isWebAddress(file) {
		v.Web = link{Text: readable(file), Href: file}
		if v.Original.Href == "" {
			v.Original = link{Text: "Open original", Href: file}
		}
	}
	if !from.secret {
		v.Path = readablePath(from.File(cmp.Or(page.Entry.Inside, page.URL)))
	}
	for _, keyword := range page.Keywords {
		if strings.HasPrefix(keyword, "#") {
			v.Tags = append(v.Tags, link{Text: keyword, Href: address{root: back.root, query: keyword}.String()})
		}
	}
	return v
}

// addHolder names the nearest entry around a member. Its address is the start of the member's.
func (h *handler) addHolder(ctx context.Context, v *storedView, page *search.Page, from source) {
	inside := page.Entry.Inside
	if memberOf(page.URL, inside) == "" {
		return
	}
	v.HolderVerb = "In"
	for around := page.URL; len(around) > len(inside) && v.Holder.Href == ""; {
		around = around[:strings.LastIndexByte(around, '/')]
		v.Holder = h.linkTo(ctx, around, from)
	}
	if subject := page.Entry.AttachedTo; subject != "" && subject == v.Holder.Text {
		v.HolderVerb = "Attached to"
	}
}

// linkTo returns a link to a stored page under its title, or the zero link if there is no such page.
func (h *handler) linkTo(ctx context.Context, address string, from source) link {
	page, err := h.engine.Page(ctx, search.PageRequest{URL: address, Source: from.Location})
	if err != nil {
		return link{}
	}
	return link{Text: page.Heading(), Href: storedAddress(h.Path, page.URL, from)}
}

// frontPage returns a link to where one would begin to read a source, if it has such a page.
func (h *handler) frontPage(ctx context.Context, s source) link {
	addresses := []string{s.Location}
	if !isWebAddress(s.Location) {
		addresses = []string{s.Root() + "index.html", s.Root() + "index.md", s.Root() + "README.md"}
	}
	for _, address := range addresses {
		if front := h.linkTo(ctx, address, s); front.Href != "" {
			return front
		}
	}
	return link{}
}
