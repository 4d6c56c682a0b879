package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

const (
	// leastColumn is the width, in ems, of the narrowest column of prose.
	leastColumn = 8
	// mostColumns bounds the gutters that are tried at one height, and so the work for a wide table.
	mostColumns = 12
)

// A band is cells that were drawn down the page on both sides of a gutter.
type band struct {
	left, right []cell
	from, to    float32 // the gutter
	end         int     // the place after its last cell
}

// inColumns reorders columns of prose that were drawn a row at a time. A table is left in rows.
func inColumns(cells []cell) []cell {
	var tables []band // those that reach the current cell
	for i := 0; i+1 < len(cells); i++ {
		if !cells[i+1].isAcrossFrom(cells[i]) {
			continue
		}
		tables = slices.DeleteFunc(tables, func(b band) bool { return b.end <= i })
		isTried := func(b band) bool { return b.from < cells[i+1].Left && b.to > cells[i].Right }
		if len(tables) >= mostColumns || slices.ContainsFunc(tables, isTried) {
			continue
		}
		b, start := bandAt(cells, i)
		if !isProse(b.left) || !isProse(b.right) {
			tables = append(tables, b)
			continue
		}
		// Each side may hold more columns, so the search goes on from the next cell.
		copy(cells[start:], b.left)
		copy(cells[start+len(b.left):], b.right)
		tables = nil
	}
	return cells
}

func (c cell) isAcrossFrom(left cell) bool {
	return c.along == left.along && c.Left-left.Right >= leastGutter*min(c.em, left.em) && abs(c.Y-left.Y) < usualPitch*c.em
}

// bandAt follows the gap after a cell down the page, until text crosses it or starts again higher
// up. It also returns the place of the band's first cell.
func bandAt(cells []cell, at int) (b band, start int) {
	const mostRise, mostDrop = 0.9, 4 // in ems
	start = at
	for start > 0 && cells[start-1].row == cells[at].row && cells[start-1].Right <= cells[at].Right {
		start--
	}
	b = band{left: slices.Clone(cells[start : at+1]), from: cells[at].Right, to: cells[at+1].Left}
	least := leastGutter * min(cells[at].em, cells[at+1].em)
	for b.end = at + 1; b.end < len(cells); b.end++ {
		c, previous := cells[b.end], cells[b.end-1]
		drop := c.Y - previous.Y
		// The gutter that would be left, were the cell on the left or on the right.
		ifLeft, ifRight := b.to-max(b.from, c.Right), min(b.to, c.Left)-b.from
		isNext := c.along == previous.along && drop > -mostRise*c.em && drop < mostDrop*c.em
		switch {
		case b.end > at+1 && (!isNext || max(ifLeft, ifRight) < least):
			return b, start
		case ifLeft > ifRight:
			b.left, b.from = append(b.left, c), max(b.from, c.Right)
		default:
			b.right, b.to = append(b.right, c), min(b.to, c.Left)
		}
	}
	return b, start
}

// isProse reports whether many of a column's lines are full, and run on into the next.
func isProse(cells []cell) bool {
	const full = 0.7 // of the column's width
	lines := joinRows(cells)
	if len(lines) < 2 {
		return false
	}
	left, right := lines[0].Left, lines[0].Right
	for _, l := range lines {
		left, right = min(left, l.Left), max(right, l.Right)
	}
	filled, runOn := 0, 0
	for i, l := range lines[:len(lines)-1] {
		next, _ := utf8.DecodeRuneInString(lines[i+1].Text)
		hasWords := strings.Count(l.Text, " ") >= 2 || strings.ContainsFunc(l.Text, doc.RunsOn)
		isClose := lines[i+1].Y-l.Y < mostPitch*cells[0].em
		if !hasWords || !isClose || l.Right-l.Left < full*(right-left) {
			continue
		}
		filled++
		if unicode.IsLetter(next) && !unicode.IsUpper(next) {
			runOn++
		}
	}
	breaks := len(lines) - 1
	return right-left >= leastColumn*cells[0].em && 2*filled >= breaks && 3*runOn >= breaks
}
