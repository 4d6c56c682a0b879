package office

import (
	"context"
	"math"
	"strconv"
	"strings"
	"unicode"

	"websearch/internal/doc"
	"websearch/internal/format/zipped"
)

const (
	// maxText limits what is made of one file, which can repeat one text or cell without end.
	maxText     = 64 << 20
	maxKeywords = 1000
	// longestStyleName is Word's limit.
	longestStyleName = 255
)

// marks is the look of a run of text.
type marks struct {
	styles uint8 // a bit for each doc.Style up to Image
	href   string
	font   symbolFont
}

func (m marks) linkedTo(href string) marks {
	m.href = href
	return m
}

func (m marks) with(style doc.Style, on bool) marks {
	if m.styles &^= 1 << style; on {
		m.styles |= 1 << style
	}
	return m
}

// A role is what a paragraph is for.
type role struct {
	kind         doc.Kind
	level        int // of a heading
	title, quote bool
	rightToLeft  bool
}

// roleNamed knows the standard styles, which files name in English whatever the user sees.
func roleNamed(style string) (r role, ok bool) {
	style = strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(style, "_20_", ""), " ", ""))
	if digits, found := strings.CutPrefix(style, "heading"); found {
		level, err := strconv.Atoi(digits)
		if err != nil {
			return role{}, false
		}
		return role{kind: doc.Heading, level: level}, true
	}
	switch style {
	case "title":
		return role{kind: doc.Heading, level: 1, title: true}, true
	case "subtitle", "tocheading": // they are based on headings, but are none
		return role{}, true
	case "caption":
		return role{kind: doc.Caption}, true
	case "quote", "intensequote", "quotations", "blocktext", "blockquotation":
		return role{quote: true}, true
	case "code", "sourcecode", "htmlpreformatted", "preformattedtext", "verbatimchar", "htmlcode", "sourcetext":
		return role{kind: doc.Code}, true
	}
	return role{}, false
}

// A writer builds the document. It joins what office files keep apart: runs with one look,
// paragraphs of one list, and lines of one example.
type writer struct {
	ctx  context.Context
	file *zipped.File
	packageState
	document   doc.Document
	out        doc.Builder
	shownTitle string // the first paragraph that is styled as a title

	bytes      int
	noteCount  int
	cells      int // of all sheets, with a value
	gridCells  int // of the sheets that are tables
	marks      marks
	role       role
	titleText  []byte
	lists      []openList
	afterwards []func() // text boxes, which follow the paragraph that holds them
	label      string   // of the next paragraph
	hiddenText []byte   // of the current paragraph, which it follows
	margins    map[string]bool
}

// packageState is what an embedded file does not share with the one that holds it.
type packageState struct {
	packages int             // how many lie around it
	seen     map[string]bool // see isNew
	notes    []func()
}

type openList struct {
	level int
	shape doc.Shape
}

// spend counts against the limit of text, and reports whether to go on.
func (w *writer) spend(bytes int) bool {
	if w.bytes += bytes; w.bytes > maxText {
		w.file.Exceed("%d MB of text", maxText>>20)
	}
	return w.file.Err() == nil
}

func (w *writer) text(text string, m marks) {
	if text == "" || !w.spend(len(text)) {
		return
	}
	text = m.font.shows(text)
	m.font = textFont
	w.setMarks(m)
	w.out.Text(text)
	if w.role.title && m.styles&(1<<doc.Superscript|1<<doc.Image) == 0 {
		w.titleText = append(w.titleText, text...)
	}
}

func (w *writer) lineBreak() {
	if w.role.kind == doc.Heading {
		w.text(" ", w.marks)
	} else {
		w.out.LineBreak()
	}
}

// hide keeps text that the original does not show in its line, so that it can still be found.
func (w *writer) hide(text string) {
	if w.spend(len(text)) {
		w.hiddenText = append(w.hiddenText, text...)
	}
}

// hiddenly writes blocks that the original does not show.
func (w *writer) hiddenly(content func()) {
	w.endBlock()
	wasHidden := w.out.Hidden
	w.out.Hidden = true
	content()
	w.endBlock()
	w.out.Hidden = wasHidden
}

// margin writes text that stands around many slides or sheets, once for them all.
func (w *writer) margin(text string) {
	text = doc.Line(text)
	if w.margins[text] || !doc.HasWord(text) {
		return
	}
	if w.margins == nil {
		w.margins = map[string]bool{}
	}
	w.margins[text] = true
	w.endLists(0)
	w.endBlock()
	w.out.Role = doc.Frame
	w.plain(role{}, text)
	w.out.Role = doc.Content
}

// saysMoreThanPage reports whether the text around a page's number is more than the one word that
// every new file has there.
func saysMoreThanPage(text string) bool {
	return len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })) > 1
}

func (w *writer) formula(write func(*doc.Builder, *node), n *node) {
	if text := n.Text(); w.spend(len(text)) {
		w.setMarks(marks{})
		w.out.Gap()
		write(&w.out, n)
		w.out.Gap()
		if w.role.title {
			w.titleText = append(w.titleText, text...)
		}
	}
}

// image leaves a picture's description.
func (w *writer) image(description string, m marks) {
	if description != "" {
		w.text(" ", m)
		w.text(description, m.with(doc.Image, true))
		w.text(" ", m)
	}
}

func (w *writer) setMarks(m marks) {
	if m == w.marks {
		return
	}
	for styles := w.marks.styles; styles != 0; styles &= styles - 1 {
		w.out.Pop()
	}
	if m.href != w.marks.href {
		if w.marks.href != "" {
			w.out.Pop()
		}
		if m.href != "" && w.spend(len(m.href)) {
			w.out.Push(doc.Hyper, doc.Line(m.href))
		}
	}
	for style := range doc.Image + 1 {
		if m.styles&(1<<style) != 0 {
			w.out.Push(style, "")
		}
	}
	w.marks = m
}

// paragraph makes a block of what content writes.
func (w *writer) paragraph(r role, content func()) {
	if r.kind == doc.Code && w.role == r {
		w.out.LineBreak()
	} else {
		if r.quote {
			w.out.Open(doc.Container{Shape: doc.Quote})
		}
		w.out.Start(r.kind, r.level)
	}
	w.role, w.out.RightToLeft = r, r.rightToLeft
	if w.spend(len(w.label)) {
		w.out.Label(w.label)
	}
	w.label = ""
	content()
	w.setMarks(marks{})
	if r.title && w.shownTitle == "" && w.packages == 0 {
		w.shownTitle = doc.Line(w.titleText)
	}
	if w.titleText = nil; r.kind != doc.Code {
		w.endBlock()
	}
	if r.quote {
		w.out.Close()
	}
	if hidden := w.hiddenText; len(hidden) > 0 {
		w.hiddenText = nil
		w.hiddenly(func() { w.out.Bytes(hidden) })
	}
	boxes := w.afterwards
	w.afterwards = nil
	for _, box := range boxes {
		w.apart(box)
	}
}

func (w *writer) plain(r role, text string) { w.paragraph(r, func() { w.text(text, marks{}) }) }

func (w *writer) endBlock() {
	w.out.End()
	w.role = role{}
}

// apart writes content that has lists of its own.
func (w *writer) apart(content func()) {
	outer := w.lists
	w.lists = nil
	w.endBlock()
	content()
	w.endLists(0)
	w.endBlock()
	w.lists = outer
}

// within writes content inside a container.
func (w *writer) within(c doc.Container, content func()) {
	if !w.spend(1) {
		return
	}
	w.out.Open(c)
	w.apart(content)
	w.out.Close()
}

// item begins an item of a list at some level, from 0.
func (w *writer) item(level int, m marker) {
	shape, number := doc.NumberedList, m.number
	if !m.isPlain() {
		shape, number = doc.List, 0
		w.label = m.label
	}
	w.endLists(level + 1)
	if last := len(w.lists) - 1; last >= 0 && w.lists[last] == (openList{level, shape}) {
		w.out.Close()
	} else {
		w.endLists(level)
		w.out.Open(doc.Container{Shape: shape})
		w.lists = append(w.lists, openList{level, shape})
	}
	w.out.Open(doc.Container{Shape: doc.Item, Number: int32(number)})
	w.role = role{}
}

// endLists closes the lists at a level and below it.
func (w *writer) endLists(level int) {
	for last := len(w.lists) - 1; last >= 0 && w.lists[last].level >= level; last-- {
		w.out.Close()
		w.out.Close()
		w.lists, w.role = w.lists[:last], role{}
	}
}

// note marks the text with a note's number, and keeps the note for writeNotes.
func (w *writer) note(content func()) {
	w.noteCount++
	number := w.noteCount
	label := strconv.Itoa(number)
	w.text(label, marks{href: "#note-" + label}.with(doc.Superscript, true))
	w.notes = append(w.notes, func() {
		w.aside(func() {
			w.item(0, marker{number, label})
			w.out.Anchor("note-" + label)
			w.apart(content)
		})
	})
}

func (w *writer) writeNotes() {
	for len(w.notes) > 0 { // a note may have notes
		note := w.notes[0]
		w.notes = w.notes[1:]
		note()
	}
}

func (w *writer) aside(content func()) { w.within(doc.Container{Shape: doc.Aside}, content) }

// beginPage begins the next slide or sheet.
func (w *writer) beginPage(hidden bool) {
	w.endLists(0)
	w.endBlock()
	if w.packages == 0 {
		w.out.Page++
		w.out.Hidden = hidden
	}
}

// cellOf returns a cell that spans some columns and rows.
func cellOf(isHeader bool, columns, rows int) doc.Container {
	c := doc.Container{Shape: doc.Cell}
	if isHeader {
		c.Shape = doc.HeaderCell
	}
	if columns > 1 {
		c.Columns = uint8(min(columns, math.MaxUint8))
	}
	if rows > 1 {
		c.Rows = uint8(min(rows, math.MaxUint8))
	}
	return c
}

// isOn reads a boolean of XML, which has several spellings.
func isOn(value string) bool { return value == "1" || value == "true" || value == "on" }

func isOff(value string) bool { return value == "0" || value == "false" || value == "off" }
