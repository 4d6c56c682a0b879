package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// initialSize is how many times larger than its text a dropped capital is, at least.
	initialSize = 1.7
	// mostInitials bounds the capitals of one page whose lines are looked for.
	mostInitials = 50
)

// isCapital allows for an opening quotation mark, and for the apostrophe of "L'".
func isCapital(text string) bool {
	letter := strings.TrimFunc(text, unicode.IsPunct)
	first, size := utf8.DecodeRuneInString(letter)
	return size == len(letter) && unicode.IsUpper(first) && !strings.HasSuffix(text, ".")
}

// isInitial reports whether the text of a word may be a dropped capital, given the word after it.
func isInitial(text []byte, w, next word) bool {
	return w.em >= initialSize*next.em && isCapital(string(text))
}

// withInitials gives each dropped capital to the line that it begins, wherever it was drawn.
func withInitials(cells []cell) []cell {
	tried := 0
	for i, capital := range cells {
		if !isCapital(capital.Text) || tried == mostInitials {
			continue
		}
		tried++
		var beside []*cell
		for j := range cells {
			if cells[j].isBeside(capital) {
				beside = append(beside, &cells[j])
			}
		}
		isRaised := len(beside) == 1 && beside[0].Left-capital.Right < leastSpace*capital.em
		if len(beside) < 2 && !isRaised {
			continue
		}
		slices.SortFunc(beside, func(a, b *cell) int { return int(a.Y - b.Y) })
		first := beside[0]
		first.Initial, cells[i].Text = capital.Text, ""
		if !isRaised && first.Left-beside[1].Left > leastSpace*first.em { // the capital is a word
			first.Initial += " "
		}
	}
	return slices.DeleteFunc(cells, func(c cell) bool { return c.Text == "" })
}

// isBeside reports whether a line begins just after a much larger letter, and within its height.
func (c cell) isBeside(capital cell) bool {
	const capitalHeight, mostGap = 0.75, 1.5 // in ems
	gap := c.Left - capital.Right
	return c.Text != "" && c.along == capital.along && capital.em >= initialSize*c.em &&
		gap > -capital.em/3 && gap < mostGap*c.em &&
		c.Y < capital.Y+c.em*mostShift && c.Y > capital.Y-capitalHeight*capital.em
}

// joinInitials puts each dropped capital into its line's text.
func joinInitials(pages [][]line, words *vocabulary) {
	for _, lines := range pages {
		for i, l := range lines {
			if l.Initial != "" && words.standsAlone(l.Initial, firstWord(l.Text)) {
				lines[i].Text = l.Initial + " " + l.Text
			} else {
				lines[i].Text = l.Initial + l.Text
			}
		}
	}
}

// standsAlone reports whether a dropped capital is no part of the letters after it, as in "A heron"
// or in the "H" over a glossary's "heron".
func (v *vocabulary) standsAlone(capital, rest string) bool {
	const oneLetterWords = "aioeyàé"
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	isCapitalized := unicode.IsUpper(first) && unicode.IsLower(second)
	if strings.HasSuffix(capital, "'") || strings.HasSuffix(capital, "’") {
		return false
	}
	capital, rest = strings.ToLower(strings.TrimFunc(capital, isNotLetter)), strings.ToLower(rest)
	mayBeAlone := strings.Contains(oneLetterWords, capital) && v.words[rest] || strings.HasPrefix(rest, capital)
	return isCapitalized || mayBeAlone && !v.words[capital+rest]
}
