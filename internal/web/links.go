package web

import (
	"net/url"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/search"
)

// A stored page keeps the ids of its original, so that the same fragments work in both. Ours
// begin with a tilde, apart from the few in the layout:
//
//	~1x9k2f   a passage, by its search.PassageKey
//	~-setup   a heading, by its words
//	~.outline the outline
//	~~search  an id of the original that could be taken for one of ours

// pageID is followed by the number of a page, slide or sheet, as for a PDF viewer.
const pageID = "page="

func passageID(key string) string { return "~" + key }

func headingID(text string) string { return "~-" + layout.HeadingKey(text) }

func anchorID(anchor string) string {
	anchor = strings.ReplaceAll(anchor, " ", "-") // an id has no spaces
	if strings.HasPrefix(anchor, "~") || anchor == "q" || anchor == "search" || anchor == "status" {
		return "~~" + anchor
	}
	return anchor
}

// fragment returns the end of an address that leads to an id.
func fragment(id string) string { return "#" + (&url.URL{Fragment: id}).EscapedFragment() }

// A linker decides where the links of a stored page lead.
type linker struct {
	page    *search.Page
	sources sourceList
	root    string
	anchors map[string]bool // the page's own
}

func newLinker(page *search.Page, sources sourceList, root string) linker {
	l := linker{page, sources, root, map[string]bool{"": true, "top": true}} // browsers know these two
	for i := range page.Blocks {
		for _, anchor := range page.Blocks[i].Anchors {
			l.anchors[anchor] = true
		}
	}
	return l
}

// href returns a link's address, and whether that is outside the index. It is "" for a link that
// leads nowhere, or to a scheme that could run or open something.
func (l linker) href(span doc.Span) (href string, outside bool) {
	target := l.page.Targets[search.Href{Style: span.Style, Text: span.Href}]
	if target.Source == "" {
		if !isWebAddress(target.URL) && !strings.HasPrefix(target.URL, "mailto:") {
			return "", false
		}
		return target.URL + strings.TrimSuffix(fragment(target.Fragment), "#"), true
	}
	id := anchorID(target.Fragment)
	// In [[Note#Part#Heading]] the last heading counts. [[Note#^block]] names an anchor.
	if span.Style == doc.NameLink && id != "" && !strings.HasPrefix(id, "^") {
		id = headingID(target.Fragment[strings.LastIndexByte(target.Fragment, '#')+1:])
	}
	if target.URL == l.page.URL && target.Source == l.page.Source {
		// Some pages link each heading back to a menu, which is not stored.
		if span.Style == doc.Hyper && !l.anchors[target.Fragment] && !strings.HasPrefix(id, pageID) {
			return "", false
		}
		return fragment(id), false
	}
	href = storedAddress(l.root, target.URL, l.sources.at(target.Source))
	if id != "" {
		href += fragment(id)
	}
	return href, false
}
