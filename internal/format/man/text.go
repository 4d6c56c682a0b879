package man

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
)

// A font is a set of these. None is roman.
type font uint8

const (
	bold font = 1 << iota
	italic
	fixed
)

func (p *parser) selectFont(name string) {
	if name == "" || name == "P" {
		p.setFont(p.previousFont)
	} else {
		p.setFont(fontNamed(name))
	}
}

func fontNamed(name string) font {
	var f font
	if strings.ContainsAny(name, "B34") {
		f |= bold
	}
	if strings.ContainsAny(name, "I24") {
		f |= italic
	}
	if strings.HasPrefix(name, "C") {
		f |= fixed
	}
	return f
}

func (p *parser) setFont(f font) { p.font, p.previousFont = f, p.font }

func (p *parser) textLine(line string) {
	switch {
	case line == "" && p.afterLine != nil:
	case line == "":
		p.space()
	default:
		if line[0] == ' ' {
			p.lineBreak()
		}
		p.write(line)
		p.endLine()
	}
}

// endLine follows each line of text, unless \c joined it to the next.
func (p *parser) endLine() {
	if p.joined {
		p.joined = false
		return
	}
	if after := p.afterLine; after != nil {
		p.afterLine = nil
		after()
		return
	}
	if last, _ := utf8.DecodeLastRune(p.text); p.noFill {
		p.put("\n")
	} else if !doc.RunsOn(last) {
		p.separate()
	}
}

// write adds text with escapes to the paragraph.
func (p *parser) write(text string) {
	for {
		before, rest, found := strings.Cut(text, `\`)
		if p.put(before); !found || rest == "" {
			return
		}
		text = p.escape(rest)
	}
}

// writeIn is write in a font of its own.
func (p *parser) writeIn(f font, text string) {
	outer, previous := p.font, p.previousFont
	p.setFont(f)
	p.write(text)
	p.font, p.previousFont = outer, previous
}

// plain returns text as it would be shown, in one line and without its fonts.
func (p *parser) plain(text string) string {
	if !strings.Contains(text, `\`) {
		return doc.Line(text)
	}
	outer := p.paragraph
	p.paragraph = paragraph{scratch: true}
	p.write(text)
	text = doc.Line(p.text)
	p.paragraph = outer
	return text
}

// escape acts on what follows a backslash, and returns the text after it.
func (p *parser) escape(text string) string {
	var name string
	switch kind, rest := text[0], text[1:]; kind {
	case '(', '[':
		name, rest = escapeName(text)
		p.put(special(name))
		return rest
	case 'C':
		name, rest = delimited(rest)
		p.put(special(name))
		return rest
	case 'N':
		name, rest = delimited(rest)
		p.put(special("char" + name))
		return rest
	case 'f':
		name, rest = escapeName(rest)
		p.selectFont(name)
		return rest
	case 'F', 'g', 'k', 'm', 'M', 'O', 'V', 'Y', '*', 'n', '$':
		_, rest = escapeName(rest)
		return rest
	case 'A', 'b', 'B', 'D', 'H', 'l', 'L', 'o', 'R', 'S', 'v', 'w', 'x', 'X', 'Z':
		_, rest = delimited(rest)
		return rest
	case 'h':
		name, rest = delimited(rest)
		p.move(name)
		return rest
	case 's':
		return skipSize(rest)
	case 'c':
		p.joined = true
		return ""
	case '!':
		return ""
	case 'e', 'E', '\\':
		p.put(`\`)
	case ' ', '~', '0':
		p.put(" ")
	case 't':
		p.put("\t")
	case '&', '%', ')', ',', '/', ':', '^', '|', '{', '}', 'a', 'd', 'p', 'r', 'u', 'z':
	default:
		return text // it stands for itself
	}
	return text[1:]
}

// move makes a space of a move to the right. DocBook makes list items that way.
func (p *parser) move(distance string) {
	width, _ := number(distance)
	if _, err := strconv.Atoi(distance); err == nil {
		width *= charWidth
	}
	if width < charWidth/2 || strings.HasPrefix(distance, "|") {
		return
	}
	if shape, _ := listOf(p.text); shape != doc.DefinitionList && !p.scratch && !p.noFill && p.afterLine == nil {
		p.item(p.tagRank())
	} else {
		p.put(" ")
	}
}

// skipSize skips what follows \s: 0, -1, 12, (12, [12] or '12'.
func skipSize(text string) string {
	rest := strings.TrimLeft(text, "+-")
	if strings.HasPrefix(rest, "'") {
		_, rest = delimited(rest)
		return rest
	}
	if rest == text && len(rest) > 1 && rest[0] >= '1' && rest[0] <= '3' && isDigit(rest[1]) {
		return rest[2:]
	}
	_, rest = escapeName(rest)
	return rest
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
