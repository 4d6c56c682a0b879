package search

import (
	"path"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/wikilink"
	"websearch/internal/index"
	"websearch/internal/weburl"
)

// isOwnPicture reports whether a span is a picture that may be a file of its page's folder.
func isOwnPicture(page *Page, href Href) bool {
	return href.Style == doc.Image && href.Text != "" && !strings.Contains(page.Source, "://") && !strings.Contains(href.Text, ":")
}

// nameIn returns the name that a link goes by, or "". Obsidian also writes a picture, and a Markdown
// link to a file in any folder, as that file's bare name.
func nameIn(page *Page, href Href) string {
	address, _, _ := strings.Cut(strings.TrimSpace(href.Text), "#")
	if href.Style == doc.NameLink {
		return address
	}
	isInNote := page.Type == doc.Markdown && strings.HasPrefix(page.URL, "file:") && !strings.Contains(address, ":")
	if isInNote && (href.Style == doc.Image || strings.HasSuffix(address, ".md") && !strings.Contains(address, "/")) {
		return weburl.Unescape(address)
	}
	return ""
}

// nameKeys returns the key of a name, and those of the name without an extension and with a note's.
func nameKeys(name string) []string {
	if name == "" {
		return nil
	}
	name = path.Base(name)
	return []string{index.NameKey(name), index.NameKey(doc.NameOf(weburl.EscapePath(name))), index.NameKey(name + ".md")}
}

// named returns where a link by name leads, given the places that have the name's key and those that have the
// other nameKeys. It looks in the page's own source first. There as elsewhere, a file's name goes before an alias.
func named(page *Page, name string, called, others []Place) Place {
	isForeign := func(p Place) bool { return p.Source != page.Source }
	ownCalled := slices.DeleteFunc(slices.Clone(called), isForeign)
	ownOthers := slices.DeleteFunc(slices.Clone(others), isForeign)
	if place := namedAmong(page, name, ownCalled, ownOthers); place.URL != "" {
		return place
	}
	return namedAmong(page, name, called, others)
}

func namedAmong(page *Page, name string, called, others []Place) Place {
	var resolver wikilink.Resolver
	resolver.Want(page.URL, name)
	files := slices.Concat(called, others)
	for _, file := range files {
		resolver.Offer(file.URL)
	}
	if address := resolver.Resolve(page.URL, name); address != "" {
		called = slices.DeleteFunc(files, func(p Place) bool { return p.URL != address })
	}
	if len(called) == 0 {
		return Place{}
	}
	return nearest(called, Place{URL: page.URL, Source: page.Source})
}
