package analyze

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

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

// isPlainHan reports whether a word is all of characters that have one form only.
func isPlainHan(word string) bool {
	for _, r := range word {
		if !isCommonHan(r) {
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
	if isPlainHan(word) {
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
	if isASCII(word) || isPlainHan(word) {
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
		case '\u00ad', halfSpace, '\u200d', ' ', 'ـ': // the last only stretches a word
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
		case 'ی', 'ى', 'ې', 'ے': // Persian and Arabic keyboards give these letters different codes
			out.WriteRune('ي')
		case 'ک', 'ڪ':
			out.WriteRune('ك')
		case 'ة', 'ە', 'ہ':
			out.WriteRune('ه')
		case 'ٱ':
			out.WriteRune('ا')
		case '\u0901': // the two signs of a nasal vowel in Hindi
			out.WriteRune('\u0902')
		default:
			out.WriteRune(plainDigit(r))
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

// plainDigit returns 3 for ٣ or ३, and any other character as it is.
func plainDigit(r rune) rune {
	if r < utf8.RuneSelf || !unicode.IsDigit(r) {
		return r
	}
	zero := r // each script's digits are in a row
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

func isAccent(base, mark rune) bool {
	const nukta = '\u093c' // a dot below Hindi letters, which is often left out
	if unicode.Is(unicode.Cyrillic, base) {
		return mark == '\u0301' || base == 'е' // stress marks, and ё
	}
	return base < utf8.RuneSelf || mark == nukta || unicode.Is(unicode.Variation_Selector, mark) ||
		unicode.In(base, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew)
}
