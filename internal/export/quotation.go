package export

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// What speaks for a block that has a quotation's letters, from the least to the most.
const (
	hasLetters = 1 << iota
	isContent
	hasSameCase
	hasWholeWords
	hasNothingElse // a quotation is short only when its block is
	hasContext
)

// findQuotation returns the block that a text fragment quotes, or -1. Its directive is
// text=[before-,]start[,end][,-after].
func findQuotation(blocks []doc.Block, directive string) int {
	directive, _, _ = strings.Cut(directive, "&")
	directive, isText := strings.CutPrefix(directive, "text=")
	var before, after string
	terms := strings.Split(directive, ",")
	if text, ok := strings.CutSuffix(terms[0], "-"); ok && len(terms) > 1 {
		before, terms = text, terms[1:]
	}
	if text, ok := strings.CutPrefix(terms[len(terms)-1], "-"); ok && len(terms) == 2 {
		after = text
	}
	start := weburl.Unescape(terms[0])
	wanted, inContext := squeezed(start), squeezed(weburl.Unescape(before+terms[0]+after))
	if !isText || wanted == "" {
		return -1
	}
	best, bestScore := -1, 0
	for i := range blocks {
		text := squeezed(blocks[i].Text)
		if !strings.Contains(text, wanted) {
			continue
		}
		score := hasLetters
		for merit, has := range map[int]bool{
			isContent:      blocks[i].Role == doc.Content,
			hasSameCase:    strings.Contains(blocks[i].Text, start),
			hasWholeWords:  containsWords(strings.ToLower(blocks[i].Text), strings.ToLower(start)),
			hasNothingElse: text == wanted,
			hasContext:     strings.Contains(text, inContext),
		} {
			if has {
				score += merit
			}
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// squeezed drops all in which a browser's text may differ from ours: case, spaces, and the signs
// of raised and lowered text.
func squeezed(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '^' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// containsWords reports whether words stand in a text with no letter or digit on either side.
func containsWords(text, words string) bool {
	for {
		before, after, found := strings.Cut(text, words)
		if !found {
			return false
		}
		if !isAlphanumeric(lastRune(before)) && !isAlphanumeric(firstRune(after)) {
			return true
		}
		_, size := utf8.DecodeRuneInString(words)
		text = text[len(before)+size:]
	}
}
