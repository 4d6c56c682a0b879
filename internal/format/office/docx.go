package office

import (
	"cmp"
	"slices"
	"strings"

	"websearch/internal/doc"
)

// longestInstruction is how much of a field's instruction is read.
const longestInstruction = 8 << 10

type wordReader struct {
	*writer
	part     part // the one being read, whose links differ from the others'
	styles   map[string]wordStyle
	numbered map[string]wordList
	noteText map[string]wordNote // by the name of the reference to it, and its id
	fields   []field             // those that are open
}

type wordNote struct {
	part    part
	content *node
}

// A field is an instruction, such as HYPERLINK "x", and then the text that is shown for it.
type field struct {
	instruction string
	shown       bool
	href        string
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
	style = style.withProperties(properties)
	if list, ok := r.numbered[style.list]; ok && properties.Child("rPr", "del") == nil {
		if number := list.next(style.listLevel); style.role.kind == doc.Heading {
			r.endLists(0)
		} else {
			r.item(max(style.listLevel, style.indent), number)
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
		case "br", "cr":
			r.lineBreak()
		case "hyperlink":
			r.inline(n, marks{m.styles, withFragment(r.part.links[relationOf(n)], n.Attr("anchor"))})
		case "fldSimple":
			r.inline(n, marks{m.styles, cmp.Or(fieldLink(n.Attr("instr")), m.href)})
		case "fldChar":
			r.fieldMark(n.Attr("fldCharType"))
		case "instrText":
			if last := len(r.fields) - 1; last >= 0 && len(r.fields[last].instruction) < longestInstruction {
				r.fields[last].instruction += n.Text()
			}
		case "bookmarkStart":
			r.bookmark(n)
		case "footnoteReference", "endnoteReference":
			r.reference(n.Name + n.Attr("id"))
		case "docPr":
			r.image(cmp.Or(n.Attr("descr"), n.Attr("title")), m)
		case "txbxContent":
			r.afterwards = append(r.afterwards, func() { r.blocks(n) })
		case "graphicData":
			if name := r.part.graphicOf(n); name != "" {
				r.afterwards = append(r.afterwards, func() { r.graphic(name) })
			}
			r.inline(n, m)
		case "sup": // this and the next two are parts of a formula
			r.inline(n, m.with(doc.Superscript, true))
		case "sub":
			r.inline(n, m.with(doc.Subscript, true))
		case "den":
			r.shown("/", m)
			r.inline(n, m)
		case "pPr", "rPr", "sdtPr", "del", "moveFrom", "rt", fallback:
		default:
			r.inline(n, m)
		}
	}
}

func (r *wordReader) run(n *node, m marks) {
	properties := n.Child("rPr")
	if isSet(properties.Child("vanish")) {
		return
	}
	style := r.styles[value(properties, "rStyle")]
	m.styles |= style.marks.with(doc.InlineCode, style.role.kind == doc.Code && r.role.kind != doc.Code).styles
	r.inline(n, wordMarks(m, properties))
}

// shown writes text, unless it is a part of a field's instruction.
func (r *wordReader) shown(text string, m marks) {
	for _, f := range r.fields {
		if !f.shown {
			return
		}
		m.href = cmp.Or(f.href, m.href)
	}
	r.text(text, m)
}

func (r *wordReader) fieldMark(kind string) {
	switch last := len(r.fields) - 1; {
	case kind == "begin" && len(r.fields) < doc.MaxDepth:
		r.fields = append(r.fields, field{})
	case kind == "separate" && last >= 0:
		r.fields[last] = field{shown: true, href: fieldLink(r.fields[last].instruction)}
	case kind == "end" && last >= 0:
		r.fields = r.fields[:last]
	}
}

// fieldLink returns the address of HYPERLINK "address" \l "anchor", or "" for another instruction.
func fieldLink(instruction string) string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK")
	if !ok {
		return ""
	}
	address, anchor, _ := strings.Cut(rest, ` \l `)
	return withFragment(firstArgument(address), firstArgument(anchor))
}

func firstArgument(text string) string {
	text, end := strings.TrimSpace(text), " "
	if strings.HasPrefix(text, `"`) {
		text, end = text[1:], `"`
	}
	argument, _, _ := strings.Cut(text, end)
	return argument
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
