package opensearch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/postings"
	"websearch/internal/index/store"
	"websearch/internal/indexer"
	"websearch/internal/query"
	"websearch/internal/search/duplicate"
	"websearch/internal/walk"
)

// mostCounted is how many times a field lists a stem. More would add little to its BM25, and
// would double the size of a long page.
const mostCounted = 16

// document returns a page as it is published; see definition.
func document(id string, source *index.OpenSource, page indexer.Indexed) object {
	w := walkPage(page.Walker, page.Page)
	var spellings, keys []string
	for _, f := range w.forms {
		spellings = append(spellings, f.word+" "+f.spelling)
	}
	for _, key := range index.DocumentKeys(page.Document) {
		keys = append(keys, digest(key))
	}
	for i := range page.Entries {
		for _, key := range index.EntryKeys(&page.Entries[i]) {
			keys = append(keys, digest(key))
		}
	}
	profile := duplicate.Profile{ID: page.ID, Fingerprint: w.Fingerprint}
	var addresses []string
	for _, e := range page.Entries {
		host, path := query.SplitURL(e.URL)
		addresses = append(addresses, host+" "+path)
	}
	d := object{
		"format": format, "length": postings.NewLength(float32(w.Outline.Words)).Words(), "updated": source.Updated.UnixMilli(),
		"id": id, "url": page.URL, "source": source.Location, "base_url": source.BaseURL, "lang": w.Lang, "type": page.Type,
		"face": hex.EncodeToString(w.Fingerprint.Append(page.ID[:])), "keys": keys, "digests": profile.Digests(),
		"entries": hex.EncodeToString(index.AppendEntries(nil, page.Entries)), "address": addresses,
		"titled": w.field(func(m mention) bool { return m.position < w.Outline.TitleEnd }), "repeated": w.repeated(), "spellings": spellings,
		"page": stored{store.AppendRecord(nil, page.Packed), w.Lang, page.Entries, page.LinkTexts, repeatsIn(page.Document, w.Boilerplate)},
	}
	for field, name := range fieldNames {
		d[name] = w.field(func(m mention) bool { return m.field == postings.Field(field) })
	}
	return d
}

// field writes some of the mentions as a field of words.
func (w *walked) field(has func(mention) bool) string {
	var text strings.Builder
	previous, counts := int32(-1), map[string]int{}
	for _, m := range w.mentions {
		switch {
		case !has(m):
			continue
		case m.position == previous:
			text.WriteString(stacked + m.word)
		case m.position == previous+1:
			text.WriteString(" " + m.word)
		default:
			text.WriteString(" " + gap + " " + m.word)
		}
		if counts[m.stem]++; counts[m.stem] <= mostCounted {
			text.WriteString(stacked + stemTerm(w.Lang, m.stem))
		}
		previous = m.position
	}
	return text.String()
}

func (w *walked) repeated() (terms []string) {
	counts := map[string]int{}
	for _, m := range w.mentions {
		if m.field == postings.Link || m.field == postings.Frame {
			continue
		}
		for _, term := range []string{m.word, stemTerm(w.Lang, m.stem)} {
			if counts[term]++; counts[term] == 2 {
				terms = append(terms, term)
			}
		}
	}
	return terms
}

// repeatsIn returns the part of a source's boilerplate that the walk of one document looks at.
func repeatsIn(d *doc.Document, all walk.Boilerplate) (found []walk.Repeat) {
	try := func(place walk.Place, texts ...string) {
		for _, text := range texts {
			if repeat := (walk.Repeat{Place: place, Text: text}); all[repeat] {
				found = append(found, repeat)
			}
		}
	}
	try(walk.InTitle, walk.TitleParts(d.Title)...)
	try(walk.InDescription, d.Description)
	for _, block := range d.Blocks {
		try(walk.Place(block.Kind), block.Text)
		try(walk.InMenuLine, walk.MenuItems(&block)...)
	}
	return found
}

// digest names texts of any length, which need not be UTF-8, in a way that JSON and the server keep.
func digest(texts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(sum[:16])
}
