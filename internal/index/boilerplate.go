package index

import (
	"strings"

	"websearch/internal/extract"
)

// A Repeat is a text that a source has on page after page. Its kind is part of it: "Pricing" in
// every menu says nothing against the one page that has it as a heading.
type Repeat struct {
	Kind extract.Kind `json:"kind"`
	Text string       `json:"text"`
}

// The kinds of Repeat that are less than a block.
const (
	TitlePart = extract.RowLabel + 1 + iota
	MenuItem
)

// RepeatOf returns the Repeat that a block would be. A menu is the same menu on the page where
// one of its items is not a link.
func RepeatOf(block extract.Block) Repeat {
	if block.Kind == extract.LinkList {
		block.Kind = extract.Prose
	}
	return Repeat{block.Kind, block.Text}
}

// longestMenuLine is in bytes.
const longestMenuLine = 300

// MenuItems splits a line such as "Home | Pricing | Page 3", and returns nil for any other block.
func MenuItems(block extract.Block) []string {
	if block.Kind != extract.Prose && block.Kind != extract.LinkList || len(block.Text) > longestMenuLine {
		return nil
	}
	for _, separator := range [...]string{"| ", "· ", "• ", "» ", "› ", "> "} {
		if strings.IndexByte(block.Text, separator[0]) >= 0 && strings.Contains(block.Text, separator) {
			return strings.Split(block.Text, " "+separator)
		}
	}
	return nil
}

// Boilerplate is a source's set of repeats.
type Boilerplate map[Repeat]bool

// NewBoilerplate returns the set of these repeats.
func NewBoilerplate(repeats []Repeat) Boilerplate {
	set := Boilerplate{}
	for _, repeat := range repeats {
		set[repeat] = true
	}
	return set
}

// has reports whether a block is repeated, or is a line whose items mostly are.
func (b Boilerplate) has(block extract.Block) bool {
	if b[RepeatOf(block)] {
		return true
	}
	items, repeated := MenuItems(block), 0
	for _, item := range items {
		if b[Repeat{MenuItem, item}] {
			repeated++
		}
	}
	return repeated >= 2 && repeated*2 >= len(items)
}
