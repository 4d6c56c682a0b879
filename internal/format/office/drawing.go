package office

import (
	"cmp"
	"strconv"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format/formula"
)

// This file reads DrawingML, in which all three programs write shapes, charts and diagrams.

// graphic writes the words of a chart, a diagram or a sheet's drawings, which are parts of their own.
func (w *writer) graphic(name string) {
	if name == "" || !w.isNew(name) {
		return
	}
	w.file.Try(func() {
		in := w.openPart(name)
		w.file.With(name, func(root *node) {
			if root.Name == "chartSpace" {
				w.chart(root, in)
			} else {
				w.drawing(root, in)
			}
		})
	})
}

// graphicOf returns the part that holds a frame's chart or diagram, or "".
func (p part) graphicOf(data *node) string {
	return p.targets[cmp.Or(relationOf(data.Child("chart")), data.Child("relIds").Attr("dm"))]
}

func (w *writer) drawing(parent *node, in part) {
	for _, n := range parent.Children {
		switch n.Name {
		case "p":
			w.paragraph(role{}, func() { w.drawingRuns(n, in) })
		case "cNvPr":
			w.description(n)
		case "graphicData":
			w.graphic(in.graphicOf(n))
		case fallback, "txPr": // the latter has only the look of a chart's labels
		default:
			w.drawing(n, in)
		}
	}
}

// description writes what a picture or a shape says of itself to those who cannot see it.
func (w *writer) description(properties *node) {
	if text := describedBy(properties); text != "" {
		w.paragraph(role{}, func() { w.image(text, marks{}) })
	}
}

func describedBy(properties *node) string {
	return titled(properties.Attr("title"), properties.Attr("descr"))
}

func titled(title, description string) string {
	if title == "" || description == "" || title == description {
		return cmp.Or(title, description)
	}
	return title + ": " + description
}

// drawingRuns writes a paragraph of a slide, a chart or a shape.
func (w *writer) drawingRuns(parent *node, in part) {
	for _, n := range parent.Children {
		switch n.Name {
		case "br":
			w.lineBreak()
		case "r", "fld":
			properties := n.Child("rPr")
			baseline, _ := strconv.ParseFloat(strings.TrimSuffix(properties.Attr("baseline"), "%"), 64)
			strike := properties.Attr("strike")
			m := marks{href: in.links[relationOf(properties.Child("hlinkClick"))], font: fontNamed(properties.Child("latin").Attr("typeface"))}.
				with(doc.Strong, isOn(properties.Attr("b"))).
				with(doc.Emphasis, isOn(properties.Attr("i"))).
				with(doc.Struck, strike != "" && strike != "noStrike").
				with(doc.Superscript, baseline > 0).
				with(doc.Subscript, baseline < 0)
			text := unescape(n.Child("t").Text())
			if font := fontNamed(properties.Child("sym").Attr("typeface")); font != textFont {
				text = font.showsPrivate(text)
			}
			w.text(text, m)
		case "oMath":
			w.formula(formula.WriteOMML, n)
		case fallback:
		default:
			w.drawingRuns(n, in)
		}
	}
}
