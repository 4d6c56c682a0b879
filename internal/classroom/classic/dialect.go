package classic

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/classroom/browse"
	"websearch/internal/classroom/classic/soup"
)

// maxText is how much of a page's text fits in the original's buffer.
const maxText = 299_999

// Dialect is a way of reading pages: as the original does under one Python or the other, or as a browser does.
type Dialect string

// The dialects.
const (
	Python2 Dialect = "python2"
	Python3 Dialect = "python3" // prints each piece of text as a bytes literal
	Browser Dialect = "browser"
)

// ParseDialect returns the dialect of this name. The empty name is the default.
func ParseDialect(name string) (Dialect, error) {
	switch d := cmp.Or(Dialect(strings.ToLower(strings.TrimSpace(name))), Python2); d {
	case Python2, Python3, Browser:
		return d, nil
	}
	return "", fmt.Errorf("unknown dialect %q: use %s, %s or %s", name, Python2, Python3, Browser)
}

// PageAt reads body as HTML that came from a normalized URL.
func (d Dialect) PageAt(address string, body []byte) Page {
	if d == Browser {
		return browserPage(address, body, "")
	}
	return d.Page(body)
}

// Page reads body as the original's helpers do: as HTML, whatever it is.
func (d Dialect) Page(body []byte) Page {
	text := make([]byte, 0, min(len(body), maxText))
	parsed := soup.Parse(d.decode(body), func(piece []byte, _ soup.Kind) {
		if len(text) <= maxText {
			text = d.appendPiece(text, piece)
		}
	})

	page := Page{Body: body}
	for _, href := range parsed.Hrefs {
		if isLink(href) {
			page.Links = append(page.Links, href)
		} else if !page.SkippedRelative {
			page.SkippedRelative = isRelative(href)
		}
	}
	if len(text) > maxText {
		text = text[:maxText]
		page.Warnings = append(page.Warnings, "cut short: only the first 299,999 bytes of its text are indexed")
	}
	if parsed.Flattened {
		page.Warnings = append(page.Warnings, "has too many misnested tags to repair, so its terms and links may differ from the original's")
	}
	page.Terms = terms(text)
	return page
}

func (d Dialect) decode(body []byte) []byte {
	if d != Python2 {
		return body
	}
	// The helpers are piped the body alone, so the server's Content-Type has no say.
	return browse.UTF8(body, "text/html; charset="+cmp.Or(soup.Charset(body), "windows-1252"))
}

func isLink(href string) bool {
	return strings.HasPrefix(href, "http://") || strings.HasPrefix(href, "https://")
}

// isRelative reports whether href leads to another page without naming a scheme.
func isRelative(href string) bool {
	href = strings.TrimSpace(href)
	i := strings.IndexAny(href, ":/?#")
	return href != "" && href[0] != '#' && (i < 0 || href[i] != ':')
}

// appendPiece appends what the original's helper prints for one text node, comment or doctype.
func (d Dialect) appendPiece(text, piece []byte) []byte {
	switch piece = bytes.TrimFunc(piece, isPythonSpace); {
	case len(piece) == 0:
		return text
	case d == Python3:
		return append(appendLiteral(text, piece), '\n')
	}
	return append(appendASCII(text, piece), '\n')
}

// isPythonSpace adds the four ASCII separators, which Python's strip also removes.
func isPythonSpace(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }

// appendASCII appends piece with a ? for each other character, and for each byte that is not UTF-8.
func appendASCII(text, piece []byte) []byte {
	plain := 0 // where the current run of ASCII began
	for i := 0; i < len(piece); {
		if piece[i] < utf8.RuneSelf {
			i++
			continue
		}
		text = append(append(text, piece[plain:i]...), '?')
		_, size := utf8.DecodeRune(piece[i:])
		i += size
		plain = i
	}
	return append(text, piece[plain:]...)
}

// appendLiteral appends Python's repr of the bytes that appendASCII would.
func appendLiteral(text, piece []byte) []byte {
	quote := '\''
	if bytes.ContainsRune(piece, '\'') && !bytes.ContainsRune(piece, '"') {
		quote = '"'
	}
	text = append(text, 'b', byte(quote))
	for _, r := range string(piece) {
		switch {
		case r >= utf8.RuneSelf:
			text = append(text, '?')
		case r == quote, r == '\\':
			text = append(text, '\\', byte(r))
		case ' ' <= r && r <= '~':
			text = append(text, byte(r))
		case r == '\t':
			text = append(text, `\t`...)
		case r == '\n':
			text = append(text, `\n`...)
		case r == '\r':
			text = append(text, `\r`...)
		default:
			text = fmt.Appendf(text, `\x%02x`, r)
		}
		if len(text) > maxText {
			break
		}
	}
	return append(text, byte(quote))
}

// terms yields the runs of ASCII letters in text, which it lower-cases in place.
func terms(text []byte) iter.Seq[[]byte] {
	const lower = 'a' - 'A'
	return func(yield func([]byte) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for ; i < len(text) && isLetter(text[i]); i++ {
				text[i] |= lower
			}
			if i > start && !yield(text[start:i]) {
				return
			}
		}
	}
}

func isLetter(c byte) bool { return c|('a'-'A')-'a' < 26 }
