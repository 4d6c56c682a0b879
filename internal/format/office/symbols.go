package office

import (
	"strings"
	"unicode/utf8"
)

// A symbolFont draws other characters than the ones that it is given: in Symbol, "m" is μ.
type symbolFont uint8

const (
	textFont symbolFont = iota
	symbol
	wingdings
	wingdings2
	otherDingbats
)

// privateBase is added to a symbol font's codes, to keep them apart from real characters.
const privateBase = 0xF000

// The characters of Symbol, from 0x20 and from 0xA0.
const (
	symbolLow  = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	symbolHigh = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)

// The dingbats that carry meaning, each after its code in Latin-1.
const (
	wingdingsPairs  = "(☎*✉C👍D👎F☞J☺K😐L☹l●m○n■o□q❑u◆v❖x☒§▪¨☐«★Ø➢ß←à→á↑â↓ç←è→é↑ê↓ï⇦ð⇨ñ⇧ò⇩ó⬄û✗ü✓ý☒þ☑"
	wingdings2Pairs = "O✗P✓Q☒R☑S☒T☒£☐"
)

func fontNamed(name string) symbolFont {
	switch strings.ToLower(strings.Trim(name, "' ")) {
	case "symbol", "symbol mt", "symbolmt", "symbol1":
		return symbol
	case "wingdings", "wingdings1":
		return wingdings
	case "wingdings 2":
		return wingdings2
	case "wingdings 3", "webdings":
		return otherDingbats
	}
	return textFont
}

// shows returns what a font draws for a text. Words in a font of dingbats are left to be found.
func (f symbolFont) shows(text string) string {
	if f == textFont {
		return text
	}
	if f != symbol && utf8.RuneCountInString(strings.TrimSpace(text)) > 1 {
		return f.showsPrivate(text)
	}
	return strings.Map(f.character, text)
}

// showsPrivate is shows for a font that draws only the private codes.
func (f symbolFont) showsPrivate(text string) string {
	return strings.Map(func(r rune) rune {
		if r&^0xFF != privateBase {
			return r
		}
		return f.character(r)
	}, text)
}

func (f symbolFont) character(r rune) rune {
	code := r
	if r&^0xFF == privateBase {
		code -= privateBase
	}
	switch {
	case code > 0xFF, code <= ' ', f == textFont:
		return code
	case f == symbol && code < 0x7F:
		return runeNumber(symbolLow, code-' ')
	case f == symbol && r != '\u00a0':
		return runeNumber(symbolHigh, code-0xA0)
	case f == symbol:
		return r
	}
	pairs := map[symbolFont]string{wingdings: wingdingsPairs, wingdings2: wingdings2Pairs}[f]
	if _, after, found := strings.Cut(pairs, string(code)); found {
		return runeNumber(after, 0)
	}
	if r == code {
		return r
	}
	return '▪'
}

func runeNumber(text string, n rune) rune {
	for _, r := range text {
		if n == 0 {
			return r
		}
		n--
	}
	return ' '
}
