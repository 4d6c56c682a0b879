package html

import (
	"slices"

	"golang.org/x/net/html/atom"

	"websearch/internal/doc"
)

// A footRange holds the numbers of the blocks of a <tfoot>, which HTML 4 puts before the rows that it sums up.
type footRange struct {
	first, end, tableEnd int
}

// noteFoot is called when a foot or a table has ended, with its place among the open elements.
func (r *reader) noteFoot(depth int) {
	el := &r.open[depth]
	if el.isFoot {
		if depth > 0 && r.open[depth-1].family == atom.Table && r.open[depth-1].contains && el.layout == block {
			r.feet = append(r.feet, footRange{first: int(el.first), end: r.Len()})
			r.open[depth-1].count = int32(len(r.feet))
		}
	} else if el.count > 0 && !r.IsFull() {
		r.feet[el.count-1].tableEnd = r.Len()
	}
}

// moveFeet puts each foot after the last row of its table, where a browser shows it. It goes from
// the last to the first, and passes over a table that holds one which has changed.
func moveFeet(blocks []doc.Block, feet []footRange) {
	moved := len(blocks)
	for _, f := range slices.Backward(feet) {
		if f.first == f.end || f.end >= f.tableEnd || f.tableEnd > moved {
			continue
		}
		foot, body := &blocks[f.first], &blocks[f.end]
		rowDepth := body.Depth
		shared := int(rowDepth) - int(foot.Depth) // how many containers the foot opens for the whole table
		isOutside := func(block doc.Block) bool { return block.Depth < rowDepth }
		if shared < 0 || shared >= len(foot.Opens) || foot.Opens[shared].Shape != doc.Row ||
			slices.ContainsFunc(blocks[f.first+1:f.tableEnd], isOutside) || f.tableEnd < len(blocks) && !isOutside(blocks[f.tableEnd]) {
			continue
		}
		body.Depth, body.Opens = foot.Depth, slices.Concat(foot.Opens[:shared], body.Opens)
		foot.Depth, foot.Opens = rowDepth, foot.Opens[shared:]
		copy(blocks[f.first:], slices.Concat(blocks[f.end:f.tableEnd], blocks[f.first:f.end]))
		moved = f.first
	}
}
