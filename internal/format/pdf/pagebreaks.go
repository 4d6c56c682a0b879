package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

// carryOver finds the paragraph of a page that the next one goes on with. Footnotes and running
// heads must not come between its parts, or a phrase across the break would not be found.
func (c *composer) carryOver(p, next *page) {
	if len(next.body) == 0 || len(next.body[0].lines) == 0 {
		return
	}
	rest := next.body[0].lines
	last := len(p.body) - 1
	for last >= 0 && len(p.body[last].lines) > 0 && isFootnote(p.body[last].lines, rest[0]) {
		last--
	}
	if last < 0 || !goesOn(p.body[last].lines, rest) {
		return
	}
	lines := p.body[last].lines
	c.finishWord(&lines[len(lines)-1], &rest[0])
	cut := 0
	if last == 0 && p.isContinued && len(p.body)-1+len(p.frames)+len(p.notes) > 0 {
		// One paragraph fills the page, so the rest has to go inside it.
		cut = bestCut(lines)
	}
	p.runOn, p.body[last].lines = lines[cut:], lines[:cut]
	if cut == 0 {
		p.body = slices.Delete(p.body, last, last+1)
	}
	next.isContinued = true
}

func isFootnote(lines []line, text line) bool {
	longest := slices.MaxFunc(lines, func(a, b line) int { return len(a.Text) - len(b.Text) })
	const smaller = 0.95
	return longest.Size < text.Size*smaller
}

// goesOn reports whether a paragraph stops in the middle of a sentence, which another finishes.
func goesOn(lines, rest []line) bool {
	if len(lines) == 0 {
		return false
	}
	last, next := lines[len(lines)-1], rest[0]
	if endsSentence(last.Text) || isEntry(last.Text) || isEntry(rest[len(rest)-1].Text) || differInSize(last, next) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next.Text)
	const leastWidth = 12 // in sizes of its letters
	width := last.Right - last.Left
	widest := slices.MaxFunc(lines, func(a, b line) int { return int((a.Right - a.Left) - (b.Right - b.Left)) })
	isFull := width > leastWidth*last.Size && width > (widest.Right-widest.Left)*3/4
	return unicode.IsLower(first) || isFull && !strings.ContainsRune(bullets, first)
}

// bestCut returns the line before which a paragraph loses least by being parted.
func bestCut(lines []line) int {
	cut := 0
	for i, l := range lines[:len(lines)-1] {
		if endsSentence(l.Text) || !l.Hyphen && (cut == 0 || !endsSentence(lines[cut-1].Text)) {
			cut = i + 1
		}
	}
	return cut
}

// markContinued joins each of some blocks, the first of its page, to the one before it.
func markContinued(blocks []doc.Block, places []int) {
	isText := func(b doc.Block) bool {
		return b.Kind == doc.Paragraph && b.Role == doc.Content && b.Depth == 0 && len(b.Opens) == 0
	}
	for _, i := range places {
		if i == 0 || i >= len(blocks) || !isText(blocks[i]) || !isText(blocks[i-1]) {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(blocks[i-1].Text)
		first, _ := utf8.DecodeRuneInString(blocks[i].Text)
		if !doc.RunsOn(last) || !doc.RunsOn(first) {
			blocks[i-1].Text += " "
		}
		blocks[i].Continued = true
	}
}
