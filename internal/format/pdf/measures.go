package pdf

import (
	"math"
	"strings"
	"unicode/utf8"
)

const (
	// paragraphGap is how many times the usual distance between lines sets paragraphs apart.
	paragraphGap = 1.15
	// largerSize is how many times larger one line's letters are than another's, to be seen as larger.
	largerSize = 1.12

	// The distance between the lines of a paragraph lies between these, in sizes of their letters.
	leastPitch, usualPitch, mostPitch = 0.9, 1.2, 2.6
)

// measures describe a document's body text.
type measures struct {
	size  float32 // of its letters
	pitch float32 // the distance between its lines, in sizes
}

func measure(pages [][]line) measures {
	const steps = 20 // measures are rounded to a twentieth
	round := func(value float32) int { return int(math.Round(float64(value * steps))) }
	sizes, pitches := map[int]int{}, map[int]int{}
	for _, lines := range pages {
		for i, l := range lines {
			sizes[round(l.Size)] += len(l.Text)
			if i == 0 || l.Size <= 0 || differInSize(l, lines[i-1]) || endsSentence(lines[i-1].Text) {
				continue
			}
			if pitch := abs(l.Y-lines[i-1].Y) / l.Size; pitch >= leastPitch && pitch <= mostPitch {
				pitches[round(pitch)] += len(lines[i-1].Text)
			}
		}
	}
	m := measures{size: float32(commonest(sizes)) / steps, pitch: usualPitch}
	if len(pitches) > 0 {
		m.pitch = float32(commonest(pitches)) / steps
	}
	return m
}

// commonest returns the value with the greatest weight, and of those the least.
func commonest(weights map[int]int) (best int) {
	most := 0
	for value, weight := range weights {
		if weight > most || weight == most && value < best {
			best, most = value, weight
		}
	}
	return best
}

func (m measures) isLarge(l line) bool { return l.Size > m.size*largerSize }

func differInSize(a, b line) bool { return max(a.Size, b.Size) > min(a.Size, b.Size)*largerSize }

// follows reports whether a line lies below another as the next of its paragraph would.
func (m measures) follows(l, previous line) bool {
	drop := l.Y - previous.Y
	return !differInSize(l, previous) && drop > 0 && drop <= max(l.Size, previous.Size)*m.pitch*paragraphGap
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".!?:。！？：", last)
}
