package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/index/terms"
	"websearch/internal/query"
	"websearch/internal/rank"
)

const (
	// Shorter words are one edit away from too many others, and inside too many.
	shortestTypo = 3
	// From this length a word may have two edits in it, though not in its first letter.
	shortestDoubleTypo = 7
	// A shorter number is an amount or a year, and no start of a longer one.
	shortestPartialNumber = 5
	// mostGuesses bounds the work: a query with more doubtful words than this has no typo to blame.
	mostGuesses = 8
)

// A guess is what may have been meant by some bytes of a query.
type guess struct {
	start, end int
	text       string
	isFallback bool // it may be searched for unasked
}

// guesses returns, in the query's order, what may have been meant by the missing clauses, and by the
// words that pages have only by their stem. For those marked for a fallback, wildcards come first.
func guesses(m Matches, clauses []rank.Clause, missing, fallback uint64) (all []guess, err error) {
	tried := 0
	for n := 0; n < len(clauses) && tried < mostGuesses; n++ {
		c := &clauses[n]
		isMissing := missing>>n&1 != 0
		if !isMissing && !c.StemOnly || c.Prefix || c.Suffix {
			continue
		}
		tried++
		mayFallBack := fallback>>n&1 != 0
		var own []guess
		if mayFallBack {
			own, err = widen(m, &c.Clause)
		}
		if own == nil && err == nil {
			own, err = correctClause(m, &c.Clause, isMissing)
		}
		if err != nil {
			return nil, err
		}
		for _, g := range own {
			g.isFallback = mayFallBack
			all = append(all, g)
		}
	}
	slices.SortStableFunc(all, func(a, b guess) int { return a.start - b.start })
	return all, nil
}

// widen returns a word as the start of a word, or else as a part of one, if some page has it so.
func widen(m Matches, c *query.Clause) ([]guess, error) {
	length := utf8.RuneCountInString(c.Term)
	if length < shortestTypo || analyze.IsNumber(c.Term) && length < shortestPartialNumber || strings.ContainsFunc(c.Term, doc.RunsOn) {
		return nil, nil
	}
	wildcard := query.Clause{Text: c.Text, Term: c.Term, Prefix: true}
	for _, wildcard.Suffix = range []bool{false, true} {
		found, err := m.HasWord(&wildcard)
		if found || err != nil {
			return []guess{{start: c.Start, end: c.End, text: wildcard.Label()}}, err
		}
	}
	return nil, nil
}

// correctClause corrects a clause's term or, failing that, the words of its phrase or its name.
func correctClause(m Matches, c *query.Clause, isMissing bool) (own []guess, err error) {
	mostEdits := 1
	if isMissing {
		mostEdits = terms.MaxEdits
	}
	word, err := correct(m, c.Term, mostEdits)
	if word != "" {
		return []guess{{start: c.Start, end: c.End, text: inCaseOf(c.Text, word)}}, nil
	}
	if err != nil || c.Width() == 1 {
		return nil, err
	}
	var splitter analyze.Splitter
	tokens, positions := splitter.Split(c.Text)
	for _, token := range tokens {
		start, end := int(token.Start), int(token.End)
		isExtension := int(token.Position) == positions-1 && strings.HasSuffix(c.Text[:start], ".")
		if !token.TakesPosition() || isExtension || token.Position >= mostGuesses {
			continue
		}
		word, err := correct(m, string(splitter.Term(token)), mostEdits)
		if err != nil {
			return nil, err
		}
		if word != "" {
			own = append(own, guess{start: c.Start + start, end: c.Start + end, text: inCaseOf(c.Text[start:end], word)})
		}
	}
	return own, nil
}

// correct returns the word that is fewest edits from a typo, and of those the commonest. It returns ""
// if there is none, or if the typo is a word itself. Each further edit takes far longer to look for.
func correct(m Matches, typo string, mostEdits int) (string, error) {
	length := utf8.RuneCountInString(typo)
	if length < shortestTypo || !strings.ContainsFunc(typo, unicode.IsLetter) || strings.ContainsFunc(typo, doc.RunsOn) {
		return "", nil
	}
	if length < shortestDoubleTypo {
		mostEdits = 1
	}
	for edits := 1; edits <= mostEdits; edits++ {
		words, err := m.Near(typo, edits)
		if err != nil {
			return "", err
		}
		pages := map[string]int{}
		for _, word := range words {
			if word.Pages > 0 && !analyze.IsExtensionTerm(word.Spelling) {
				pages[word.Spelling] = min(pages[word.Spelling]+word.Pages, CommonWord)
			}
		}
		spellings := slices.Collect(maps.Keys(pages))
		if slices.ContainsFunc(spellings, func(spelling string) bool { return analyze.Fold(spelling) == typo }) {
			return "", nil
		}
		if len(spellings) > 0 {
			return slices.MinFunc(spellings, func(a, b string) int { return cmp.Or(pages[b]-pages[a], cmp.Compare(a, b)) }), nil
		}
	}
	return "", nil
}

// withGuesses returns a query's text with guesses in place, or "" if there are none. Of those that
// overlap, the first is used.
func withGuesses(text string, all []guess) string {
	if len(all) == 0 {
		return ""
	}
	var out strings.Builder
	at := 0
	for _, g := range all {
		if g.start >= at {
			out.WriteString(text[at:g.start] + g.text)
			at = g.end
		}
	}
	return out.String() + text[at:]
}

// inCaseOf gives a word the capitals of the one that it corrects.
func inCaseOf(typed, word string) string {
	if first, _ := utf8.DecodeRuneInString(typed); !unicode.IsUpper(first) {
		return word
	} else if typed == strings.ToUpper(typed) {
		return strings.ToUpper(word)
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToTitle(first)) + word[size:]
}
