package local

import (
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/index/postings"
	"websearch/internal/search"
)

// Near implements search.Matches. It scans the words that begin like the typo, and tries the
// single slips in its first letter.
func (p *plan) Near(typo string) ([]search.Word, error) {
	runes := []rune(typo)
	rest := string(runes[1:])
	others := []string{rest, string(runes[1]) + string(runes[0]) + string(runes[2:])}
	for letter := 'a'; letter <= 'z'; letter++ {
		others = append(others, string(letter)+rest, string(letter)+typo)
	}
	var words []search.Word
	slips, stems := search.NewSlips(typo), stemmer{}
	for _, seg := range p.segments { // most words of a phrase that no page has are no typos
		if !p.searches(seg) {
			continue
		}
		own := p.work.appendNear(nil, seg, stems.stem(seg.Lang, typo), slips)
		if slices.ContainsFunc(own, func(w search.Word) bool { return w.Pages > 0 && analyze.Fold(w.Spelling) == typo }) {
			return own, nil
		}
	}
	for _, seg := range p.segments {
		if err := p.ctx.Err(); err != nil {
			return nil, err
		} else if !p.searches(seg) {
			continue
		}
		near := map[string]bool{} // the stems of the words that are
		for word, stem := range seg.Words(string(runes[0])) {
			if _, ok := slips.To(word); ok {
				near[string(stem)] = true
			}
		}
		for _, word := range others {
			near[stems.stem(seg.Lang, word)] = true
		}
		for stem := range near {
			words = p.work.appendNear(words, seg, stem, slips)
		}
	}
	return words, nil
}

// appendNear appends the spellings of a stem that are near a typo, with their live pages.
func (w *workspace) appendNear(words []search.Word, seg segment, stem string, slips *search.Slips) []search.Word {
	list, ok := seg.List(stem)
	if !ok {
		return words
	}
	forms, done := list.AppendForms(nil, stem), map[string]bool{}
	for _, form := range forms {
		if _, near := slips.To([]byte(analyze.Fold(form.Spelling))); !near || done[form.Spelling] {
			continue
		}
		done[form.Spelling] = true
		word := search.Word{Spelling: form.Spelling}
		w.cursor.Reset(&list)
		for block := 0; block < w.cursor.Blocks() && word.Pages < search.CommonWord; block++ {
			w.cursor.Load(block)
			for i, page := range w.cursor.Pages {
				w.mentions = w.cursor.AppendMentions(w.mentions[:0], i, postings.AllMentions)
				for _, m := range w.mentions {
					if forms[min(int(m.Form), len(forms)-1)].Spelling == form.Spelling && !seg.IsDeleted(int(page)) {
						word.Pages++
						break
					}
				}
			}
		}
		words = append(words, word)
	}
	return words
}
