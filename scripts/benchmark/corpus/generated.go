package corpus

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"websearch/internal/parallel"
)

const (
	vocabulary     = 500_000
	pagesPerFolder = 1000
	paragraphs     = 5

	rareWords        = 100
	pagesPerRareWord = 5
)

// GeneratedPath returns where a generated page lies in its corpus.
func GeneratedPath(page int) string { return fmt.Sprintf("%d/%d.html", page/pagesPerFolder, page) }

// RareWords returns words that are each on five pages of a generated corpus, whatever its size.
func RareWords() []string {
	words := make([]string, rareWords)
	for i := range words {
		words[i] = rareWord(i)
	}
	return words
}

// rareWord has letters that no other generated word has.
func rareWord(n int) string { return string(appendWord([]byte("yex"), n+1)) + "x" }

// Generate writes HTML pages of about 300 words, with a title, a heading and five links each, and
// their text as a feed. The count is a multiple of a thousand.
func Generate(folder, feed string, count int) error {
	return parallel.Each(context.Background(), count/pagesPerFolder, func(group int) error {
		if err := os.MkdirAll(filepath.Join(folder, strconv.Itoa(group)), 0o700); err != nil {
			return err
		}
		var page, lines []byte
		for n := group * pagesPerFolder; n < (group+1)*pagesPerFolder; n++ {
			page, lines = appendGenerated(page[:0], lines, n, count)
			if err := os.WriteFile(filepath.Join(folder, GeneratedPath(n)), page, 0o600); err != nil {
				return err
			}
		}
		return WriteFile(filepath.Join(feed, strconv.Itoa(group)), lines)
	})
}

// appendGenerated appends the nth of count pages as HTML, and as a line of a feed.
func appendGenerated(page, line []byte, n, count int) (_, _ []byte) {
	random := rand.New(rand.NewPCG(uint64(n), 5))
	add := func(markup string, words int) {
		page = append(page, markup...)
		start := len(page)
		page = appendZipfWords(page, random, words)
		line = append(line, page[start:]...)
	}
	line = append(line, GeneratedPath(n)+"\t"...)
	add("<title>", 4)
	line = append(line, '\t')
	add("</title><h1>", 4)
	closing := "</h1>"
	for range paragraphs {
		add(closing+"<p>", 26+random.IntN(60))
		add(`<a href="../`+GeneratedPath(random.IntN(count))+`">`, 2)
		closing = "</a>"
	}
	page = append(page, closing...)
	if step := count / (rareWords * pagesPerRareWord); n%step == 0 {
		word := rareWord(n / step % rareWords)
		page, line = append(page, word...), append(line, word...)
	}
	return page, append(line, '\n')
}

// appendZipfWords appends words whose chance falls with their rank, as those of a language do.
func appendZipfWords(text []byte, random *rand.Rand, count int) []byte {
	span := math.Log(vocabulary)
	for range count {
		text = append(appendWord(text, int(math.Exp(span*random.Float64()))), ' ')
	}
	return text
}

// appendWord spells a number in syllables.
func appendWord(text []byte, rank int) []byte {
	const consonants, vowels = "bcdfghklmnprtvwz", "aiou"
	for ; rank > 0; rank /= len(consonants) * len(vowels) {
		text = append(text, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return text
}
