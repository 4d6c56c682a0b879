package office

import (
	"cmp"
	"strconv"
	"strings"

	"websearch/internal/doc"
)

// maxInheritance is how many of a style's ancestors are asked. A damaged file's may form a circle.
const maxInheritance = 16

// A wordStyle is a style with all that it inherits.
type wordStyle struct {
	role        role
	list        string
	listLevel   int
	indent      int // of "List Bullet 2" and its like, each of which is a list with one level
	marks       marks
	rightToLeft bool
}

func readWordStyles(root *node) map[string]wordStyle {
	byID := map[string]wordStyleSource{}
	for n := range root.All("style") {
		byID[n.Attr("styleId")] = wordStyleSource{value(n, "name"), value(n, "basedOn"), n.Child("pPr"), n.Child("rPr")}
	}
	styles := map[string]wordStyle{}
	var resolve func(id string, depth int) wordStyle
	resolve = func(id string, depth int) wordStyle {
		style, done := styles[id]
		source, ok := byID[id]
		if done || !ok || depth == maxInheritance {
			return style
		}
		style = resolve(source.basedOn, depth+1).withProperties(source.paragraph)
		style.role.title = false
		if r, ok := roleNamed(source.name); ok {
			style.role = r
		}
		if words := strings.Fields(strings.ToLower(source.name)); len(words) > 1 && words[0] == "list" {
			number, _ := strconv.Atoi(words[len(words)-1])
			style.indent = min(max(number-1, 0), maxLevels)
		}
		style.marks = wordMarks(style.marks, source.run)
		styles[id] = style
		return style
	}
	for n := range root.All("style") {
		resolve(n.Attr("styleId"), 0)
	}
	return styles
}

type wordStyleSource struct {
	name, basedOn  string
	paragraph, run *node
}

// value returns the w:val of a child.
func value(n *node, names ...string) string { return n.Child(names...).Attr("val") }

// withProperties applies a w:pPr.
func (s wordStyle) withProperties(properties *node) wordStyle {
	const bodyText = 9
	if level := properties.Child("outlineLvl").Int("val", -1); level >= 0 && level < bodyText {
		s.role.kind, s.role.level = doc.Heading, level+1
	} else if level == bodyText && s.role.kind == doc.Heading && !s.role.title {
		s.role = role{}
	}
	if bidi := properties.Child("bidi"); bidi != nil {
		s.rightToLeft = isSet(bidi)
	}
	s.list = cmp.Or(value(properties, "numPr", "numId"), s.list)
	s.listLevel = min(properties.Child("numPr", "ilvl").Int("val", s.listLevel), maxLevels-1)
	return s
}

// wordMarks applies a w:rPr. Google Docs writes every property, with the value 0 for off.
func wordMarks(m marks, properties *node) marks {
	if properties == nil {
		return m
	}
	for _, p := range properties.Children {
		switch setting := p.Attr("val"); p.Name {
		case "rFonts":
			if name := p.Attr("ascii"); name != "" {
				m.font = fontNamed(name)
			}
		case "b":
			m = m.with(doc.Strong, !isOff(setting))
		case "i":
			m = m.with(doc.Emphasis, !isOff(setting))
		case "strike":
			m = m.with(doc.Struck, !isOff(setting))
		case "dstrike":
			if !isOff(setting) {
				m = m.with(doc.Struck, true)
			}
		case "position": // in half points; a smaller shift only lines text up
			const least = 4
			if shift, _ := strconv.Atoi(setting); shift >= least || shift <= -least {
				m = m.with(doc.Superscript, shift > 0).with(doc.Subscript, shift < 0)
			}
		case "vertAlign":
			m = m.with(doc.Superscript, setting == "superscript").with(doc.Subscript, setting == "subscript")
		}
	}
	return m
}

// isSet reports whether a property that is on by being there, such as w:vanish, is on.
func isSet(property *node) bool { return property != nil && !isOff(property.Attr("val")) }
