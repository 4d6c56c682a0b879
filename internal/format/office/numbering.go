package office

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"websearch/internal/format/numeral"
)

const (
	maxLevels = 10
	// longestPattern is far above "Article %1, section %2". A pattern is written once for each item.
	longestPattern = 200
)

// A marker is what stands before an item or a heading. The zero value is a bullet.
type marker struct {
	number int
	label  string // as it is shown
}

// isPlain reports whether a list that counts 1, 2, 3 shows the same.
func (m marker) isPlain() bool { return strings.TrimSuffix(m.label, ".") == strconv.Itoa(m.number) }

// A numbering is a list's style, with how far it has counted.
type numbering struct {
	levels [maxLevels]listLevel
	count  *counters // shared with the lists that it continues
}

// A listLevel says how one level is numbered. The zero value has bullets.
type listLevel struct {
	start   int
	system  string // by its name in Word, or its first numeral in OpenDocument
	pattern string // such as "%1.%2", with a level's number in each place
	isLegal bool   // it shows the numbers of all levels in digits
	goesOn  bool   // it does not begin again below a new item of the level above
}

// counters holds how many items each level has had.
type counters [maxLevels]int

// next counts an item. The levels below it begin again, and any above it that have had no item count as begun.
func (n *numbering) next(level int) marker {
	for i := range n.count {
		switch {
		case i < level && strings.Contains(n.levels[level].pattern, place(i)) && n.count[i] == 0, i == level:
			n.count[i]++
		case i > level && !n.levels[i].goesOn:
			n.count[i] = 0
		}
	}
	own := n.levels[level]
	if len(own.pattern) > longestPattern {
		own.pattern = place(level) + "."
	}
	label := own.pattern
	for i := level; i >= 0; i-- {
		system := n.levels[i].system
		if own.isLegal {
			system = "decimal"
		}
		label = strings.ReplaceAll(label, place(i), inSystem(n.levels[i].start+n.count[i]-1, system))
	}
	return marker{own.start + n.count[level] - 1, strings.TrimSpace(label)}
}

// place returns what stands for a level's number in a pattern.
func place(level int) string { return "%" + strconv.Itoa(level+1) }

func inSystem(n int, system string) string {
	const cyrillic, circled = "абвгдежзиклмнопрстуфхцчшщыэюя", 20
	first, _, _ := strings.Cut(system, ",") // LibreOffice writes "一, 二, 三, ..."
	switch first {
	case "none", "bullet":
		return ""
	case "lowerLetter":
		return numeral.Repeated(n, numeral.Latin)
	case "upperLetter":
		return strings.ToUpper(numeral.Repeated(n, numeral.Latin))
	case "lowerRoman":
		return numeral.Roman(n)
	case "upperRoman":
		return strings.ToUpper(numeral.Roman(n))
	case "decimalZero", "01":
		return fmt.Sprintf("%02d", n)
	case "ordinal":
		return ordinal(n)
	case "cardinalText":
		return nthWord(n, "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve")
	case "ordinalText":
		return nthWord(n, "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth")
	case "russianLower", "а":
		return numeral.Repeated(n, cyrillic)
	case "russianUpper", "А":
		return strings.ToUpper(numeral.Repeated(n, cyrillic))
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting", "taiwaneseCountingThousand", "ideographDigital", "一":
		return numeral.Han(n)
	case "ideographTraditional", "甲":
		return numeral.Repeated(n, "甲乙丙丁戊己庚辛壬癸")
	case "aiueo", "aiueoFullWidth", "ア":
		return numeral.Repeated(n, "アイウエオカキクケコサシスセソタチツテトナニヌネノ")
	case "ganada", "가":
		return numeral.Repeated(n, "가나다라마바사아자차카타파하")
	case "decimalEnclosedCircle", "decimalEnclosedCircleChinese", "①":
		if n >= 1 && n <= circled {
			return string('①' + rune(n-1))
		}
	}
	return numeral.InSystem(n, first)
}

func ordinal(n int) string {
	ending := "th"
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		ending = [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + ending
}

func nthWord(n int, list string) string { return cmp.Or(nthOf(list, n-1), strconv.Itoa(n)) }
