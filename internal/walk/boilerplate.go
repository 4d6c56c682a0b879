package walk

import (
	"strings"

	"websearch/internal/doc"
)

// A Repeat is a text that a source has on page after page. Its place is part of it: "Pricing" in
// every menu says nothing against the one page that has it as a heading.
type Repeat struct {
	Place Place  `json:"place"`
	Text  string `json:"text"`
}

// A Place is where a Repeat stands: a doc.Kind of block, or one of these.
type Place uint8

// The places that are not whole blocks.
const (
	InTitle       Place = 100
	InMenuLine    Place = 101
	InDescription Place = 102
)

// RepeatOf returns the Repeat that a block would be.
func RepeatOf(block *doc.Block) Repeat { return Repeat{Place(block.Kind), block.Text} }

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
func (b Boilerplate) has(block *doc.Block) bool {
	if len(b) == 0 {
		return false
	}
	if b[RepeatOf(block)] {
		return true
	}
	items, repeated := MenuItems(block), 0
	for _, item := range items {
		if b[Repeat{InMenuLine, item}] {
			repeated++
		}
	}
	return repeated >= 2 && repeated*2 >= len(items)
}

// isFrame reports whether a repeated block is part of a site's header or footer: it leads to other
// pages, or is a copyright notice. Anything else that is repeated may be what the reader came for.
func isFrame(block *doc.Block, fileType doc.Type) bool {
	if fileType != doc.HTML || block.Kind != doc.Paragraph {
		return false
	}
	return IsLinkList(block) || len(MenuItems(block)) > 1 || strings.Contains(block.Text, "©") || strings.HasPrefix(block.Text, "Copyright ")
}

// longestMenuLine is in bytes.
const longestMenuLine = 300

// MenuItems splits a line such as "Home | Pricing | Page 3", and returns nil for any other block.
func MenuItems(block *doc.Block) []string {
	if block.Kind != doc.Paragraph || len(block.Text) > longestMenuLine {
		return nil
	}
	for _, separator := range [...]string{"| ", "· ", "• ", "» ", "› ", "> "} {
		if strings.IndexByte(block.Text, separator[0]) >= 0 && strings.Contains(block.Text, separator) {
			return strings.Split(block.Text, " "+separator)
		}
	}
	return nil
}

// TitleParts splits a title at the dashes and bars that set a site's name apart.
func TitleParts(title string) []string {
	for _, separator := range []string{" - ", " – ", " — ", " · ", " :: ", " » ", " • "} {
		title = strings.ReplaceAll(title, separator, " | ")
	}
	return strings.Split(title, " | ")
}

// IsLinkList reports whether a block is little but link text.
func IsLinkList(block *doc.Block) bool { return mostlyLinks(linkedBytes(block), len(block.Text)) }

func mostlyLinks(linked, size int) bool { return linked*5 >= size*4 }

// linkedBytes counts the text of a block's links, but for one that leads to the block itself.
func linkedBytes(block *doc.Block) (linked int) {
	for _, span := range block.Spans {
		if !span.Style.IsLink() {
			continue
		}
		if anchor, inPage := strings.CutPrefix(span.Href, "#"); !inPage || len(block.Anchors) == 0 || anchor != block.Anchors[0] {
			linked += int(span.End - span.Start)
		}
	}
	return min(linked, len(block.Text))
}
