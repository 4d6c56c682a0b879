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

// pathID is the id of the last heading in a path such as "Beds#Spring".
func pathID(path string) string { return headingID(path[strings.LastIndexByte(path, '#')+1:]) }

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
	page       *search.Page
	sources    sourceList
	root       string
	ids        map[string]bool // of the page's own anchors and headings
	isEmbedded bool            // the page is shown in another, which has none of its ids
}

func newLinker(page *search.Page, sources sourceList, root string) linker {
	l := linker{page: page, sources: sources, root: root, ids: map[string]bool{"": true, "top": true}} // browsers know these two
	for i := range page.Blocks {
		for _, anchor := range page.Blocks[i].Anchors {
			l.ids[anchorID(anchor)] = true
		}
		if page.Blocks[i].Kind == doc.Heading {
			l.ids[headingID(page.Blocks[i].Text)] = true
		}
	}
	return l
}

func (l linker) target(span doc.Span) search.Target {
	return l.page.Targets[search.Href{Style: span.Style, Text: span.Href}]
}

// href returns a link's address, and whether that is outside the index. It is "" for a link that
// leads nowhere, or to a scheme that could run or open something.
func (l linker) href(span doc.Span) (href string, outside bool) {
	target := l.target(span)
	if target.Source == "" {
		if !isWebAddress(target.URL) && !strings.HasPrefix(target.URL, "mailto:") {
			return "", false
		}
		return target.URL + strings.TrimSuffix(fragment(target.Fragment), "#"), true
	}
	isOwn := target.URL == l.page.URL && target.Source == l.page.Source
	id, isHeading := l.idOf(span.Style, target, isOwn)
	// Some pages link each heading back to a menu, which is not stored.
	if isOwn && span.Style == doc.Hyper && !l.ids[id] && !strings.HasPrefix(id, pageID) {
		return "", false
	}
	isPath := isHeading && strings.Contains(target.Fragment, "#")
	if isOwn && !isPath && !l.isEmbedded {
		return fragment(id), false
	}
	href = storedAddress(l.root, target.URL, l.sources.at(target.Source))
	if isPath {
		href += "&" + headingParameter + "=" + url.QueryEscape(target.Fragment)
	}
	if id != "" {
		href += fragment(id)
	}
	return href, false
}

// idOf returns the id that a link's fragment means. Notes name a heading by its words, and in
// [[Note#Part#Heading]] that is the last of them.
func (l linker) idOf(style doc.Style, target search.Target, isOwn bool) (id string, isHeading bool) {
	name := target.Fragment
	id = anchorID(name)
	switch {
	case strings.HasPrefix(name, pageID): // a viewer's other settings may follow
		id, _, _ = strings.Cut(id, "&")
	case name == "" || name[0] == '^':
	case isOwn && style == doc.Hyper:
		isHeading = l.page.Type == doc.Markdown && !l.ids[id]
	default:
		isHeading = style == doc.NameLink || doc.Extension(target.URL) == "md" && strings.Contains(name, " ")
	}
	if isHeading {
		id = pathID(name)
	}
	return id, isHeading
}

// picture returns the address of a note's own picture, or "" if it cannot be shown.
func (l linker) picture(span doc.Span) string {
	target := l.target(span)
	if file := originalOf(l.root, l.sources.at(target.Source), doc.Entry{URL: target.URL}); file.IsPicture() {
		return file.Href
	}
	return ""
}
