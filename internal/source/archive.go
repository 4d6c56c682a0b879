package source

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/weburl"
)

// ReadArchive saves the pages inside a file of which format.IsArchive is true, and returns them,
// one for each URL. If the archive is damaged, they are those that came before the damage, and
// readErr says what it is. Only an error of Save, or the end of ctx, is returned as err.
func (s *Session) ReadArchive(ctx context.Context, archiveURL string, f format.File, body io.Reader) (pages []*Page, readErr, err error) {
	byURL := map[string]*Page{}
	reader, _ := format.ReaderOf(f)
	readErr = format.Read(ctx, f, body, func(item format.Item) error {
		page := &Page{URL: item.URL, Inside: archiveURL, Reader: reader, Modified: item.Date.UTC().Format(time.RFC3339)}
		switch {
		case item.Err != nil:
			page.State, page.Cause = Outcome(item.Err)
			page.Reason = item.Err.Error()
		case item.Doc == nil:
			page.State, page.Target = Redirected, item.Target
		default:
			page.Reason, page.Date = item.Doc.Warning, DateOf(weburl.Unescape(item.URL), item.Doc, item.Date)
			page.NoteLinks(item.Doc, weburl.Origin(item.URL)+"/")
			if err = s.Save(page, item.Doc); err != nil {
				return err
			}
			if page.Text == (doc.ID{}) {
				page = page.Without(Skipped, NoText, doc.ErrNoText.Error())
			}
		}
		if earlier := byURL[page.URL]; earlier == nil || !earlier.Outranks(page) {
			byURL[page.URL] = page
		}
		return nil
	})
	if err == nil {
		err = ctx.Err()
	}
	return slices.Collect(maps.Values(byURL)), readErr, err
}

// Outranks reports whether a page is a better copy of its URL than another. A live page is better
// than an archived one, a page with text than one without, and a later capture than an earlier.
func (p *Page) Outranks(other *Page) bool {
	if hasText, otherHas := p.Text != (doc.ID{}), other.Text != (doc.ID{}); hasText != otherHas {
		return hasText
	}
	if (p.Inside == "") != (other.Inside == "") {
		return p.Inside == ""
	}
	return p.Modified > other.Modified
}

// Without returns a copy of a page that has no text, for a cause.
func (p *Page) Without(state State, cause Cause, reason string) *Page {
	page := *p
	page.State, page.Cause, page.Reason = state, cause, reason
	page.Text, page.Links, page.Names = doc.ID{}, nil, nil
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
