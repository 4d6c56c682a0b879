package indexer

import (
	"hash/fnv"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/source"
	"websearch/internal/source/folder"
	"websearch/internal/walk"
	"websearch/internal/weburl"
)

// A row is one page of a segment. In the current tier that is a text with all of its entries, under the
// page that stands for them. In the others it is one entry.
type row struct {
	page int32
	tier index.Tier
}

// rows works out what is to be indexed for some pages of a source.
type rows struct {
	pages    []*source.Page // in URL order
	original []int32        // see originals

	// Most pages have only wordings, so the rest of what is incoming is kept apart.
	wordings [][]byte
	incoming map[int32]incoming

	deferring map[int32]bool // the pages that call another of their name canonical

	root   string // the URL, ending in a slash, that the source's own pages begin with
	isSite bool
}

// newRows takes the pages of a source, or a part of them. The whole source has so many distinct texts,
// which is counted here if it is 0.
func newRows(catalog *Catalog, pages []*source.Page, distinct int) *rows {
	r := &rows{pages: pages, original: originals(pages), isSite: IsSite(catalog.Spec.Location)}
	r.root = folder.URL(catalog.Spec.Location, catalog.Spec.Options)
	if r.isSite {
		r.root = catalog.Scope[:strings.LastIndexByte(catalog.Scope, '/')+1]
	}
	if distinct == 0 {
		distinct = countDistinct(r.original)
	}
	targets := targetsByURL(pages, r.original)
	r.gatherIncoming(targets, distinct)
	r.deferring = findDeferring(pages, targets)
	return r
}

// isFoundByName reports whether a page has nothing but its name to be found by.
func isFoundByName(page *source.Page) bool {
	return page.ByName && !page.HasText() && !page.HasEarlier() && page.State != source.Redirected
}

// exists reports whether a row belongs in a segment.
func (r *rows) exists(at row) bool {
	switch page := r.pages[at.page]; at.tier {
	case index.Earlier:
		return page.HasEarlier()
	case index.NameOnly:
		return isFoundByName(page)
	}
	return r.original[at.page] == at.page
}

// text returns the id of a row's text, which is zero if it has only a name.
func (r *rows) text(at row) doc.ID {
	if at.tier == index.Earlier {
		return r.pages[at.page].Details().Earlier
	}
	return r.pages[at.page].Text
}

// said returns what other pages say about a row. They speak only of what is there now.
func (r *rows) said(at row) incoming {
	if at.tier != index.Current {
		return incoming{}
	}
	in := r.incoming[at.page]
	in.wordings = r.wordings[at.page]
	return in
}

// entries returns a row's entries, the first of which is its own page's.
func (r *rows) entries(at row) []doc.Entry {
	in := r.said(at)
	entries := append(make([]doc.Entry, 0, 1+len(in.copies)), r.entry(at))
	for _, other := range in.copies {
		entries = append(entries, r.entry(row{other, at.tier}))
	}
	for _, redirect := range in.redirects {
		address := r.pages[redirect].URL
		target := &entries[0]
		if i, found := slices.BinarySearch(in.copies, int32(follow(r.pages, address))); found {
			target = &entries[1+i]
		}
		target.Redirects = append(target.Redirects, address)
	}
	return entries
}

func (r *rows) entry(at row) doc.Entry {
	page := r.pages[at.page]
	details := page.Details()
	e := doc.Entry{URL: page.URL, Below: len(r.root), Inside: page.Inside, Date: page.Date, From: details.From, To: details.To, AttachedTo: details.AttachedTo}
	if r.root == "" || !strings.HasPrefix(page.URL, r.root) { // a bookmark, or an archived page
		e.Below = strings.LastIndexByte(weburl.WithoutQuery(page.URL), '/') + 1
	}
	switch at.tier {
	case index.NameOnly:
		e.Size = page.Size
	case index.Earlier:
		e.LastSeen = details.LastSeen
	}
	return e
}

// isSecondary reports whether a row is to stand below others that answer as well: its site has
// withdrawn it, or it calls another page of its name canonical.
func (r *rows) isSecondary(at row) bool {
	if at.tier != index.Current {
		return at.tier == index.Earlier && r.isSite
	}
	return r.deferring[at.page]
}

func findDeferring(pages []*source.Page, targets map[string]int32) map[int32]bool {
	deferring := map[int32]bool{}
	for i, page := range pages {
		canonical, ok := targets[page.Target]
		if ok && canonical != int32(i) && doc.NameOf(page.Target) == doc.NameOf(page.URL) {
			deferring[int32(i)] = true
		}
	}
	return deferring
}

// signature is a digest of all that goes into a row beside its text.
func (r *rows) signature(at row) uint64 {
	var room [256]byte
	data := index.AppendEntries(room[:0], r.entries(at))
	in := r.said(at)
	for _, wording := range in.menus {
		data = codec.AppendString(data, wording)
	}
	if r.isSecondary(at) {
		data = append(data, 1)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(data)
	_, _ = hash.Write(in.wordings)
	return hash.Sum64()
}

// describe returns a row as it is walked.
func (r *rows) describe(at row, d *doc.Document) walk.Page {
	in := r.said(at)
	page := walk.Page{Document: d, Entries: r.entries(at), LinkTexts: in.linkTexts(), Secondary: r.isSecondary(at)}
	for i := range page.Entries {
		page.Entries[i].Type = d.Type
	}
	return page
}
