// Package decode turns the bytes of web pages and of users' files into UTF-8.
package decode

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func trimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

// Text reads a file that a user saved: UTF-8, or UTF-16 if it has a byte order mark.
// The mark is dropped. Without one, the bytes pass through unchanged.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// FileIfAny returns the Text of a file, or nil if there is no such file.
func FileIfAny[F io.ReadCloser](open func(name string) (F, error), name string) ([]byte, error) {
	file, err := open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(Text(file))
}
