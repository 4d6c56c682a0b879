package doc

import (
	"bytes"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// appendText adds raw to text[start:] as a browser would show it: white space is collapsed
// unless keepSpacing is set, and invisible hints such as soft hyphens are dropped. Control
// characters become spaces, so stored text is safe to print.
func appendText[T string | []byte](text []byte, start int, raw T, keepSpacing bool) []byte {
	before := len(text)
	for i := 0; i < len(raw); {
		afterSpace := len(text) == start || text[len(text)-1] <= ' '
		if run := plainRun(raw[i:], afterSpace, keepSpacing); run > 0 {
			text = append(text, raw[i:i+run]...)
			if i += run; i == len(raw) {
				break
			}
		}
		r, size := runeAt(raw, i)
		i += size
		switch {
		case r == '\r' && i < len(raw) && raw[i] == '\n':
		case r == 0, IsInvisible(r):
		case keepSpacing && (r == '\n' || r == '\t' || r == ' '):
			text = append(text, byte(r))
		case keepSpacing && r == '\r':
			text = append(text, '\n')
		case r == '\n' && wrapsInWord(bytes.TrimSuffix(text[start:], []byte(" ")), raw[i:]):
			if len(text) > before { // a span may have ended after an earlier space
				text = bytes.TrimSuffix(text, []byte(" "))
			}
			for i < len(raw) && (raw[i] == ' ' || raw[i] == '\t') {
				i++
			}
		case r <= '\u00a0' || unicode.IsSpace(r):
			if last := len(text) - 1; keepSpacing || last >= start && text[last] != ' ' && text[last] != '\n' {
				text = append(text, ' ')
			}
		default:
			text = utf8.AppendRune(text, Unified(r))
		}
	}
	return text
}

// plainRun returns the length of the start of raw that needs no change: printable ASCII, with no
// space after another unless spacing is kept. Nearly all of a page is such runs, so they are
// checked eight bytes at a time.
func plainRun[T string | []byte](raw T, afterSpace, keepSpacing bool) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	var lastSpace uint64 // the high bit of a byte
	if afterSpace {
		lastSpace = 0x80
	}
	i := 0
	for ; i+8 <= len(raw); i += 8 {
		c := raw[i : i+8]
		word := uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
			uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
		// Adding 0x80-n sets the high bit of each ASCII byte that is n or more.
		stops := (word | (word + ones) | ^(word + (0x80-' ')*ones)) & highBits
		spaces := ^(word + (0x80-'!')*ones) & highBits
		if !keepSpacing {
			stops |= spaces & (spaces<<8 | lastSpace)
		}
		if stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
		lastSpace = spaces >> 56
	}
	for afterSpace = lastSpace != 0; i < len(raw); i++ {
		c := raw[i]
		if c < ' ' || c > '~' || c == ' ' && afterSpace && !keepSpacing {
			break
		}
		afterSpace = c == ' '
	}
	return i
}

// isLine reports whether text is sure to be one that Line would not change.
func isLine(text string) bool {
	return plainRun(text, true, false) == len(text) && !strings.HasSuffix(text, " ")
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
	return r >= '一' && r <= '鿿' || r >= 0xe00 && (r == 'ー' || r == 'ｰ' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Line returns any text as one trimmed line that is safe to print, as a title must be.
func Line[T string | []byte](raw T) string {
	var buffer [256]byte
	return strings.TrimSuffix(string(appendText(buffer[:0], 0, raw, false)), " ")
}

// ShortLine is Line, cut to the length of a block, for a title or a description of any size.
func ShortLine[T string | []byte](raw T) string {
	line := Line(raw)
	if len(line) > 2*longBlock {
		return Line(line[:cutPoint(line)])
	}
	return line
}

// HasWord reports whether text has a letter or a digit.
func HasWord[T string | []byte](text T) bool {
	for i := 0; i < len(text); {
		r, size := runeAt(text, i)
		if isWordy(r) {
			return true
		}
		i += size
	}
	return false
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
