package soup

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
)

// parseAfterDoctype has the library parse a doctype, and the markup after it.
func parseAfterDoctype(doctype []byte, markup string) *html.Node {
	source := strings.ReplaceAll(string(replaceNULs(doctype)), "&", "&amp;")
	root, _ := html.Parse(strings.NewReader(source + markup)) // only depth or a failed read is an error
	return root
}

// doctypeText words a doctype as BeautifulSoup does: html PUBLIC "a" "b", or html SYSTEM "b".
func doctypeText(source []byte) []byte {
	doctype := parseAfterDoctype(source, "").FirstChild
	text := doctype.Data
	for i, identifier := range doctype.Attr {
		if i == 0 {
			text += " " + strings.ToUpper(identifier.Key)
		}
		text += ` "` + identifier.Val + `"`
	}
	return []byte(text)
}

// inQuirksMode reports whether the doctype is one under which a <table> may stand within a <p>.
// Trying it saves keeping a copy of the library's list of such doctypes.
func (p *parser) inQuirksMode() bool {
	if p.quirks == nil {
		body := parseAfterDoctype(bytes.ToLower(p.doctype), "<p><table>").LastChild.LastChild
		p.quirks = new(body.LastChild.DataAtom == atom.P)
	}
	return *p.quirks
}

// Charset returns the encoding that a page's first usable <meta> declares, or "" for none.
// Unlike a browser's first guess, html5lib heeds one however late it comes.
func Charset(page []byte) string {
	z := html.NewTokenizer(bytes.NewReader(page[:endOfLastMeta(page)]))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		switch tag := z.Raw(); {
		case kind != html.StartTagToken && kind != html.SelfClosingTagToken:
		case hasTag(tag, "<noscript"):
			z.NextIsNotRawText()
		case hasTag(tag, "<meta"):
			// With nothing declared the library answers windows-1252 or, given other than
			// ASCII, UTF-8. A second tag in an encoding that no page uses tells that case apart.
			const unused = "x-user-defined"
			probe := string(tag) + "<meta charset=" + unused + ">"
			if _, name, _ := charset.DetermineEncoding([]byte(probe), ""); name != unused && len(probe) <= 1024 {
				return name
			}
		}
	}
	return ""
}

// endOfLastMeta bounds the part of a page that is worth tokenizing for a <meta>.
func endOfLastMeta(page []byte) int {
	for i := len(page); ; {
		if i = bytes.LastIndexByte(page[:i], '<'); i < 0 {
			return 0
		}
		if hasTag(page[i:], "<meta") {
			return min(i+1024, len(page))
		}
	}
}
