package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/analyze"
)

// Role is what a clause asks of a page.
type Role uint8

// The roles.
const (
	Wanted   Role = iota // a typed word
	Required             // a quoted phrase or title:word
	Optional             // adds to the score only: "dry-run" beside its two words
	Excluded             // NOT
)

// A Clause is one thing to look for. A page has it if it has Term, Sequence or one of Variants.
type Clause struct {
	Role       Role
	Text       string // as typed
	Start, End int    // where Text is in Query.Text
	Position   int    // of its first word in Query.Words, where it first stands
	Count      int    // how many times the query has it

	Term     string // folded; empty for a phrase
	Spelling string // of Term, as typed
	Accents  string // if there are any, a page must spell Term with one of these letters
	Sequence []Slot // the words of a phrase, or the parts of an identifier
	// Variants are other ways to write it, such as 12,480 for 12480. They have no variants, role or place of their own.
	Variants []Clause

	Stemmed  bool // other forms of Term match too
	Prefix   bool // so does any term that begins with Term
	Suffix   bool // or ends with it; with both, any that has it
	Split    bool // so do words in a row that make Term together; see IsPiece
	Compound bool // Term itself does not match, but the compound nouns that have it do
	Pair     bool // Term is two characters of a script without spaces, and may well be no word
	Signed   bool // a flag or a tag, which its bare words are a poor match for
	Title    bool // only the title counts
	Quoted   bool // nothing else may be searched for in its place
	Minor    bool // a poor match for the word that it lies in: it finds pages, which come after that word's
}

// A Slot is a folded term at an offset from the start of its sequence. The humps of a camelCase
// word share an offset.
type Slot struct {
	Term   string
	Offset int32
	Pair   bool // it takes two positions
}

// IsTyped reports whether the clause is one of the user's own, and not more evidence for one.
func (c *Clause) IsTyped() bool { return c.Role != Optional && !c.Minor }

// Ways yields the clause, and then each of its variants.
func (c *Clause) Ways(yield func(*Clause) bool) {
	for i, more := 0, yield(c); more && i < len(c.Variants); i++ {
		more = yield(&c.Variants[i])
	}
}

// Label returns the clause as it would be typed on its own.
func (c *Clause) Label() string {
	label := c.Text
	if c.Prefix {
		label += "*"
	}
	if c.Suffix {
		label = "*" + label
	}
	if c.Title {
		label = "title:" + label
	}
	return label
}

// Accepts reports whether a folded word of some language matches the clause's Term, whatever its stem.
func (c *Clause) Accepts(lang, word string) bool {
	switch {
	case c.Compound:
		return strings.Contains(word, c.Term[:analyze.ShortestCompoundPart]) && analyze.NewCompoundPart(lang, c.Term).IsIn(word)
	case word == c.Term:
		return true
	case !c.Suffix:
		return c.Prefix && strings.HasPrefix(word, c.Term)
	case analyze.IsExtensionTerm(word):
		return false
	case c.Prefix:
		return strings.Contains(word, c.Term)
	}
	return strings.HasSuffix(word, c.Term)
}

// AcceptsSpelling reports whether a spelling of Term has the accents that the clause asks for.
func (c *Clause) AcceptsSpelling(spelling string) bool {
	return c.Accents == "" || strings.ContainsAny(spelling, c.Accents)
}

// Width returns how many positions a clause takes.
func (c *Clause) Width() int32 {
	last := Slot{Pair: c.Pair}
	if len(c.Sequence) > 0 {
		last = c.Sequence[len(c.Sequence)-1]
	}
	if last.Pair {
		return last.Offset + 2
	}
	return last.Offset + 1
}

const (
	shortestPiece = 3 // letters of a word that is written apart
	shortestSplit = 5 // bytes of a code that is
	longestSplit  = 40
)

// MaySplit reports whether a word is worth setting Split for, if few pages have it whole.
func (c *Clause) MaySplit() bool {
	return c.Stemmed && !c.Split && !c.Pair && len(c.Term) >= shortestSplit && len(c.Term) <= longestSplit && !analyze.IsNumber(c.Term)
}

// IsPiece reports whether Term[from:to] may be a word of its own where Term is written apart. A
// long number breaks anywhere, a code between its letters and digits, and a word into words.
func (c *Clause) IsPiece(from, to int) bool {
	term := c.Term
	if to-from == len(term) || to < len(term) && !utf8.RuneStart(term[to]) {
		return false
	}
	if isLongNumber(term) {
		// A digit stands alone only among the first, as an area code does, or as the last. Those lists are long.
		const lastAlone = 3
		return to-from > 1 || from <= lastAlone || to == len(term)
	}
	isSeam := func(at int) bool { return at == 0 || at == len(term) || isDigit(term[at-1]) != isDigit(term[at]) }
	if isSeam(from) && isSeam(to) {
		return true
	}
	piece := term[from:to]
	hasWhole := func(at int) bool { return isSeam(at) || !isDigit(term[at]) }
	leavesEnough := isSeam(to) || utf8.RuneCountInString(term[to:]) >= shortestPiece
	return hasWhole(from) && hasWhole(to) && leavesEnough && utf8.RuneCountInString(piece) >= shortestPiece &&
		!analyze.IsSmallWord(analyze.English, piece)
}

// SplitOver returns how many words make Term in pieces, or 0 if they do not. It asks for each folded
// word in turn, and takes "" for their end.
func (c *Clause) SplitOver(lang string, word func(n int) string) int {
	for n, at := 0, 0; ; n++ {
		piece, rest := word(n), c.Term[at:]
		switch {
		case piece == "":
			return 0
		case c.IsPiece(at, len(c.Term)) && (piece == rest || c.Stemmed && analyze.Stem(lang, piece) == analyze.Stem(lang, rest)):
			return n + 1
		case !strings.HasPrefix(rest, piece) || !c.IsPiece(at, at+len(piece)):
			return 0
		}
		at += len(piece)
	}
}

// WithCompounds lets each word be a part of a compound noun, for an index with a language that makes
// those. It adds a minor clause, as far as there is room, or a variant to a word that a page must have.
func WithCompounds(clauses []Clause) []Clause {
	all := slices.Clone(clauses)
	for n, c := range clauses {
		var parts []Clause
		for way := range c.Ways {
			isWord := !strings.ContainsFunc(way.Term, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
			if c.Stemmed && way.Stemmed && isWord && len(way.Term) >= analyze.ShortestCompoundPart {
				parts = append(parts, Clause{Term: way.Term, Accents: way.Accents, Compound: true})
			}
		}
		switch {
		case parts == nil:
		case c.Role == Required:
			all[n].Variants = slices.Concat(c.Variants, parts)
		case c.Role == Wanted && len(all) < MaxClauses:
			minor := parts[0]
			minor.Text, minor.Start, minor.End, minor.Count = c.Text, c.Start, c.End, c.Count
			minor.Variants, minor.Minor = parts[1:], true
			all = append(all, minor)
		}
	}
	return all
}
