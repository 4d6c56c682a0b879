// Package fakeprose makes seeded text for the classroom engines' benchmarks.
package fakeprose

import (
	"math/rand/v2"
	"strings"
)

const vocabulary = 50_000

// Writer draws words as English does: a few short ones often, and many long ones rarely.
type Writer struct {
	*rand.Rand
	words []string
	zipf  *rand.Zipf
}

// New returns a Writer, which gives the same text on every run.
func New() *Writer {
	const letters = "eeeeeettttaaaaooooiiiinnnsssrrrhhhllddccuummfpgwybvkxjqz"
	w := &Writer{Rand: rand.New(rand.NewPCG(1, 2)), words: make([]string, vocabulary)}
	w.zipf = rand.NewZipf(w.Rand, 1.1, 2, vocabulary-1)
	for rank := range w.words {
		word := make([]byte, 2+min(rank/20, 2)+w.IntN(3+min(rank/30, 5)))
		for i := range word {
			word[i] = letters[w.IntN(len(letters))]
		}
		w.words[rank] = string(word)
	}
	return w
}

// Word returns one word.
func (w *Writer) Word() string { return w.words[w.zipf.Uint64()] }

// Sentence returns n words, with a capital and a full stop.
func (w *Writer) Sentence(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = w.Word()
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
