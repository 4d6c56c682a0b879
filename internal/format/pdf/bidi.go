package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A glyph is a character, and how far along its line it begins.
type glyph struct {
	char rune
	x    float32
}

func isRightToLeft(r rune) bool {
	const firstHebrew = 0x590
	return r >= firstHebrew && unicode.IsLetter(r) && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana)
}

func (g glyph) runsLeft() bool { return isRightToLeft(g.char) }

// logicalText spells a line that has Hebrew or Arabic as it was typed. Whether PDFium turns its
// words or its letters round depends on what made the file, so their places decide.
func logicalText(glyphs []glyph) string {
	var words [][]glyph
	balance, start := 0, 0
	for i, g := range append(glyphs, glyph{char: ' '}) {
		switch {
		case unicode.IsSpace(g.char):
			if i > start {
				words = append(words, glyphs[start:i])
			}
			start = i + 1
		case g.runsLeft():
			balance++
		case unicode.IsLetter(g.char):
			balance--
		}
	}
	slices.SortStableFunc(words, func(a, b []glyph) int { return cmp.Compare(a[0].x, b[0].x) })
	lineRunsLeft := balance > 0
	if lineRunsLeft {
		slices.Reverse(words)
	}
	reverseRuns(words, func(a, b []glyph) bool { return opposes(a, lineRunsLeft) && opposes(b, lineRunsLeft) })

	var text strings.Builder
	for i, word := range words {
		if i > 0 {
			text.WriteByte(' ')
		}
		turnLetters(word)
		for _, g := range word {
			if !unicode.IsControl(g.char) {
				text.WriteRune(g.char)
			}
		}
	}
	return text.String()
}

// opposes reports whether a word runs against its line.
func opposes(word []glyph, lineRunsLeft bool) bool {
	hasLetter := slices.ContainsFunc(word, func(g glyph) bool { return unicode.IsLetter(g.char) })
	return hasLetter && slices.ContainsFunc(word, glyph.runsLeft) != lineRunsLeft
}

// turnLetters makes a word's letters run leftward. Those of a ligature share a place, and PDFium
// has them backward just when it has the word forward.
func turnLetters(word []glyph) {
	letters := slices.DeleteFunc(slices.Clone(word), func(g glyph) bool { return !g.runsLeft() })
	if len(letters) < 2 {
		return
	}
	if letters[0].x < letters[len(letters)-1].x {
		isPart := func(g glyph) bool { return g.runsLeft() || unicode.IsMark(g.char) }
		reverseRuns(word, func(a, b glyph) bool { return isPart(a) && isPart(b) })
	}
	reverseRuns(word, func(a, b glyph) bool { return a.x == b.x && a.runsLeft() && b.runsLeft() })
}

// reverseRuns reverses each run of neighbours that belong together.
func reverseRuns[T any](items []T, together func(a, b T) bool) {
	for start, end := 0, 1; start < len(items); start, end = end, end+1 {
		for end < len(items) && together(items[end-1], items[end]) {
			end++
		}
		slices.Reverse(items[start:end])
	}
}
