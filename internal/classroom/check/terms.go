package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"websearch/internal/classroom/classic"
	"websearch/internal/classroom/classic/soup"
)

// termCause quotes the pieces of the page that the right term and the program's come from.
func (f *failure) termCause(d *difference) cause {
	page := f.want.pages[d.page]
	if page == nil {
		return cause{}
	}
	explanation := f.want.dialect.Explain(*page)
	want := leadingTerms(f.want.output[d.start:])
	got := leadingTerms(f.got.output[d.start:])
	var c cause
	if len(want) > 0 {
		c.wantFrom = quoteTerm(explanation, d.term)
	}
	for _, warning := range page.Warnings {
		c.notes = append(c.notes, clip(d.page)+": "+clip(warning))
	}

	skipped := countSkipped(want, got)
	piece, offset, ok := explanation.Term(d.term)
	if ok && d.got != "" && offset == piece.Starts[0] && skipped >= len(piece.Starts) {
		note := "The program leaves out that whole piece."
		if piece.Kind != soup.Text {
			note += fmt.Sprintf(" The words of %s are terms too.", piece.Kind)
		}
		c.notes = append(c.notes, note)
	}
	switch {
	case len(got) == 0:
	case skipped > 0:
		c.gotFrom = quoteTerm(explanation, d.term+skipped)
	default:
		c.gotFrom = quoteWord(explanation, page, got[0], d.term)
	}
	return c
}

// leadingTerms returns the terms with which output begins.
func leadingTerms(output []byte) []string {
	var terms []string
	for line := range strings.Lines(string(output)) {
		if !isTerm(line) {
			break
		}
		terms = append(terms, strings.TrimSpace(line))
	}
	return terms
}

// countSkipped returns how many of want must be dropped for got to go on rightly, or 0 if none will do.
func countSkipped(want, got []string) int {
	const convincing = 3 // terms in a row
	if len(got) == 0 {
		return len(want)
	}
	next := got[:min(len(got), convincing)]
	for i := 0; i+len(next) <= len(want); i++ {
		if slices.Equal(want[i:i+len(next)], next) {
			return i
		}
	}
	return 0
}

// quoteTerm shows the piece that holds term n, and says what it is.
func quoteTerm(explanation classic.Explanation, n int) string {
	piece, offset, ok := explanation.Term(n)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s: %s", piece.Kind, window(piece.Text, offset, pieceWidth))
}

// quoteWord shows where a wrong term may come from: its use nearest to term n, or else the markup.
func quoteWord(explanation classic.Explanation, page *classic.Page, word string, n int) string {
	nearest, i := -1, 0
	for term := range page.Terms {
		if string(term) == word && (nearest < 0 || i-n < n-nearest) {
			nearest = i
		}
		i++
	}
	if nearest >= 0 {
		return quoteTerm(explanation, nearest)
	}
	return quoteSource(page, word)
}

// quoteSource shows where text stands in a page's bytes, in any case, and not as a part of a longer word.
func quoteSource(page *classic.Page, text string) string {
	source, sought := lowerASCII(page.Body), lowerASCII([]byte(text))
	isLetter := func(i int) bool { return i >= 0 && i < len(source) && 'a' <= source[i] && source[i] <= 'z' }
	for at := 0; len(sought) > 0; at += len(sought) {
		found := bytes.Index(source[at:], sought)
		if found < 0 {
			break
		}
		at += found
		if !isLetter(at-1) && !isLetter(at+len(sought)) {
			return "the page's source: " + window(string(page.Body), at, pieceWidth)
		}
	}
	return ""
}

// lowerASCII keeps every byte at its offset, as bytes.ToLower does not.
func lowerASCII(text []byte) []byte {
	lower := bytes.Clone(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return lower
}
