package office

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"websearch/internal/doc"
)

const (
	// maxCells is how many cells with a value one file may have.
	maxCells = 5_000_000
	// maxGrid is how many cells of a file, empty ones too, are laid out as tables. A cell costs far
	// more than its text, so a sheet that does not fit becomes one line for each row.
	maxGrid = 200_000
)

type position struct{ row, column int32 }

type sheetCell struct {
	position
	text string
}

// A sheet gathers the cells that have a value. Rows and columns that have none are left out.
type sheet struct {
	cells  []sheetCell
	bytes  int
	merged map[position]position // from a range's first cell to its last
	links  map[position]string
}

func newSheet() *sheet { return &sheet{merged: map[position]position{}, links: map[position]string{}} }

// beginSheet writes a sheet's name.
func (w *writer) beginSheet(name string, hidden bool) {
	w.beginPage(hidden)
	w.plain(role{kind: doc.Heading, level: pageHeadingLevel}, name)
}

// addCell reports whether there is room for more.
func (w *writer) addCell(s *sheet, at position, text string) bool {
	if s.bytes += len(text); strings.TrimSpace(text) != "" {
		s.cells = append(s.cells, sheetCell{at, text})
		w.cells++
	}
	if w.cells > maxCells {
		w.file.Exceed("%d filled cells", maxCells)
	} else if s.bytes > maxText {
		w.file.Exceed("%d MB of text", maxText>>20)
	}
	return w.file.Err() == nil
}

func (w *writer) writeSheet(s *sheet) {
	if w.file.Err() != nil {
		return
	}
	slices.SortFunc(s.cells, func(a, b sheetCell) int {
		return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column))
	})
	s.cells = slices.CompactFunc(s.cells, func(a, b sheetCell) bool { return a.position == b.position })
	var rows []int32
	used := map[int32]bool{}
	for _, c := range s.cells {
		if len(rows) == 0 || rows[len(rows)-1] != c.row {
			rows = append(rows, c.row)
		}
		if len(used) <= maxGrid {
			used[c.column] = true
		}
	}
	if len(rows)*len(used) > maxGrid-w.gridCells {
		w.sheetAsLines(s)
	} else {
		w.gridCells += len(rows) * len(used)
		w.within(doc.Container{Shape: doc.Table}, func() { w.sheetAsTable(s, rows, slices.Sorted(maps.Keys(used))) })
	}
}

func (w *writer) sheetAsLines(s *sheet) {
	for cells := s.cells; len(cells) > 0 && w.file.Err() == nil; {
		w.paragraph(role{}, func() {
			w.cellText(s, cells[0])
			row := cells[0].row
			for cells = cells[1:]; len(cells) > 0 && cells[0].row == row; cells = cells[1:] {
				w.text(" | ", marks{})
				w.cellText(s, cells[0])
			}
		})
	}
}

func (w *writer) sheetAsTable(s *sheet, rows, columns []int32) {
	cells := s.cells
	coveredUntil := make([]int, len(columns)) // for each column, the first row below a merged cell
	for y, row := range rows {
		w.within(doc.Container{Shape: doc.Row}, func() {
			for x, column := range columns {
				c := sheetCell{position: position{row, column}}
				if len(cells) > 0 && cells[0].position == c.position {
					c, cells = cells[0], cells[1:]
				}
				if y < coveredUntil[x] {
					continue
				}
				container := cellOf(false, 1, 1)
				if last, ok := s.merged[c.position]; ok {
					container = cellOf(false, countUpTo(columns[x:], last.column), countUpTo(rows[y:], last.row))
					for i := range int(max(container.Columns, 1)) {
						coveredUntil[x+i] = y + int(max(container.Rows, 1))
					}
				}
				w.within(container, func() { w.paragraph(role{}, func() { w.cellText(s, c) }) })
			}
		})
	}
}

func countUpTo(sorted []int32, last int32) int {
	count, found := slices.BinarySearch(sorted, last)
	if found {
		count++
	}
	return count
}

func (w *writer) cellText(s *sheet, c sheetCell) {
	for line := range strings.Lines(c.text) {
		text, more := strings.CutSuffix(line, "\n")
		if w.text(text, marks{href: s.links[c.position]}); more {
			w.lineBreak()
		}
	}
}
