package pdf

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// nearPages is how far a running head is looked for, since left and right pages have their own.
const nearPages = 2

// An edge is the top or the bottom row of a page's text, if it stands apart from the rest.
type edge struct {
	page    int
	lines   []int
	wording string // without its numbers
	numbers []int
}

// findFrames returns, for each page, which lines are running heads and page numbers. Those lie
// at the edge, at a height where most pages repeat their neighbours' words or count on from them.
func findFrames(pages [][]line, m measures) [][]int {
	byHeight := map[int][]edge{}
	for page, lines := range pages {
		for _, downward := range []float32{1, -1} {
			if e, y := edgeOf(lines, downward, m); len(e.lines) > 0 {
				e.page = page
				height := int(math.Round(float64(y)))
				byHeight[height] = append(byHeight[height], e)
			}
		}
	}
	frames := make([][]int, len(pages))
	for _, edges := range byHeight {
		running := 0
		for i, e := range edges {
			if slices.ContainsFunc(edges[max(i-nearPages, 0):min(i+nearPages+1, len(edges))], e.runsOnIn) {
				running++
			}
		}
		if 2*running > len(edges) {
			for _, e := range edges {
				frames[e.page] = append(frames[e.page], e.lines...)
			}
		}
	}
	return frames
}

// edgeOf returns the top row of a page and its baseline or, if downward is -1, the bottom row.
func edgeOf(lines []line, downward float32, m measures) (e edge, y float32) {
	outermost, next := float32(math.Inf(1)), float32(math.Inf(1))
	for _, l := range lines {
		outermost = min(outermost, l.Y*downward)
	}
	for i, l := range lines {
		if l.Y*downward-outermost > m.size/2 {
			next = min(next, l.Y*downward)
			continue
		}
		if m.isLarge(l) {
			return edge{}, 0
		}
		e.lines = append(e.lines, i)
		for _, word := range strings.FieldsFunc(l.Text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if number, err := strconv.Atoi(word); err == nil {
				e.numbers = append(e.numbers, number)
			} else {
				e.wording += word
			}
		}
	}
	isAlone := len(e.lines) == len(lines)
	if isAlone && e.wording != "" || next-outermost < m.size*m.pitch*paragraphGap {
		return edge{}, 0
	}
	if len(e.numbers) > 2 { // a page's number is at one end
		e.numbers = []int{e.numbers[0], e.numbers[len(e.numbers)-1]}
	}
	return e, outermost * downward
}

func (e edge) runsOnIn(other edge) bool {
	countsOn := func(number int) bool { return slices.Contains(other.numbers, number+other.page-e.page) }
	return other.page != e.page && (e.wording != "" && e.wording == other.wording || slices.ContainsFunc(e.numbers, countsOn))
}

// leader stands for the row of dots before a page's number, in a table of contents or an index.
const leader = " … "

func withShortLeader(text string) string {
	const leastDots = 4
	at := max(strings.LastIndex(text, ". ."), strings.LastIndex(text, "..."))
	if at < 0 {
		return text
	}
	before, after := strings.TrimRight(text[:at], ". "), strings.TrimLeft(text[at:], ". ")
	if strings.Count(text[len(before):len(text)-len(after)], ".") < leastDots || !isPageList(after) {
		return text
	}
	return before + leader + after
}

func isEntry(text string) bool {
	at := strings.LastIndex(text, leader)
	return at >= 0 && isPageList(text[at+len(leader):])
}

func isPageList(text string) bool {
	return text != "" && strings.Trim(text, "0123456789ivx, –-") == ""
}
