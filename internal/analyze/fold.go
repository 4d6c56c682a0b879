package analyze

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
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
	return runeClass(r), size
}

func runeClass(r rune) class {
	switch {
	case isCommonHan(r):
		return unspaced
	case r == '＿':
		return underscore
	case r == 'ﾞ', r == 'ﾟ', r >= 0x1160 && r <= 0x11ff, // half-width voicing marks, and Hangul in pieces
		r == '\u00ad', r == '\u200c', r == '\u200d', unicode.IsMark(r):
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

// A memo remembers what slow conversions made of words.
type memo map[string][]byte

const memoSize = 1 << 16

func (m *memo) add(word, converted string) []byte {
	if *m == nil || len(*m) >= memoSize {
		*m = memo{}
	}
	result := []byte(converted)
	(*m)[strings.Clone(word)] = result
	return result
}

func isASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func (s *Splitter) appendSpelled(spellings []byte, word string) []byte {
	if isASCII(word) {
		for i := range len(word) {
			c := word[i]
			if c-'A' < 26 {
				c |= 0x20
			}
			spellings = append(spellings, c)
		}
		return spellings
	}
	if r, size := utf8.DecodeRuneInString(word); size == len(word) && isCommonHan(r) {
		return append(spellings, word...)
	}
	spelling, ok := s.spelled[word]
	if !ok {
		spelling = s.spelled.add(word, spell(word))
	}
	return append(spellings, spelling...)
}

// spell removes the differences that are no matter of spelling: case, width and ligatures.
func spell(word string) string {
	spelling := strings.Map(func(r rune) rune {
		if r == '\u00ad' || r == ' ' || unicode.Is(unicode.Variation_Selector, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(word))
	if root, ok := strings.CutSuffix(spelling, "σ"); ok && root != "" {
		spelling = root + "ς"
	}
	return norm.NFC.String(spelling)
}

// Fold makes a term of a spelling, by removing the differences that people do not type, such as
// accents. Marks that make a different letter, as in й, ガ or Devanagari, stay.
func Fold(word string) string {
	if isASCII(word) {
		return word
	}
	var out strings.Builder
	var base rune
	for _, r := range cases.Fold().String(norm.NFKD.String(word)) {
		if unicode.Is(unicode.Mn, r) {
			if isAccent(base, r) {
				continue
			}
		} else {
			base = r
		}
		switch r {
		case '\u00ad', '\u200c', '\u200d', ' ':
		case 'æ':
			out.WriteString("ae")
		case 'œ':
			out.WriteString("oe")
		case 'ø':
			out.WriteByte('o')
		case 'ł':
			out.WriteByte('l')
		case 'đ':
			out.WriteByte('d')
		case 'ı':
			out.WriteByte('i')
		default:
			out.WriteRune(r)
		}
	}
	if out.Len() == 0 {
		return word
	}
	term := norm.NFC.String(out.String())
	return term[:cutAt(term)]
}

// cutAt returns how much of a word fits in MaxTerm.
func cutAt[T string | []byte](word T) int {
	if len(word) <= MaxTerm {
		return len(word)
	}
	end := MaxTerm
	for !utf8.RuneStart(word[end]) {
		end--
	}
	return end
}

func isAccent(base, mark rune) bool {
	if unicode.Is(unicode.Cyrillic, base) {
		return mark == '\u0301' || base == 'е' // stress marks, and ё
	}
	return base < utf8.RuneSelf || unicode.Is(unicode.Variation_Selector, mark) ||
		unicode.In(base, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew)
}

// RunsOn reports whether a character's script has no spaces between words. Korean has them,
// though writers differ on where.
func RunsOn(r rune) bool {
	return r >= utf8.RuneSelf && runeClass(r) == unspaced && !unicode.Is(unicode.Hangul, r)
}

// spaceParts reports whether spaces alone stand between the character here and another that runs on.
func (s *Splitter) spaceParts(start, end int) bool {
	this, _ := utf8.DecodeRuneInString(s.text[start:])
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(s.text[end:], " \t"))
	return RunsOn(this) && RunsOn(next)
}
