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
	// overrun is how much longer a snippet may be, to finish its sentence.
	overrun = 30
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
	var bestScore float32
	var bestSentence Mark
	var bestMatches []match
	for sentence := range s.sentences(from) {
		// A sentence that is too long to show is judged by its best stretch.
		for own := within(s.matches, sentence.Start, sentence.End); len(own) > 0; own = own[1:] {
			at, stretch := sentence.Start, own
			whole := s.fits(sentence.Start, sentence.End, snippetSize+overrun)
			if !whole {
				at = own[0].Start
				stretch = within(own, at, s.forward(at, snippetSize-2*longestWord))
			}
			shown := within(s.matches, at, s.forward(at, snippetSize))
			if score := m.score(s, stretch, shown); score > bestScore {
				bestScore, bestSentence, bestMatches = score, sentence, stretch
			}
			if whole {
				break
			}
		}
	}
	if bestScore == 0 {
		return from, match{}, false
	}
	return s.startFor(bestSentence, bestMatches), m.heaviest(bestMatches), true
}

// startFor returns a sentence's start or, if it is too long, a place that centres the matches.
func (s *section) startFor(sentence Mark, matches []match) int {
	if s.fits(sentence.Start, sentence.End, snippetSize+overrun) {
		return sentence.Start
	}
	first, last := matches[0].Start, matches[len(matches)-1].Start
	spare := snippetSize
	for _, r := range s.text[first:last] {
		spare -= columns(r)
	}
	start := min(s.backward(first, max(spare, 0)/2), s.backward(sentence.End, snippetSize))
	if start <= sentence.Start || s.fits(sentence.Start, start, longestWord) && s.fits(sentence.Start, last, snippetSize-longestWord) {
		return sentence.Start
	}
	return s.wordStart(start, first)
}

// score rates a snippet by the matches of its first sentence, and by all that it shows.
func (m *Marker) score(s *section, own, shown []match) float32 {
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
			if !wraps(text[:i], text[i+1:]) || code {
				return i + 1
			}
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

// wraps reports whether a sentence seems to go on after the end of a line.
func wraps(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return last != '.' && (unicode.IsLower(next) || doc.RunsOn(last))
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

// endFor returns where a snippet ends: with a sentence or else a word, if one ends near its length.
func (s *section) endFor(start int) int {
	end := s.forward(start, snippetSize)
	limit := s.forward(end, overrun)
	for sentence := range s.sentences(s.starts[s.blockAt(end)]) {
		if sentence.End > limit {
			break
		} else if sentence.End >= end {
			return len(strings.TrimRight(s.text[:sentence.End], " \n"))
		}
	}
	if space := strings.IndexAny(s.text[end:s.forward(end, longestWord)], " \n"); space >= 0 {
		return end + space
	}
	return end
}

// wrapsInWord reports whether a line ends here in the middle of text that has no spaces.
func (s *section) wrapsInWord(at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s.text[:at])
	after, _ := utf8.DecodeRuneInString(s.text[at+1:])
	return s.text[at] == '\n' && doc.RunsOn(before) && doc.RunsOn(after)
}

// snippet returns the text that starts at an offset, on one line, and its marks.
func (s *section) snippet(start int) (string, []Mark) {
	end := s.endFor(start)
	line := make([]byte, 0, end-start+2*len(ellipsis))
	if block := s.blockAt(start); start > s.starts[block] || s.blocks[block].Continued {
		line = append(line, ellipsis...)
	}
	at, empty := start, len(line)
	copyTo := func(to int) int {
		for ; at < min(to, end); at++ {
			if c := s.text[at]; c > ' ' {
				line = append(line, c)
			} else if len(line) > empty && line[len(line)-1] != ' ' && !s.wrapsInWord(at) {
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
