package local

import (
	"slices"
	"unicode/utf8"

	"websearch/internal/analyze"
	"websearch/internal/index/postings"
	"websearch/internal/index/terms"
	"websearch/internal/search"
)

// samplePages is enough pages to tell which of some words is the commonest.
const samplePages = 100_000

// Near implements search.Matches. Every segment of a large index has much the same words, so it
// goes through them a sample at a time, and stops at the first sample that has any near word.
func (p *plan) Near(typo string, edits int) ([]search.Word, error) {
	samples := 1 + (p.stats.Pages+p.nameCount)/samplePages
	if samples > 1 {
		if itself, err := p.nearIn(0, 1, typo, 0); len(itself) > 0 || err != nil {
			return itself, err
		}
	}
	for first := range samples {
		if words, err := p.nearIn(first, samples, typo, edits); len(words) > 0 || err != nil {
			return words, err
		}
	}
	return nil, nil
}

// nearIn returns the near words of a first segment, and of those at some steps from it.
func (p *plan) nearIn(first, step int, typo string, edits int) ([]search.Word, error) {
	prefix := ""
	switch _, size := utf8.DecodeRuneInString(typo); {
	case edits == 0:
		prefix = typo
	case edits > 1:
		prefix = typo[:size]
	}
	found := make([][]search.Word, len(p.segments))
	err := p.eachDictionary(func(w *workspace, i int) {
		seg := p.segments[i]
		if i%step != first || !p.searches(seg) {
			return
		}
		automaton := terms.NewLevenshtein(typo, edits)
		var stems []string
		for word, stem := range seg.WordsNear(prefix, automaton) {
			if !analyze.IsExtensionTerm(word) {
				stems = append(stems, string(stem))
			}
		}
		slices.Sort(stems)
		for _, stem := range slices.Compact(stems) {
			found[i] = w.appendNear(found[i], seg, stem, automaton)
		}
	})
	return slices.Concat(found...), err
}

// appendNear appends the spellings of a stem that an automaton accepts, with their live pages.
func (w *workspace) appendNear(words []search.Word, seg segment, stem string, automaton *terms.Levenshtein) []search.Word {
	list, ok := seg.List(stem)
	if !ok {
		return words
	}
	forms := list.AppendForms(w.forms[:0], stem)
	w.forms = forms
	for i, form := range forms {
		isSame := func(other postings.Form) bool { return other.Spelling == form.Spelling }
		_, isNear := automaton.Distance([]byte(analyze.Fold(form.Spelling)))
		if !isNear || slices.ContainsFunc(forms[:i], isSame) {
			continue
		}
		word := search.Word{Spelling: form.Spelling}
		if len(forms) == 1 {
			word.Pages = seg.Census(&list, &w.cursor).Pages
		} else {
			word.Pages = w.countSpelled(seg, &list, forms, form.Spelling)
		}
		if word.Pages > 0 {
			words = append(words, word)
		}
	}
	return words
}

// countSpelled counts the live pages of a list that have one spelling, about as far as search.CommonWord.
func (w *workspace) countSpelled(seg segment, list *postings.List, forms []postings.Form, spelling string) (pages int) {
	isSpelled := func(number uint16) bool { return forms[min(int(number), len(forms)-1)].Spelling == spelling }
	w.cursor.Reset(list)
	for block := 0; block < w.cursor.Blocks() && pages < search.CommonWord; block++ {
		for _, page := range w.cursor.Pages(block) {
			w.cursor.Seek(int(page))
			w.formNumbers = w.cursor.AppendForms(w.formNumbers[:0], postings.AllMentions)
			if slices.ContainsFunc(w.formNumbers, isSpelled) && !seg.IsDeleted(int(page)) {
				pages++
			}
		}
	}
	return pages
}
