package doc

import (
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The radicals are in two blocks of Unicode. Normalization knows only the second.
const (
	firstRadical       = '\u2e80'
	firstKangxiRadical = '\u2f00'
	lastRadical        = '\u2fd5'
)

// ideographs has a character for each radical of the first block, from Unicode's property
// Equivalent_Unified_Ideograph. A radical with no equivalent stands for itself.
var ideographs = []rune("⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母" +
	"民氵氺灬爫爫丬牛犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹" +
	"艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠" +
	"饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟")

// Unified returns the Han character that a radical looks like, and any other character as it is.
// Fonts draw both with one glyph, so text that has been through a PDF often has the radical.
func Unified(r rune) rune {
	if r < firstRadical || r > lastRadical {
		return r
	}
	if r >= firstKangxiRadical {
		ideograph, _ := utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
		return ideograph
	}
	if place := int(r - firstRadical); place < len(ideographs) {
		return ideographs[place]
	}
	return r
}
