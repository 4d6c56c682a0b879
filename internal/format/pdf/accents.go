package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// markOf returns the combining form of an accent that stands by itself, or 0.
func markOf(char rune) rune {
	const (
		accents = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~ˉˊˋ"
		marks   = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303\u0304\u0301\u0300"
	)
	if char < '^' || char >= 'a' && char <= 'z' || char > '˝' {
		return 0
	}
	at := strings.IndexRune(accents, char)
	if at < 0 {
		return 0
	}
	return []rune(marks)[utf8.RuneCountInString(accents[:at])]
}

// attachAccents makes one character of a letter and the accent that is drawn over it, as TeX's
// default fonts have them.
func (p *textPage) attachAccents() {
	for i, char := range p.chars {
		mark := markOf(char)
		if mark == 0 {
			continue
		}
		letter, found := p.letterUnder(i)
		if !found {
			continue
		}
		base := p.chars[letter]
		if base == 'ı' { // its dot gave way to the accent
			base = 'i'
		}
		composed := []rune(norm.NFC.String(string([]rune{base, mark})))
		if len(composed) > 1 { // a sign of mathematics, more likely
			continue
		}
		p.chars[letter], p.chars[i] = composed[0], removed
		for _, beside := range []int{i - 1, i + 1} {
			if beside >= 0 && beside < len(p.chars) && p.chars[beside] == ' ' && p.isGenerated(beside) {
				p.chars[beside] = seam
			}
		}
	}
}

// letterUnder finds the letter that an accent belongs to. It is most often the next character.
// The accent of a capital is drawn apart, and PDFium may put it after the rest of the line.
func (p *textPage) letterUnder(accent int) (index int, found bool) {
	const ahead, behind = 3, 150
	along, _, size := p.font(accent)
	left, right := p.extent(accent, along, size)
	middle := (left + right) / 2
	_, y := p.origin(accent, along)
	for i := min(accent+ahead, len(p.chars)-1); i >= max(accent-behind, 0); i-- {
		char := p.chars[i]
		isNear := i >= accent-ahead
		if !unicode.IsLetter(char) || markOf(char) != 0 || !isNear && !unicode.IsUpper(char) {
			continue
		}
		x, baseline := p.origin(i, along)
		_, end := p.extent(i, along, size)
		margin := (end - x) / 8
		if middle > x+margin && middle < end-margin && abs(baseline-y) < size/2 {
			return i, true
		}
	}
	return 0, false
}

func abs(x float32) float32 { return max(x, -x) }
