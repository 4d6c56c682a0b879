// Package listfile reads the lists that users type: URL files and word lists.
package listfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"websearch/internal/decode"
)

// MaxLine is the longest line, in bytes, that a list may have.
const MaxLine = 16 << 20

// Line is a line that has something on it.
type Line struct {
	Number int    // from 1
	Text   string // with no white space at either end, and no comment
}

// Read returns the lines of a list in UTF-8 or, with a byte order mark, UTF-16. Lines may end in
// LF, CRLF or CR. A comment runs from a # that begins a word to the end of the line.
// Errors begin with name and the line's number.
func Read(name string, r io.Reader) ([]Line, error) {
	scanner := bufio.NewScanner(decode.Text(r))
	scanner.Buffer(nil, MaxLine)
	scanner.Split(splitLines)
	var lines []Line
	number := 1
	for ; scanner.Scan(); number++ {
		text := scanner.Text()
		if strings.Contains(text, "\x00") {
			return nil, fmt.Errorf("%s:%d: %w", name, number, ErrNotText)
		}
		// A mark in mid-file comes from joining two files.
		text = strings.TrimSpace(cutComment(strings.TrimPrefix(text, "\uFEFF")))
		if text != "" {
			lines = append(lines, Line{number, text})
		}
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is longer than %d MiB", name, number, MaxLine>>20)
	case err != nil:
		return nil, err
	}
	return lines, nil
}

// ErrNotText is the cause given for a binary file, or UTF-16 with no byte order mark.
var ErrNotText = errors.New("not a text file (it has NUL bytes); save it as UTF-8")

func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	i := bytes.IndexAny(data, "\r\n")
	switch {
	case i < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case i < 0, data[i] == '\r' && i+1 == len(data) && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[i:], []byte("\r\n")):
		return i + 2, data[:i], nil
	}
	return i + 1, data[:i], nil
}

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
