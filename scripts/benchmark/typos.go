//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"websearch/internal/search"
	"websearch/scripts/benchmark/corpus"
)

// mistakes are the ways in which a word is mistyped. Generated words have no e or y, so most results are no word.
var mistakes = []struct {
	name     string
	shortest int // word that it is made in
	make     func(word string) string
}{
	{"the start of a word", 6, startOfRareWord},
	{"a part of a word", 6, func(w string) string { return w[1:] }},
	{"one wrong letter", 6, func(w string) string { return w[:3] + "e" + w[4:] }},
	{"two wrong letters", 8, func(w string) string { return w[:2] + "y" + w[3:5] + "e" + w[6:] }},
}

// startOfRareWord stands in for a word, since the start of any other generated word is a word or a stem itself.
func startOfRareWord(word string) string {
	rare := corpus.RareWords()
	return strings.TrimSuffix(rare[int(word[0])%len(rare)], "x")
}

// mistype makes a mistake in the first word of each query that is long enough, and leaves out the other queries.
func mistype(queries []string, shortest int, mistake func(string) string) (mistyped []string) {
	for _, text := range queries {
		words := strings.Fields(text)
		if i := slices.IndexFunc(words, func(w string) bool { return len(w) >= shortest }); i >= 0 {
			words[i] = mistake(words[i])
			mistyped = append(mistyped, strings.Join(words, " "))
		}
	}
	return mistyped
}

// forgiving makes a whole answer, and reports whether that fell back on another query or, without fallback, suggests one.
func forgiving(backend search.Backend, fallback bool) asker {
	engine := search.New(backend)
	return func(text string) (bool, error) {
		response, err := engine.Search(context.Background(), search.Request{Query: text, Top: shown, Fallback: fallback})
		if err != nil {
			return false, err
		}
		if fallback {
			return response.Searched != "" && len(response.Results) > 0, nil
		}
		return response.Suggestion != "", nil
	}
}

// typos prints the median times of fallbacks and suggestions, beside that of plain searches.
func typos(backend search.Backend, keywords []string) error {
	const most = 10
	plain, _, err := answers(backend).median(keywords)
	if err != nil {
		return err
	}
	for _, mistake := range mistakes {
		queries := mistype(keywords, mistake.shortest, mistake.make)
		for _, fallback := range []bool{true, false} {
			work := "a suggestion"
			if fallback {
				work = "a fallback"
			}
			took, count, err := forgiving(backend, fallback).median(queries)
			if err != nil {
				return fmt.Errorf("%s for %s: %w", work, mistake.name, err)
			}
			compare(fmt.Sprintf("median answer with %s for %s (%d queries)", work, mistake.name, count), took, "a plain search", plain, most)
		}
	}
	return nil
}

// median times those of some queries that a first pass finds answered, and says how many they are.
// A mistyped word may happen to be a word, or to have the stem of one.
func (ask asker) median(queries []string) (took time.Duration, count int, err error) {
	var answered []string
	for _, text := range queries {
		found, err := ask(text)
		if err != nil {
			return 0, 0, err
		}
		if found {
			answered = append(answered, text)
		}
	}
	if answered == nil {
		return 0, 0, errors.New("no query was answered")
	}
	times, err := ask.timeEach(answered)
	if err != nil {
		return 0, 0, err
	}
	return percentile(times, 50), len(answered), nil
}
