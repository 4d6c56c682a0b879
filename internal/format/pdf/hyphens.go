package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These begin or end English compounds far more often than they do solid words.
var (
	compoundHeads = []string{
		"well", "self", "half", "long", "short", "high", "low", "full", "open", "cross", "first", "second", "third",
		"two", "three", "four", "five", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
	}
	compoundTails = []string{
		"based", "known", "free", "related", "specific", "friendly", "oriented", "driven", "term", "level", "scale",
		"year", "called", "defined", "only", "owned", "made", "style",
	}
	// endings are what a word that begins like a compound may end in, as "longest" and "openly" do.
	endings = []string{"er", "ers", "est", "ing", "ings", "ly", "ness", "ed", "es", "en", "ish", "less", "ary", "teen", "teenth"}
	// conjunctions follow a hyphen that waits for a later word, as in "pre- and post-war".
	conjunctions = []string{"and", "or", "und", "oder"}
)

// A vocabulary is how a document spells its words where no line's end breaks them, in lower case.
type vocabulary struct {
	words     map[string]bool
	compounds map[[2]string]bool // the letters on both sides of a hyphen
	heads     map[string]bool    // the first of those

	// hyphenates is whether the document breaks words. Word processors break lines only at hyphens.
	hyphenates bool
}

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) }

func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
}

func lastWord(text string) string {
	return text[len(strings.TrimRightFunc(text, unicode.IsLetter)):]
}

func vocabularyOf(pages [][]line) *vocabulary {
	v := &vocabulary{words: map[string]bool{}, compounds: map[[2]string]bool{}, heads: map[string]bool{}}
	var breaks [][2]string
	var previous line
	for _, lines := range pages {
		for _, l := range lines {
			whole := strings.ToLower(l.Text)
			if previous.Hyphen {
				breaks = append(breaks, [2]string{strings.ToLower(lastWord(previous.Text)), firstWord(whole)})
			}
			if previous.Hyphen || l.Initial != "" {
				whole = strings.TrimLeftFunc(whole, unicode.IsLetter)
			}
			if l.Hyphen {
				whole = strings.TrimRightFunc(whole, unicode.IsLetter)
			}
			v.add(whole)
			previous = l
		}
	}
	solid, hyphenated := 0, 0
	for _, halves := range breaks {
		if v.compounds[halves] {
			hyphenated++
		} else if v.words[halves[0]+halves[1]] {
			solid++
		}
	}
	v.hyphenates = solid > 0 || hyphenated < 2
	return v
}

func (v *vocabulary) add(text string) {
	for word := range strings.FieldsFuncSeq(text, isNotLetter) {
		v.words[word] = true
	}
	for {
		before, after, found := strings.Cut(text, "-")
		if !found {
			return
		}
		if head, tail := lastWord(before), firstWord(after); head != "" && tail != "" {
			v.compounds[[2]string{head, tail}] = true
			v.heads[head] = true
		}
		text = after
	}
}

// settleHyphens gives a joint to each line that ends in a hyphen.
func (v *vocabulary) settleHyphens(pages [][]line) {
	for _, lines := range pages {
		for i := range lines {
			if lines[i].Hyphen && i+1 < len(lines) {
				lines[i].joint = v.hyphenBetween(lines[i].Text, lines[i+1].Text)
			}
		}
	}
}

// hyphenBetween returns the hyphen that ended a line if it belongs to the word, as in "well-known"
// and "anti-Stokes", and otherwise nothing. The document's own spelling decides where it can.
func (v *vocabulary) hyphenBetween(before, after string) string {
	head, tail := lastWord(before), firstWord(after)
	last, _ := utf8.DecodeLastRuneInString(head)
	first, _ := utf8.DecodeRuneInString(tail)
	isInCompound := strings.HasSuffix(before, "-"+head) || strings.HasPrefix(after, tail+"-")
	head, tail = strings.ToLower(head), strings.ToLower(tail)
	switch next, _ := utf8.DecodeRuneInString(after); {
	case tail == "" && !unicode.IsDigit(next):
		return "- "
	case head == "" || tail == "" || v.compounds[[2]string{head, tail}]:
		return "-"
	case v.words[head+tail]:
		return ""
	case slices.Contains(conjunctions, tail) && !isInCompound:
		return "- "
	case unicode.IsUpper(first) != unicode.IsUpper(last) || !v.hyphenates || v.isLikeCompound(head, tail, isInCompound):
		return "-"
	}
	return ""
}

// isLikeCompound guesses about a word that the document has nowhere else.
func (v *vocabulary) isLikeCompound(head, tail string, isInCompound bool) bool {
	const leastLetters = 4 // shorter words are often syllables too
	headLetters, tailLetters := utf8.RuneCountInString(head), utf8.RuneCountInString(tail)
	isLong := min(headLetters, tailLetters) >= leastLetters
	switch {
	case slices.Contains(endings, tail):
		return false
	case headLetters == 1 || slices.Contains(compoundHeads, head): // no typesetter breaks a word after one letter
		return true
	case slices.Contains(compoundTails, tail):
		return headLetters >= leastLetters || v.words[head]
	case isInCompound:
		return !isLong || v.words[head] || v.words[tail]
	}
	return isLong && v.heads[head] && v.words[tail]
}

// finishWord moves the rest of a word that is broken at the foot of a page back from the next.
func (v *vocabulary) finishWord(last, next *line) {
	if last.Hyphen {
		word, rest, _ := strings.Cut(next.Text, " ")
		last.Text += v.hyphenBetween(last.Text, word) + word
		last.Hyphen, next.Text = false, rest
	}
}
