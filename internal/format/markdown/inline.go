package markdown

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	nethtml "golang.org/x/net/html"

	"websearch/internal/doc"
	"websearch/internal/format/html"
)

const (
	// mostMarks is how many marks of one paragraph are held at once. Emphasis or a link that
	// reaches from one such batch into the next stays as it was typed.
	mostMarks = 1 << 16
	// longestEntity has room for "&CounterClockwiseContourIntegral;".
	longestEntity = 33
)

// A mark is a part of a paragraph that is not text as it stands. All between the marks is.
type mark struct {
	start, end int
	action     action
	style      doc.Style
	value      string // an address, or the text of a replacement
}

type action uint8

const (
	replace action = iota
	push
	pop
	lineBreak
	codeSpan
	rawTag
)

type inlineState struct {
	text       []byte
	batchStart int
	marks      []mark // in no order
	delimiters []delimiter
	brackets   []bracket
	linkedUpTo int // brackets below this lie around a link, and cannot begin another
	entered    []entry

	// What has been learnt of text, so that no search through it fails twice.
	lastRun    map[int]int // where the last run of backticks of each length begins
	unclosed   map[string]bool
	endsInText html.EndTags
}

var isSpecial = [256]bool{'\\': true, '`': true, '*': true, '_': true, '~': true, '=': true, '[': true, ']': true,
	'<': true, '&': true, '\n': true, '#': true, ':': true, '{': true, '%': true}

// inline writes the text of a block.
func (p *parser) inline(text []byte) {
	p.text, p.lastRun, p.unclosed, p.endsInText = text, nil, nil, nil
	outside := p.html.Enter()
	for start := 0; start < len(text) && p.goesOn(); {
		p.batchStart = start
		end := p.findMarks(start)
		p.pairDelimiters(0)
		slices.SortFunc(p.marks, func(a, b mark) int { return cmp.Or(a.start-b.start, a.end-b.end) })
		p.writeMarked(start, end)
		start, p.marks, p.brackets, p.linkedUpTo = end, p.marks[:0], p.brackets[:0], 0
	}
	p.html.Leave(outside)
}

// findMarks reads a batch of marks, and returns where it stopped.
func (p *parser) findMarks(i int) int {
	text := p.text
	for len(p.marks)+len(p.delimiters)+len(p.brackets) < mostMarks {
		for i < len(text) && !isSpecial[text[i]] {
			i++
		}
		if i == len(text) {
			break
		}
		i = max(p.findMark(i), i+1)
	}
	return i
}

// findMark looks at a special character, and returns the place after the mark that it begins, or 0.
func (p *parser) findMark(i int) int {
	text := p.text
	switch text[i] {
	case '\\':
		return p.escape(i)
	case '`':
		return p.codeSpan(i)
	case '*', '_', '~', '=':
		return p.delimiterRun(i)
	case '[':
		return p.openBracket(i)
	case ']':
		return p.closeBracket(i)
	case '<':
		return p.angleBracket(i)
	case '&':
		return p.entity(i)
	case '#':
		return p.hashTag(i)
	case ':':
		return p.bareAddress(i)
	case '{':
		return p.brace(i)
	case '%':
		return p.inlineComment(i)
	case '\n':
		if at(text, i-1) == ' ' && at(text, i-2) == ' ' || endsByChoice(text, i) {
			return p.add(mark{start: i, end: i + 1, action: lineBreak})
		}
	}
	return 0
}

// endsByChoice reports whether a line ends well before any margin, as those of an address or a
// verse do. Note-taking programs show every line's end, but other files are wrapped at a margin.
func endsByChoice(text []byte, end int) bool {
	const narrowestMargin, widestCharacter = 50, 2                               // in columns; and in bytes for each column
	if end >= narrowestMargin && isOneASCIILine(text[end-narrowestMargin:end]) { // as most lines are
		return false
	}
	start := max(end-widestCharacter*narrowestMargin, 0)
	if lineStart := bytes.LastIndexByte(text[start:end], '\n'); lineStart >= 0 {
		start += lineStart + 1
	}
	stop := end + 1 // of the word that would have fitted
	for stop < len(text) && stop-start < widestCharacter*narrowestMargin && text[stop] > ' ' {
		stop++
	}
	width := 0
	for _, c := range text[start:stop] {
		if c >= 0xe3 { // begins a wide character
			width += 2
		} else if utf8.RuneStart(c) {
			width++
		}
	}
	return width < narrowestMargin && stop-start < widestCharacter*narrowestMargin
}

func isOneASCIILine(text []byte) bool {
	const size, highBits = 8, 0x8080808080808080
	all := binary.LittleEndian.Uint64(text[len(text)-size:])
	for rest := text; len(rest) >= size; rest = rest[size:] {
		all |= binary.LittleEndian.Uint64(rest)
	}
	return all&highBits == 0 && bytes.IndexByte(text, '\n') < 0
}

func (p *parser) add(m mark) (end int) {
	p.marks = append(p.marks, m)
	return m.end
}

// wrap styles the text between start and end, without so many bytes at each side.
func (p *parser) wrap(start, end, before, after int, style doc.Style, href string) int {
	p.add(mark{start: start, end: start + before, action: push, style: style, value: href})
	return p.add(mark{start: end - after, end: end, action: pop})
}

func (p *parser) escape(i int) int {
	switch next := at(p.text, i+1); {
	case next == '\n':
		return p.add(mark{start: i, end: i + 2, action: lineBreak})
	case isPunctuation(next):
		return p.add(mark{start: i, end: i + 1}) + 1
	}
	return 0
}

func (p *parser) entity(start int) int {
	if end, meaning := entityAt(p.text, start); end > 0 {
		return p.add(mark{start: start, end: end, value: meaning})
	}
	return 0
}

func entityAt(text []byte, start int) (end int, meaning string) {
	end = start + 1
	for end-start < longestEntity && (isLetter(at(text, end)) || isDigit(at(text, end)) || end == start+1 && at(text, end) == '#') {
		end++
	}
	if at(text, end) != ';' {
		return 0, ""
	}
	meaning = nethtml.UnescapeString(string(text[start : end+1]))
	if len(meaning) > 1 && strings.HasSuffix(meaning, ";") { // unknown, or known only in its first part
		return 0, ""
	}
	return end + 1, meaning
}

func (p *parser) codeSpan(start int) int {
	text, size := p.text, runLength(p.text[start:])
	if p.lastRun != nil && p.lastRun[size] <= start {
		return start + size
	}
	for i, length := range backtickRuns(text, start+size) {
		if length == size {
			return p.add(mark{start: start, end: i + size, action: codeSpan})
		}
	}
	p.lastRun = map[int]int{}
	for i, length := range backtickRuns(text, start+size) {
		p.lastRun[length] = i
	}
	return start + size
}

// backtickRuns yields the place and length of each run from a place on.
func backtickRuns(text []byte, from int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := from; ; {
			skipped := bytes.IndexByte(text[i:], '`')
			if skipped < 0 {
				return
			}
			length := runLength(text[i+skipped:])
			if !yield(i+skipped, length) {
				return
			}
			i += skipped + length
		}
	}
}

func (p *parser) angleBracket(start int) int {
	if hasPrefix(p.text[start:], "<!--") {
		return p.comment(start, "-->")
	}
	if end := p.autolink(start); end > 0 {
		return end
	}
	end := p.tagEnd(p.text, start)
	if end == 0 {
		return 0
	}
	if name := bytes.TrimLeft(p.text[start:end], "</"); p.mdx && name[0] < 'a' && p.isComponent(start, end) {
		return p.add(mark{start: start, end: end, value: " "})
	}
	return p.add(mark{start: start, end: end, action: rawTag})
}

// isComponent tells a tag of JSX from the <String> of List<String>.
func (p *parser) isComponent(start, end int) bool {
	name := p.text[start+1 : end-1]
	return bytes.ContainsAny(name, "/=") || p.sourceEndTags()[string(bytes.Fields(name)[0])]
}

func (p *parser) comment(start int, ending string) int {
	if p.unclosed[ending] {
		return 0
	}
	from := start + len("<!")
	if size := bytes.Index(p.text[from:], []byte(ending)); size >= 0 {
		return p.add(mark{start: start, end: from + size + len(ending)})
	}
	if p.unclosed == nil {
		p.unclosed = map[string]bool{}
	}
	p.unclosed[ending] = true
	return 0
}

// hashTag notes a tag such as #todo or #garden/soil, which stays in the text. #1 is none.
func (p *parser) hashTag(start int) int {
	if start > 0 && !isSpace(p.text[start-1]) {
		return 0
	}
	end, isNumber := start+1, true
	for end < len(p.text) {
		r, size := utf8.DecodeRune(p.text[end:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '_' && r != '-' && r != '/' {
			break
		}
		end, isNumber = end+size, isNumber && !unicode.IsLetter(r)
	}
	if !isNumber {
		p.addTag(bytes.TrimRight(p.text[start:end], "_-/"))
	}
	return 0
}
