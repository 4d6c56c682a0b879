package source

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// A Word is a hash of a run of letters and digits, whatever its case. Its lowest bits are its kind.
type Word uint64

// The kinds of word.
const (
	plainWord Word = iota
	number         // 2026, or 5th
	code           // 9f86d081 or x7Kq2mP9, as in a session or a request's id
	kindBits  Word = 3
)

// mostCodes is how many codes a page may have in passing. If it has more, they are its subject.
const mostCodes = 8

// AppendWords adds the words of a text to a list.
func AppendWords(words []Word, text string) []Word {
	var run wordRun
	for _, r := range text {
		switch lower := r | ('a' - 'A'); {
		case 'a' <= lower && lower <= 'z':
			run.add(lower, false)
		case '0' <= r && r <= '9':
			run.add(r, true)
		case r < utf8.RuneSelf || !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number):
			words = run.end(words)
		case doc.RunsOn(r): // in a script without spaces, each character stands for a word
			words = run.end(words)
			run.add(r, false)
			words = run.end(words)
		default:
			run.add(unicode.ToLower(r), unicode.IsDigit(r))
		}
	}
	return run.end(words)
}

// A wordRun is the word that is being read.
type wordRun struct {
	hash           uint64
	length, digits int
	switches       int // between letters and digits
	inDigits       bool
	startsInDigits bool
	notHex         bool
}

func (w *wordRun) add(r rune, isDigit bool) {
	const prime = 1099511628211 // FNV's, and not a seeded hash, since digests are saved
	w.hash = (w.hash ^ uint64(r)) * prime
	if w.length == 0 {
		w.startsInDigits = isDigit
	} else if isDigit != w.inDigits {
		w.switches++
	}
	if isDigit {
		w.digits++
	} else if r > 'f' {
		w.notHex = true
	}
	w.length, w.inDigits = w.length+1, isDigit
}

func (w *wordRun) end(words []Word) []Word {
	const shortestHex, fewestSwitches = 4, 3
	kind := plainWord
	switch {
	case w.length == 0:
		return words
	case w.digits == w.length, w.startsInDigits && w.switches == 1 && w.length <= len("31st"):
		kind = number
	case w.startsInDigits, w.switches >= fewestSwitches, w.digits > 0 && !w.notHex && w.length >= shortestHex:
		kind = code
	}
	const goldenRatio = 0x9E3779B97F4A7C15 // mixes the bits, or the sums of similar words would agree
	word := Word((w.hash^w.hash>>32)*goldenRatio)&^kindBits | kind
	*w = wordRun{}
	return append(words, word)
}

// Wording takes out of a page's words those that a server fills into a fixed text: numbers, a few
// codes, and the words of the page's own address. It overwrites the list.
func Wording(address string, words []Word) []Word {
	own, codes := wordsOf(address), 0
	for _, word := range words {
		if word&kindBits == code {
			codes++
		}
	}
	return slices.DeleteFunc(words, func(word Word) bool {
		if kind := word & kindBits; kind == number || kind == code && codes <= mostCodes {
			return true
		}
		_, isOwn := slices.BinarySearch(own, word)
		return isOwn
	})
}

// AppendContent adds the words of a document's title and content to a list.
func AppendContent(words []Word, d *doc.Document) []Word {
	words = AppendWords(words, d.Title)
	for i := range d.Blocks {
		if block := &d.Blocks[i]; block.Role == doc.Content {
			words = AppendWords(words, block.Text)
		}
	}
	return words
}

// A Digest tells web pages that say the same. The zero value is that of a page that was never parsed.
type Digest struct {
	Wording uint64 // a hash of its content's words in any order, without those that a server fills in; never zero
	Codes   uint64 // a hash of the codes among those
}

// IsZero reports whether there was no document to digest.
func (d Digest) IsZero() bool { return d.Wording == 0 }

// DigestOf returns the digest of the document at an address.
func DigestOf(address string, d *doc.Document) Digest {
	var room [2048]Word // spares most pages an allocation
	words := AppendContent(room[:0], d)
	var codes, wording Word
	own := wordsOf(address)
	for _, word := range words {
		if word&kindBits != code {
			continue
		}
		if _, isOwn := slices.BinarySearch(own, word); !isOwn {
			codes += word
		}
	}
	for _, word := range Wording(address, words) {
		wording += word
	}
	return SplitDigest(uint64(wording&^codeBits|codes&codeBits) | 1)
}

// codeBits are those of a packed digest that hold its Codes.
const codeBits = 1<<24 - 1

// SplitDigest unpacks a digest from the one number in which formats 1 and 2 hold it.
func SplitDigest(packed uint64) Digest {
	if packed == 0 {
		return Digest{}
	}
	return Digest{Wording: packed&^codeBits | 1, Codes: packed & codeBits}
}

// wordsOf returns the words of an address's path and query, sorted.
func wordsOf(address string) []Word {
	words := AppendWords(nil, weburl.Unescape(address[len(weburl.Origin(address)):]))
	slices.Sort(words)
	return words
}
