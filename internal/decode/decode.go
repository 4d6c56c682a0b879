// Package decode turns the bytes of web pages and of users' files into UTF-8.
package decode

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func trimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

// Text reads a file that a user saved: UTF-8, or UTF-16 if it has a byte order mark.
// The mark is dropped. Without one, the bytes pass through unchanged.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
