package index

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// AddressKey is the key of an address that leads to an entry, however its escapes are written.
func AddressKey(url string) string { return "u" + weburl.Unescape(url) }

// MessageKey is the key of the message that has a Message-ID.
func MessageKey(id string) string { return "m" + id }

// NameKey is the key of a name that an entry goes by, however its accents are composed.
func NameKey(name string) string { return "n" + strings.ToLower(norm.NFC.String(name)) }

// EntryKeys returns the keys that lead to an entry. The first is that of its own URL.
func EntryKeys(e *doc.Entry) []string {
	keys := make([]string, 0, 2)
	add := func(address string) {
		keys = append(keys, AddressKey(address))
		switch e.Type {
		case "":
			keys = append(keys, NameKey(doc.FileName(address)))
		case doc.HTML: // only notes and manual pages link by name, and seldom to a web page
		default:
			keys = append(keys, NameKey(doc.NameOf(address)))
			if strings.HasSuffix(address, "/index.md") { // whose name is its folder's
				keys = append(keys, NameKey("index"))
			}
		}
	}
	add(e.URL)
	for _, address := range e.Redirects {
		add(address)
	}
	return keys
}

// DocumentKeys returns the keys that lead to every entry of a text.
func DocumentKeys(d *doc.Document) (keys []string) {
	if d.Type != doc.HTML {
		for _, alias := range d.Aliases {
			keys = append(keys, NameKey(alias))
		}
	}
	if d.Mail != nil && d.Mail.ID != "" {
		keys = append(keys, MessageKey(d.Mail.ID))
	}
	return keys
}

// Digest returns the 32-bit FNV-1a hash of a key.
func Digest(key string) uint32 {
	const offset, prime = 2166136261, 16777619
	hash := uint32(offset)
	for i := range len(key) {
		hash = (hash ^ uint32(key[i])) * prime
	}
	return hash
}

// TextDigest returns a digest that pages with the same words share.
func TextDigest(id doc.ID) uint32 { return binary.LittleEndian.Uint32(id[:]) }

// The table of digests has rows of a digest (4 bytes) and a page (2), in order. It holds no key, so
// a reader checks what it finds against the page's own keys.
const digestRowSize = 6

type digestRow uint64

func newDigestRow(digest uint32, page int) digestRow { return digestRow(digest)<<16 | digestRow(page) }

// addDigests lists a page under its keys, and under what its duplicates would share.
func addDigests(rows []digestRow, page *Page, number int) []digestRow {
	for i := range page.Entries {
		keys := EntryKeys(&page.Entries[i])
		if i == 0 && keys[0][1:] == page.Entries[0].URL {
			keys = keys[1:] // PageAt finds it
		}
		for _, key := range keys {
			rows = append(rows, newDigestRow(Digest(key), number))
		}
	}
	for _, key := range page.Keys {
		rows = append(rows, newDigestRow(Digest(key), number))
	}
	if page.ID != (doc.ID{}) {
		rows = append(rows, newDigestRow(TextDigest(page.ID), number), newDigestRow(page.Fingerprint.Name, number))
	}
	return rows
}

func encodeDigests(rows []digestRow) (table []byte) {
	slices.Sort(rows)
	for _, row := range slices.Compact(rows) {
		table = binary.LittleEndian.AppendUint32(table, uint32(row>>16))
		table = binary.LittleEndian.AppendUint16(table, uint16(row))
	}
	return table
}

// PagesWithDigest appends, in order, the live pages that are listed under a digest.
func (s *Segment) PagesWithDigest(pages []int, digest uint32) []int {
	digestAt := func(i int) uint32 { return binary.LittleEndian.Uint32(s.digests(i*digestRowSize, digestRowSize)) }
	for i := searchDigests(s.digestRows, digestAt, digest); i < s.digestRows && digestAt(i) == digest; i++ {
		page := int(binary.LittleEndian.Uint16(s.digests(i*digestRowSize+4, 2)))
		if !s.IsDeleted(page) {
			pages = append(pages, page)
		}
	}
	return pages
}

// searchDigests returns the first of some rows that is not below a digest. Digests are evenly spread, so
// each one that is read says about how far off the place is. Halving would miss the cache at every step.
func searchDigests(rows int, digestAt func(int) uint32, digest uint32) int {
	const guesses = 8
	low, high, at := 0, rows, int(uint64(digest)*uint64(rows)>>32)
	for n := 0; low < high; n++ {
		if n >= guesses { // a name that many pages share has made the spread uneven
			at = (low + high) / 2
		}
		at = min(max(at, low), high-1)
		gap := int64(digest) - int64(digestAt(at))
		if gap > 0 {
			low = at + 1
		} else {
			high = at
		}
		// Overshooting a little closes the range from both sides.
		at += int(gap*int64(rows)>>32) + 2*cmp.Compare(gap, 0)
	}
	return low
}

// pagesWithKey returns the live pages that may have a key.
func (s *Segment) pagesWithKey(key string) []int {
	pages := s.PagesWithDigest(nil, Digest(key))
	if url, isAddress := strings.CutPrefix(key, AddressKey("")); isAddress {
		if page, ok := s.PageAt(url); ok && !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}

// EachWithKey passes yield each live entry that has a key, and its page.
func (s *Segment) EachWithKey(key string, yield func(page int, e *doc.Entry)) {
	for _, page := range s.pagesWithKey(key) {
		entries := s.Entries(nil, page)
		ofText := s.Tier != NameOnly && !strings.HasPrefix(key, AddressKey("")) && slices.Contains(DocumentKeys(s.Record(page).Fields), key)
		for i := range entries {
			if ofText || slices.Contains(EntryKeys(&entries[i]), key) {
				yield(page, &entries[i])
			}
		}
	}
}
