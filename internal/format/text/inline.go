package text

import (
	"bytes"
	"fmt"
	"strings"

	"websearch/internal/doc"
)

// longestMark is how far, in bytes, the end of a mark is looked for. That keeps reading linear.
const longestMark = 500

// A mark is a part of a paragraph that is shown as other text, perhaps with a style.
type mark struct {
	start, end int // end is 0 if there is no mark
	shown      []byte
	style      doc.Style
	href       string
	isPlain    bool
}

// beginsMark has, for each character, a bit for each syntax in which it may begin a mark.
var beginsMark = [256]uint8{
	':': 1<<Plain | 1<<RST | 1<<ADoc | 1<<Org,
	'*': 1<<RST | 1<<ADoc | 1<<Org,
	'`': 1<<RST | 1<<ADoc,
	'-': 1 << RST, '\\': 1 << RST,
	'_': 1 << ADoc, '<': 1 << ADoc,
	'=': 1 << Org, '~': 1 << Org, '/': 1 << Org, '[': 1 << Org,
}

// inline writes the text of a block.
func (r *reader) inline(text []byte) {
	written, syntax := 0, uint8(1)<<r.syntax
	for i := 0; i < len(text); i++ {
		if beginsMark[text[i]]&syntax == 0 {
			continue
		}
		if !r.goesOn() {
			return
		}
		m := r.markAt(text[written:min(len(text), i+longestMark)], i-written)
		if m.end == 0 {
			continue
		}
		r.b.Bytes(text[written : written+m.start])
		if m.isPlain {
			r.b.Bytes(m.shown)
		} else {
			r.b.Push(m.style, m.href)
			r.b.Bytes(m.shown)
			r.b.Pop()
		}
		written += m.end
		i = written - 1
	}
	r.b.Bytes(text[written:])
}

func (r *reader) markAt(text []byte, i int) mark {
	switch text[i] {
	case ':':
		return r.colonMark(text, i)
	case '*':
		if r.syntax == RST && at(text, i+1) != '*' {
			return enclosed(text, i, doc.Emphasis)
		}
		return enclosed(text, i, doc.Strong)
	case '_', '/':
		return enclosed(text, i, doc.Emphasis)
	case '`':
		if r.syntax == RST && at(text, i+1) != '`' {
			return rstReference(text, i)
		}
		return enclosed(text, i, doc.InlineCode)
	case '=', '~':
		return enclosed(text, i, doc.InlineCode)
	case '-':
		if at(text, i-1) == ' ' && bytes.HasPrefix(text[i:], []byte("--- ")) {
			return mark{start: i, end: i + len("---"), shown: []byte("—"), isPlain: true}
		}
	case '\\':
		if at(text, i+1) == ' ' && (at(text, i+2) == ':' || at(text, i-1) == '`') { // joins a word to the markup after it
			return mark{start: i, end: i + 2, isPlain: true}
		}
		if isPunctuation(at(text, i+1)) {
			return mark{start: i, end: i + 2, shown: text[i+1 : i+2], isPlain: true}
		}
	case '<':
		return bracketedLink(text, i, "<<", ",", ">>")
	case '[':
		return bracketedLink(text, i, "[[", "][", "]]")
	}
	return mark{}
}

// enclosed reads text between one or two signs and their like, which stand outside any word.
func enclosed(text []byte, start int, style doc.Style) mark {
	size := 1
	if at(text, start+1) == text[start] {
		size = 2
	}
	sign, from := text[start:start+size], start+size
	if !isBoundary(at(text, start-1)) || at(text, start-1) == sign[0] || at(text, from) <= ' ' {
		return mark{}
	}
	length := bytes.Index(text[from+1:], sign) + 1
	end := from + length + size
	if length == 0 || text[from+length-1] <= ' ' || !isBoundary(at(text, end)) {
		return mark{}
	}
	return mark{start: start, end: end, shown: text[from : from+length], style: style}
}

func isBoundary(c byte) bool {
	return c <= ' ' || c > '~' || strings.IndexByte(`.,:;!?'"()[]{}<>-/\|`, c) >= 0
}

// colonMark reads a web address, an AsciiDoc macro such as link:a.html[text], or a role such as :mod:`os`.
func (r *reader) colonMark(text []byte, colon int) mark {
	const longestName = 16
	start := colon
	for colon-start < longestName && isLetter(at(text, start-1)) {
		start--
	}
	name := string(text[start:colon])
	if (name == "http" || name == "https") && bytes.HasPrefix(text[colon:], []byte("://")) {
		end := start + doc.AddressLength(text[start:])
		m := mark{start: start, end: end, shown: text[start:end], style: doc.Hyper, href: string(text[start:end])}
		if label, size := macroText(text[end:]); r.syntax == ADoc && len(label) > 0 {
			m.end, m.shown = end+size, label
		}
		return m
	}
	switch {
	case r.syntax == ADoc && (strings.HasPrefix(name, "link") || name == "xref" || name == "image"):
		return macro(text, start, colon)
	case r.syntax == RST && name == "":
		return role(text, colon)
	}
	return mark{}
}

// macroText reads the "[text]" at the start of a text, and returns its size too, or 0.
func macroText(text []byte) (label []byte, size int) {
	if end := bytes.IndexByte(text, ']'); at(text, 0) == '[' && end > 0 {
		return text[1:end], end + 1
	}
	return nil, 0
}

func macro(text []byte, start, colon int) mark {
	open := colon + bytes.IndexAny(text[colon:], "[ \n")
	label, size := macroText(text[max(open, colon):])
	if size == 0 {
		return mark{}
	}
	target := bytes.TrimLeft(text[colon:open], ":")
	m := mark{start: start, end: open + size, shown: label, style: doc.Hyper, href: string(target)}
	switch {
	case text[start] == 'i':
		m.style, m.href = doc.Image, ""
	case len(label) == 1 && isDigit(label[0]): // a man page, and its section
		m.style, m.shown = doc.NameLink, fmt.Appendf(nil, "%s(%s)", target, label)
	case len(label) == 0:
		m.shown = target
	}
	return m
}

func role(text []byte, start int) mark {
	const longestName = 32
	tick := start + 1
	for c := at(text, tick); tick-start < longestName && (isLetter(c) || c == ':' || c == '-'); c = at(text, tick) {
		tick++
	}
	if at(text, tick) != '`' || text[tick-1] != ':' || tick-start < len(":a:") {
		return mark{}
	}
	length := bytes.IndexByte(text[tick+1:], '`')
	if length <= 0 {
		return mark{}
	}
	label, _ := cutTarget(text[tick+1 : tick+1+length])
	m := mark{start: start, end: tick + length + len("``"), shown: bytes.TrimLeft(label, "~!"), style: doc.InlineCode}
	switch name := string(text[start+1 : tick-1]); name {
	case "ref", "doc", "term", "abbr", "dfn":
		m.style = doc.Emphasis
	case "sup":
		m.style = doc.Superscript
	case "sub":
		m.style = doc.Subscript
	case "pep", "rfc":
		m.shown, m.isPlain = fmt.Appendf(nil, "%s %s", strings.ToUpper(name), label), true
	}
	return m
}

// rstReference reads `text`, `a name`_ and `text <address>`_.
func rstReference(text []byte, start int) mark {
	length := bytes.IndexByte(text[start+1:], '`')
	if !isBoundary(at(text, start-1)) || at(text, start+1) <= ' ' || length <= 0 {
		return mark{}
	}
	m := mark{start: start, end: start + length + len("``"), shown: text[start+1 : start+1+length], style: doc.Emphasis}
	if at(text, m.end) == '_' {
		m.end += runLength(text[m.end:])
		if label, target := cutTarget(m.shown); target != nil {
			m.shown, m.style, m.href = label, doc.Hyper, string(target)
		}
	}
	return m
}

// cutTarget parts "text <target>". The target is nil if there is none.
func cutTarget(text []byte) (label, target []byte) {
	open := bytes.LastIndexByte(text, '<')
	if open < 0 || text[len(text)-1] != '>' || at(text, open-1) > ' ' {
		return text, nil
	}
	if label, target = bytes.TrimSpace(text[:open]), text[open+1:len(text)-1]; len(label) == 0 {
		label = target
	}
	return label, target
}

// bracketedLink reads AsciiDoc's <<anchor,text>> and Org's [[address][text]].
func bracketedLink(text []byte, start int, opener, separator, closer string) mark {
	rest, opens := bytes.CutPrefix(text[start:], []byte(opener))
	if !opens || at(rest, 0) <= ' ' {
		return mark{}
	}
	inside, _, closes := bytes.Cut(rest, []byte(closer))
	if !closes {
		return mark{}
	}
	target, label, hasLabel := bytes.Cut(inside, []byte(separator))
	if !hasLabel {
		label = target
	}
	m := mark{start: start, end: start + len(opener) + len(inside) + len(closer), shown: label, style: doc.Hyper}
	if m.href = strings.TrimPrefix(string(target), "file:"); opener == "<<" && !strings.Contains(m.href, "#") {
		m.href = "#" + m.href
	}
	return m
}
