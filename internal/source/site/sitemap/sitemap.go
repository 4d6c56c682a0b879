// Package sitemap reads sitemaps, their indexes, RSS and Atom feeds and plain lists of URLs, gzipped or not.
package sitemap

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"websearch/internal/decode"
)

// MaxSize is the largest sitemap, in bytes after decompression. The protocol allows 50 MB.
const MaxSize = 64 << 20

// maxNesting is far more than a sitemap's four or five levels of elements.
const maxNesting = 64

// Errors of Parse.
var (
	ErrTooLarge   = errors.New("larger than the limit of 64 MB")
	ErrNotSitemap = errors.New("not a sitemap")
)

// A Sitemap lists addresses as the file wrote them.
type Sitemap struct {
	Pages    []string
	Sitemaps []string // those that an index names
}

// Parse reads a sitemap. With an error, it also returns the addresses that came before the fault.
func Parse(file []byte) (Sitemap, error) {
	// The bytes tell whether a file is gzipped; its name and headers often lie. A server may
	// also have compressed it a second time.
	var err error
	for layer := 0; layer < 2 && err == nil && bytes.HasPrefix(file, []byte{0x1f, 0x8b}); layer++ {
		file, err = gunzip(file)
	}
	if len(file) > MaxSize {
		file, err = file[:MaxSize], ErrTooLarge
	}
	file, _ = io.ReadAll(decode.Text(bytes.NewReader(file)))
	parse := parseList
	if file = bytes.TrimSpace(file); bytes.HasPrefix(file, []byte("<")) {
		parse = parseXML
	}
	sitemap, parseErr := parse(file)
	if err == nil {
		err = parseErr
	}
	return sitemap, err
}

func gunzip(file []byte) ([]byte, error) {
	in, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(in, MaxSize+1))
}

func parseList(file []byte) (Sitemap, error) {
	var sitemap Sitemap
	for line := range bytes.Lines(file) {
		line = bytes.TrimSpace(line)
		if len(line) > 4 && bytes.EqualFold(line[:4], []byte("http")) {
			sitemap.Pages = append(sitemap.Pages, string(line))
		}
	}
	if len(sitemap.Pages) == 0 {
		return sitemap, ErrNotSitemap
	}
	return sitemap, nil
}

func parseXML(file []byte) (Sitemap, error) {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(file, []byte("\uFFFD"))))
	decoder.Strict = false // a bare & in a URL is common
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }

	var sitemap Sitemap
	var open []string
	var text []byte
	for {
		token, err := decoder.Token()
		if err != nil && len(open) == 0 {
			return sitemap, ErrNotSitemap
		} else if err != nil {
			return sitemap, errors.New("its XML is broken or cut short")
		}
		switch token := token.(type) {
		case xml.StartElement:
			open, text = append(open, strings.ToLower(token.Name.Local)), text[:0]
			if !slices.Contains([]string{"urlset", "sitemapindex", "rss", "rdf", "feed"}, open[0]) || len(open) > maxNesting {
				return sitemap, ErrNotSitemap
			}
			if rel := attribute(token, "rel"); rel == "" || rel == "alternate" {
				sitemap.add(open, attribute(token, "href"))
			}
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			sitemap.add(open, string(bytes.TrimSpace(text)))
			if open = open[:len(open)-1]; len(open) == 0 {
				return sitemap, nil
			}
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// add keeps an address if these open elements are a place for one. Images and videos have a <loc>
// too, one level further in.
func (s *Sitemap) add(open []string, address string) {
	if address == "" {
		return
	}
	switch strings.Join(open[1:], "/") {
	case "url/loc", "channel/item/link", "item/link", "entry/link":
		s.Pages = append(s.Pages, address)
	case "sitemap/loc":
		s.Sitemaps = append(s.Sitemaps, address)
	}
}
