package markdown

import "bytes"

const (
	tabStop    = 4
	codeIndent = 4
)

// A line is what is left of one, once the marks of its containers have been taken.
type line struct {
	text   []byte
	column int // of text
	spare  int // columns of a tab that has only partly been taken
}

// indent returns the width of the line's leading space, and what follows that.
func (l *line) indent() (width int, content []byte) {
	column := l.column
	for i, c := range l.text {
		switch c {
		case ' ':
			column++
		case '\t':
			column += tabStop - column%tabStop
		default:
			return l.spare + column - l.column, l.text[i:]
		}
	}
	return l.spare + column - l.column, nil
}

// unindent takes up to so many columns of leading space.
func (l *line) unindent(width int) {
	for l.spare < width && len(l.text) > 0 && isSpace(l.text[0]) {
		step := 1
		if l.text[0] == '\t' {
			step = tabStop - l.column%tabStop
		}
		l.text, l.column, l.spare = l.text[1:], l.column+step, l.spare+step
	}
	l.spare = max(l.spare-width, 0)
}

// take takes the leading space, and a mark of so many bytes.
func (l *line) take(size int) {
	width, _ := l.indent()
	l.unindent(width)
	l.text, l.column = l.text[size:], l.column+size
}

func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\n' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isPunctuation(c byte) bool { return c > ' ' && c <= '~' && !isLetter(c) && !isDigit(c) }

// runLength returns how often a text's first byte stands at its start.
func runLength(text []byte) int {
	n := 1
	for n < len(text) && text[n] == text[0] {
		n++
	}
	return n
}

// skipSpace returns the first place from i on that is not white space.
func skipSpace(text []byte, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}

func trim(text []byte) []byte {
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text[skipSpace(text, 0):]
}

// at returns a byte of a text, or 0 outside it.
func at(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
