// Package decode turns the bytes of web pages and of users' files into UTF-8.
package decode

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Page returns body as valid UTF-8 with no byte order mark. The encoding is the one named by
// the mark, by contentType (which may be empty) or by a <meta> tag, in that order.
// When body is UTF-8 already, the result shares its memory.
func Page(body []byte, contentType string) []byte {
	enc, name, _ := charset.DetermineEncoding(body, contentType)
	// The library guesses from the first 1,024 bytes, so it takes undeclared UTF-8 with a late
	// first accent for windows-1252. Only that guess is returned as the bare charmap.
	if name == "utf-8" || enc == charmap.Windows1252 {
		if utf8.Valid(body) {
			return trimBOM(body)
		}
	}
	if name == "utf-8" {
		enc = unicode.UTF8 // the library's choice may be one that lets invalid bytes through
	}
	// Decoders put U+FFFD in place of what they cannot read, and do not fail.
	text, _ := enc.NewDecoder().Bytes(body)
	return trimBOM(text)
}

func trimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

// Text reads a file that a user saved: UTF-8, or UTF-16 if it has a byte order mark.
// The mark is dropped. Without one, the bytes pass through unchanged.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
