// Package listfile reads the URL files that users type.
package listfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"websearch/internal/decode"
)

// MaxSize is the most text, in bytes, that a list may have.
const MaxSize = 64 << 20

// Line is a line that has something on it.
type Line struct {
	Number int    // from 1
	Text   string // with no white space at either end, and no comment
}

// Read returns the lines of a list in UTF-8 or, with a byte order mark, UTF-16. Lines may end in
// LF, CRLF or CR. A comment runs from a # that begins a word to the end of the line.
// name is for errors.
func Read(name string, r io.Reader) ([]Line, error) {
	data, err := io.ReadAll(io.LimitReader(decode.Text(r), MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: a list may be no larger than %d MiB", name, MaxSize>>20)
	}
	var lines []Line
	number := 0
	for text := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		number++
		if strings.Contains(text, "\x00") {
			return nil, fmt.Errorf("%s:%d: %w", name, number, ErrNotText)
		}
		// A mark in mid-file comes from joining two files.
		if text = strings.TrimSpace(cutComment(strings.TrimPrefix(text, "\uFEFF"))); text != "" {
			lines = append(lines, Line{number, text})
		}
	}
	return lines, nil
}

// ErrNotText is the cause given for a binary file, or UTF-16 with no byte order mark.
var ErrNotText = errors.New("not a text file (it has NUL bytes); save it as UTF-8")

func cutComment(text string) string {
	afterSpace := true
	for i, r := range text {
		if r == '#' && afterSpace {
			return text[:i]
		}
		afterSpace = unicode.IsSpace(r)
	}
	return text
}
