package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) }

// compoundAt returns the letters on both sides of a hyphen between two texts.
func compoundAt(before, after string) string {
	before = before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
	if end := strings.IndexFunc(after, isNotLetter); end >= 0 {
		after = after[:end]
	}
	return strings.ToLower(before + "-" + after)
}

// compoundsOf returns the words that a document writes with a hyphen inside a line.
func compoundsOf(pages [][]line) map[string]bool {
	compounds := map[string]bool{}
	for _, lines := range pages {
		for _, l := range lines {
			for before, after, found := strings.Cut(l.Text, "-"); found; before, after, found = strings.Cut(after, "-") {
				compounds[compoundAt(before, after)] = true
			}
		}
	}
	return compounds
}

// hyphenBetween returns the hyphen that ended a line if it belongs to the word, as in "well-known"
// and "anti-Stokes", and otherwise nothing.
func (c *composer) hyphenBetween(before, after string) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	if !unicode.IsLetter(last) || !unicode.IsLetter(first) || unicode.IsLower(last) && unicode.IsUpper(first) ||
		c.compounds[compoundAt(before, after)] {
		return "-"
	}
	return ""
}

// finishWord moves the rest of a word that is broken at the foot of a page back from the next.
func (c *composer) finishWord(page, next []line) {
	if len(page) == 0 || len(next) == 0 {
		return
	}
	last := &page[len(page)-1]
	start, endsInHyphen := strings.CutSuffix(last.Text, "-")
	first, _ := utf8.DecodeRuneInString(next[0].Text)
	if (endsInHyphen || last.Hyphen) && unicode.IsLower(first) {
		word, rest, _ := strings.Cut(next[0].Text, " ")
		last.Text, last.Hyphen, next[0].Text = start+c.hyphenBetween(start, word)+word, false, rest
	}
}
