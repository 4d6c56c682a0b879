package folder

import (
	"bytes"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/wikilink"
	"websearch/internal/source"
)

// noteNames puts a document's links by name before the page's other links. Such a link, as [[Compost]],
// leads to whichever file has that name today, so it has no URL until resolveNames gives it one.
func noteNames(page *source.Page, links []doc.Link) {
	var named []source.Link
	var names []string
	for _, link := range links {
		name, _, _ := strings.Cut(link.Href, "#")
		if name = strings.TrimSpace(name); link.ByName && name != "" && link.Text != "" {
			names = append(names, strings.Clone(name))
			named = append(named, source.Link{Text: link.Text})
		}
	}
	if len(named) > 0 {
		page.Edit().Names = names
		page.Links = append(source.PackLinks(named), page.Links...)
	}
}

// resolveNames points each link by name at its file.
func resolveNames(pages []*source.Page) {
	var resolver wikilink.Resolver
	var linking []int
	for i, page := range pages {
		if !page.HasDetails() {
			continue
		}
		names := page.Details().Names
		for _, name := range names {
			resolver.Want(page.URL, name)
		}
		if len(names) > 0 {
			linking = append(linking, i)
		}
	}
	if len(linking) == 0 {
		return
	}
	for _, page := range pages {
		if mayBeNamed(page) {
			resolver.Offer(page.URL)
		}
	}
	for _, i := range linking {
		pages[i] = withTargets(pages[i], &resolver)
	}
}

// mayBeNamed leaves out web pages, as index.EntryKeys does, and the files that no reader takes, whose links
// would gain them nothing. An empty note stays in, since a link that leads to it leads to no other.
func mayBeNamed(page *source.Page) bool {
	isWebPage := strings.HasPrefix(page.Reader, string(doc.HTML)+"/")
	return !isWebPage && (hasAnyText(page) || page.State == source.Redirected || page.ByName && page.Reader != "")
}

func withTargets(page *source.Page, resolver *wikilink.Resolver) *source.Page {
	var links []source.Link
	for address, text := range page.Links.All() {
		links = append(links, source.Link{URL: string(address), Text: string(text)})
	}
	names := page.Details().Names
	for n, name := range names[:min(len(names), len(links))] {
		links[n].URL = resolver.Resolve(page.URL, name)
	}
	packed := source.PackLinks(links)
	if bytes.Equal(packed, page.Links) {
		return page
	}
	changed := *page
	changed.Links = packed
	return &changed
}
