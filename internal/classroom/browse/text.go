package browse

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	xunicode "golang.org/x/text/encoding/unicode"
)

// UTF8 returns a page's text. Its encoding is the one named by a byte order mark, by contentType
// or by a <meta> tag in the first 1,024 bytes. With none, it is UTF-8 if it can be, or else windows-1252.
func UTF8(body []byte, contentType string) []byte {
	encoding, name, _ := charset.DetermineEncoding(body, contentType)
	// Only the library's guess is returned as the bare charmap.
	if mayBeUTF8 := name == "utf-8" || encoding == charmap.Windows1252; !mayBeUTF8 || !utf8.Valid(body) {
		if name == "utf-8" {
			encoding = xunicode.UTF8 // the library's choice may let invalid bytes through
		}
		body, _ = encoding.NewDecoder().Bytes(body) // what it cannot read becomes U+FFFD
	}
	return bytes.TrimPrefix(body, []byte("\uFEFF"))
}

// appendText adds raw to the block that begins at text[start]. White space and control characters
// become single spaces, unless keepSpacing is set.
func appendText(text []byte, start int, raw []byte, keepSpacing bool) []byte {
	for _, r := range string(raw) {
		switch {
		case ' ' < r && r <= '~':
			text = append(text, byte(r))
		case isInvisible(r):
		case keepSpacing && (r == '\n' || r == '\t' || r == ' '):
			text = append(text, ' ')
		case !isBlank(r):
			text = utf8.AppendRune(text, r)
		case len(text) > start && text[len(text)-1] != ' ':
			text = append(text, ' ')
		}
	}
	return text
}

// isInvisible reports whether r is a hint that parts no words, such as a soft hyphen.
func isInvisible(r rune) bool {
	return r == 0 || r == '\u00ad' || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// unwrap takes out the line breaks that fall inside words, as they may in Japanese.
func unwrap(title []byte) []byte {
	var joined []byte
	var last rune // the last visible character, which ends at joined[end]
	end, broken := 0, false
	for _, r := range string(title) {
		if isInvisible(r) || isBlank(r) {
			joined, broken = utf8.AppendRune(joined, r), broken || r == '\n'
			continue
		}
		if broken && isUnspaced(last) && isUnspaced(r) {
			joined = joined[:end]
		}
		joined = utf8.AppendRune(joined, r)
		last, end, broken = r, len(joined), false
	}
	return joined
}

// isUnspaced reports whether r is a letter of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r == '〇' || r == 'ー' || r == 'ｰ' || unicode.IsLetter(r) &&
		unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func hasWord(text []byte) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
