package doc

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// AddressLength returns the length of the web address at the start of running text. The
// punctuation of the sentence around it is no part of it.
func AddressLength(text []byte) int {
	end, open := 0, 0
	for end < len(text) {
		r, size := runeAt(text, end)
		switch r {
		case '(':
			open++
		case ')':
			open--
		}
		if r <= ' ' || open < 0 || strings.ContainsRune("<>[]\"`", r) || r >= utf8.RuneSelf && !isWordy(r) && !unicode.IsMark(r) {
			break
		}
		end += size
	}
	for end > 0 && strings.IndexByte(".,:;!?'*_~", text[end-1]) >= 0 {
		end--
	}
	return end
}
