package office

import (
	"cmp"
	"strconv"
	"strings"
)

// mostPoints is the length of the longest series whose numbers are written. A longer one is a curve.
const mostPoints = 100

// chart writes a chart's titles and labels, and a line for each series: "Revenue: Finland 12; Sweden 9".
func (w *writer) chart(root *node, in part) {
	w.drawing(root, in)
	for title := range root.All("title") { // one that comes from a cell
		w.plain(role{}, title.First("v").Text())
	}
	named := map[string]bool{} // series mostly share their categories
	for series := range root.All("ser") {
		w.series(series, named)
	}
	// The kinds of chart that came with Office 2016 keep their data apart.
	for series := range root.All("series") {
		w.plain(role{}, series.Child("tx").First("v").Text())
	}
	for dimension := range root.All("strDim") {
		w.plain(role{}, strings.Join(newTexts(dimension, named), "; "))
	}
	for labels := range root.All("datalabelsRange") {
		w.plain(role{}, strings.Join(newTexts(labels, named), "; "))
	}
	w.graphic(in.related("chartUserShapes"))
}

func (w *writer) series(n *node, named map[string]bool) {
	categories, values := cmp.Or(n.Child("cat"), n.Child("xVal")), cmp.Or(n.Child("val"), n.Child("yVal"))
	var items []string
	if numbers := points(values); len(numbers) > 0 && len(numbers) <= mostPoints {
		labels := map[string]string{}
		for _, p := range points(categories) {
			labels[p.index] = strings.TrimSpace(p.text + " " + labels[p.index]) // the inner level comes first
		}
		for _, p := range numbers {
			items = append(items, strings.TrimSpace(labels[p.index]+" "+p.text))
			delete(labels, p.index)
		}
		for _, p := range points(categories) { // those that have no value
			if labels[p.index] != "" {
				items = append(items, p.text)
			}
		}
	} else if categories.First("numCache") == nil {
		items = newTexts(categories, named)
	}
	line := strings.Join(items, "; ")
	if name := n.Child("tx").First("v").Text(); name != "" {
		line = strings.TrimSuffix(name+": "+line, ": ")
	}
	w.plain(role{}, line)
}

type point struct{ index, text string }

// points returns a chart's copy of some cells, as they are shown.
func points(data *node) (all []point) {
	code := data.First("formatCode")
	format := parseFormat(code.Text())
	for n := range data.All("pt") {
		text := cmp.Or(n.Child("v"), n).Text()
		if number, err := strconv.ParseFloat(text, 64); err == nil && code != nil {
			text = format.show(number, false)
		}
		all = append(all, point{n.Attr("idx"), text})
	}
	return all
}

func newTexts(data *node, named map[string]bool) (texts []string) {
	for _, p := range points(data) {
		if !named[p.text] {
			named[p.text] = true
			texts = append(texts, p.text)
		}
	}
	return texts
}
