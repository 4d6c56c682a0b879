package search

import (
	"context"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/weburl"
)

// longestAddress is far above any real one. Past it, a page with a very long base and many links
// would need memory for their product.
const longestAddress = 8 << 10

// targets finds where each link of a page leads.
func (e engine) targets(ctx context.Context, page *Page) (map[Href]Target, error) {
	type link struct {
		Href
		addresses []int  // keys to try in turn, as places in the list below
		name      string // that it goes by if those find nothing
		names     []int  // the keys of the files that may have that name
	}
	var links []link
	var keys []string
	numbers, targets := map[string]int{}, map[Href]Target{}
	number := func(some []string) (places []int) {
		for _, key := range some {
			if _, known := numbers[key]; !known {
				numbers[key], keys = len(keys), append(keys, key)
			}
			places = append(places, numbers[key])
		}
		return places
	}
	base := weburl.NewBase(page.URL, page.Base[:min(len(page.Base), longestAddress)])
	blocks := page.Blocks
	if parent := page.Mail.Parent(); parent != "" {
		blocks = append(slices.Clip(blocks), doc.Block{Spans: []doc.Span{{Style: doc.Hyper, Href: parent}}})
	}
	for _, block := range blocks {
		for _, span := range block.Spans {
			href := Href{span.Style, span.Href}
			if _, done := targets[href]; done || !span.Style.IsLink() && !isOwnPicture(page, href) {
				continue
			}
			target, tries := resolve(page, base, href)
			name := nameIn(page, href)
			targets[href] = target
			links = append(links, link{href, number(tries), name, number(nameKeys(name))})
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	found, err := e.Find(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, l := range links {
		target := targets[l.Href]
		var place Place
		if i := slices.IndexFunc(l.addresses, func(key int) bool { return len(found[key]) > 0 }); i >= 0 {
			place = nearest(found[l.addresses[i]], Place{URL: page.URL, Source: page.Source})
		} else if l.name != "" {
			place = named(page, l.name, found[l.names[0]], slices.Concat(found[l.names[1]], found[l.names[2]]))
		}
		if place.URL != "" || l.Style == doc.Image {
			target.URL, target.Source, target.NameOnly = place.URL, place.Source, place.Tier == index.NameOnly
		}
		if targets[l.Href] = target; target.URL == "" {
			delete(targets, l.Href)
		}
	}
	return targets, nil
}

// resolve returns where a link leads if no stored page is found for it, and the keys that would find one.
func resolve(page *Page, base *weburl.Base, href Href) (Target, []string) {
	address, fragment, _ := strings.Cut(strings.TrimSpace(href.Text), "#")
	target := Target{Fragment: weburl.Unescape(fragment)}
	if address == "" && (page.Base == "" || href.Style == doc.NameLink) {
		target.URL, target.Source = page.URL, page.Source
		return target, nil
	}
	if href.Style == doc.NameLink {
		return target, nil
	}
	if id, ok := strings.CutPrefix(address, doc.MessageScheme); ok {
		return target, []string{index.MessageKey(weburl.Unescape(id))}
	}
	if name, ok := strings.CutPrefix(address, doc.AttachmentScheme); ok {
		return target, []string{index.AddressKey(page.URL + "/" + name)}
	}
	url, ok := base.Resolve(address)
	if !ok {
		if scheme, _, found := strings.Cut(address, ":"); found && !strings.ContainsAny(scheme, "/?") {
			target.URL = address // such as mailto:
		}
		return target, nil
	}
	if target.URL = url; len(url) > longestAddress {
		return Target{}, nil
	}
	tries := []string{url}
	// A folder has no server to say which file an address means.
	if !strings.Contains(page.Source, "://") && weburl.Origin(url) == weburl.Origin(page.URL) {
		file, _, _ := strings.Cut(url, "?")
		if strings.HasPrefix(url, "file:") && strings.HasPrefix(address, "/") {
			tries = append(tries, weburl.FileURL(page.Source)+strings.TrimPrefix(file, "file://"))
		}
		for _, stem := range append(slices.Clone(tries[1:]), file) {
			stem = strings.TrimSuffix(stem, "/")
			tries = append(tries, stem, stem+"/index.html", stem+".html", stem+".md", stem+".gz", stem+"/index.md", stem+"/README.md")
		}
	}
	for i, url := range tries {
		tries[i] = index.AddressKey(url)
	}
	return target, tries
}
