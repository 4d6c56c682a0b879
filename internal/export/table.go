package export

import (
	"slices"
	"strconv"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
)

// spannedColumns is how far from the left cells may span others. Each place that they cover is
// written out, so without a bound a small table could fill the memory.
const spannedColumns = 128

// holdsData tells a table from one that only lays out a page, whose cells hold whole sections or
// other tables, or which has a single cell.
func (w *writer) holdsData(table *layout.Node) bool {
	filled := 0
	for _, row := range table.Children {
		for _, cell := range row.Children {
			for i, n := range cell.Children {
				if n.Is(doc.Table) || n.IsBlock() && w.Blocks[n.First].Kind == doc.Heading && i < len(cell.Children)-1 {
					return false
				}
			}
			if !w.isEmpty(cell) {
				filled++
			}
		}
	}
	return filled > 1
}

func (w *writer) isEmpty(cell *layout.Node) bool {
	return cell.End == cell.First+1 && w.Blocks[cell.First].Text == ""
}

// table writes the rows that are in the excerpt, below the header even if that is not.
func (w *writer) table(n *layout.Node) {
	rows := n.Children
	if rows[0].IsBlock() {
		w.flow(rows[:1]) // the caption
		rows = rows[1:]
	}
	var header []string
	var body [][]string
	var columns grid
	width := 0
	for i, row := range rows {
		isHeader := i == 0 && !slices.ContainsFunc(row.Children, func(cell *layout.Node) bool { return cell.Is(doc.Cell) && !w.isEmpty(cell) })
		places := columns.place(i, row.Children)
		if !isHeader && !w.overlaps(row) {
			continue
		}
		cells := make([]string, places[len(places)-1]+1)
		for j, cell := range row.Children {
			// Even in code, a bar ends the cell unless it is escaped.
			cells[places[j]] = strings.ReplaceAll(strings.Join(w.cellLines(cell, isHeader), "<br>"), "|", `\|`)
		}
		if width = max(width, len(cells)); isHeader {
			header = cells
		} else {
			body = append(body, cells)
		}
	}
	if width == 0 {
		return
	}
	text := []string{tableRow(header, width), tableRow(slices.Repeat([]string{"---"}, width), width)}
	for _, cells := range body {
		text = append(text, tableRow(cells, min(width, spannedColumns)))
	}
	w.block(strings.Join(text, "\n"))
}

func tableRow(cells []string, width int) string {
	cells = append(cells, make([]string, max(width-len(cells), 0))...)
	return "| " + strings.Join(cells, " | ") + " |"
}

// A grid has, for each column, the first row in which no cell from above covers it.
type grid [spannedColumns]int

// place returns the column of each of a row's cells.
func (g *grid) place(row int, cells []*layout.Node) []int {
	places, column := make([]int, len(cells)), 0
	for i, cell := range cells {
		for column < len(g) && g[column] > row {
			column++
		}
		places[i] = column
		for end := min(column+max(int(cell.Columns), 1), len(g)); column < end; column++ {
			g[column] = row + int(cell.Rows)
		}
		column = max(column, places[i]+1)
	}
	return places
}

// cellLines flattens what is in a cell, where Markdown allows no blocks. Unless whole is set,
// it leaves out those that are not in the excerpt.
func (w *writer) cellLines(n *layout.Node, whole bool) (lines []string) {
	if !whole && !w.overlaps(n) {
		return nil
	}
	if n.IsBlock() {
		from, to := n.First, n.End
		if !whole {
			from, to = max(from, w.from), min(to, w.to)
		}
		if text := strings.TrimSpace(w.inline(from, to)); text != "" {
			lines = strings.Split(text, "\n")
		}
		return lines
	}
	for _, child := range n.Children {
		lines = append(lines, w.cellLines(child, whole)...)
	}
	switch {
	case len(lines) == 0:
	case n.Numbered:
		lines[0] = strconv.Itoa(int(n.Number)) + ". " + lines[0]
	case n.Is(doc.Item) && w.Blocks[n.First].Label() == "":
		lines[0] = "• " + lines[0]
	}
	return lines
}
