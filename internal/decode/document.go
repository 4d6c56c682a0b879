package decode

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const labelPattern = `\s*=\s*["']?([\w.:-]+)`

// The library wants a well-formed header, and a <meta> in the first 1,024 bytes. Browsers do not.
var (
	inHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)charset` + labelPattern) })
	inPage   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)<!--.*?-->|<(?:\?xml\s[^<>]*encoding|meta\s[^<>]*charset)` + labelPattern)
	})
)

// HTML returns a web page as valid UTF-8 with no byte order mark. The encoding is the one named
// by the mark, by contentType (which may be empty) or by the page, in that order. If the text may
// be wrong, the warning says why. When body is UTF-8 already, the text shares its memory.
func HTML(body []byte, contentType string) (text []byte, warning string) {
	return convert(body, declared(body, contentType))
}

// Plain is HTML for any other text, in which a <meta> tag is only an example.
func Plain(body []byte, contentType string) (text []byte, warning string) {
	return convert(body, declaredOutside(body, contentType))
}

// LinkEncoding returns the standard name of the encoding in which a browser sends the queries of
// a page's links, or "" if that is UTF-8.
func LinkEncoding(body []byte, contentType string) string {
	switch name := declared(body, contentType); {
	case strings.HasPrefix(name, "utf-"), name == "" && (utf8.Valid(body) || isMostlyUTF8(body)),
		name == "windows-1252" && utf8.Valid(body):
		return ""
	default:
		return cmp.Or(name, "windows-1252")
	}
}

// declared returns the standard name of the encoding that a web page declares, or "".
func declared(body []byte, contentType string) string {
	name := declaredOutside(body, contentType)
	if name != "" || utf8.Valid(body) && bytes.IndexByte(body, '\x1b') < 0 { // ISO-2022-JP is ASCII with escapes
		return name
	}
	if name = nameIn(inPage(), body); name == "utf-16le" || name == "utf-16be" {
		return "" // a page that could be read as ASCII is not that
	}
	return name
}

func declaredOutside(body []byte, contentType string) string {
	const longestMark = 3
	if len(body) > 0 && body[0] >= utf8.RuneSelf { // the library is slow to find that there is no mark
		if _, name, marked := charset.DetermineEncoding(body[:min(len(body), longestMark)], ""); marked {
			return name
		}
	}
	if contentType == "" {
		return ""
	}
	return nameIn(inHeader(), []byte(contentType))
}

// nameIn passes over the matches that have no label, which are comments.
func nameIn(pattern *regexp.Regexp, text []byte) string {
	for match := pattern.FindSubmatchIndex(text); match != nil; match = pattern.FindSubmatchIndex(text) {
		if start, end := match[2], match[3]; start >= 0 {
			_, name := charset.Lookup(string(text[start:end]))
			return name
		}
		text = text[match[1]:]
	}
	return ""
}

// convert holds the one guess of our own: text that declares nothing, or the Latin-1 that old
// servers declare of everything, is UTF-8 if it reads as that.
func convert(body []byte, name string) (text []byte, warning string) {
	const substitute = "\uFFFD" // what decoders put in place of bytes that they cannot read; they do not fail
	if (name == "" || name == "utf-8" || name == "windows-1252") && utf8.Valid(body) {
		return trimBOM(body), ""
	}
	if name == "" && !isMostlyUTF8(body) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(body)
		return text, "is not UTF-8 and names no known encoding, so it was read as windows-1252"
	}
	encoding, _ := charset.Lookup(name)
	if name == "" || name == "utf-8" {
		encoding, name = unicode.UTF8, "UTF-8"
	}
	if text, _ = encoding.NewDecoder().Bytes(body); bytes.Contains(text, []byte(substitute)) {
		warning = fmt.Sprintf("has bytes that are not valid %s, which were left out", name)
	}
	return trimBOM(text), warning
}

func isMostlyUTF8(body []byte) bool {
	balance := 0
	for len(body) > 0 {
		r, size := utf8.DecodeRune(body)
		if body = body[size:]; size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
	}
	return balance >= 0
}
