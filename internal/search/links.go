package search

import (
	"context"
	"path"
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
		keys []int // to try in turn, as places in the list below
	}
	var links []link
	var keys []string
	numbers, targets := map[string]int{}, map[Href]Target{}
	base := weburl.NewBase(page.URL, page.Base[:min(len(page.Base), longestAddress)])
	blocks := page.Blocks
	if parent := page.Mail.Parent(); parent != "" {
		blocks = append(slices.Clip(blocks), doc.Block{Spans: []doc.Span{{Style: doc.Hyper, Href: parent}}})
	}
	for _, block := range blocks {
		for _, span := range block.Spans {
			href := Href{span.Style, span.Href}
			if _, done := targets[href]; done || !span.Style.IsLink() {
				continue
			}
			target, tries := resolve(page, base, href)
			l := link{Href: href}
			for _, key := range tries {
				if _, known := numbers[key]; !known {
					numbers[key], keys = len(keys), append(keys, key)
				}
				l.keys = append(l.keys, numbers[key])
			}
			targets[href], links = target, append(links, l)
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
		if i := slices.IndexFunc(l.keys, func(key int) bool { return len(found[key]) > 0 }); i >= 0 {
			place := nearest(inFolder(found[l.keys[i]], l.Href), Place{URL: page.URL, Source: page.Source})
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
		name := path.Base(address)
		return target, []string{index.NameKey(name), index.NameKey(doc.NameOf(name))}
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
	// Obsidian writes a link to a note in any folder as its bare file name.
	if strings.HasPrefix(url, "file:") && strings.HasSuffix(address, ".md") && !strings.Contains(address, "/") {
		tries = append(tries, index.NameKey(doc.NameOf(address)))
	}
	return target, tries
}

// inFolder narrows the pages of one name to those in the folder that a link such as
// [[garden/Compost]] gives, if any is there.
func inFolder(places []Place, href Href) []Place {
	address, _, _ := strings.Cut(href.Text, "#")
	if href.Style != doc.NameLink || !strings.Contains(address, "/") {
		return places
	}
	ending := strings.ToLower("/" + strings.TrimLeft(address, "./"))
	inside := slices.DeleteFunc(slices.Clone(places), func(p Place) bool { return !strings.Contains(strings.ToLower(weburl.Unescape(p.URL)), ending) })
	if len(inside) == 0 {
		return places
	}
	return inside
}
