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
	"websearch/internal/query"
)

const (
	// Shorter words are one slip away from too many others.
	shortestTypo = 3
	// mostCorrections bounds the work: a query with more doubtful words than this has no typo to blame.
	mostCorrections = 8
)

// suggest returns the query with each word that no page has replaced by a likely one, or "".
func suggest(q *query.Query, m Matches, missing uint64) (string, error) {
	type doubt struct {
		term       string
		start, end int
	}
	var doubts []doubt
	var splitter analyze.Splitter
	for n, c := range m.Query().Clauses {
		if missing>>n&1 == 0 || c.Prefix {
			continue
		} else if c.Term != "" {
			doubts = append(doubts, doubt{c.Term, c.Start, c.End})
			continue
		}
		tokens, _ := splitter.Split(c.Text) // a phrase, any of whose words may be wrong
		for _, token := range tokens {
			if token.TakesPosition() {
				doubts = append(doubts, doubt{string(splitter.Term(token)), c.Start + int(token.Start), c.Start + int(token.End)})
			}
		}
	}
	doubts = slices.DeleteFunc(doubts, func(d doubt) bool {
		return utf8.RuneCountInString(d.term) < shortestTypo || !strings.ContainsFunc(d.term, unicode.IsLetter) || strings.ContainsFunc(d.term, doc.RunsOn)
	})
	slices.SortStableFunc(doubts, func(a, b doubt) int { return a.start - b.start })

	text, untouched := q.Text, len(q.Text)
	for _, d := range slices.Backward(doubts[:min(len(doubts), mostCorrections)]) {
		words, err := m.Near(d.term)
		if err != nil {
			return "", err
		}
		if word := likeliest(d.term, words); word != "" && d.end <= untouched {
			text, untouched = text[:d.start]+inCaseOf(text[d.start:d.end], word)+text[d.end:], d.start
		}
	}
	if text == q.Text {
		return "", nil
	}
	return text, nil
}

// likeliest returns the word that is fewest slips from a typo, and of those the commonest.
// It returns "" if the typo is a word itself.
func likeliest(typo string, words []Word) string {
	distance, slips, pages := NewSlips(typo), map[string]int{}, map[string]int{}
	for _, word := range words {
		if count, near := distance.To([]byte(analyze.Fold(word.Spelling))); near && word.Pages > 0 {
			slips[word.Spelling], pages[word.Spelling] = count, min(pages[word.Spelling]+word.Pages, CommonWord)
		}
	}
	if len(slips) == 0 {
		return ""
	}
	best := slices.MinFunc(slices.Collect(maps.Keys(slips)), func(a, b string) int {
		return cmp.Or(slips[a]-slips[b], pages[b]-pages[a], cmp.Compare(a, b))
	})
	if slips[best] == 0 {
		return ""
	}
	return best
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
