package office

import (
	"cmp"
	"slices"
	"strconv"

	"websearch/internal/doc"
	"websearch/internal/format/formula"
)

type wordReader struct {
	*writer
	part     part // the one being read, whose links differ from the others'
	styles   map[string]wordStyle
	numbered wordNumberings
	noteText map[string]wordNote // by the name of the reference to it, and its id
	fields   []field             // those that are open
}

type wordNote struct {
	part    part
	content *node
}

func readDOCX(w *writer, main part) {
	w.document.Type = doc.DOCX
	r := &wordReader{writer: w, part: main, noteText: map[string]wordNote{},
		styles:   readWordStyles(w.file.Tree(main.related("styles"))),
		numbered: readWordLists(w.file.Tree(main.related("numbering")))}
	for _, kind := range []string{"footnote", "endnote"} {
		if name := main.related(kind + "s"); name != "" {
			notes := w.openPart(name)
			for n := range w.file.Tree(name).All(kind) {
				r.noteText[kind+"Reference"+n.Attr("id")] = wordNote{notes, n}
			}
		}
	}
	w.file.Walk(main.name, func(n *node) bool {
		return n.Name == "document" || n.Name == "body" || n.Name == "sdt" || n.Name == "sdtContent"
	}, r.block)
	w.endLists(0)
	w.writeNotes()
	r.otherParts(main.byType["comments"])
	w.writeNotes()
	w.out.Role = doc.Frame
	r.otherParts(slices.Concat(main.byType["header"], main.byType["footer"]))
}

// otherParts writes comments, headers or footers.
func (r *wordReader) otherParts(names []string) {
	for _, name := range names {
		r.part, r.fields = r.openPart(name), nil
		r.file.With(name, func(root *node) { r.apart(func() { r.blocks(root) }) })
	}
}

func (r *wordReader) blocks(parent *node) {
	for _, n := range parent.Children {
		r.block(n)
	}
}

func (r *wordReader) block(n *node) {
	switch n.Name {
	case "p":
		r.wordParagraph(n)
	case "tbl":
		r.endLists(0)
		r.table(n)
	case "bookmarkStart":
		r.bookmark(n)
	case "altChunk":
		r.endLists(0)
		r.imported(r.part.targets[relationOf(n)])
	case "oMathPara", "oMath", "r": // outside any paragraph, as some programs write them
		r.paragraph(role{}, func() { r.inline(&node{Children: []*node{n}}, marks{}) })
	case "comment":
		r.aside(func() { r.blocks(n) })
	case "del", "moveFrom", fallback:
	default:
		r.blocks(n)
	}
}

func (r *wordReader) bookmark(n *node) {
	if name := n.Attr("name"); name != "_GoBack" { // where the cursor last was
		r.out.Anchor(name)
	}
}

func (r *wordReader) wordParagraph(n *node) {
	properties := n.Child("pPr")
	id := value(properties, "pStyle")
	style, ok := r.styles[id]
	if !ok {
		style.role, _ = roleNamed(id)
	}
	if level, isTied := r.numbered.levelOf[id]; isTied && style.list != "" {
		style.listLevel = level
	}
	style = style.withProperties(properties)
	style.role.rightToLeft = style.rightToLeft
	if list := r.numbered.byID[style.list]; list != nil && properties.Child("rPr", "del") == nil {
		m := list.next(style.listLevel)
		switch {
		case n.First("r") == nil: // a label alone is no text
			r.endBlock()
		case style.role.kind == doc.Heading:
			r.endLists(0)
			r.label = m.label
		default:
			r.item(max(style.listLevel, style.indent), m)
		}
	} else if n.First("t") != nil {
		r.endLists(0)
	}
	r.paragraph(style.role, func() { r.inline(n, marks{}) })
	// An instruction that is never ended must not swallow the rest of the document.
	r.fields = slices.DeleteFunc(r.fields, func(f field) bool { return !f.shown })
}

func (r *wordReader) inline(parent *node, m marks) {
	for _, n := range parent.Children {
		switch n.Name {
		case "r":
			r.run(n, m)
		case "t":
			r.shown(n.Text(), m)
		case "tab", "ptab":
			r.shown("\t", m)
		case "noBreakHyphen":
			r.shown("-", m)
		case "sym", "symEx":
			r.symbol(n, m)
		case "br", "cr":
			r.lineBreak()
		case "hyperlink":
			r.inline(n, m.linkedTo(withFragment(r.part.links[relationOf(n)], n.Attr("anchor"))))
		case "fldSimple":
			r.inline(n, m.linkedTo(cmp.Or(fieldLink(n.Attr("instr")), m.href)))
			if n.First("t") == nil {
				r.shown(r.drawnText(n.Attr("instr")), m)
			}
		case "fldChar":
			r.fieldMark(n, m)
		case "instrText":
			if last := len(r.fields) - 1; last >= 0 && len(r.fields[last].instruction) < longestInstruction {
				r.fields[last].instruction += n.Text()
			}
		case "bookmarkStart":
			r.bookmark(n)
		case "footnoteReference", "endnoteReference":
			r.reference(n.Name + n.Attr("id"))
		case "drawing", "pict", "object":
			r.shapes(n, m)
		case "txbxContent":
			r.afterwards = append(r.afterwards, func() { r.blocks(n) })
		case "oMath":
			r.formula(formula.WriteOMML, n)
		case "rt": // the reading above a word
			r.hideRuns(n)
			r.hide(" ")
		case "pPr", "rPr", "sdtPr", "del", "moveFrom", fallback:
		default:
			r.inline(n, m)
		}
	}
}

func (r *wordReader) run(n *node, m marks) {
	properties := n.Child("rPr")
	if isSet(properties.Child("vanish")) {
		r.hideRuns(n)
		return
	}
	style := r.styles[value(properties, "rStyle")]
	m.font = style.marks.font
	m.styles |= style.marks.with(doc.InlineCode, style.role.kind == doc.Code && r.role.kind != doc.Code).styles
	r.inline(n, wordMarks(m, properties))
}

func (r *wordReader) hideRuns(parent *node) {
	for t := range parent.All("t") {
		r.hide(t.Text())
	}
}

func (r *wordReader) symbol(n *node, m marks) {
	code, err := strconv.ParseInt(n.Attr("char"), 16, 32)
	if err != nil {
		return
	}
	font := fontNamed(n.Attr("font"))
	if font != textFont && code <= 0xFF {
		code += privateBase
	}
	m.font = textFont
	r.shown(font.showsPrivate(string(rune(code))), m)
}

// shapes leaves the descriptions of pictures in the line, and writes all other words of a drawing after it.
func (r *wordReader) shapes(parent *node, m marks) {
	m.font = textFont
	for _, n := range parent.Children {
		later := func(write func()) { r.afterwards = append(r.afterwards, write) }
		switch n.Name {
		case "docPr":
			r.image(describedBy(n), m)
		case "txbxContent":
			later(func() { r.blocks(n) })
		case "txBody":
			later(func() { r.drawing(n, r.part) })
		case "textpath": // WordArt, or a watermark
			later(func() { r.plain(role{}, n.Attr("string")) })
		case "OLEObject", "objectEmbed":
			later(func() { r.embedded(r.part.targets[relationOf(n)]) })
		case "graphicData":
			later(func() { r.graphic(r.part.graphicOf(n)) })
			r.shapes(n, m)
		case fallback:
		default:
			r.image(n.Attr("alt"), m)
			r.shapes(n, m)
		}
	}
}

func withFragment(address, fragment string) string {
	if fragment == "" {
		return address
	}
	return address + "#" + fragment
}

func (r *wordReader) reference(id string) {
	if n, ok := r.noteText[id]; ok {
		delete(r.noteText, id)
		r.note(func() {
			r.part, r.fields = n.part, nil
			r.blocks(n.content)
		})
	}
}

type wordCell struct {
	content       *node
	isHeader      bool
	columns, rows int
}

func (r *wordReader) table(n *node) {
	r.within(doc.Container{Shape: doc.Table}, func() {
		for _, row := range wordRows(n) {
			r.within(doc.Container{Shape: doc.Row}, func() {
				for _, c := range row {
					r.within(cellOf(c.isHeader, c.columns, c.rows), func() { r.blocks(c.content) })
				}
			})
		}
	})
}

// wordRows lays out a table. Word writes a tall cell once in each row, as continuing the one above.
func wordRows(table *node) [][]*wordCell {
	var rows [][]*wordCell
	above := map[int]*wordCell{}
	for tr := range table.All("tr") {
		properties := tr.Child("trPr")
		if properties.Child("del") != nil {
			continue
		}
		var row []*wordCell
		isHeader := isSet(properties.Child("tblHeader")) || len(rows) == 0 && isOn(properties.Child("cnfStyle").Attr("firstRow"))
		column := properties.Child("gridBefore").Int("val", 0)
		if column > 0 {
			row = append(row, &wordCell{content: new(node), columns: column})
		}
		for tc := range tr.All("tc") {
			c := &wordCell{tc, isHeader, tc.Child("tcPr", "gridSpan").Int("val", 1), 1}
			if merge := tc.Child("tcPr", "vMerge"); merge != nil && merge.Attr("val") != "restart" && above[column] != nil {
				above[column].rows++
			} else {
				row, above[column] = append(row, c), c
			}
			column += c.columns
		}
		rows = append(rows, row)
	}
	return rows
}
