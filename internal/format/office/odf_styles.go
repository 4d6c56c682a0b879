package office

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/doc"
)

// An odfStyle holds a style's own settings. The rest come from its parent.
type odfStyle struct {
	parent       string
	role         role
	hasRole      bool
	set, on      uint8 // the bits of marks that it has a setting for, and those that it turns on
	hidden       bool
	font         string
	direction    string
	isUnnumbered bool // it takes a heading out of the outline's numbering
}

type odfStyles struct {
	byName  map[string]odfStyle // a name is unique only within its family, so both are in the key
	lists   map[string]*numbering
	outline *numbering // of headings
}

// listStyleSize is about the memory of a numbering.
const listStyleSize = 600

func newODFStyles() odfStyles {
	return odfStyles{byName: map[string]odfStyle{}, lists: map[string]*numbering{}, outline: readODFList(nil)}
}

func (s *odfStyles) add(w *writer, parent *node) {
	for n := range parent.All("style") {
		s.byName[n.Attr("family")+" "+n.Attr("name")] = readODFStyle(n)
		w.file.Keep(len(n.Attr("name")) + len(n.Attr("parent-style-name")))
	}
	for n := range parent.All("list-style") {
		s.lists[n.Attr("name")] = readODFList(n)
		w.file.Keep(len(n.Attr("name")) + listStyleSize)
	}
	if n := parent.Child("outline-style"); n != nil {
		s.outline = readODFList(n)
		s.lists[n.Attr("name")] = s.outline
	}
}

// readODFList numbers a level that a list's style leaves out if the one above it is numbered.
func readODFList(style *node) *numbering {
	list, levels := &numbering{count: new(counters)}, [maxLevels]*node{}
	if style == nil {
		return list
	}
	for _, level := range style.Children {
		if i := level.Int("level", 0) - 1; i >= 0 && i < maxLevels {
			levels[i] = level
		}
	}
	for i, level := range levels {
		system := level.Attr("num-format")
		if system == "" && (level != nil || i == 0 || list.levels[i-1].pattern == "" || style.Name == "outline-style") {
			continue
		}
		var places []string
		for shown := max(i+1-level.Int("display-levels", 1), 0); shown <= i; shown++ {
			if shown == i || list.levels[shown].pattern != "" {
				places = append(places, place(shown))
			}
		}
		pattern := level.Attr("num-prefix") + strings.Join(places, ".") + level.Attr("num-suffix")
		list.levels[i] = listLevel{start: level.Int("start-value", 1), system: system, pattern: pattern}
	}
	return list
}

func readODFStyle(n *node) odfStyle {
	style := odfStyle{parent: n.Attr("parent-style-name")}
	style.role, style.hasRole = roleNamed(n.Attr("name"))
	if level := n.Int("default-outline-level", 0); level > 0 && !style.hasRole {
		style.role, style.hasRole = role{kind: doc.Heading, level: level}, true
	}
	text := n.Child("text-properties")
	set := func(bit doc.Style, setting string, on bool) {
		if setting != "" {
			style.set |= 1 << bit
			style.on = marks{styles: style.on}.with(bit, on).styles
		}
	}
	weight, slant, line := text.Attr("font-weight"), text.Attr("font-style"), text.Attr("text-line-through-style")
	set(doc.Strong, weight, weight == "bold" || weight >= "600" && weight <= "900")
	set(doc.Emphasis, slant, slant != "normal")
	set(doc.Struck, line, line != "none")
	raise, _, _ := strings.Cut(text.Attr("text-position"), " ")
	percent, _ := strconv.ParseFloat(strings.TrimSuffix(raise, "%"), 64)
	set(doc.Superscript, raise, raise == "super" || percent > 0)
	set(doc.Subscript, raise, raise == "sub" || percent < 0)
	style.font = cmp.Or(text.Attr("font-name"), text.Attr("font-family"))
	style.direction = n.Child("paragraph-properties").Attr("writing-mode")
	style.isUnnumbered = slices.ContainsFunc(n.Attrs, func(a xml.Attr) bool { return a.Name.Local == "list-style-name" && a.Value == "" })
	style.hidden = text.Attr("display") == "none" || isOff(n.Child("table-properties").Attr("display")) ||
		n.Child("drawing-page-properties").Attr("visibility") == "hidden"
	return style
}

// resolve returns a style with all that it inherits.
func (s *odfStyles) resolve(family, name string) odfStyle {
	var all odfStyle
	for depth := 0; name != "" && len(name) <= longestStyleName && depth < maxInheritance; depth++ {
		style, ok := s.byName[family+" "+name]
		if !ok {
			style.role, style.hasRole = roleNamed(name)
		}
		if !all.hasRole {
			all.role, all.hasRole = style.role, style.hasRole
			all.isUnnumbered = all.isUnnumbered || style.isUnnumbered
		}
		all.on |= style.on &^ all.set
		all.set |= style.set
		all.font, all.direction = cmp.Or(all.font, style.font), cmp.Or(all.direction, style.direction)
		all.hidden = all.hidden || style.hidden
		name = style.parent
	}
	return all
}

func (s odfStyle) apply(m marks) marks {
	m.styles = m.styles&^s.set | s.on
	if s.font != "" {
		m.font = fontNamed(s.font)
	}
	return m
}
