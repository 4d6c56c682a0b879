package pdf

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"websearch/internal/doc"
)

// A digit is a superscript if its baseline is above its neighbour's by this share of the letters' size.
const leastRise = 0.2

// A word is the characters between two of PDFium's spaces or line ends.
type word struct {
	start, end int  // in the page's characters
	afterSeam  bool // and not after a space

	along                direction
	quarter              int
	left, right, y, size float32

	// em is the size, unless that cannot be right. Bitmap fonts have a scale of their own.
	em float32
}

func (p *textPage) words() []word {
	var words []word
	afterSeam := true
	for start := 0; start < len(p.chars); {
		if char := p.chars[start]; isBlank(char) {
			afterSeam = afterSeam && (char == seam || char == removed)
			start++
			continue
		}
		end := start + 1
		for end < len(p.chars) && !unicode.IsSpace(p.chars[end]) && p.chars[end-1] != lineEndHyphen {
			end++
		}
		if p.beginsWithInitial(start, end) {
			end = start + 1
		}
		next := end
		for isBlank(p.chars[end-1]) {
			end--
		}
		w := p.measureWord(start, end)
		w.afterSeam = afterSeam
		words = append(words, w)
		start, afterSeam = next, true
	}
	return words
}

// beginsWithInitial reports whether PDFium has run a large capital into the letters beside it.
func (p *textPage) beginsWithInitial(start, end int) bool {
	if end-start < 2 || !unicode.IsUpper(p.chars[start]) || !unicode.IsLetter(p.chars[start+1]) {
		return false
	}
	_, _, first := p.font(start)
	_, _, second := p.font(start + 1)
	return first >= initialSize*second && second > 0
}

func isBlank(char rune) bool { return unicode.IsSpace(char) || unicode.IsControl(char) }

func (p *textPage) measureWord(start, end int) word {
	const widestLetter = 2 // in ems
	w := word{start: start, end: end}
	middle := (start + end) / 2 // the first may be a bullet, a footnote's number or a large capital
	for isBlank(p.chars[middle]) {
		middle++
	}
	w.along, w.quarter, w.size = p.font(middle)
	if end-start > 1 && doc.RunsOn(p.chars[middle]) {
		firstX, firstY := p.origin(start, w.along)
		lastX, lastY := p.origin(end-1, w.along)
		if lastY-firstY > abs(lastX-firstX) { // it is written down the page
			w.along = direction{w.along.y, -w.along.x}
		}
	}
	_, w.y = p.origin(middle, w.along)
	w.left, _ = p.origin(start, w.along)
	lastLeft, lastRight := p.extent(end-1, w.along, w.size)
	w.left, w.right = min(w.left, lastLeft), max(w.left, lastRight)
	w.em = w.size
	if width := lastRight - lastLeft; width > widestLetter*w.size {
		w.em = 2 * width
	}
	return w
}

// appendWord spells a word, and marks its raised numbers, so that 2 to the 31st is not read as 231.
func (p *textPage) appendWord(text []byte, w word) []byte {
	isRaised := false
	for i := w.start; i < w.end; i++ {
		char := p.chars[i]
		switch isDigit := '0' <= char && char <= '9'; {
		case isRaised && !isDigit:
			text, isRaised = append(text, lower), false
		case !isRaised && isDigit && i > w.start:
			_, before := p.origin(i-1, w.along)
			if _, y := p.origin(i, w.along); before-y > leastRise*w.em {
				text, isRaised = append(text, raise), true
			}
		}
		if utf16.IsSurrogate(char) && i+1 < w.end {
			i++
			char = utf16.DecodeRune(char, p.chars[i])
		}
		if char == lineEndHyphen {
			char = '-'
		}
		if !unicode.IsControl(char) && char != utf8.RuneError {
			text = utf8.AppendRune(text, char)
		}
	}
	if isRaised {
		text = append(text, lower)
	}
	return text
}
