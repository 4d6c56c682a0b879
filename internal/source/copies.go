package source

import (
	"strings"

	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// Outranks reports whether a page is a better copy of its URL than another. A live page is better
// than an archived one, a page with text than one without, and a later capture than an earlier.
func (p *Page) Outranks(other *Page) bool {
	if hasText, otherHas := p.Text != (doc.ID{}), other.Text != (doc.ID{}); hasText != otherHas {
		return hasText
	}
	if (p.Inside == "") != (other.Inside == "") {
		return p.Inside == ""
	}
	return p.Details().Modified > other.Details().Modified
}

// Without returns a copy of a page that has no text, for a cause.
func (p *Page) Without(state State, cause Cause, reason string) *Page {
	page := *p
	page.State, page.Cause, page.Reason = state, cause, reason
	page.Text, page.Links = doc.ID{}, nil
	if p.Details().Names != nil {
		page.Edit().Names = nil
	}
	return &page
}

// longestBase bounds the address that each of a page's links repeats, so that the work does not
// grow with the square of the page's size. No page lies below a longer one.
const longestBase = 2048

// NoteLinks keeps a document's canonical address, and the links that describe pages below a prefix.
func (p *Page) NoteLinks(d *doc.Document, prefix string) {
	if max(len(d.Base), len(p.URL)) > longestBase {
		return
	}
	base := weburl.NewBase(p.URL, d.Base)
	var links []Link
	for _, link := range d.Links {
		if link.Text == "" || link.Href == "" || link.ByName {
			continue
		}
		if address, _ := base.Resolve(link.Href); strings.HasPrefix(address, prefix) {
			links = append(links, Link{URL: address, Text: link.Text})
		}
	}
	p.Links = PackLinks(links)
	if d.Canonical != "" {
		p.Target, _ = base.Resolve(d.Canonical)
	}
}
