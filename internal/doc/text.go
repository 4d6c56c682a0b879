package doc

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// appendText adds raw to text[start:] as a browser would show it: white space is collapsed
// unless keepSpacing is set, and invisible hints such as soft hyphens are dropped. Control
// characters become spaces, so stored text is safe to print.
func appendText[T string | []byte](text []byte, start int, raw T, keepSpacing bool) []byte {
	for i := 0; i < len(raw); {
		run := i
		for run < len(raw) && raw[run] > ' ' && raw[run] < 0x7f {
			run++
			if run+1 < len(raw) && raw[run] == ' ' && raw[run+1] > ' ' {
				run++
			}
		}
		if run > i {
			text = append(text, raw[i:run]...)
			i = run
			continue
		}
		r, size := runeAt(raw, i)
		i += size
		switch {
		case r == '\r' && i < len(raw) && raw[i] == '\n':
		case r == 0, IsInvisible(r):
		case keepSpacing && (r == '\n' || r == '\t' || r == ' '):
			text = append(text, byte(r))
		case r == '\n' && wrapsInWord(text[start:], raw[i:]):
			for i < len(raw) && (raw[i] == ' ' || raw[i] == '\t') {
				i++
			}
		case r <= '\u00a0' || unicode.IsSpace(r):
			if last := len(text) - 1; keepSpacing || last >= start && text[last] != ' ' && text[last] != '\n' {
				text = append(text, ' ')
			}
		default:
			text = utf8.AppendRune(text, r)
		}
	}
	return text
}

func runeAt[T string | []byte](raw T, i int) (rune, int) {
	if raw[i] < utf8.RuneSelf {
		return rune(raw[i]), 1
	}
	return utf8.DecodeRuneInString(string(raw[i:min(i+utf8.UTFMax, len(raw))]))
}

// IsInvisible reports whether a character is only a hint, such as a soft hyphen. Those are
// dropped from pages and queries alike.
func IsInvisible(r rune) bool {
	return r == '\u00ad' || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

// wrapsInWord reports whether a line's end between two texts stands for nothing, as in Japanese.
func wrapsInWord[T string | []byte](before []byte, after T) bool {
	if last, _ := utf8.DecodeLastRune(before); !RunsOn(last) {
		return false
	}
	for i := range len(after) {
		if after[i] != ' ' && after[i] != '\t' {
			next, _ := runeAt(after, i)
			return RunsOn(next)
		}
	}
	return true // the next line is in another piece of text, most often of the same script
}

// RunsOn reports whether a character's script has no spaces between words. Korean has them,
// though writers differ on where.
func RunsOn(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || r == 'ｰ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Line returns any text as one trimmed line that is safe to print, as a title must be.
func Line[T string | []byte](raw T) string {
	var buffer [256]byte
	return strings.TrimSuffix(string(appendText(buffer[:0], 0, raw, false)), " ")
}

// HasWord reports whether text has a letter or a digit.
func HasWord[T string | []byte](text T) bool {
	for _, r := range string(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return true
		}
	}
	return false
}
