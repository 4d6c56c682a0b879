package text

import "bytes"

const (
	tabStop           = 8
	shortestAdornment = 3
)

// A line is one of the source, or what follows a marker in one.
type line struct {
	text        []byte // with no space at either end
	indent      int    // in columns
	start, next int    // the places of text, and of the next line
}

// lineAt returns the line that begins at a place. After the last, lines are blank.
func (r *reader) lineAt(pos int) line {
	l, end := line{start: pos, next: len(r.source)}, len(r.source)
	if size := bytes.IndexByte(r.source[pos:], '\n'); size >= 0 {
		end, l.next = pos+size, pos+size+1
	}
	for end > pos && r.source[end-1] <= ' ' {
		end--
	}
	l.text = r.source[pos:end]
	return l.after(0)
}

// after returns the line without so many bytes, and without the space that follows them.
func (l line) after(size int) line {
	for l.indent += size; size < len(l.text) && l.text[size] <= ' '; size++ {
		switch l.text[size] {
		case ' ':
			l.indent++
		case '\t':
			l.indent += tabStop - l.indent%tabStop
		}
	}
	l.text, l.start = l.text[size:], l.start+size
	return l
}

func (l line) end() int      { return l.start + len(l.text) }
func (l line) isBlank() bool { return len(l.text) == 0 }

func (l line) begins(prefix string) bool { return bytes.HasPrefix(l.text, []byte(prefix)) }
func (l line) ends(suffix string) bool   { return bytes.HasSuffix(l.text, []byte(suffix)) }

// isAdornment reports whether a line is one sign, repeated.
func (l line) isAdornment() bool {
	return len(l.text) >= shortestAdornment && isPunctuation(l.text[0]) && runLength(l.text) == len(l.text)
}

// indentedEnd returns the place after the lines from pos on that are blank or lie deeper than indent.
func (r *reader) indentedEnd(pos, indent int) int {
	for pos < len(r.source) {
		l := r.lineAt(pos)
		if !l.isBlank() && l.indent <= indent {
			break
		}
		pos = l.next
	}
	return pos
}

// runLength returns how often a text's first byte stands at its start.
func runLength(text []byte) int {
	n := 0
	for n < len(text) && text[n] == text[0] {
		n++
	}
	return n
}

// at returns a byte of a text, or 0 outside it.
func at(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isDigit(c byte) bool       { return c >= '0' && c <= '9' }
func isLetter(c byte) bool      { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isPunctuation(c byte) bool { return c > ' ' && c <= '~' && !isLetter(c) && !isDigit(c) }
