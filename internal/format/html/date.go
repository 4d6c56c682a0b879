package html

import (
	"bytes"

	"websearch/internal/doc"
	"websearch/internal/htmltoken"
)

// A dateRank says how well a date stands for its page. Many sites give the time of the request as
// that of the last change, so the date of publication comes first.
type dateRank uint8

const (
	noDate dateRank = iota
	revised
	published
)

func rankOf(name []byte) dateRank {
	switch string(bytes.ToLower(name)) {
	case "date", "article:published_time", "og:published_time", "og:article:published_time", "datepublished", "datecreated",
		"dc.date", "dc.date.issued", "dc.date.created", "dcterms.date", "dcterms.issued", "dcterms.created",
		"citation_publication_date", "citation_date", "pubdate", "publishdate", "publish_date", "publish-date", "ms.date":
		return published
	case "article:modified_time", "og:updated_time", "datemodified", "dc.date.modified", "dcterms.modified",
		"last-modified", "revised", "changed":
		return revised
	}
	return noDate
}

// noteDate reads a <meta> or a <time> that says that it holds the page's date.
func (r *reader) noteDate(t *htmltoken.Token, value []byte) {
	if len(value) == 0 || r.dateRank == published || !bytes.ContainsAny(value, "12") {
		return
	}
	for _, attr := range t.Attrs {
		switch string(attr.Key) {
		case "name", "property", "itemprop", "http-equiv":
			r.offerDate(rankOf(attr.Value), value)
		case "pubdate":
			r.offerDate(published, value)
		case "class":
			if hasToken(attr.Value, "dt-published") || hasToken(attr.Value, "published") {
				r.offerDate(published, value)
			}
		}
	}
}

// noteLinkedData searches JSON-LD for a date. Parsing all of it would cost more than the rest of many a page.
func (r *reader) noteLinkedData(data []byte) {
	for _, key := range [...]string{"datePublished", "dateCreated", "dateModified"} {
		_, rest, _ := bytes.Cut(data, []byte(`"`+key+`"`))
		if rest, isText := bytes.CutPrefix(bytes.TrimLeft(rest, ": \t\r\n"), []byte(`"`)); isText {
			value, _, _ := bytes.Cut(rest, []byte(`"`))
			r.offerDate(rankOf([]byte(key)), value)
		}
	}
}

func (r *reader) offerDate(rank dateRank, value []byte) {
	if rank <= r.dateRank {
		return
	}
	if date := doc.FirstDate(string(value)); !date.IsZero() {
		r.doc.Date, r.dateRank = date, rank
	}
}
