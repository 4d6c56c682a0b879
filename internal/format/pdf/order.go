package pdf

import (
	"slices"
	"strings"
)

// farthestMove bounds how many runs one may pass, so that a page's work grows no faster than its lines.
const farthestMove = 200

// A run is some lines that were drawn one after another, down the page.
type run struct {
	lines                    []line
	left, right, top, bottom float32
}

// inReadingOrder moves text that was drawn late, such as a title, before the text that lies wholly
// below it, and a column before the one to its right. Otherwise the order of drawing stands.
func inReadingOrder(lines []line) []line {
	var runs []run
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		first := lines[start]
		r := run{left: first.Left, right: first.Right, top: first.Y, bottom: first.Y}
		for ; end < len(lines) && lines[end].Y > lines[end-1].Y-lines[end-1].Size; end++ {
			l := lines[end]
			r.left, r.right, r.top, r.bottom = min(r.left, l.Left), max(r.right, l.Right), min(r.top, l.Y), max(r.bottom, l.Y)
		}
		r.lines = lines[start:end]
		place := len(runs)
		for place > max(len(runs)-farthestMove, 0) && (r.isOver(runs[place-1]) || r.isColumnBefore(runs[place-1])) {
			place--
		}
		runs = slices.Insert(runs, place, r)
	}
	ordered := make([]line, 0, len(lines))
	for _, r := range runs {
		ordered = append(ordered, r.lines...)
	}
	return ordered
}

func (r run) isOver(other run) bool {
	return r.bottom < other.top && r.left < other.right && other.left < r.right
}

// isColumnBefore reports whether two runs stand side by side, and this one is read first.
func (r run) isColumnBefore(other run) bool {
	const mostlyAlike = 1.5 // so that a note in the margin stays where it was drawn
	isBeside := r.right < other.left && r.top < other.bottom && other.top < r.bottom
	width := r.right - r.left
	return isBeside && width >= leastColumn*r.lines[0].Size && width*mostlyAlike > other.right-other.left &&
		!strings.ContainsFunc(r.lines[0].Text, isRightToLeft)
}
