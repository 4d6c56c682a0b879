package office

import (
	"cmp"
	"strings"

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
		w.beginPage(false)
		if !w.file.Expect(cmp.Or(name, "the part for one of its slides")) {
			continue
		}
		slide := w.openPart(name)
		w.file.With(name, func(root *node) {
			w.out.Hidden = w.out.Hidden || w.packages == 0 && isOff(root.Attr("show"))
			slideReader{writer: w, part: slide}.slide(root)
		})
		for _, notes := range slide.byType["notesSlide"] {
			w.file.With(notes, func(root *node) {
				w.aside(func() { slideReader{w, w.openPart(notes), true}.shapes(root) })
			})
		}
		w.slideComments(slide)
		w.background(slide.related("slideLayout"))
	}
}

// slideComments reads both the old comments, which are plain, and the threads of newer files.
func (w *writer) slideComments(slide part) {
	for _, name := range slide.byType["comments"] {
		w.file.With(name, func(root *node) {
			for comment := range root.All("cm") {
				w.aside(func() {
					w.plain(role{}, comment.Child("text").Text())
					for _, n := range []*node{comment.Child("txBody"), comment.Child("replyLst")} { // replies are saved first
						w.drawing(cmp.Or(n, new(node)), slide)
					}
				})
			}
		})
	}
}

// background writes the fixed text of a slide's layout, and of the master behind that.
func (w *writer) background(name string) {
	if name == "" || !w.isNew(name) {
		return
	}
	w.file.With(name, func(root *node) {
		for shape := range root.All("sp") {
			if placeholderOf(shape) == nil {
				w.margin(shapeText(shape))
			}
		}
	})
	w.background(w.openPart(name).related("slideMaster"))
}

// shapeText leaves out fields, such as the slide's number.
func shapeText(shape *node) string {
	var text strings.Builder
	for p := range shape.All("p") {
		for _, n := range p.Children {
			switch n.Name {
			case "r":
				text.WriteString(n.Child("t").Text())
			case "br":
				text.WriteByte(' ')
			}
		}
		text.WriteByte(' ')
	}
	return text.String()
}

// slide writes a slide, its title first wherever that lies among the shapes.
func (r slideReader) slide(root *node) {
	for shape := range root.All("sp") {
		if isSlideTitle(shape) {
			r.paragraph(role{kind: doc.Heading, level: pageHeadingLevel, title: r.out.Page == 1}, func() {
				for p := range shape.All("p") {
					r.drawingRuns(p, r.part)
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
			case "sldNum":
			case "dt", "ftr", "hdr":
				r.margin(shapeText(n))
			default:
				r.description(n.Child("nvSpPr", "cNvPr"))
				// A slide's main text has its bullets from the master slide.
				r.textBody(n.Child("txBody"), placeholder != nil && !r.isNotes && (kind == "" || kind == "body" || kind == "obj"))
			}
		case "cNvPr":
			r.description(n)
		case "oleObj":
			r.embedded(r.part.targets[relationOf(n)])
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
	list := numbering{count: new(counters)}
	for p := range body.All("p") {
		if p.First("t").Text() == "" && p.First("br") == nil {
			continue
		}
		properties := p.Child("pPr")
		level := min(properties.Int("lvl", 0), maxLevels-1)
		if scheme := properties.Child("buAutoNum"); scheme != nil {
			list.levels[level] = slideLevel(scheme, level)
			r.item(level, list.next(level))
		} else {
			clear(list.count[level:])
			if properties.Child("buNone") == nil && (hasBullets || properties.Child("buChar") != nil || properties.Child("buBlip") != nil) {
				r.item(level, marker{})
			} else {
				r.endLists(level)
			}
		}
		r.paragraph(role{rightToLeft: isOn(properties.Attr("rtl"))}, func() { r.drawingRuns(p, r.part) })
	}
	r.endLists(0)
}

// slideLevel reads a scheme such as "alphaLcParenBoth", which is (a).
func slideLevel(scheme *node, level int) listLevel {
	name := scheme.Attr("type")
	l := listLevel{start: scheme.Int("startAt", 1), pattern: place(level) + "."}
	for prefix, system := range map[string]string{"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "i", "romanUc": "I", "circleNum": "①", "ea1": "一"} {
		if strings.HasPrefix(name, prefix) {
			l.system = system
		}
	}
	switch {
	case strings.HasSuffix(name, "ParenBoth"):
		l.pattern = "(" + place(level) + ")"
	case strings.HasSuffix(name, "ParenR"):
		l.pattern = place(level) + ")"
	case strings.HasSuffix(name, "Plain"):
		l.pattern = place(level)
	}
	return l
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
