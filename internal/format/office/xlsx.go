package office

import (
	"cmp"
	"strconv"
	"strings"

	"websearch/internal/doc"
)

type workbook struct {
	*writer
	strings  []string
	formats  []numberFormat // by a cell's style
	from1904 bool           // its dates count from then, as on old Macs
}

func readXLSX(w *writer, main part) {
	w.document.Type = doc.XLSX
	root := w.file.Tree(main.name)
	b := &workbook{writer: w, from1904: isOn(root.Child("workbookPr").Attr("date1904"))}
	b.readFormats(main.related("styles"))
	w.file.Walk(main.related("sharedStrings"), func(n *node) bool { return n.Name == "sst" }, func(n *node) {
		if n.Name == "si" {
			text := richText(n)
			b.strings = append(b.strings, text)
			w.file.Keep(len(text))
		}
	})
	for n := range root.Child("sheets").All("sheet") {
		w.beginSheet(unescape(n.Attr("name")), cmp.Or(n.Attr("state"), "visible") != "visible")
		if name := main.targets[relationOf(n)]; name != "" && w.file.Need(name) { // a sheet of macros may have no part
			b.readSheet(w.openPart(name))
		}
	}
}

func (b *workbook) readFormats(name string) {
	b.file.With(name, func(root *node) {
		byID := map[int]numberFormat{}
		for n := range root.Child("numFmts").All("numFmt") {
			byID[n.Int("numFmtId", 0)] = parseFormat(n.Attr("formatCode"))
		}
		for n := range root.Child("cellXfs").All("xf") {
			id := n.Int("numFmtId", 0)
			if _, ok := byID[id]; !ok {
				byID[id] = parseFormat(builtInFormat(id))
			}
			b.formats = append(b.formats, byID[id])
		}
	})
}

// richText joins the runs of a string, without the readings that Japanese text carries.
func richText(n *node) string {
	if n == nil {
		return ""
	}
	var text strings.Builder
	for _, child := range n.Children {
		switch child.Name {
		case "t":
			text.WriteString(child.Text())
		case "r":
			text.WriteString(child.Child("t").Text())
		}
	}
	return unescape(text.String())
}

func (b *workbook) readSheet(p part) {
	s := newSheet()
	var at position // a row or a cell that does not say where it is follows the last
	b.file.Walk(p.name, func(n *node) bool {
		if n.Name == "row" {
			at = position{row: int32(n.Int("r", int(at.row)+1))}
		}
		return n.Name == "worksheet" || n.Name == "sheetData" || n.Name == "row"
	}, func(n *node) {
		if n.Name == "c" {
			at.column = cmp.Or(positionOf(n.Attr("r")).column, at.column+1)
			b.addCell(s, at, b.shown(n))
			return
		}
		for merge := range n.All("mergeCell") {
			first, last, _ := strings.Cut(merge.Attr("ref"), ":")
			s.merged[positionOf(first)] = positionOf(last)
			b.file.Keep(0)
		}
		for link := range n.All("hyperlink") {
			first, _, _ := strings.Cut(link.Attr("ref"), ":")
			s.links[positionOf(first)] = p.links[relationOf(link)]
			b.file.Keep(0)
		}
	})
	b.writeSheet(s)
	b.graphic(p.related("drawing"))
	b.comments(p)
}

// comments prefers the threads of newer files, which also have each comment in the old form,
// after a notice.
func (b *workbook) comments(p part) {
	threaded := map[string]bool{}
	write := func(text string) { b.aside(func() { b.plain(role{}, text) }) }
	b.file.With(p.related("threadedComment"), func(root *node) {
		for n := range root.All("threadedComment") {
			threaded[n.Attr("ref")] = true
			write(n.Child("text").Text())
		}
	})
	b.file.With(p.related("comments"), func(root *node) {
		for n := range root.All("comment") {
			if !threaded[n.Attr("ref")] {
				write(richText(n.Child("text")))
			}
		}
	})
}

// positionOf reads a reference such as AB12. Both count from 1.
func positionOf(reference string) position {
	const letters = 26
	var at position
	for reference != "" && reference[0] >= 'A' && reference[0] <= 'Z' {
		at.column, reference = at.column*letters+int32(reference[0]-'A')+1, reference[1:]
	}
	row, _ := strconv.ParseInt(reference, 10, 32)
	at.row = int32(row)
	return at
}

// shown returns what a user sees in a cell.
func (b *workbook) shown(cell *node) string {
	text := cell.Child("v").Text()
	switch cell.Attr("t") {
	case "s":
		if i, err := strconv.Atoi(strings.TrimSpace(text)); err == nil && i >= 0 && i < len(b.strings) {
			return b.strings[i]
		}
		return ""
	case "inlineStr":
		return cmp.Or(richText(cell.Child("is")), text)
	case "b":
		return strings.ToUpper(strconv.FormatBool(isOn(text)))
	case "d":
		return strings.Replace(strings.TrimSuffix(strings.TrimSuffix(text, "Z"), "T00:00:00"), "T", " ", 1)
	case "str", "e":
		return unescape(text)
	}
	if text == "" {
		return ""
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	var format numberFormat
	if style := cell.Int("s", 0); style < len(b.formats) {
		format = b.formats[style]
	}
	return format.show(number, b.from1904)
}
