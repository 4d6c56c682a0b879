package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// mostShift is how far, in ems, the baselines of two words on one row may differ.
	mostShift = 0.6
	// leastGutter is the narrowest gap, in ems, between two columns.
	leastGutter = 0.8
)

// A cell is a part of a row, between gaps that are wide enough to part columns.
type cell struct {
	line
	row   int
	along direction
	em    float32
}

// linesOf returns the lines of a page, and whether many of its letters are unknown. PDFium puts a
// row's pieces in order as they are displayed, so the page is turned for each way that its text runs.
func (e *engine) linesOf(page uint64) (lines []line, unmapped bool) {
	var byQuarter [len(quarters)][]line
	var counts [len(quarters)]int
	for quarter := range quarters {
		if quarter > 0 && counts[quarter] == 0 {
			continue
		}
		e.call("FPDFPage_SetRotation", page, uint64(quarter))
		p := e.loadText(page)
		p.attachAccents()
		words := p.words()
		if quarter == 0 {
			unmapped = p.isUnmapped()
			for _, w := range words {
				counts[w.quarter] += w.end - w.start
			}
		}
		words = slices.DeleteFunc(words, func(w word) bool { return w.quarter != quarter })
		cells := inColumns(withInitials(p.cells(words)))
		p.close()
		e.markContents(page, cells)
		byQuarter[quarter] = joinRows(cells)
	}
	main := slices.Index(counts[:], slices.Max(counts[:]))
	for i := range quarters {
		lines = append(lines, byQuarter[(main+i)%len(quarters)]...)
	}
	for i := range lines {
		lines[i].Text, lines[i].Hyphen = cutHyphen(lines[i].Text)
	}
	return lines, unmapped
}

func (p *textPage) cells(words []word) []cell {
	var cells []cell
	for start, end := 0, 1; start < len(words); start, end = end, end+1 {
		for end < len(words) && words[end].continuesRow(words[end-1]) {
			end++
		}
		cells = p.appendRow(cells, words[start:end])
	}
	return slices.DeleteFunc(cells, func(c cell) bool { return c.Text == "" })
}

func (w word) continuesRow(previous word) bool {
	isAligned := w.along == previous.along && abs(w.y-previous.y) <= mostShift*min(w.em, previous.em)
	// On one baseline and with no seam, a word further left is Hebrew or Arabic.
	startsOver := w.right < previous.left && (w.afterSeam || abs(w.y-previous.y) > leastRise*w.em)
	return isAligned && !startsOver
}

func (p *textPage) appendRow(cells []cell, row []word) []cell {
	number := len(cells)
	if slices.ContainsFunc(row, p.runsLeft) {
		c := cellOf(row, number)
		c.Text = logicalText(p.glyphs(row))
		return append(cells, c)
	}
	spaces := p.spaces(row)
	var text []byte
	start := 0
	for i, w := range row {
		text = p.appendWord(text, w)
		next := i + 1
		goesOn := next < len(row) && !isInitial(text, w, row[next])
		switch {
		case goesOn && !spaces[next]:
		case goesOn && row[next].left-w.right < leastGutter*min(w.em, row[next].em):
			text = append(text, ' ')
		default:
			c := cellOf(row[start:next], number)
			c.Text = strings.TrimSpace(string(text))
			cells = append(cells, c)
			text, start = text[:0], next
		}
	}
	return cells
}

// cellOf measures some words. The longest stands for them, since it is no bullet or footnote's number.
func cellOf(words []word, row int) cell {
	longest := slices.MaxFunc(words, func(a, b word) int { return (a.end - a.start) - (b.end - b.start) })
	c := cell{row: row, along: longest.along, em: longest.em}
	c.line = line{Left: longest.left, Right: longest.right, Y: longest.y, Size: longest.size}
	for _, w := range words {
		c.Left, c.Right = min(c.Left, w.left), max(c.Right, w.right)
	}
	return c
}

func (p *textPage) runsLeft(w word) bool {
	return slices.ContainsFunc(p.chars[w.start:w.end], isRightToLeft)
}

func (p *textPage) glyphs(row []word) []glyph {
	var glyphs []glyph
	for _, w := range row {
		for i := w.start; i < w.end; i++ {
			x, _ := p.origin(i, w.along)
			char := p.chars[i]
			if char == lineEndHyphen {
				char = '-'
			}
			glyphs = append(glyphs, glyph{char, x})
		}
		glyphs = append(glyphs, glyph{char: ' '})
	}
	return glyphs
}

// joinRows makes a line of the cells of each row that are still together.
func joinRows(cells []cell) []line {
	var lines []line
	for start, end := 0, 1; start < len(cells); start, end = end, end+1 {
		for end < len(cells) && cells[end].row == cells[start].row {
			end++
		}
		row := cells[start:end]
		l := slices.MaxFunc(row, func(a, b cell) int { return len(a.Text) - len(b.Text) }).line
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = c.Text
			l.Left, l.Right = min(l.Left, c.Left), max(l.Right, c.Right)
		}
		l.Text, l.Initial = strings.Join(texts, " "), row[0].Initial
		lines = append(lines, l)
	}
	return lines
}

// cutHyphen takes off a hyphen that is attached to a line's last word.
func cutHyphen(text string) (rest string, found bool) {
	hyphen, size := utf8.DecodeLastRuneInString(text)
	rest = text[:len(text)-size]
	last, _ := utf8.DecodeLastRuneInString(rest)
	if strings.ContainsRune("-\u2010\u00ad", hyphen) && unicode.In(last, unicode.Letter, unicode.Digit, unicode.Mark) {
		return rest, true
	}
	return text, false
}

// markContents puts a leader into the entries of a table of contents that have only a gap before
// their page's number. They are known by being links into the file, or by the dots of their neighbours.
func (e *engine) markContents(page uint64, cells []cell) {
	const leastDotted = 2
	dotted := 0
	for _, c := range cells {
		if strings.Contains(c.Text, ". . . .") || strings.Contains(c.Text, ".....") {
			dotted++
		}
	}
	for i := 1; i < len(cells); i++ {
		title, number := cells[i-1], &cells[i]
		endsRow := number.row == title.row && (i+1 == len(cells) || cells[i+1].row != number.row)
		if !endsRow || !isPageNumber(number.Text) || strings.HasSuffix(title.Text, ".") || !strings.ContainsFunc(title.Text, unicode.IsLetter) {
			continue
		}
		if dotted >= leastDotted || e.isLinkIntoFile(page, title) || e.isLinkIntoFile(page, *number) {
			number.Text = strings.TrimPrefix(leader, " ") + number.Text
		}
	}
}

func isPageNumber(text string) bool {
	const mostDigits = 5
	return len(text) <= mostDigits && (strings.Trim(text, "0123456789") == "" || strings.Trim(text, "ivx") == "")
}

func (e *engine) isLinkIntoFile(page uint64, c cell) bool {
	x, y := c.along.onPage((c.Left+c.Right)/2, c.Y-c.em/4)
	link := e.call("FPDFLink_GetLinkAtPoint", page, math.Float64bits(x), math.Float64bits(y))
	return link != 0 && e.call("FPDFLink_GetDest", e.document, link) != 0
}
