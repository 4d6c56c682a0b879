package analyze

import (
	"strings"
	"unicode"
)

const (
	// ShortestCompoundPart is the fewest letters of a word that is looked for in compound nouns.
	// Shorter ones are inside too many words by chance.
	ShortestCompoundPart = 4
	// ShortestModifier is the fewest that a compound has besides: the Erd of Erdgeschoss.
	ShortestModifier = 3
	shortestInner    = 6 // of a part with others on both sides
)

// JoinsNouns reports whether a language writes a compound noun as one word.
func JoinsNouns(code string) bool { return languages[find(code)].joinsNouns }

// A CompoundPart is a word, as the compound nouns of one language have it.
type CompoundPart struct {
	// Root is what they all contain. It is empty if none has the word.
	Root string

	lang, term, stem string
}

// NewCompoundPart takes a folded word.
func NewCompoundPart(lang, term string) CompoundPart {
	if !JoinsNouns(lang) || IsSmallWord(lang, term) {
		return CompoundPart{}
	}
	p := CompoundPart{lang: lang, term: term, stem: Stem(lang, term)}
	shared := ShortestCompoundPart
	for shared < min(len(term), len(p.stem)) && term[shared] == p.stem[shared] {
		shared++
	}
	p.Root = term[:min(shared, len(term))]
	return p
}

// IsIn reports whether a folded word is a compound with the part: Wasserrechnungen, Rechnungsnummer
// or Wasserrechnungsnummer for Rechnung. Only the last part of a compound is inflected.
func (p CompoundPart) IsIn(word string) bool {
	if p.Root == "" || !strings.Contains(word, p.Root) || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return false
	}
	if at := strings.LastIndex(word, p.Root); at >= ShortestModifier && Stem(p.lang, word[at:]) == p.stem {
		return true
	}
	at := strings.Index(word, p.Root)
	mayLead := at == 0 || at >= ShortestModifier && len(p.Root) >= shortestInner
	// A short stem, such as the "miet" of Mietvertrag, may stand for its word. It must be the whole stem.
	hasPart := p.Root == p.stem || strings.HasPrefix(word[at:], p.term)
	return mayLead && hasPart && len(word)-at-len(p.Root) >= ShortestCompoundPart && Stem(p.lang, word) != p.stem
}

// IsExtensionTerm reports whether a term is the extension of a file's name, such as ".pdf". No
// token of a text begins with a dot.
func IsExtensionTerm[T string | []byte](term T) bool { return len(term) > 0 && term[0] == '.' }
