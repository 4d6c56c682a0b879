package office

import (
	"strconv"
	"strings"

	"websearch/internal/doc"
)

// An odfStyle holds a style's own settings. The rest come from its parent.
type odfStyle struct {
	parent  string
	role    role
	hasRole bool
	set, on uint8 // the bits of marks that it has a setting for, and those that it turns on
	hidden  bool
}

type odfStyles struct {
	byName map[string]odfStyle // a name is unique only within its family, so both are in the key
	lists  map[string]*odfList
}

// listStyleSize is about the memory of an odfList.
const listStyleSize = 200

// An odfList is a list style.
type odfList struct {
	starts [maxLevels]int // each level's first number, or bullet
	count  counters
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
}

// readODFList numbers a level that the style leaves out if the one above it is numbered.
func readODFList(style *node) *odfList {
	list, levels := newODFList(), [maxLevels]*node{}
	for _, level := range style.Children {
		if i := level.Int("level", 0) - 1; i >= 0 && i < maxLevels {
			levels[i] = level
		}
	}
	for i, level := range levels {
		if level.Attr("num-format") != "" || level == nil && i > 0 && list.starts[i-1] != bullet {
			list.starts[i] = level.Int("start-value", 1)
		}
	}
	return list
}

func newODFList() *odfList {
	list := new(odfList)
	for level := range list.starts {
		list.starts[level] = bullet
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
		}
		all.on |= style.on &^ all.set
		all.set |= style.set
		all.hidden = all.hidden || style.hidden
		name = style.parent
	}
	return all
}

func (s odfStyle) apply(m marks) marks {
	m.styles = m.styles&^s.set | s.on
	return m
}
