// Package printable keeps addresses and names from pages and files from acting on a terminal.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String percent-encodes control characters, and bytes that are not UTF-8.
func String(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }) {
		return s
	}
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if unicode.IsControl(r) || r == utf8.RuneError && size == 1 {
			for i := range size {
				fmt.Fprintf(&out, "%%%02X", s[i])
			}
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// InOrder drops the two characters that force a direction on the rest of their line, by which
// "fdp.exe" is shown as "exe.pdf". Text in a right-to-left script needs neither.
func InOrder(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\u202e", ""), "\u202d", "")
}
