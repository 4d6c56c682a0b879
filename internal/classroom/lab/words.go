// Package lab holds four companion classroom engines: cows, parallel, relevance and cached.
package lab

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/decode"
)

// appendWord appends the word that a token stands for: lower-cased, and with punctuation
// trimmed from both ends. There may be nothing left to append.
func appendWord(word, token []byte) []byte {
	start := len(word)
	for _, c := range token {
		if c >= utf8.RuneSelf {
			return append(word[:start], unicodeWord(string(token))...)
		}
		if len(word) > start || isAlphanumeric(c) {
			word = append(word, lowerASCII(c))
		}
	}
	for len(word) > start && !isAlphanumeric(word[len(word)-1]) {
		word = word[:len(word)-1]
	}
	return word
}

func unicodeWord(token string) string {
	word := strings.TrimFunc(token, func(r rune) bool {
		if r < utf8.RuneSelf {
			return !isAlphanumeric(byte(r)) // C's ispunct takes in $, + and the like
		}
		return unicode.In(r, unicode.P, unicode.Cc, unicode.Cf)
	})
	word = strings.ReplaceAll(word, "\u00AD", "") // a soft hyphen is not seen
	word = norm.NFC.String(strings.ToLower(word))
	// Σ has two lower cases, and ToLower does not look at which one a word's end calls for.
	if stem, ok := strings.CutSuffix(word, "σ"); ok && stem != "" {
		return stem + "ς"
	}
	return word
}

func isAlphanumeric(c byte) bool { return lowerASCII(c)-'a' < 26 || c-'0' < 10 }

func lowerASCII(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// words yields the words of text. Each is valid until the next.
func words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var word []byte
		for token := range bytes.FieldsSeq([]byte(text)) {
			if word = appendWord(word[:0], token); len(word) > 0 && !yield(word) {
				return
			}
		}
	}
}

func wordList(text string) []string {
	var list []string
	for word := range words(text) {
		list = append(list, string(word))
	}
	return list
}

// isCommand reports whether all that a user typed is this command, in either case.
func isCommand(line, command string) bool { return strings.EqualFold(typed(line), command) }

// typed trims a line of input, which may come from a file with a byte order mark and CRLF.
func typed(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")) }

// maxToken is the longest run of bytes with no white space that a dump or a text may have.
const maxToken = 16 << 20

// eachLine hands a text file of any size to visit, line by line. A long line comes in parts,
// divided at white space. Errors, visit's too, begin with name and the line's number.
func eachLine(name string, r io.Reader, visit func(text []byte, line int) error) error {
	scanner := bufio.NewScanner(decode.Text(r))
	scanner.Buffer(make([]byte, 64<<10), maxToken+1)
	searched := 0 // of a token that outlasts a read, the part known to hold no white space
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		i := bytes.IndexByte(data[searched:], '\n')
		if i < 0 {
			i = bytes.LastIndexAny(data[searched:], " \t\r\v\f")
		}
		end := searched + i + 1
		if i < 0 {
			if end = len(data); !atEOF || end == 0 {
				searched = end
				return 0, nil, nil
			}
		}
		searched = 0
		return end, data[:end], nil
	})
	line := 1
	for scanner.Scan() {
		text := scanner.Bytes()
		if err := visit(text, line); err != nil {
			return fmt.Errorf("%s:%d: %w", name, line, err)
		}
		if text[len(text)-1] == '\n' {
			line++
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: more than %d MiB with no white space", name, line, maxToken>>20)
	}
	return scanner.Err()
}
