package csv

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"math"
	"strings"
)

// sampleSize is how much of a file shows how it is laid out.
const sampleSize = 32 << 10

// A dialect is how a file is laid out.
type dialect struct {
	separator byte
	width     int // how many cells most rows have
}

// dialectOf finds the separator that gives the most rows one width. In a tie, the earlier one wins.
func dialectOf(text []byte, separators string) dialect {
	sample := text[:min(len(text), sampleSize)]
	best, bestScore := dialect{separators[len(separators)-1], 1}, math.MinInt
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(sample, separator) < 0 {
			continue
		}
		rows, all := map[int]int{}, 0
		candidate := dialect{separator: separator}
		for cells := range records(sample, separator) {
			all++
			rows[len(cells)]++
			if len(cells) > 1 && rows[len(cells)] >= rows[candidate.width] {
				candidate.width = len(cells)
			}
		}
		// In a single column, only some rows have a comma, and the header has none.
		isTable := rows[1] == 0 || rows[candidate.width] > 1 && (2*rows[1] <= all || candidate.width > 2)
		if score := rows[candidate.width] - rows[1]; isTable && candidate.width > 1 && score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

// records yields the cells of each row, which last until the next. A line whose quotes break the
// rules is split by itself, so that one stray quote cannot swallow the rows after it.
func records(text []byte, separator byte) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		buffer := bufio.NewReader(nil)
		for len(text) > 0 {
			buffer.Reset(bytes.NewReader(text))
			r := csv.NewReader(buffer)
			r.Comma, r.FieldsPerRecord, r.ReuseRecord = rune(separator), -1, true
			r.TrimLeadingSpace = separator != '\t'
			done := int64(0)
			cells, err := r.Read()
			for ; err == nil; cells, err = r.Read() {
				if !yield(cells) {
					return
				}
				done = r.InputOffset()
			}
			if errors.Is(err, io.EOF) {
				return
			}
			var line []byte
			line, text, _ = bytes.Cut(bytes.TrimLeft(text[done:], "\r\n"), []byte("\n"))
			if !yield(splitLoosely(string(line), string(separator))) {
				return
			}
		}
	}
}

// splitLoosely takes quotes as marks only where they stand around a whole cell.
func splitLoosely(line, separator string) (cells []string) {
	pieces := strings.Split(line, separator)
	for i := 0; i < len(pieces); i++ {
		cell := strings.TrimSpace(pieces[i])
		if strings.HasPrefix(cell, `"`) && strings.Count(cell, `"`)%2 == 1 {
			if last := closingPiece(pieces, i+1); last > 0 {
				cell = strings.TrimSpace(strings.Join(pieces[i:last+1], separator))
				i = last
			}
		}
		if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		cells = append(cells, cell)
	}
	return cells
}

// closingPiece returns the place of the next piece that has an unpaired quote, if it ends in one; or 0.
func closingPiece(pieces []string, from int) int {
	for i := from; i < len(pieces); i++ {
		if strings.Count(pieces[i], `"`)%2 == 0 {
			continue
		}
		if strings.HasSuffix(strings.TrimSpace(pieces[i]), `"`) {
			return i
		}
		break
	}
	return 0
}
