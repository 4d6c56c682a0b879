package office

import (
	"cmp"
	"math"
	"strings"

	"websearch/internal/doc"
)

// table writes a table of a text or a slide.
func (r *odfReader) table(n *node) {
	r.endLists(r.depth)
	r.within(doc.Container{Shape: doc.Table}, func() { r.rows(n, false, isOn(n.Attr("use-first-row-styles"))) })
}

func (r *odfReader) rows(parent *node, isHeader, firstIsHeader bool) {
	for _, n := range parent.Children {
		if n.Name != "table-row" {
			r.rows(n, isHeader || n.Name == "table-header-rows", false)
			continue
		}
		r.within(doc.Container{Shape: doc.Row}, func() {
			for c := range n.All("table-cell") {
				container := cellOf(isHeader || firstIsHeader, c.Int("number-columns-spanned", 1), c.Int("number-rows-spanned", 1))
				r.within(container, func() { r.alone(func() { r.blocks(c) }) })
				if repeats := min(c.Int("number-columns-repeated", 1), math.MaxUint8) - 1; repeats > 0 {
					text := c.Text() // alone, or tables inside one another would multiply
					for range repeats {
						r.within(container, func() { r.plain(role{}, text) })
					}
				}
			}
		})
		firstIsHeader = false
	}
}

// sheetRow gathers a row of a spreadsheet. A run of equal rows or cells is written once, with a count.
func (r *odfReader) sheetRow(n *node) {
	if r.sheet == nil {
		return
	}
	rows, column := max(n.Int("number-rows-repeated", 1), 1), 0
	for _, c := range n.Children {
		if c.Name != "table-cell" && c.Name != "covered-table-cell" {
			continue
		}
		columns := max(c.Int("number-columns-repeated", 1), 1)
		if text := r.cellValue(c); strings.TrimSpace(text) != "" && c.Name == "table-cell" {
			at := position{int32(r.row + 1), int32(column + 1)}
			r.cellExtras(c, at)
			for i := range rows * columns {
				if !r.addCell(r.sheet, position{at.row + int32(i/columns), at.column + int32(i%columns)}, text) {
					return
				}
			}
		}
		column += columns
	}
	r.row += rows
}

func (r *odfReader) cellExtras(c *node, at position) {
	if rows, columns := c.Int("number-rows-spanned", 1), c.Int("number-columns-spanned", 1); rows > 1 || columns > 1 {
		r.sheet.merged[at] = position{at.row + int32(rows) - 1, at.column + int32(columns) - 1}
		r.file.Keep(0)
	}
	if href := c.Child("p").First("a").Attr("href"); href != "" {
		r.sheet.links[at] = strings.TrimPrefix(href, "../")
		r.file.Keep(len(href))
	}
}

// cellValue returns what a user sees in a cell, and keeps its comments and drawings for later.
func (r *odfReader) cellValue(c *node) string {
	var text strings.Builder
	for _, n := range c.Children {
		if n.Name == "p" || n.Name == "h" {
			flatten(&text, n)
			text.WriteByte('\n')
		} else if n.Name == "frame" || n.First("p") != nil {
			r.comments = append(r.comments, n)
			r.keep(n)
		}
	}
	return cmp.Or(strings.TrimSuffix(text.String(), "\n"), c.Attr("string-value"), c.Attr("date-value"), c.Attr("value"))
}

func flatten(text *strings.Builder, parent *node) {
	for _, n := range parent.Children {
		switch n.Name {
		case "s", "tab":
			text.WriteByte(' ')
		case "line-break":
			text.WriteByte('\n')
		default:
			text.WriteString(n.Data)
			flatten(text, n)
		}
	}
}

func (r *odfReader) endSheet() {
	if r.sheet != nil {
		r.writeSheet(r.sheet)
		r.sheet = nil
		r.writeComments()
	}
}
