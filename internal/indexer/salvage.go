package indexer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// LostAndFound begins the address that a text is given when its own is lost.
const LostAndFound = "file:///lost+found/"

// An inventory makes a source's catalog again from its segments. What it is told first of an address stands.
type inventory struct {
	pages     map[string]*source.Page
	complete  map[doc.ID]bool // the texts whose addresses are all known
	addressed map[doc.ID]bool
	nameless  []doc.ID
}

func newInventory() *inventory {
	return &inventory{pages: map[string]*source.Page{}, complete: map[doc.ID]bool{}, addressed: map[doc.ID]bool{}}
}

// add notes the entries of a page of a segment.
func (v *inventory) add(tier index.Tier, id doc.ID, entries []doc.Entry) {
	v.addressed[id] = true
	for _, e := range entries {
		page := v.pages[e.URL]
		if page == nil {
			page = &source.Page{URL: e.URL, Inside: e.Inside, Date: e.Date}
			details := page.Edit()
			details.From, details.To, details.AttachedTo = e.From, e.To, e.AttachedTo
			v.pages[e.URL] = page
		}
		switch {
		case tier == index.NameOnly:
			page.ByName, page.Size = true, e.Size
		case id == page.Text || id == page.Details().Earlier: // it has since gone, or come back
		case tier == index.Earlier && !page.HasEarlier():
			page.SetEarlier(id, e.LastSeen)
		case tier == index.Current && !page.HasText():
			page.Text = id
		}
		for _, address := range e.Redirects {
			redirect := cmp.Or(v.pages[address], &source.Page{URL: address})
			if !redirect.HasText() {
				redirect.State, redirect.Target = source.Redirected, e.URL
			}
			v.pages[address] = redirect
		}
	}
}

// rowOf reads a page of a segment's tables, which may be nil. It has no entries if it is damaged or deleted.
func rowOf(tables *index.Segment, number int) (id doc.ID, entries []doc.Entry) {
	if tables == nil || number >= tables.Pages || tables.IsDeleted(number) {
		return id, nil
	}
	_ = index.Guard(func() error {
		id, _ = tables.Identity(number)
		entries = tables.Entries(nil, number)
		return nil
	})
	return id, entries
}

func (v *inventory) addIntact(segment *index.Segment) {
	for number := range segment.Pages {
		if id, entries := rowOf(segment, number); entries != nil {
			v.add(segment.Tier, id, entries)
			v.complete[id] = segment.Analysis != "" // format 2 lists a text under one address
		}
	}
}

// addRemains puts into a store every text that can be read of a damaged segment, and notes its addresses.
func (v *inventory) addRemains(ctx context.Context, info index.SegmentInfo, remains *index.Remains, texts *textStore) error {
	found := map[int]bool{}
	for d := range remains.Documents() {
		id, text := store.Pack(d.Document, d.Lang, texts.Has)
		if err := ctx.Err(); err != nil {
			return err
		}
		if text != nil {
			if err := texts.append(&source.Page{Text: id}, text); err != nil {
				return err
			}
		}
		switch {
		case info.IsDeleted(d.Number) || id == doc.ID{}:
		case d.Entries != nil:
			// The tables have dates and redirects too, but only the trailer is sure.
			_, entries := rowOf(remains.Tables, d.Number)
			if !slices.EqualFunc(entries, d.Entries, func(a, b doc.Entry) bool { return a.URL == b.URL && a.LastSeen == b.LastSeen }) {
				entries = d.Entries
			}
			v.add(info.Tier, id, entries)
			v.complete[id], found[d.Number] = true, true
		case remains.Tables == nil:
			v.nameless = append(v.nameless, id)
		}
	}
	for number := 0; remains.Tables != nil && number < remains.Tables.Pages; number++ {
		id, entries := rowOf(remains.Tables, number)
		entries = slices.DeleteFunc(entries, func(e doc.Entry) bool { return !isAddress(e.URL) })
		if !found[number] && len(entries) > 0 {
			v.add(info.Tier, id, entries)
		}
	}
	return nil
}

// isAddress reports whether some bytes that no checksum vouches for could be a page's URL.
func isAddress(text string) bool {
	_, ok := weburl.Normalize(text)
	return ok && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// addHints takes from a damaged catalog's pages what the segments bear out, and what they lack if
// they are damaged too.
func (v *inventory) addHints(hints []*source.Page, fillsGaps bool) {
	for _, hint := range hints {
		forgetVersion(hint)
		known, id := v.pages[hint.URL], cmp.Or(hint.Text, hint.Details().Earlier)
		switch {
		case known == nil && (id == doc.ID{} || v.complete[id] || !isAddress(hint.URL)):
		case known == nil && !fillsGaps && !v.addressed[id]:
		case known == nil, known.Text == hint.Text && known.Details().Earlier == hint.Details().Earlier:
			v.pages[hint.URL] = hint
		case !fillsGaps:
		case !known.HasText() && hint.Details().Earlier == known.Details().Earlier, !known.HasEarlier() && hint.Text == known.Text:
			v.pages[hint.URL] = hint // its other text was in a segment that is lost
		}
		if v.pages[hint.URL] == hint {
			v.addressed[hint.Text], v.addressed[hint.Details().Earlier] = true, true
		}
	}
}

// list returns the pages in URL order. A text with no address becomes an earlier copy under a made-up one.
func (v *inventory) list(lastSeen doc.Date) []*source.Page {
	for _, id := range v.nameless {
		if !v.addressed[id] {
			address := fmt.Sprintf("%s%x", LostAndFound, id[:6])
			v.pages[address] = &source.Page{URL: address, State: source.Skipped, Cause: source.Unlinked,
				Reason: "its address was lost to damage in the index"}
			v.pages[address].SetEarlier(id, lastSeen)
		}
	}
	return slices.SortedFunc(maps.Values(v.pages), source.ByURL)
}

// readDamagedCatalog returns as much of a source's catalog as still makes sense. Any of it may be garbled.
func readDamagedCatalog(w *index.Writer, saved index.Source, spec Spec) (*Catalog, error) {
	catalog := &Catalog{}
	err := w.ReadDamagedCatalogs(saved, func(version int, data []byte) {
		file := readDamagedFile(version, data)
		if version == 2 {
			convertOldPages(spec, file.Pages)
			convertKeptCopies(spec, file.Pages, saved.Updated)
		}
		file.amend(catalog.Pages)
		catalog = &file.Catalog
	})
	return catalog, err
}

func readDamagedFile(version int, in codec.Cursor) (file catalogHead) {
	read := new(pageReader).read
	if version == 2 {
		read = readFormat2Page
	}
	_ = index.Guard(func() error {
		_ = json.Unmarshal(in.Bytes(), &file) // its pages may still be whole
		for len(in) > 0 {
			size := in.Number()
			var chunk codec.Cursor
			chunk, _ = decoder().DecodeAll(in.Take(min(size, len(in))), nil) // which gives what came before the damage
			_ = index.Guard(func() error {
				for len(chunk) > 0 {
					file.Pages = append(file.Pages, read(&chunk))
				}
				return nil
			})
		}
		return nil
	})
	return file
}
