package query

import (
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/doc"
)

// Names are the words of an entry's address. Entries that share a text differ only in these.
type Names struct {
	lang  string
	words []Slot
}

// NamesOf returns the words of an entry's folders and names, in the language of its text.
func NamesOf(e *doc.Entry, lang string) Names {
	parts := append(e.Folders(), doc.FileName(e.URL), doc.NameOf(e.URL))
	for _, address := range e.Redirects {
		parts = append(parts, doc.NameOf(address))
	}
	names := Names{lang: lang}
	var splitter analyze.Splitter
	tokens, _ := splitter.Split(strings.Join(parts, " / "))
	for _, token := range tokens {
		names.words = append(names.words, Slot{Term: string(splitter.Term(token)), Offset: token.Position})
	}
	return names
}

// Have reports whether the names have a clause.
func (n Names) Have(c *Clause) bool {
	for way := range c.Ways {
		stem := analyze.Stem(n.lang, way.Term)
		for _, word := range n.words {
			isTerm := way.Term != "" && (way.Accepts(n.lang, word.Term) || way.Stemmed && analyze.Stem(n.lang, word.Term) == stem)
			isSplit := way.Split && way.SplitOver(n.lang, func(i int) string { return n.at(word.Offset + int32(i)) }) > 0
			if isTerm || isSplit || len(way.Sequence) > 0 && n.lineUp(way.Sequence, word.Offset) {
				return true
			}
		}
	}
	return false
}

// KeepNamed keeps the entries of one text whose own names settle some clauses in their favour. Unless
// the text is admitted by its words, they must have one of the clauses. It overwrites the list.
func KeepNamed(entries []doc.Entry, lang string, clauses []*Clause, admitted bool) []doc.Entry {
	if len(clauses) == 0 {
		return entries
	}
	return slices.DeleteFunc(entries, func(e doc.Entry) bool {
		names, found := NamesOf(&e, lang), admitted
		for _, c := range clauses {
			has := names.Have(c)
			if has && c.Role == Excluded || !has && c.Role == Required {
				return true
			}
			found = found || has
		}
		return !found
	})
}

// at returns the word at a position, or "".
func (n Names) at(position int32) string {
	if i := slices.IndexFunc(n.words, func(word Slot) bool { return word.Offset == position }); i >= 0 {
		return n.words[i].Term
	}
	return ""
}

func (n Names) lineUp(sequence []Slot, start int32) bool {
	for _, slot := range sequence {
		if !slices.Contains(n.words, Slot{Term: strings.TrimPrefix(slot.Term, "."), Offset: start + slot.Offset}) {
			return false
		}
	}
	return true
}
