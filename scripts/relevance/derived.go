package main

import (
	"slices"
)

// derivedSets asks the everyday questions about manuals again, in indexes that are more like a user's.
func (o options) derivedSets(sets []set) (derived []set) {
	mixed := corpus{name: "mixed"}
	for _, name := range []string{"git", "postgres", "python"} {
		manual, _ := o.manual(name)
		mixed.sources = append(mixed.sources, manual.sources...)
	}
	manPages := slices.IndexFunc(sets, func(s set) bool { return s.name == "man-tasks" })
	if manPages >= 0 {
		mixed.sources = append(mixed.sources, sets[manPages].parts[0].sources...)
	}
	for _, s := range sets {
		if s.name != "git-tasks" && s.name != "typed" {
			continue
		}
		derived = append(derived, asInstalled(s))
		if manPages >= 0 {
			derived = append(derived, asMixed(s, mixed))
		}
	}
	return derived
}

// asMixed puts the name of its manual before each question of a set.
func asMixed(s set, mixed corpus) set {
	all := part{corpus: mixed}
	for _, p := range s.parts {
		for _, q := range p.queries {
			q.Text = p.name + " " + q.Text
			all.queries = append(all.queries, q)
		}
	}
	return set{"mixed-" + s.name, []part{all}}
}

// asInstalled reads all of each manual's folder, and not just its web pages.
func asInstalled(s set) set {
	installed := set{name: "installed-" + s.name}
	for _, p := range s.parts {
		whole := corpus{"installed-" + p.name, []source{{path: p.sources[0].path}}}
		installed.parts = append(installed.parts, part{whole, p.queries})
	}
	return installed
}
