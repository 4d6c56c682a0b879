package man

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"websearch/internal/doc"
)

// longestTerm is the most bytes that text before an indent may have and still be a term.
const longestTerm = 160

// A paragraph is the text that has not yet become a block.
type paragraph struct {
	text               []byte
	runs               []run
	hrefs              []link // those that the page asked for
	font, previousFont font
	joined             bool // \c was seen
	scratch            bool // it will be thrown away
}

// A run is where a font begins.
type run struct {
	start int
	font  font
}

// A list is open, and so is one item of it.
//
// The man macros never say that a list is over. A paragraph or a smaller indent marks it as ended,
// but it is closed only when other text comes, since the next item may still continue it.
type list struct {
	shape doc.Shape
	rank  int // twice the indent of its tags, and one more if an indent made it
	ended bool
}

type layout struct {
	paragraph
	out     doc.Builder
	noFill  bool
	indent  int
	lists   []list
	anchors map[string]int

	href      string // of the link that is open
	hrefStart int
}

func (l *layout) tagRank() int { return 2 * l.indent }

// put adds plain text to the paragraph.
func (p *parser) put(text string) {
	if text == "" || !p.spend(0, len(text)) {
		return
	}
	if last := len(p.runs) - 1; last < 0 || p.runs[last].font != p.font {
		p.runs = append(p.runs, run{len(p.text), p.font})
		p.spend(1, 0)
	}
	if p.translate != nil {
		text = strings.Map(func(r rune) rune {
			if to, ok := p.translate[r]; ok {
				return to
			}
			return r
		}, text)
	}
	p.text = append(p.text, text...)
}

// separate puts a space between two words.
func (p *parser) separate() {
	if last := len(p.text) - 1; last >= 0 && p.text[last] != ' ' && p.text[last] != '\n' {
		p.put(" ")
	}
}

func (p *parser) lineBreak() {
	if last := len(p.text) - 1; last >= 0 && p.text[last] != '\n' {
		p.put("\n")
	}
}

// space ends a paragraph, or leaves a line empty in an example.
func (p *parser) space() {
	if !p.noFill {
		p.flush()
	} else if p.lineBreak(); !bytes.HasSuffix(p.text, []byte("\n\n")) {
		p.put("\n")
	}
}

func (p *parser) setFill(fill bool) {
	if p.noFill == fill {
		p.flush()
		p.noFill = !fill
	}
}

// flush makes a block of the paragraph.
func (p *parser) flush() {
	if len(bytes.TrimSpace(p.text)) == 0 {
		p.discard()
		return
	}
	p.closeEnded()
	if isCommand := p.indent > 0 && bytes.HasPrefix(p.text, []byte("$ ")); p.noFill || isCommand {
		p.emit(doc.Code, 0)
	} else {
		p.emit(doc.Paragraph, 0)
	}
}

func (p *parser) discard() {
	p.text, p.runs, p.hrefs, p.hrefStart = p.text[:0], p.runs[:0], p.hrefs[:0], 0
}

// endLists marks the lists of at least some rank as ended.
func (p *parser) endLists(rank int) {
	p.flush()
	for i := len(p.lists) - 1; i >= 0 && p.lists[i].rank >= rank; i-- {
		p.lists[i].ended = true
	}
}

func (p *parser) closeEnded() {
	for len(p.lists) > 0 && p.lists[len(p.lists)-1].ended {
		p.closeList()
	}
}

// closeList closes the last item, and then its list.
func (p *parser) closeList() {
	p.out.Close()
	p.out.Close()
	p.lists = p.lists[:len(p.lists)-1]
}

// item begins an item whose tag is the paragraph: a bullet, a number or a term.
func (p *parser) item(rank int) {
	shape, number := listOf(p.text)
	p.continueList(shape, rank)
	if shape == doc.DefinitionList {
		p.emit(doc.Term, 0)
		p.out.Open(doc.Container{Shape: doc.Definition})
	} else {
		p.discard()
		p.out.Open(doc.Container{Shape: doc.Item, Number: number})
	}
}

// continueList closes the last item of a list, or opens the list.
func (p *parser) continueList(shape doc.Shape, rank int) {
	for len(p.lists) > 0 {
		last := &p.lists[len(p.lists)-1]
		if last.rank == rank && last.shape == shape {
			last.ended = false
			p.out.Close()
			return
		}
		if last.rank < rank && !last.ended && len(p.lists) < doc.MaxDepth {
			break
		}
		p.closeList()
	}
	p.out.Open(doc.Container{Shape: shape})
	p.lists = append(p.lists, list{shape: shape, rank: rank})
}

// listOf says what kind of list a tag belongs to. A bare number is a term, like an exit status.
func listOf(tag []byte) (doc.Shape, int32) {
	const longestMarker = len("  (100)  ")
	if len(tag) > longestMarker {
		return doc.DefinitionList, 0
	}
	text := string(bytes.TrimSpace(tag))
	if utf8.RuneCountInString(text) == 1 && strings.ContainsAny(text, "•·○□*-–—o") {
		return doc.List, 0
	}
	if digits := strings.Trim(text, "()[]."); digits != text && digits != "" && isDigit(digits[0]) {
		if n, err := strconv.ParseInt(digits, 10, 32); err == nil && n > 0 {
			return doc.NumberedList, int32(n)
		}
	}
	return doc.DefinitionList, 0
}

// moveIn indents what follows. A short line just before it, which is no sentence, is a term: that
// is how DocBook and Asciidoctor write their options.
func (p *parser) moveIn() {
	text := bytes.TrimSpace(p.text)
	isSentence := bytes.HasSuffix(text, []byte(":")) || bytes.HasSuffix(text, []byte(".")) && !bytes.HasSuffix(text, []byte(".."))
	last := len(p.lists) - 1
	isDefinition := last >= 0 && !p.lists[last].ended && p.lists[last].rank == p.tagRank()
	if len(text) > 0 && len(text) <= longestTerm && !isSentence && !isDefinition && !p.noFill {
		p.item(p.tagRank() + 1)
	} else {
		p.flush()
	}
	p.indent++
}

func (p *parser) moveOut() {
	p.indent = max(p.indent-1, 0)
	p.endLists(p.tagRank() + 1)
}

// endSection closes all that a heading closes.
func (p *parser) endSection() {
	p.endLists(0)
	p.closeEnded()
	p.indent, p.noFill, p.font, p.afterLine = 0, false, 0, nil
}

// heading makes a heading of the paragraph, with an anchor such as SEE_ALSO.
func (p *parser) heading(level int) {
	if p.anchors == nil {
		p.anchors = map[string]int{}
	}
	anchor := anchorOf(doc.Line(p.text))
	if p.anchors[anchor]++; anchor != "" && p.anchors[anchor] > 1 {
		anchor += "_" + strconv.Itoa(p.anchors[anchor])
	}
	p.out.Anchor(anchor)
	p.emit(doc.Heading, level)
	p.font = 0
}

func anchorOf(heading string) string { return strings.ReplaceAll(heading, " ", "_") }
