package lab

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/classroom/prompt"
)

// Relevance ranks pages by how often they have a query's words.
type Relevance struct {
	pages []summary[sortedWords]
}

// sortedWords is a page's words and their counts, in the order of the words.
type sortedWords []wordCount

type wordCount struct {
	word  string
	count int
}

// match is a page that has some of a query's words.
type match struct {
	entry     string
	relevance int
}

// Relevance reads the pages of a URL file.
func (l Loader) Relevance(ctx context.Context, urlFile string) (*Relevance, error) {
	pages, err := summarize(ctx, l, urlFile, sortWords)
	if err != nil {
		return nil, err
	}
	// Ties go by descending URL, and rank keeps the order that it is given.
	slices.SortFunc(pages, func(a, b summary[sortedWords]) int { return strings.Compare(b.entry, a.entry) })
	return &Relevance{pages}, nil
}

func sortWords(text string) sortedWords {
	var list sortedWords
	places := map[string]int{}
	for word := range words(text) {
		if i, ok := places[string(word)]; ok {
			list[i].count++
		} else if word := string(word); utf8.RuneCountInString(word) >= 3 && !isDigits(word) {
			places[word] = len(list)
			list = append(list, wordCount{word, 1})
		}
	}
	slices.SortFunc(list, func(a, b wordCount) int { return strings.Compare(a.word, b.word) })
	return list
}

func isDigits(s string) bool { return strings.TrimFunc(s, unicode.IsDigit) == "" }

func (list sortedWords) count(word string) int {
	i, ok := slices.BinarySearchFunc(list, word, func(w wordCount, word string) int { return strings.Compare(w.word, word) })
	if !ok {
		return 0
	}
	return list[i].count
}

// rank returns the pages that have any of the query's words, by their total count and then as given.
func rank[T any](pages []summary[T], query []string, count func(T, string) int) []match {
	var matches []match
	for _, page := range pages {
		relevance := 0
		for _, word := range query {
			relevance += count(page.words, word)
		}
		if relevance > 0 {
			matches = append(matches, match{page.entry, relevance})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.relevance, a.relevance) })
	return matches
}

// Answer prompts for queries until q or the end of in.
func (r *Relevance) Answer(in io.Reader, out io.Writer) error {
	w := bufio.NewWriter(out)
	return prompt.Loop(in, w, "Enter a query (or q to quit): ", func(line string) bool {
		if isCommand(line, "q") {
			return false
		}
		matches := rank(r.pages, wordList(line), sortedWords.count)
		for _, m := range matches {
			fmt.Fprintf(w, "Relevance: %d %s\n", m.relevance, m.entry)
		}
		if len(matches) == 0 {
			fmt.Fprintln(w, "No relevance found")
		}
		return true
	})
}
