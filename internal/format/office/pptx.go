package office

import (
	"cmp"
	"strconv"

	"websearch/internal/doc"
)

// pageHeadingLevel is that of a slide's title and a sheet's name.
const pageHeadingLevel = 2

type slideReader struct {
	*writer
	part    part
	isNotes bool
}

func readPPTX(w *writer, main part) {
	w.document.Type = doc.PPTX
	for id := range w.file.Tree(main.name).Child("sldIdLst").All("sldId") {
		name := main.targets[relationOf(id)]
		if !w.file.Need(cmp.Or(name, "part for one of its slides")) {
			return
		}
		slide := w.openPart(name)
		w.file.With(name, func(root *node) {
			w.beginPage(isOff(root.Attr("show")))
			slideReader{writer: w, part: slide}.slide(root)
		})
		for _, notes := range slide.byType["notesSlide"] {
			w.file.With(notes, func(root *node) {
				w.aside(func() { slideReader{w, w.openPart(notes), true}.shapes(root) })
			})
		}
	}
}

// slide writes a slide, its title first wherever that lies among the shapes.
func (r slideReader) slide(root *node) {
	for shape := range root.All("sp") {
		if isSlideTitle(shape) {
			r.paragraph(role{kind: doc.Heading, level: pageHeadingLevel, title: r.out.Page == 1}, func() {
				for p := range shape.All("p") {
					r.drawingRuns(p, r.part, false)
					r.lineBreak()
				}
			})
			shape.Children = nil
			break
		}
	}
	r.shapes(root)
}

func placeholderOf(shape *node) *node { return shape.Child("nvSpPr", "nvPr", "ph") }

func isSlideTitle(shape *node) bool {
	kind := placeholderOf(shape).Attr("type")
	return kind == "title" || kind == "ctrTitle"
}

func (r slideReader) shapes(parent *node) {
	for _, n := range parent.Children {
		switch n.Name {
		case "sp":
			placeholder := placeholderOf(n)
			switch kind := placeholder.Attr("type"); kind {
			case "sldNum", "dt", "ftr", "hdr": // the same on every slide
			default:
				// A slide's main text has its bullets from the master slide.
				r.textBody(n.Child("txBody"), placeholder != nil && !r.isNotes && (kind == "" || kind == "body" || kind == "obj"))
			}
		case "pic":
			r.paragraph(role{}, func() { r.image(n.First("cNvPr").Attr("descr"), marks{}) })
		case "tbl":
			r.table(n)
		case "graphicData":
			r.graphic(r.part.graphicOf(n))
			r.shapes(n)
		case fallback:
		default:
			r.shapes(n)
		}
	}
}

func (r slideReader) textBody(body *node, hasBullets bool) {
	var count counters
	for p := range body.All("p") {
		if p.First("t").Text() == "" && p.First("br") == nil {
			continue
		}
		properties := p.Child("pPr")
		level := min(properties.Int("lvl", 0), maxLevels-1)
		if numbering := properties.Child("buAutoNum"); numbering != nil {
			r.item(level, count.next(level, numbering.Int("startAt", 1)))
		} else {
			clear(count[level:])
			if properties.Child("buNone") == nil && (hasBullets || properties.Child("buChar") != nil || properties.Child("buBlip") != nil) {
				r.item(level, bullet)
			} else {
				r.endLists(level)
			}
		}
		r.paragraph(role{}, func() { r.drawingRuns(p, r.part, false) })
	}
	r.endLists(0)
}

// drawingRuns writes a paragraph of a slide, a chart or a shape.
func (w *writer) drawingRuns(parent *node, in part, raised bool) {
	for _, n := range parent.Children {
		switch n.Name {
		case "br":
			w.lineBreak()
		case "r", "fld":
			properties := n.Child("rPr")
			baseline, _ := strconv.Atoi(properties.Attr("baseline"))
			strike := properties.Attr("strike")
			m := marks{href: in.links[relationOf(properties.Child("hlinkClick"))]}.
				with(doc.Strong, isOn(properties.Attr("b"))).
				with(doc.Emphasis, isOn(properties.Attr("i"))).
				with(doc.Struck, strike != "" && strike != "noStrike").
				with(doc.Superscript, baseline > 0 || raised).
				with(doc.Subscript, baseline < 0)
			w.text(unescape(n.Child("t").Text()), m)
		case fallback:
		default:
			w.drawingRuns(n, in, raised || n.Name == "sup") // a formula's exponent
		}
	}
}

func (r slideReader) table(n *node) {
	isHeader := isOn(n.Child("tblPr").Attr("firstRow"))
	r.within(doc.Container{Shape: doc.Table}, func() {
		for row := range n.All("tr") {
			r.within(doc.Container{Shape: doc.Row}, func() {
				for c := range row.All("tc") {
					if !isOn(c.Attr("hMerge")) && !isOn(c.Attr("vMerge")) {
						r.within(cellOf(isHeader, c.Int("gridSpan", 1), c.Int("rowSpan", 1)), func() { r.textBody(c, false) })
					}
				}
			})
			isHeader = false
		}
	})
}
