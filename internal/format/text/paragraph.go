package text

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

// shortestWrapped is the length in bytes below which a line of plain text was ended on purpose.
const shortestWrapped = 50

// paragraph reads the lines from first to the next blank one, or the next that begins a block.
func (r *reader) paragraph(first line) {
	whole := first.start == r.lineAt(r.pos).start // it follows no marker
	last, isRagged := first, false
	for next := r.lineAt(last.next); !next.isBlank() && !r.interrupts(first, next) && r.goesOn(); next = r.lineAt(last.next) {
		isRagged = isRagged || next.indent != last.indent && (last.start != first.start || next.indent > last.indent)
		last = next
	}
	start, text := r.pos, r.source[first.start:last.end()]
	r.pos = last.next
	isHeader := !r.hasText && last.start != first.start && isHeaderField(first)
	isProse := r.syntax == RST || readsAsProse(text)
	switch {
	case r.syntax == RST && whole && last.start == first.start && r.rstTerm(first):
	case r.syntax == RST:
		r.rstParagraph(first, text)
	case whole && r.isCode(first, text, isProse, isRagged):
		r.code(first, start, r.pos)
	case r.syntax == Plain:
		if !r.hasText && whole && last.start == first.start && isTitle(text) {
			r.doc.Title = doc.Line(text)
		}
		r.plainParagraph(first, last, isProse)
	default:
		r.begin(first, doc.Paragraph)
		r.inline(text)
		r.b.End()
	}
	r.hasText = r.hasText && !isHeader
}

// isHeaderField reports whether a line is one like "From: Ann", which may stand above a title.
func isHeaderField(l line) bool {
	word, _, _ := bytes.Cut(l.text, []byte(" "))
	return len(word) < len(l.text) && bytes.HasSuffix(word, []byte(":"))
}

// interrupts reports whether a line begins a block, though no blank line is above it.
func (r *reader) interrupts(first, l line) bool {
	if m := r.markerOf(l); m.size > 0 && (len(r.open) > 0 || r.syntax != RST && m.number <= 1) {
		return true
	}
	switch r.syntax {
	case RST:
		return l.indent != first.indent
	case ADoc:
		return isAdocLine(l)
	case Org:
		return isOrgLine(l)
	}
	return l.begins("```") || l.isAdornment()
}

// isCode tells a command or a table from prose, which plain text indents just as often.
func (r *reader) isCode(first line, text []byte, isProse, isRagged bool) bool {
	if r.attached {
		return false
	}
	margin := 0
	for _, c := range r.open {
		if c.indent < first.indent {
			margin = c.content
		}
	}
	if first.indent > margin+1 {
		lead, _ := utf8.DecodeRune(text)
		return !isProse || unicode.IsLower(lead) && !endsSentence(text)
	}
	return r.syntax == Plain && (isRagged && !isProse || hasColumns(text))
}

// readsAsProse reports whether nearly all of a text is words and their punctuation.
func readsAsProse(text []byte) bool {
	const sample, bytesPerSign = 512, 12
	text = text[:min(len(text), sample)]
	signs := 0
	for _, c := range text {
		if c > ' ' && c < utf8.RuneSelf && !isLetter(c) && c != '.' && c != ',' && c != '\'' {
			signs++
		}
	}
	return signs*bytesPerSign <= len(text)
}

// hasColumns reports whether most lines of a text have a wide gap inside them.
func hasColumns(text []byte) bool {
	lines, gapped := 0, 0
	for l := range bytes.Lines(text) {
		l = bytes.TrimSpace(l)
		if lines++; bytes.IndexByte(l, '\t') >= 0 || bytes.Contains(l, []byte("   ")) {
			gapped++
		}
	}
	return gapped > 1 && gapped*2 >= lines
}

func endsSentence(text []byte) bool {
	last, _ := utf8.DecodeLastRune(text)
	return strings.ContainsRune(".,:;。", last)
}

// isTitle reports whether a first line that stands alone names its file. A sentence does not, nor markup.
func isTitle(text []byte) bool {
	lead, _ := utf8.DecodeRune(text)
	return len(text) <= longestTitleLine && (unicode.IsLetter(lead) || unicode.IsDigit(lead)) && !endsSentence(text) &&
		!bytes.Contains(text, []byte("://")) && !bytes.Contains(text, []byte("-*-")) && !bytes.HasPrefix(text, []byte("SPDX-"))
}

// plainParagraph joins the lines that were only wrapped, and keeps the other breaks.
func (r *reader) plainParagraph(first, last line, isProse bool) {
	r.begin(first, doc.Paragraph)
	for l := first; ; l = r.lineAt(l.next) {
		r.inline(l.text)
		if l.start == last.start {
			break
		}
		if isProse && len(l.text) >= shortestWrapped {
			r.b.Text("\n")
		} else {
			r.b.LineBreak()
		}
	}
	r.b.End()
}
