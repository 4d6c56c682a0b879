package opensearch

import (
	"slices"
	"strings"

	"websearch/internal/query"
)

const (
	// A word that this many pages have is not looked for in pieces.
	fewPages = 50
	// mostRows is how many ways to write a word in pieces are looked for. Those of the fewest pieces come first.
	mostRows = 16
	// mostPieces is how many pieces of one query are looked up.
	mostPieces = 512
)

// ways returns a clause and its variants, and the rows of pieces that those may be written in.
func (m *matches) ways(c *query.Clause) (ways []*query.Clause) {
	for way := range c.Ways {
		ways = append(ways, way)
		if way.Split {
			ways = append(ways, m.rows[way.Term]...)
		}
	}
	return ways
}

// askPieces adds to a poll what may be a word of its own where a clause's Term is written apart.
func (m *matches) askPieces(p *poll, c *query.Clause, asked map[string]int) {
	var all []string
	reached := uint64(1) // a bit for each offset at which a row of pieces ends
	for from := range len(c.Term) {
		for to := from + 1; to <= len(c.Term) && reached>>from&1 != 0; to++ {
			if !c.IsPiece(from, to) {
				continue
			}
			reached |= 1 << to
			if _, known := asked[c.Term[from:to]]; !known && len(asked) < mostPieces {
				stems := m.stems(anyMark, c.Term[from:to])
				asked[c.Term[from:to]] = p.add(terms("stems", stems...))
				all = append(all, stems...)
			}
		}
	}
	p.covers = append(p.covers, terms("stems", all...))
}

// rowsOf returns a sequence for each row of existing pieces that makes a clause's Term. Its last may have any ending
// if it is Stemmed.
func rowsOf(c *query.Clause, exists func(piece string) bool) (sequences []*query.Clause) {
	rows := make([][][]query.Slot, len(c.Term)+1) // that end at each offset
	rows[0] = [][]query.Slot{nil}
	for to := 1; to <= len(c.Term); to++ {
		for from := range to {
			if len(rows[from]) == 0 || !exists(c.Term[from:to]) || !c.IsPiece(from, to) {
				continue
			}
			for _, row := range rows[from] {
				rows[to] = append(rows[to], append(slices.Clip(row), query.Slot{Term: c.Term[from:to], Offset: int32(len(row))}))
			}
		}
		slices.SortStableFunc(rows[to], func(a, b []query.Slot) int { return len(a) - len(b) })
		rows[to] = rows[to][:min(len(rows[to]), mostRows)]
	}
	for _, row := range rows[len(c.Term)] {
		sequences = append(sequences, &query.Clause{Sequence: row, Split: true, Stemmed: !strings.ContainsAny(row[len(row)-1].Term, "0123456789")})
	}
	return sequences
}
