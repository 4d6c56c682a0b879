package pdf

import (
	"slices"
	"unicode"
)

// Gaps between words, in ems.
const (
	// leastSpace is the narrowest that parts two words.
	leastSpace = 0.12
	// leastTracking and mostTracking bound the room that is put between the letters of one word.
	// Capitals may have twice as much.
	leastTracking, mostTracking = 0.05, 0.45
	// fullSpace is a little less than the space of Chinese and Japanese.
	fullSpace = 0.9
)

// spaces reports, for each word of a row, whether a space really lies before it. PDFium takes any
// gap for one, and scanners put them between Chinese characters.
func (p *textPage) spaces(row []word) []bool {
	spaces := make([]bool, len(row))
	for i := 1; i < len(row); i++ {
		spaces[i] = p.areApart(row[i-1], row[i])
	}
	for start := 0; start < len(row); {
		end := start + p.countLetters(row[start:])
		p.joinLetters(row[start:end], spaces[start:end])
		start = max(end, start+1)
	}
	return spaces
}

// gapBetween returns the room between two words, in ems.
func gapBetween(a, b word) float32 { return (b.left - a.right) / max(a.em, b.em) }

func (p *textPage) areApart(a, b word) bool {
	gap := gapBetween(a, b)
	last, first := p.chars[a.end-1], p.chars[b.start]
	switch {
	case abs(a.y-b.y) > leastRise*a.em || gap < -1:
		return true
	case isFullWidth(last) && isFullWidth(first):
		return gap >= fullSpace
	case b.afterSeam:
		return gap >= leastSpace
	case gap > mostTracking || !unicode.IsLetter(last) || !unicode.IsLetter(first):
		return true
	}
	// With a little tracking, PDFium finds a space after some letters and not after others.
	const shortWord = 4
	if a.end-a.start > shortWord && b.end-b.start > shortWord || !p.isGenerated(a.end) {
		return true
	}
	tracking := p.trackingOf(a)
	if a.end-a.start < b.end-b.start {
		tracking = p.trackingOf(b)
	}
	return tracking < leastTracking || gap > tracking+leastSpace/2
}

// trackingOf returns the least room between the letters of a word, in ems, or 0 if it has none.
func (p *textPage) trackingOf(w word) float32 {
	var least float32
	for i := w.start + 1; i < w.end; i++ {
		_, right := p.extent(i-1, w.along, w.size)
		left, _ := p.origin(i, w.along)
		gap := (left - right) / w.em
		if gap < leastTracking || !unicode.IsLetter(p.chars[i-1]) {
			return 0
		}
		if least == 0 || gap < least {
			least = gap
		}
	}
	return least
}

// isFullWidth reports whether a character is Chinese or Japanese, or is of their punctuation.
func isFullWidth(r rune) bool {
	return r >= '\u2e80' && (r <= '\u30ff' || r >= '\uff01' && r <= '\uff0f' || r >= '\uff1a' && r <= '\uff1f' ||
		unicode.In(r, unicode.Han, unicode.Katakana))
}

// countLetters returns how many of the first words are single letters or digits on one baseline.
// Those of scripts that have no capitals are often words.
func (p *textPage) countLetters(words []word) int {
	for i, w := range words {
		char := p.chars[w.start]
		isLetter := char <= unicode.MaxLatin1 || !unicode.Is(unicode.Common, char) // not one of mathematics
		isLetter = isLetter && (unicode.IsUpper(char) || unicode.IsLower(char) || unicode.IsDigit(char))
		isAlone := w.end == w.start+1 || w.end == w.start+2 && unicode.IsPunct(p.chars[w.start+1])
		if !isLetter || !isAlone || abs(w.y-words[0].y) > leastRise*w.em {
			return i
		}
		if w.end > w.start+1 {
			return i + 1
		}
	}
	return len(words)
}

// joinLetters makes words of letters that are spaced out, as in "O R C H A R D". A wider gap than
// the usual one parts two words.
func (p *textPage) joinLetters(letters []word, spaces []bool) {
	const (
		leastLetters = 4
		narrow       = 0.22 // no space between words is as narrow, so fewer letters will do
	)
	if len(letters) < leastLetters-1 {
		return
	}
	gaps := make([]float32, len(letters)-1)
	isAlphabet, isCapitals := true, true
	count := len(letters) // without digits, which are often a row of numbers
	for _, letter := range letters {
		if unicode.IsDigit(p.chars[letter.start]) {
			count--
		}
	}
	for i, letter := range letters[1:] {
		gaps[i] = gapBetween(letters[i], letter)
		char := p.chars[letter.start]
		isAlphabet = isAlphabet && char > p.chars[letters[i].start] && char <= p.chars[letters[i].start]+2
		isCapitals = isCapitals && !unicode.IsLower(char)
	}
	usual := slices.Sorted(slices.Values(gaps))[(len(gaps)-1)/2]
	most := float32(mostTracking)
	switch {
	case count < leastLetters:
		most = narrow
	case count > leastLetters && isCapitals:
		most *= 2
	}
	if isAlphabet || count < leastLetters-1 || usual > most {
		return
	}
	for i, gap := range gaps {
		spaces[i+1] = gap > usual+1.5*leastSpace
	}
}
