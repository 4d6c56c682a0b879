package web

import (
	"cmp"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
)

const (
	// In an outline, terms rank below every heading, and page numbers stand in for both.
	termLevel      = layout.DeepestHeading + 1
	innerTermLevel = termLevel + 1 // such as a class's method
	pageLevel      = innerTermLevel + 1

	fewestInOutline = 3
	// mostInOutline is as many entries as are worth scrolling through.
	mostInOutline = 300
	// deepestIndent is the last that the style sheet has.
	deepestIndent = 3
)

type outlineEntry struct {
	Text, Href string
	Level      int // in a finished outline, its indent from 0
}

// addToOutline lists a heading, or a term that the original lets one link to, such as a function.
func (w *articleWriter) addToOutline(i int, id string) {
	block := &w.Blocks[i]
	isInside := func(shape doc.Shape) bool { return slices.Contains(w.open, shape) }
	switch {
	case i == w.headings.Title || block.Hidden || block.Role != doc.Content || isInside(doc.Aside):
	case block.Kind == doc.Heading:
		w.outline = append(w.outline, outlineEntry{block.Text, fragment(id), w.headings.Level(block)})
	case block.Kind == doc.Term && len(block.Anchors) > 0:
		name, _, _ := strings.Cut(block.Text, "(")
		entry := outlineEntry{cmp.Or(name, block.Text), fragment(id), termLevel}
		if isInside(doc.Definition) {
			entry.Level = innerTermLevel
		}
		w.outline = append(w.outline, entry)
	}
}

// shortOutline drops the deepest levels until few enough entries are left, and indents those.
func shortOutline(entries []outlineEntry) []outlineEntry {
	var counts [pageLevel + 1]int
	for _, entry := range entries {
		counts[entry.Level]++
	}
	kept, deepest := 0, 0
	for level, n := range counts {
		if kept >= fewestInOutline && (level == pageLevel || kept+n > mostInOutline) {
			break
		}
		kept, deepest = kept+n, level
	}
	if kept < fewestInOutline {
		return nil
	}
	entries = slices.DeleteFunc(entries, func(entry outlineEntry) bool { return entry.Level > deepest })
	var above []int // the levels of the entries that this one is under
	for i, entry := range entries {
		for len(above) > 0 && above[len(above)-1] >= entry.Level {
			above = above[:len(above)-1]
		}
		entries[i].Level = min(len(above), deepestIndent)
		above = append(above, entry.Level)
	}
	return entries
}
