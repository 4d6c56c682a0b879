package remote

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"websearch/internal/doc"
)

// encodeQueries spells the query of each link in the page's own encoding, as a browser sends it.
// Paths are always sent in UTF-8.
func encodeQueries(d *doc.Document) {
	encoding, err := htmlindex.Get(d.Encoding)
	if err != nil { // it is UTF-8
		return
	}
	encoder := encoding.NewEncoder()
	for i := range d.Links {
		href, _, _ := strings.Cut(d.Links[i].Href, "#")
		path, query, hasQuery := strings.Cut(href, "?")
		if !hasQuery {
			continue
		}
		var spelled strings.Builder
		for _, r := range query {
			if r < utf8.RuneSelf {
				spelled.WriteRune(r)
			} else if encoded, err := encoder.String(string(r)); err == nil {
				spelled.WriteString(escapeBytes(encoded))
			} else {
				spelled.WriteString("%26%23" + strconv.Itoa(int(r)) + "%3B") // "&#9731;", for what the encoding lacks
			}
		}
		d.Links[i].Href = path + "?" + spelled.String()
	}
}
