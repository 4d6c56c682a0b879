package index

import (
	"encoding/binary"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
)

// A page's entries are saved as their newest date, which is a signed varint, and then a run of fields
// for each; see codec.AppendField. The first has the page's own URL, which it does not repeat.
const (
	tagURL          = 1
	tagBelow        = 2
	tagRedirect     = 3 // once for each
	tagInside       = 4
	tagInsideLength = 5 // in place of tagInside, if the URL begins with that
	tagAge          = 6 // seconds before the newest date
	tagBytes        = 7
	tagFrom         = 8
	tagTo           = 9
	tagLastSeen     = 10
	tagAttachedTo   = 11
)

// AppendEntries writes the entries of a page.
func AppendEntries(out []byte, entries []doc.Entry) []byte {
	newest := Newest(entries)
	out = binary.AppendVarint(out, int64(newest))
	for i := range entries {
		e := &entries[i]
		if i > 0 {
			out = codec.AppendField(out, tagURL, e.URL)
		}
		out = codec.AppendIntField(out, tagBelow, int64(e.Below))
		for _, address := range e.Redirects {
			out = codec.AppendField(out, tagRedirect, address)
		}
		if strings.HasPrefix(e.URL, e.Inside) {
			out = codec.AppendIntField(out, tagInsideLength, int64(len(e.Inside)))
		} else {
			out = codec.AppendField(out, tagInside, e.Inside)
		}
		out = codec.AppendIntField(out, tagAge, int64(newest-e.Date))
		out = codec.AppendIntField(out, tagBytes, e.Size)
		out = codec.AppendField(out, tagFrom, e.From)
		out = codec.AppendField(out, tagTo, e.To)
		out = codec.AppendIntField(out, tagLastSeen, int64(e.LastSeen))
		out = codec.AppendField(out, tagAttachedTo, e.AttachedTo)
		out = codec.EndFields(out)
	}
	return out
}

// ReadEntries appends the entries that AppendEntries wrote for the page at a URL. Call it under Guard.
func ReadEntries(entries []doc.Entry, data codec.Cursor, url string, t doc.Type) []doc.Entry {
	newest := doc.Date(data.Int())
	for len(data) > 0 {
		entries = append(entries, doc.Entry{URL: url, Type: t, Date: newest})
		readEntry(&entries[len(entries)-1], &data)
	}
	return entries
}

func readEntry(e *doc.Entry, data *codec.Cursor) {
	placeInURL := func(value codec.Cursor) int { return int(min(max(value.Int(), 0), int64(len(e.URL)))) }
	for {
		switch tag, value := data.Field(); tag {
		case 0:
			return
		case tagURL:
			e.URL = string(value)
		case tagBelow:
			e.Below = placeInURL(value)
		case tagRedirect:
			e.Redirects = append(e.Redirects, string(value))
		case tagInside:
			e.Inside = string(value)
		case tagInsideLength:
			e.Inside = e.URL[:placeInURL(value)]
		case tagAge:
			e.Date -= doc.Date(value.Int())
		case tagBytes:
			e.Size = value.Int()
		case tagFrom:
			e.From = string(value)
		case tagTo:
			e.To = string(value)
		case tagAttachedTo:
			e.AttachedTo = string(value)
		case tagLastSeen:
			e.LastSeen = doc.Date(value.Int())
		}
	}
}

// Newest returns the latest date of some entries, or zero if none has one.
func Newest(entries []doc.Entry) (newest doc.Date) {
	for i := range entries {
		if date := entries[i].Date; date != 0 && (newest == 0 || date > newest) {
			newest = date
		}
	}
	return newest
}

// Entries appends a page's entries. The first has the page's own URL.
func (s *Segment) Entries(entries []doc.Entry, page int) []doc.Entry {
	if s.entries.isEmpty { // format 2
		return append(entries, doc.Entry{URL: s.URL(page), Type: s.Type(page)})
	}
	return ReadEntries(entries, s.entries.item(page), s.URL(page), s.Type(page))
}

// Newest returns the latest date of a page's entries, without reading them.
func (s *Segment) Newest(page int) doc.Date {
	data := codec.Cursor(s.entries.item(page))
	return doc.Date(data.Int())
}
