package analyze

import (
	"unicode"
	"unicode/utf8"
)

// class is what a character does in a word.
type class uint8

const (
	other class = iota
	lower       // or a letter without case
	upper
	digit
	underscore
	mark // belongs to the character before it
	unspaced
)

func asciiClass(c byte) class {
	switch {
	case c-'a' < 26:
		return lower
	case c-'A' < 26:
		return upper
	case c-'0' < 10:
		return digit
	case c == '_':
		return underscore
	}
	return other
}

// classAt returns the class and size of the character at a byte offset; past the end it is other.
func (s *Splitter) classAt(at int) (class, int) {
	if at >= len(s.text) {
		return other, 0
	}
	if c := s.text[at]; c < utf8.RuneSelf {
		return asciiClass(c), 1
	}
	r, size := utf8.DecodeRuneInString(s.text[at:])
	if r == halfSpace {
		if before, _ := utf8.DecodeLastRuneInString(s.text[:at]); isArabic(before) {
			return other, size
		}
	}
	return runeClass(r), size
}

func runeClass(r rune) class {
	switch {
	case isCommonHan(r), r >= 'ぁ' && r <= 'ゖ', r >= '가' && r <= '힣':
		return unspaced
	case r >= 'А' && r <= 'я', r >= 'à' && r <= 'ö': // the commonest letters need no table
		return lower
	case r == 'ʼ', r == 'ʻ', r == 'ʹ': // Unicode calls these apostrophes letters
		return other
	case r == '＿':
		return underscore
	case r == 'ﾞ', r == 'ﾟ', r >= 0x1160 && r <= 0x11ff, // half-width voicing marks, and Hangul in pieces
		r == '\u00ad', r == halfSpace, r == '\u200d', unicode.IsMark(r):
		return mark
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && r != '〇':
		return other
	case r >= 0xe00 && (r == 'ー' || r == 'ｰ' || unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	}
	return lower
}

func isCommonHan(r rune) bool { return r >= 0x4e00 && r <= 0x9fff }

// halfSpace parts a Persian word from its ending. In other scripts it only shapes letters.
const halfSpace = '\u200c'

func isArabic(r rune) bool { return r >= 0x600 && r <= 0x6ff }
