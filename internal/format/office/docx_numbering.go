package office

// wordNumberings holds the numberings that paragraphs name by their ids.
type wordNumberings struct {
	byID    map[string]*numbering
	levelOf map[string]int // of each paragraph style that a level is tied to
}

func readWordLists(root *node) wordNumberings {
	lists := wordNumberings{map[string]*numbering{}, map[string]int{}}
	abstract, byStyle := map[string]numbering{}, map[string]numbering{}
	for n := range root.All("abstractNum") {
		list := numbering{count: new(counters)}
		lists.setLevels(&list, n)
		abstract[n.Attr("abstractNumId")] = list
		if style := value(n, "styleLink"); style != "" {
			byStyle[style] = list
		}
	}
	for n := range root.All("abstractNum") { // one may only name the style that another defines
		if list, ok := byStyle[value(n, "numStyleLink")]; ok {
			abstract[n.Attr("abstractNumId")] = list
		}
	}
	for n := range root.All("num") {
		list, ok := abstract[value(n, "abstractNumId")]
		if !ok {
			continue
		}
		lists.setLevels(&list, n)
		for override := range n.All("lvlOverride") {
			level, start := override.Int("ilvl", 0), override.Child("startOverride").Int("val", -1)
			if level < maxLevels && start >= 0 && list.levels[level].pattern != "" {
				list.levels[level].start, list.count = start, new(counters)
			}
		}
		lists.byID[n.Attr("numId")] = &list
	}
	return lists
}

func (l wordNumberings) setLevels(list *numbering, parent *node) {
	for n := range parent.All("lvl") {
		i := min(n.Int("ilvl", 0), maxLevels-1)
		level := listLevel{
			start:   n.Child("start").Int("val", 1),
			system:  n.First("numFmt").Attr("val"),
			pattern: value(n, "lvlText"),
			isLegal: isSet(n.Child("isLgl")),
			goesOn:  value(n, "lvlRestart") == "0",
		}
		if level.system == "bullet" {
			level.pattern = ""
		} else if n.Child("lvlText") == nil && level.system != "none" {
			level.pattern = place(i) + "."
		}
		list.levels[i] = level
		if style := value(n, "pStyle"); style != "" {
			l.levelOf[style] = i
		}
	}
}
