package pdf

import "slices"

// farthestMove bounds how many runs one may pass, so that a page's work grows no faster than its lines.
const farthestMove = 200

// A run is some lines that were drawn one after another, down the page.
type run struct {
	lines                    []line
	left, right, top, bottom float32
}

// inReadingOrder moves text that was drawn late, such as a title, before the text that lies wholly
// below it. Otherwise the order of drawing stands, which is right for columns and tables.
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
		for place > max(len(runs)-farthestMove, 0) && r.isOver(runs[place-1]) {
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
