package passage

import (
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
)

// Lengths here are in columns.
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
	return s.withRow(s.startFor(bestSentence, bestMatches), bestSentence.End, from), m.heaviest(bestMatches), true
}

// withRow moves the start of a snippet in a table back to the start of its row, if the sentence that ends
// at an offset still fits. A cell says little alone.
func (s *section) withRow(start, end, from int) int {
	for i := s.blockAt(start); i >= 0 && s.starts[i] >= from && s.fits(s.starts[i], end, snippetSize); i-- {
		block := &s.blocks[i]
		if opensRow(block) {
			return s.starts[i]
		}
		if len(block.Opens) != 1 || block.Opens[0].Shape != doc.Cell && block.Opens[0].Shape != doc.HeaderCell {
			break
		}
	}
	return start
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

// endFor returns where a snippet ends: with a sentence or else a word, if one ends near its length.
func (s *section) endFor(start int) (end int, inSentence bool) {
	end = s.forward(start, snippetSize)
	limit := s.forward(end, overrun)
	for sentence := range s.sentences(s.starts[s.blockAt(end)]) {
		if sentence.End > limit {
			break
		} else if sentence.End >= end {
			return len(strings.TrimRight(s.text[:sentence.End], " \n")), false
		}
	}
	if space := strings.IndexAny(s.text[end:s.forward(end, longestWord)], " \n"); space >= 0 {
		end += space
	}
	return end, end < len(s.text)
}

func (s *section) startsSentence(at int) bool {
	block := s.blockAt(at)
	for sentence := range s.sentences(s.starts[block]) {
		if sentence.Start >= at {
			return sentence.Start == at && (at > s.starts[block] || !s.blocks[block].Continued)
		}
	}
	return false
}

// wrapsInWord reports whether a line ends here in the middle of text that has no spaces.
func (s *section) wrapsInWord(at int) bool {
	before, _ := utf8.DecodeLastRuneInString(s.text[:at])
	after, _ := utf8.DecodeRuneInString(s.text[at+1:])
	return s.text[at] == '\n' && doc.RunsOn(before) && doc.RunsOn(after)
}

// snippet returns the text that starts at an offset, on one line, and its marks. An ellipsis
// stands where a sentence is cut.
func (s *section) snippet(start int) (string, []Mark) {
	end, inSentence := s.endFor(start)
	line := make([]byte, 0, end-start+2*len(ellipsis))
	if !s.startsSentence(start) {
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
	if copyTo(end); inSentence {
		line = append(line, ellipsis...)
	}
	return string(line), marks
}
