package markdown

import (
	"bytes"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/html"
)

const (
	longestLabel       = 1000
	deepestParentheses = 32
)

// A bracket is a "[" or "![" that may begin a link or an image.
type bracket struct {
	start      int // of the "["
	isImage    bool
	delimiters int // how many came before it
}

func (p *parser) openBracket(start int) int {
	isImage := at(p.text, start-1) == '!' && at(p.text, start-2) != '\\' && start > p.batchStart
	if end := p.wikilink(start, isImage); end > 0 {
		return end
	}
	if end := p.footnote(start); end > 0 {
		return end
	}
	p.brackets = append(p.brackets, bracket{start, isImage, len(p.delimiters)})
	return 0
}

func (p *parser) closeBracket(i int) int {
	last := len(p.brackets) - 1
	if last < 0 {
		return 0
	}
	open, isAroundLink := p.brackets[last], last < p.linkedUpTo
	p.brackets, p.linkedUpTo = p.brackets[:last], min(p.linkedUpTo, last)
	if isAroundLink && !open.isImage {
		return 0
	}
	href, end := inlineTarget(p.text, i+1)
	if end == 0 {
		href, end = p.reference(open.start, i+1)
	}
	if end == 0 {
		return 0
	}
	p.pairDelimiters(open.delimiters)
	if open.isImage {
		source, name := html.PictureSource(href)
		if len(trim(p.text[open.start+1:i])) == 0 && !p.b.InHeading() { // a logo is no part of a title
			p.add(mark{start: i, end: i, value: name})
		}
		return p.wrap(open.start-1, end, len("!["), end-i, doc.Image, source)
	}
	p.linkedUpTo = last
	return p.wrap(open.start, end, len("["), end-i, doc.Hyper, href)
}

// inlineTarget reads `(address "title")`, and returns the place after it, or 0.
func inlineTarget(text []byte, start int) (href string, end int) {
	if at(text, start) != '(' {
		return "", 0
	}
	generated, start := generatedAddress(text, skipSpace(text, start+1))
	address, end := destination(text, start)
	if end == 0 {
		return "", 0
	}
	if end = skipSpace(text, max(end, titleEnd(text, end))); at(text, end) != ')' {
		return "", 0
	}
	return generated + unescape(address), end + 1
}

// destination reads an address, which may be empty, and returns the place after it, or 0.
func destination(text []byte, start int) (address []byte, end int) {
	if at(text, start) == '<' {
		if end = closer(text, start+1, '>', "<\n"); end == 0 {
			return nil, 0
		}
		return text[start+1 : end-1], end
	}
	depth := 0
	for end = start; end < len(text) && text[end] > ' ' && (text[end] != ')' || depth > 0); end++ {
		switch c := text[end]; {
		case c == '\\' && isPunctuation(at(text, end+1)):
			end++
		case c == ')':
			depth--
		case c == '(':
			if depth++; depth > deepestParentheses {
				return nil, 0
			}
		}
	}
	if depth > 0 {
		return nil, 0
	}
	return text[start:end], end
}

// titleEnd returns the place after the title that follows an address, or 0.
func titleEnd(text []byte, addressEnd int) int {
	switch start := skipSpace(text, addressEnd); {
	case start == addressEnd:
	case at(text, start) == '"', at(text, start) == '\'':
		return closer(text, start+1, text[start], "")
	case at(text, start) == '(':
		return closer(text, start+1, ')', "(")
	}
	return 0
}

// closer returns the place after the first unescaped wanted byte, or 0 if a forbidden one comes first.
func closer(text []byte, i int, wanted byte, forbidden string) int {
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case c == wanted:
			return i + 1
		case c == '\\' && isPunctuation(at(text, i+1)):
			i++
		case strings.IndexByte(forbidden, c) >= 0:
			return 0
		}
	}
	return 0
}

// labelEnd returns the place after the "[label]" that begins at start, or 0.
func labelEnd(text []byte, start int) int {
	if at(text, start) != '[' {
		return 0
	}
	return closer(text[:min(len(text), start+longestLabel)], start+1, ']', "[")
}

func labelKey(label []byte) string { return strings.ToLower(doc.Line(label)) }

// reference looks up "[text][label]", "[label][]" or "[label]", whose first part ends at textEnd.
func (p *parser) reference(start, textEnd int) (href string, end int) {
	if len(p.definitions) == 0 {
		return "", 0
	}
	end = max(labelEnd(p.text, textEnd), textEnd)
	label := p.text[textEnd:end]
	if len(label) <= len("[]") {
		if label = p.text[start:textEnd]; labelEnd(p.text, start) != textEnd {
			return "", 0
		}
	}
	if href, ok := p.definitions[labelKey(label[1:len(label)-1])]; ok {
		return href, end
	}
	return "", 0
}

// takeDefinitions returns a paragraph without the `[label]: address "title"` lines at its start.
func (p *parser) takeDefinitions(text []byte) []byte {
	for p.definitions != nil && p.goesOn() {
		colon := labelEnd(text, 0)
		if colon == 0 || at(text, colon) != ':' {
			break
		}
		start := skipSpace(text, colon+1)
		address, addressEnd := destination(text, start)
		if addressEnd <= start {
			break
		}
		end := lineEnd(text, addressEnd)
		if title := titleEnd(text, addressEnd); title > 0 {
			end = max(end, lineEnd(text, title))
		}
		if end == 0 || !p.define(text[1:colon-1], unescape(address)) {
			break
		}
		text = text[end:]
	}
	return text
}

// lineEnd returns where the next line begins, or 0 if this one has more text from i on.
func lineEnd(text []byte, i int) int {
	for at(text, i) == ' ' || at(text, i) == '\t' {
		i++
	}
	if i < len(text) && text[i] != '\n' {
		return 0
	}
	return min(i+1, len(text))
}

// define keeps the first definition of a label, and reports whether the label has one.
func (p *parser) define(label []byte, href string) bool {
	key := labelKey(label)
	_, isKnown := p.definitions[key]
	if !isKnown && key != "" && len(p.definitions) < doc.MaxParts {
		p.definitions[key], isKnown = href, true
	}
	return isKnown
}

func unescape(text []byte) string {
	if bytes.IndexByte(text, '\\') < 0 && bytes.IndexByte(text, '&') < 0 {
		return string(text)
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && isPunctuation(at(text, i+1)) {
			i++
		} else if text[i] == '&' {
			if end, meaning := entityAt(text, i); end > 0 {
				plain.WriteString(meaning)
				i = end - 1
				continue
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
