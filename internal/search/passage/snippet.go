package passage

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

// Lengths here are in columns. A Chinese or Japanese character takes two, and any other one.
const (
	snippetSize = 240
	// leadIn is how much comes before a match that is too far into its sentence to be shown
	// from that sentence's start.
	leadIn = 70
	// longestWord is how far a cut moves to find a space.
	longestWord = 20
)

const (
	// followingShare is what a match counts for if the snippet shows it after the first sentence.
	followingShare = 0.25
	// closeBonus is the gain of a sentence for each two different words that stand side by side.
	closeBonus = 0.05
	// termBonus is the gain of a defined term, which is where a reader of a reference wants to be.
	termBonus = 0.5
)

const ellipsis = "…"

// bestStart returns where the snippet starts, at or after from, and its best match.
func (m *Marker) bestStart(s *section, from int) (start int, best match, matched bool) {
	start = from
	var bestScore float32
	for sentence := range s.sentences(from) {
		matches := within(s.matches, sentence.Start, sentence.End)
		for i, first := range matches {
			at := sentence.Start
			if i > 0 && first.Start == matches[i-1].Start {
				continue
			}
			// A later match is a start of its own only if the sentence is too long to show whole.
			if earliest := s.backward(first.Start, leadIn); i > 0 || !s.fits(at, first.End, snippetSize-longestWord) {
				if s.fits(at, sentence.End, snippetSize) {
					break
				}
				at = max(at, s.wordStart(earliest, first.Start))
			}
			shown := within(s.matches, at, s.forward(at, snippetSize))
			own := within(shown, at, sentence.End)
			if score := m.score(s, own, shown); score > bestScore {
				start, best, bestScore = at, m.heaviest(own), score
			}
		}
	}
	return start, best, bestScore > 0
}

// score rates a snippet by the matches of its first sentence, and by all that it shows.
func (m *Marker) score(s *section, own, shown []match) float32 {
	if len(own) == 0 {
		return 0
	}
	has, gain := targetsOf(own), float32(1)
	var followers uint64
	for i, f := range own[1:] {
		if before := own[i]; f.target != before.target && f.Start <= before.End+1 && followers&(1<<f.target) == 0 {
			followers |= 1 << f.target
			gain += closeBonus
		}
	}
	if s.blocks[s.blockAt(own[0].Start)].Kind == doc.Term {
		gain += termBonus
	}
	return gain*m.weigh(has) + followingShare*m.weigh(targetsOf(shown)&^has)
}

func (m *Marker) heaviest(matches []match) match {
	best := matches[0]
	for _, f := range matches[1:] {
		if m.targets[f.target].weight > m.targets[best.target].weight {
			best = f
		}
	}
	return best
}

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

// sentenceSize returns the length of a text's first sentence. In code, that is a line.
func sentenceSize(text string, code bool) int {
	for i, r := range text {
		switch r {
		case '\n':
			return i + 1
		case '。', '！', '？', '।', '؟', '۔', '։', '።':
			return i + utf8.RuneLen(r)
		case '.', '!', '?':
			if !code && endsSentence(text[:i], text[i+1:]) {
				return i + len(". ")
			}
		}
	}
	return len(text)
}

// endsSentence tells a full stop from the dot of "Dr. J. Smith", "e.g. this" or "3.14".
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
	return !isShortened && !unicode.IsLower(next)
}

func columns(r rune) int {
	const firstWide, lastWide = '\u2e80', '\u9fff' // Han, kana and their punctuation
	if r >= firstWide && r <= lastWide || r >= '！' && r <= '～' {
		return 2
	}
	return 1
}

// forward returns the offset that is a number of columns after another. A run of spaces is one.
func (s *section) forward(at, room int) int {
	spaced := false
	for i, r := range s.text[at:] {
		if r > ' ' || !spaced {
			room -= columns(r)
		}
		if spaced = r <= ' '; room < 0 {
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

// snippet returns the text that starts at an offset, on one line, and its marks.
func (s *section) snippet(start int) (string, []Mark) {
	end := s.forward(start, snippetSize)
	if end < len(s.text) {
		near := max(start, s.backward(end, longestWord))
		if space := strings.LastIndexAny(s.text[near:end+1], " \n"); space > 0 {
			end = near + space
		}
	}
	line := make([]byte, 0, end-start+2*len(ellipsis))
	if block := s.blockAt(start); start > s.starts[block] || s.blocks[block].Continued {
		line = append(line, ellipsis...)
	}
	at, empty := start, len(line)
	copyTo := func(to int) int {
		for ; at < min(to, end); at++ {
			if c := s.text[at]; c > ' ' {
				line = append(line, c)
			} else if len(line) > empty && line[len(line)-1] != ' ' {
				line = append(line, ' ')
			}
		}
		return len(line)
	}
	marks := merge(within(s.matches, start, end))
	for i, mark := range marks {
		marks[i].Start = copyTo(mark.Start)
		marks[i].End = copyTo(mark.End)
	}
	if copyTo(end); end < len(s.text) {
		line = append(line, ellipsis...)
	}
	return string(line), marks
}
