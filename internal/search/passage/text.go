package passage

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

// sentences yields the sentences of the blocks that start at or after from.
func (s *section) sentences(from int) iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		for i := range s.blocks {
			block := &s.blocks[i]
			for at := 0; at < len(block.Text) && s.starts[i] >= from; {
				size := sentenceSize(block.Text[at:], block.Kind == doc.Code)
				if !yield(Mark{s.starts[i] + at, s.starts[i] + at + size}) {
					return
				}
				at += size
			}
		}
	}
}

// fullStops end a sentence wherever they stand.
const fullStops = "。！？।؟۔։።"

// mayEndSentence marks the first bytes of the characters that sentenceSize looks at.
var mayEndSentence = func() (marked [256]bool) {
	for _, r := range "\n.!?" + fullStops {
		marked[string(r)[0]] = true
	}
	return marked
}()

// sentenceSize returns the length of a text's first sentence. In code, that is a line.
func sentenceSize(text string, code bool) int {
	for i := range len(text) {
		if !mayEndSentence[text[i]] {
			continue
		}
		switch r, _ := utf8.DecodeRuneInString(text[i:]); r {
		case '\n':
			if !wraps(text[:i], text[i+1:]) || code {
				return i + 1
			}
		case '.', '!', '?':
			if !code && endsSentence(text[:i], text[i+1:]) {
				return i + len(". ")
			}
		default:
			if strings.ContainsRune(fullStops, r) {
				return i + utf8.RuneLen(r)
			}
		}
	}
	return len(text)
}

// wraps reports whether a sentence seems to go on after the end of a line.
func wraps(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return last != '.' && (unicode.IsLower(next) || doc.RunsOn(last))
}

// endsSentence tells a full stop from the dot of "Dr. J. Smith", "e.g. this", "3.14" or "8. Mai".
func endsSentence(before, after string) bool {
	after, spaced := strings.CutPrefix(after, " ")
	if !spaced {
		return false
	}
	next, _ := utf8.DecodeRuneInString(after)
	word := before[strings.LastIndexAny(before, " .")+1:]
	letter, size := utf8.DecodeRuneInString(word)
	second, more := utf8.DecodeRuneInString(word[size:])
	isShortened := size == len(word) && unicode.IsLetter(letter) ||
		size+more == len(word) && unicode.IsUpper(letter) && unicode.IsLower(second)
	isOrdinal := unicode.IsDigit(letter) && len(word) <= len("31")
	return !isShortened && !isOrdinal && !unicode.IsLower(next)
}

// columns returns how much of a snippet a character takes: two for Chinese and Japanese, else one.
func columns(r rune) int {
	const firstWide, lastWide = '\u2e80', '\u9fff' // Han, kana and their punctuation
	if r >= firstWide && r <= lastWide || r >= '！' && r <= '～' {
		return 2
	}
	return 1
}

// forward returns the offset that is a number of columns after another. A run of spaces is one.
func (s *section) forward(at, room int) int {
	if len(s.text)-at <= room { // no character has more columns than bytes
		return len(s.text)
	}
	var afterSpace int
	for i, r := range s.text[at:] {
		space := int(uint32(r-'!') >> 31) // with no branch, which would be guessed wrong at every word
		room -= columns(r) - space&afterSpace
		afterSpace = space
		if room < 0 {
			return s.characterStart(at + i)
		}
	}
	return len(s.text)
}

func (s *section) backward(at, room int) int {
	for at > 0 && room > 0 {
		r, size := utf8.DecodeLastRuneInString(s.text[:at])
		at, room = at-size, room-columns(r)
	}
	return s.characterStart(at)
}

func (s *section) fits(start, end, room int) bool {
	return end-start <= room || end <= s.forward(start, room)
}

// characterStart moves an offset back so that it parts no letter from its accents.
func (s *section) characterStart(at int) int {
	const mostMarks = 4
	for range mostMarks {
		if r, _ := utf8.DecodeRuneInString(s.text[at:]); r < utf8.RuneSelf || !unicode.IsMark(r) {
			break
		}
		_, size := utf8.DecodeLastRuneInString(s.text[:at])
		at -= size
	}
	return at
}

// wordStart moves an offset on to the start of a word, if one is near and not past the limit.
func (s *section) wordStart(at, limit int) int {
	near := s.text[at:max(at, min(limit, s.forward(at, longestWord)))]
	return at + strings.IndexAny(near, " \n") + 1
}
