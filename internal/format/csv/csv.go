// Package csv reads a table whose cells are parted by commas, semicolons, tabs or bars.
package csv

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"websearch/internal/decode"
	"websearch/internal/doc"
)

const (
	// maxGrid is how many cells are laid out as a table. A cell costs far more than its text, so a
	// larger file becomes one line for each row.
	maxGrid = 200_000
	// sharedBlock is how many bytes of rows share a block once there are maxGrid of those, for the same reason.
	sharedBlock = 512
	// maxColumns bounds the memory of one row. A spreadsheet has 16,384.
	maxColumns = 1_000_000
	// longestPreamble is how many lines may come before the header, as in a bank's export.
	longestPreamble = 20

	rowsPerCheck = 1024
	// A cell that has a comma is common, and one that has a tab is not.
	separators = "\t;|,"
)

// Read reads a file in UTF-8.
func Read(ctx context.Context, text []byte) (*doc.Document, error) {
	text, candidates := cutDeclaration(decode.WithoutColours(withLineFeeds(text)))
	d := dialectOf(text, candidates)
	if d.width == 1 && len(candidates) > 1 {
		d.separator = '\x1f' // no file has one, so that each line stays whole
	}
	cells := bytes.Count(text, []byte{d.separator}) + bytes.Count(text, []byte("\n"))
	if cells > maxColumns && widestLine(text, d.separator) > maxColumns {
		return nil, fmt.Errorf("%w of %d cells in a row", doc.ErrTooLarge, maxColumns)
	}
	w := writer{width: d.width, asLines: cells > maxGrid}
	w.Grow(len(text) + len("| ")*cells)
	count := 0
	for row := range records(text, d.separator) {
		if count%rowsPerCheck == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		count++
		w.row(tidy(row))
	}
	return &doc.Document{Type: doc.CSV, Blocks: w.Finish()}, nil
}

// withLineFeeds mends the rows of Excel for the Mac, which end in a carriage return though a cell's lines do not.
func withLineFeeds(text []byte) []byte {
	if end := bytes.IndexAny(text, "\r\n"); end < 0 || text[end] == '\n' || bytes.Contains(text, []byte("\r\n")) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// cutDeclaration takes off the "sep=;" line by which a file tells Excel its separator.
func cutDeclaration(text []byte) (rest []byte, candidates string) {
	line, rest, _ := bytes.Cut(text, []byte("\n"))
	separator, ok := bytes.CutPrefix(bytes.Trim(line, "\"\r"), []byte("sep="))
	if ok && len(separator) == 1 && bytes.ContainsAny(separator, separators+":~^") {
		return rest, string(separator)
	}
	return text, separators
}

func widestLine(text []byte, separator byte) (widest int) {
	for line := range bytes.Lines(text) {
		widest = max(widest, bytes.Count(line, []byte{separator}))
	}
	return widest
}

// tidy trims a row's cells, and drops the empty ones at its end.
func tidy(cells []string) []string {
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		if len(cell) > len(`="`) && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) { // keeps Excel from dropping zeros
			cell = cell[len(`="`) : len(cell)-1]
		}
		cells[i] = cell
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

type writer struct {
	doc.Builder
	width   int
	asLines bool
	inTable bool
}

func (w *writer) row(cells []string) {
	switch {
	case len(cells) == 0:
	case w.asLines, !w.inTable && w.isPreamble(cells):
		w.line(cells)
	case w.inTable:
		w.tableRow(cells, doc.Cell)
	default:
		w.inTable = true
		w.Open(doc.Container{Shape: doc.Table})
		if isHeader(cells) {
			w.tableRow(cells, doc.HeaderCell)
		} else {
			w.tableRow(cells, doc.Cell)
		}
	}
}

// isPreamble takes a line above the table, which is at most half as wide.
func (w *writer) isPreamble(cells []string) bool {
	return 2*len(cells) <= w.width && w.Len() < longestPreamble
}

// isHeader refuses a first row that begins with a number or a date. Other columns may be named by years.
func isHeader(cells []string) bool {
	return cells[0] == "" || strings.ContainsFunc(cells[0], unicode.IsLetter) || !doc.HasWord(cells[0])
}

func (w *writer) line(cells []string) {
	for i, cell := range slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }) {
		if i > 0 {
			w.Text(" | ")
		}
		w.Text(cell)
	}
	if w.Len() >= maxGrid && len(w.Current()) < sharedBlock {
		w.EndLine()
	} else {
		w.End()
	}
}

func (w *writer) tableRow(cells []string, shape doc.Shape) {
	w.Open(doc.Container{Shape: doc.Row})
	for _, cell := range cells {
		w.Open(doc.Container{Shape: shape})
		for line := range strings.SplitSeq(cell, "\n") {
			w.LineBreak()
			w.Text(line)
		}
		w.Close()
	}
	w.Close()
}
