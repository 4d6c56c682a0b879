package pdf

import "bytes"

// isWellFormed reports whether data could be an object, or the operators that draw a page. Their
// bare words are short, and only strings, names and pictures hold other bytes than text.
func isWellFormed(data []byte) bool {
	const longestOperator = 8 // or a few with no space between them
	letters := 0
	for i := 0; i < len(data); i++ {
		c := data[i]
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' {
			letters++
			if letters == 2 && data[i-1] == 'B' && c == 'I' { // a picture follows
				return true
			}
			if letters > longestOperator {
				return false
			}
			continue
		}
		letters = 0
		switch {
		case c == '(':
			i += stringLength(data[i:])
			if i == len(data) {
				return false
			}
		case c == '%':
			comment := data[i+1:][:lengthUntil(data[i+1:], "\r\n")]
			if bytes.ContainsFunc(comment, func(r rune) bool { return r < '\t' }) {
				return false
			}
			i += len(comment)
		case c == '/':
			i += lengthUntil(data[i+1:], " \t\r\n/<>[](%")
		case c == '<':
			i += lengthUntil(data[i+1:], "/>")
		case c > '~' || c < ' ' && c != '\n' && c != '\r' && c != '\t' && c != '\f':
			return c == 0 && len(bytes.TrimSpace(data[i+1:])) == 0 // a C string's end
		}
	}
	return true
}

func lengthUntil(data []byte, ends string) int {
	if at := bytes.IndexAny(data, ends); at >= 0 {
		return at
	}
	return len(data)
}

// stringLength returns the place of the bracket that closes the first, or the length of data.
func stringLength(data []byte) int {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(data)
}
