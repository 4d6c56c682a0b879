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
	z := html.NewTokenizer(bytes.NewReader(page))
	// Tokenizing tells a tag from a comment's or a script's text, but is slow, so it stops
	// once nothing further on looks like a <meta>.
	for read, next := 0, findMeta(page, 0); next >= 0; {
		kind := z.Next()
		switch tag := z.Raw(); {
		case kind == html.ErrorToken:
			return ""
		case kind != html.StartTagToken && kind != html.SelfClosingTagToken:
		case hasTag(tag, "<noscript"):
			z.NextIsNotRawText()
		case hasTag(tag, "<meta") && bytes.Contains(bytes.ToLower(tag), []byte("charset")):
			if name := declaredBy(tag); name != "" {
				return name
			}
		}
		if read += len(z.Raw()); read > next {
			next = findMeta(page, read)
		}
	}
	return ""
}

func findMeta(page []byte, from int) int {
	for ; ; from++ {
		i := bytes.IndexByte(page[from:], '<')
		if i < 0 {
			return -1
		}
		if from += i; hasTag(page[from:], "<meta") {
			return from
		}
	}
}

// declaredBy returns the encoding that one <meta> tag declares, or "". Where there is none the
// library guesses, so a second tag, with an encoding that no page uses, marks that case.
func declaredBy(meta []byte) string {
	const unused, libraryReads = "x-user-defined", 1024
	probe := []byte(string(meta) + "<meta charset=" + unused + ">")
	if _, name, _ := charset.DetermineEncoding(probe, ""); name != unused && len(probe) <= libraryReads {
		return name
	}
	return ""
}
