package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"websearch/internal/doc"
)

type workbook struct {
	*writer
	strings  []string
	formats  []numberFormat // by a cell's style
	fonts    []symbolFont   // likewise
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
		if name := main.targets[relationOf(n)]; name != "" && w.file.Expect(name) { // a sheet of macros may have no part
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
		fonts := slices.Collect(root.Child("fonts").All("font"))
		for n := range root.Child("cellXfs").All("xf") {
			id := n.Int("numFmtId", 0)
			if _, ok := byID[id]; !ok {
				byID[id] = parseFormat(builtInFormat(id))
			}
			b.formats = append(b.formats, byID[id])
			font := textFont
			if i := n.Int("fontId", 0); i < len(fonts) {
				font = fontNamed(value(fonts[i], "name"))
			}
			b.fonts = append(b.fonts, font)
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
			text.WriteString(fontNamed(value(child, "rPr", "rFont")).shows(child.Child("t").Text()))
		}
	}
	return unescape(text.String())
}

func (b *workbook) readSheet(p part) {
	s := newSheet()
	var notes sheetNotes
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
		notes.add(b.writer, n)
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
	for _, name := range p.byType["package"] {
		b.embedded(name)
	}
	b.comments(p)
	notes.write(b.writer)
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
			return b.inFont(cell, b.strings[i])
		} else if err == nil {
			b.file.PassOver("the text of some cells is missing")
		}
		return ""
	case "inlineStr":
		return cmp.Or(richText(cell.Child("is")), text)
	case "b":
		return strings.ToUpper(strconv.FormatBool(isOn(text)))
	case "d":
		return b.shownDate(cell, text)
	case "str", "e":
		return b.inFont(cell, unescape(text))
	}
	if text == "" {
		return ""
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	return b.formatOf(cell).show(number, b.from1904)
}

func (b *workbook) formatOf(cell *node) numberFormat {
	if style := cell.Int("s", 0); style < len(b.formats) {
		return b.formats[style]
	}
	return nil
}

// inFont reads a cell that holds one symbol, such as a tick in Wingdings. A longer text may have fonts of its own.
func (b *workbook) inFont(cell *node, text string) string {
	const longest = utf8.UTFMax
	if len(text) > longest {
		return text
	}
	if style := cell.Int("s", 0); style < len(b.fonts) {
		return b.fonts[style].shows(text)
	}
	return text
}

// shownDate reads a date as the strict form of the format writes it, in ISO 8601.
func (b *workbook) shownDate(cell *node, text string) string {
	text = strings.TrimSuffix(text, "Z")
	format := b.formatOf(cell)
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil && len(format) > 0 && format[0].isDate && moment.Year() > 1900 {
			const daysTo1970, millisecondsPerDay = 25569, 24 * 60 * 60 * 1000
			return format.show(daysTo1970+float64(moment.UnixMilli())/millisecondsPerDay, false)
		}
	}
	return strings.Replace(strings.TrimSuffix(text, "T00:00:00"), "T", " ", 1)
}
