package loss

import (
	"math/bits"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// passageLength is a number of words in a row that two texts seldom share by chance.
const passageLength = 4

func allWords(d *doc.Document) []source.Word {
	words := source.AppendWords(nil, d.Title)
	for i := range d.Blocks {
		words = source.AppendWords(words, d.Blocks[i].Text)
	}
	return words
}

// contentWords leaves out a page's frame and menus, unless they are all that it has.
func contentWords(d *doc.Document) []source.Word {
	if slices.ContainsFunc(d.Blocks, func(b doc.Block) bool { return b.Role == doc.Content }) {
		return source.AppendContent(nil, d)
	}
	return allWords(d)
}

// bodyPhrases returns the set of the phrases in a page's content, below its title and headings.
func bodyPhrases(d *doc.Document) (all []source.Word) {
	for i := range d.Blocks {
		if block := &d.Blocks[i]; block.Role == doc.Content && block.Kind != doc.Heading {
			all = append(all, phrases(source.AppendWords(nil, block.Text))...)
		}
	}
	return asSet(all)
}

// withoutEcho returns a document's text with every mention of its own path taken out.
func withoutEcho(d *doc.Document, address string) *doc.Document {
	path := weburl.Unescape(address[len(weburl.Origin(address)):])
	plain := &doc.Document{Title: strings.ReplaceAll(d.Title, path, " ")}
	for _, block := range d.Blocks {
		plain.Blocks = append(plain.Blocks, doc.Block{Kind: block.Kind, Role: block.Role, Text: strings.ReplaceAll(block.Text, path, " ")})
	}
	return plain
}

// phrases returns the set of a text's words and pairs of words.
func phrases(words []source.Word) []source.Word {
	all := append(make([]source.Word, 0, 2*len(words)), words...)
	for i := range len(words) - 1 {
		all = append(all, join(words[i:i+2]))
	}
	return asSet(all)
}

// passages returns the set of a text's runs of words. A shorter text is one passage.
func passages(words []source.Word) []source.Word {
	runs := make([]source.Word, 0, len(words))
	for i := range max(len(words)-passageLength+1, 1) {
		runs = append(runs, join(words[i:min(i+passageLength, len(words))]))
	}
	return asSet(runs)
}

// join makes one hash of several words in their order.
func join(words []source.Word) source.Word {
	const turn, oddMixer = 23, 0x9E3779B97F4A7C15
	var hash uint64
	for _, word := range words {
		hash = (bits.RotateLeft64(hash, turn) ^ uint64(word)) * oddMixer
	}
	return source.Word(hash)
}

// A set is a sorted list with no repeats.
func asSet(words []source.Word) []source.Word {
	slices.Sort(words)
	return slices.Compact(words)
}

func without(set []source.Word, others map[source.Word]bool) []source.Word {
	return slices.DeleteFunc(set, func(word source.Word) bool { return others[word] })
}

func holds(set []source.Word, word source.Word) bool {
	_, found := slices.BinarySearch(set, word)
	return found
}

// shared counts the members of one set that another has too.
func shared(set, other []source.Word) (count int) {
	for _, word := range set {
		if holds(other, word) {
			count++
		}
	}
	return count
}
