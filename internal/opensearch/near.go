package opensearch

import (
	"slices"
	"strings"
	"unicode/utf8"

	dictionary "websearch/internal/index/terms"
	"websearch/internal/query"
	"websearch/internal/search"
)

func (m *matches) HasWord(wildcard *query.Clause) (bool, error) {
	a, err := m.ask(m.ctx, object{"size": 0, "track_total_hits": 1, "query": m.inSource(m.has(wildcard, anywhere))})
	return err == nil && a.Hits.Total.Value > 0, err
}

// Near asks for the words that are close to a typo, and then how the source spells them.
func (m *matches) Near(typo string, edits int) (words []search.Word, err error) {
	const mostWords = 200
	suggest := object{"text": typo}
	for _, field := range anywhere.fields {
		suggest[field] = object{"term": object{
			"field": field, "suggest_mode": "always", "size": mostWords, "accuracy": 0, "prefix_length": 0, "min_word_length": 1,
		}}
	}
	a, err := m.ask(m.ctx, object{"size": 0, "query": anyOf(), "suggest": suggest})
	if err != nil {
		return nil, err
	}
	first, _ := utf8.DecodeRuneInString(typo)
	near, automaton := []string{typo}, dictionary.NewLevenshtein(typo, edits) // the server never suggests the word itself
	for _, entry := range slices.Concat(a.Suggest["own"], a.Suggest["other"]) {
		for _, option := range entry.Options {
			_, isNear := automaton.Distance([]byte(option.Text))
			if isNear && (edits == 1 || strings.HasPrefix(option.Text, string(first))) && !slices.Contains(near, option.Text) {
				near = append(near, option.Text)
			}
		}
	}
	var having []object
	var quoted []string
	for _, word := range near {
		having = append(having, m.has(&query.Clause{Term: word}, anywhere))
		quoted = append(quoted, quote(word))
	}
	a, err = m.ask(m.ctx, object{"size": 0, "query": m.inSource(anyOf(terms("own", near...), terms("other", near...))), "aggs": object{
		"words":     object{"filters": object{"filters": having}},
		"spellings": object{"terms": object{"field": "spellings", "size": mostWords, "include": "[^ ]* (" + strings.Join(quoted, "|") + ") .*"}},
	}})
	if err != nil {
		return nil, err
	}
	otherwise := map[string]int{} // the pages that do not spell a word as it is folded
	for _, b := range a.Aggregations["spellings"].Buckets {
		_, rest, _ := strings.Cut(b.Key, " ")
		word, spelling, _ := strings.Cut(rest, " ")
		words = append(words, search.Word{Spelling: spelling, Pages: b.Pages})
		otherwise[word] += b.Pages
	}
	for i, b := range a.Aggregations["words"].Buckets {
		if i < len(near) && b.Pages > otherwise[near[i]] {
			words = append(words, search.Word{Spelling: near[i], Pages: b.Pages - otherwise[near[i]]})
		}
	}
	return words, nil
}
