package html

import "websearch/internal/doc"

// longestDataCell is the most text, in bytes, in a cell of a table that has no headers.
const longestDataCell = 1500

// tableFacts tell a table of data from one that only lays out the page.
type tableFacts struct {
	labelled   bool // it has a header cell or a caption
	holdsPage  bool // a cell has a section, another table or a long text
	hasHeading bool
	fullRows   int // how many have text in two cells

	cellHeaded  bool // the current cell has a heading
	cellSize    int  // of the current cell
	filledCells int  // in the current row
}

// isLayout allows for data whose rows or columns are named by headings, each alone in its cell.
func (t *tableFacts) isLayout() bool {
	return !t.labelled && (t.holdsPage || t.fullRows == 0 || t.hasHeading && t.fullRows == 1)
}

// A place is an open container, with the table that it is a part of or inside, if any.
type place struct {
	table   *tableFacts
	dropped bool
	kept    uint8 // how many containers are left, down to this one
}

// withoutLayoutTables takes blocks out of the tables that only lay them out, which would squeeze
// a whole article into a narrow cell.
func withoutLayoutTables(blocks []doc.Block) []doc.Block {
	tables := surveyTables(blocks)
	open := make([]place, 1, doc.MaxDepth+1) // the page itself comes first
	kept := blocks[:0]
	var opens []doc.Container // of the empty cells that have just been dropped
	var anchors []string
	depth := uint8(0)
	for _, block := range blocks {
		open = open[:block.Depth+1]
		inherited := open[block.Depth].kept
		if opens = opens[:max(int(inherited)-int(depth), 0)]; inherited < depth {
			depth = inherited
		}
		for _, c := range block.Opens {
			p := open[len(open)-1]
			if c.Shape == doc.Table {
				p.table, tables = tables[0], tables[1:]
			}
			if p.dropped = isOfTable(c.Shape) && p.table != nil && p.table.isLayout(); !p.dropped {
				opens, p.kept = append(opens, c), p.kept+1
			}
			open = append(open, p)
		}
		if table := open[len(open)-1].table; block.Kind == doc.Heading && table != nil && !table.holdsPage && !table.isLayout() {
			asHeaderCell(&block, opens)
		}
		if block.Text == "" && block.Kind != doc.Rule && open[len(open)-1].dropped {
			anchors = append(anchors, block.Anchors...)
			continue
		}
		if len(opens) != len(block.Opens) || depth != inherited {
			block.Opens = append([]doc.Container(nil), opens...)
		}
		block.Depth, block.Anchors = depth, append(block.Anchors, anchors...)
		kept, opens, anchors, depth = append(kept, block), opens[:0], nil, open[len(open)-1].kept
	}
	return kept
}

// asHeaderCell makes a heading that fills a cell name its row or column.
func asHeaderCell(block *doc.Block, opens []doc.Container) {
	last := len(block.Opens) - 1
	if last >= 0 && len(opens) > 0 && block.Opens[last].Shape == doc.Cell {
		block.Opens[last].Shape, opens[len(opens)-1].Shape = doc.HeaderCell, doc.HeaderCell
	}
}

func isOfTable(shape doc.Shape) bool {
	return shape == doc.Table || shape == doc.Row || shape == doc.Cell || shape == doc.HeaderCell
}

// surveyTables returns the facts of each table, in the order in which they begin.
func surveyTables(blocks []doc.Block) (tables []*tableFacts) {
	open := make([]*tableFacts, 1, doc.MaxDepth+1)
	open[0] = new(tableFacts) // takes what is in no table
	for i := range blocks {
		block := &blocks[i]
		open = open[:block.Depth+1]
		table := open[block.Depth]
		for _, c := range block.Opens {
			switch c.Shape {
			case doc.Table:
				table.holdsPage = true
				table = new(tableFacts)
				tables = append(tables, table)
			case doc.Row:
				table.filledCells = 0
			case doc.Cell, doc.HeaderCell:
				table.cellSize, table.labelled = 0, table.labelled || c.Shape == doc.HeaderCell
				table.cellHeaded = false
			}
			open = append(open, table)
		}
		if table.cellSize == 0 && block.Text != "" {
			table.filledCells++
			if table.filledCells == 2 {
				table.fullRows++
			}
		}
		isHeading := block.Kind == doc.Heading
		table.holdsPage = table.holdsPage || table.cellHeaded || isHeading && (block.Level == 1 || table.cellSize > 0)
		table.cellHeaded, table.hasHeading = isHeading, table.hasHeading || isHeading
		table.cellSize += len(block.Text)
		table.labelled = table.labelled || block.Kind == doc.Caption && len(open) > 1 && open[len(open)-2] != table
		table.holdsPage = table.holdsPage || table.cellSize > longestDataCell
	}
	return tables
}
