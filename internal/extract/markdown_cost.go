package extract

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
)

const (
	// deepestMarkdown bounds nesting: the parser's time grows with its square, and the renderer recurses.
	deepestMarkdown = 200
	// mostDefinitions bounds the link definitions in one paragraph, for the same square.
	mostDefinitions = 10_000
	// Tables pad their short rows, and references repeat their addresses. These bound what that
	// adds, beyond the size of the file.
	spareCells = 100_000
	spareBytes = 16 << 20
)

// hasCostlyLines reports whether parsing text could take far more than its size.
func hasCostlyLines(text []byte) bool {
	var columns, cells, definitions int
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \t\r\n>")
		switch {
		case len(content) == 0:
			columns, definitions = 0, 0
		case content[0] == '[' && bytes.Contains(content, []byte("]:")):
			definitions++
		case len(bytes.TrimLeft(content, "|:- \t\r\n")) == 0:
			columns = max(columns, bytes.Count(content, []byte("|")))
		}
		if cells += columns; cells > len(text)+spareCells || definitions > mostDefinitions || nesting(line) > deepestMarkdown {
			return true
		}
	}
	return false
}

// nesting returns how deep in lists and quotations a line could be: each takes a marker, or two
// columns of indentation before one.
func nesting(line []byte) int {
	depth, columns := 0, 0
	for i, c := range line {
		switch {
		case c == '>':
			columns += 2
			depth = columns / 2
		case c == ' ' || c-'0' < 10:
			columns++
		case c == '\t':
			columns += 4
		case bytes.IndexByte([]byte("-+*.)"), c) >= 0 && i+1 < len(line) && isSpace(line[i+1]):
			columns++
			depth = (columns + 1) / 2
		default:
			return depth
		}
	}
	return depth
}

// isCostlyTree reports whether rendering a tree would take far more than the size of its text.
func isCostlyTree(tree ast.Node, text []byte) (costly bool) {
	depth, size := 0, 0
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // which gives no error
		if !entering {
			depth--
			return ast.WalkContinue, nil
		}
		switch link := node.(type) {
		case *ast.Link:
			size += len(link.Destination.Bytes(text)) + len(link.Title.Bytes(text))
		case *ast.Image:
			size += len(link.Destination.Bytes(text)) + len(link.Title.Bytes(text))
		}
		if depth++; depth > deepestMarkdown || size > len(text)+spareBytes {
			costly = true
			return ast.WalkStop, nil
		}
		return ast.WalkContinue, nil
	})
	return costly
}
