package markdown

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"websearch/internal/doc"
)

// longestHeading is the most text, in bytes, of a heading that gets anchors or names its note.
const longestHeading = 500

// heading writes one with the anchors that links expect: its own {#id}, the one that GitHub and
// most site generators give it, and its very text, which is what Obsidian uses.
func (p *parser) heading(level int, text []byte) {
	if p.surveying {
		return
	}
	text, id := cutHeadingID(text)
	p.startBlock(doc.Heading, level)
	p.inline(text)
	if shown := trim(p.b.Current()); len(shown) > 0 && len(shown) <= longestHeading && !p.b.IsFull() {
		p.b.OwnAnchor(p.uniqueSlug(shown))
		p.b.Anchor(string(shown))
	}
	if id != "" {
		p.b.OwnAnchor(id)
	}
	p.b.End()
}

// cutHeadingID cuts off "{#id}", "{: #id .class}" or the "{/* #id */}" of MDX.
func cutHeadingID(text []byte) (rest []byte, id string) {
	start := bytes.LastIndexByte(text, '{')
	if start < 0 || text[len(text)-1] != '}' {
		return text, ""
	}
	inside := bytes.TrimLeft(text[start+1:len(text)-1], ":/* ")
	name, _, _ := bytes.Cut(inside, []byte(" "))
	if len(name) < len("#a") || name[0] != '#' {
		return text, ""
	}
	return trim(bytes.TrimSuffix(text[:start], []byte(`\`))), string(name[1:])
}

func (p *parser) uniqueSlug(text []byte) string {
	slug := string(bytes.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			return unicode.ToLower(r)
		}
		return -1
	}, text))
	if p.slugs == nil {
		p.slugs = map[string]int{}
	}
	earlier := p.slugs[slug]
	p.slugs[slug]++
	if earlier > 0 && slug != "" {
		return slug + "-" + strconv.Itoa(earlier)
	}
	return slug
}

// openingHeading returns the heading that names a whole file. A note that begins with prose, or
// with the first of its sections, has none, and goes by its file's name.
func openingHeading(blocks []doc.Block) string {
	for i := range blocks {
		block := &blocks[i]
		if block.Kind == doc.Heading && len(block.Text) <= longestHeading && (block.Level == 1 || headsAllOthers(block.Level, blocks[i+1:])) {
			return doc.Line(block.Text)
		}
		if block.Kind == doc.Heading || isProse(block) {
			break
		}
	}
	return ""
}

func headsAllOthers(level uint8, rest []doc.Block) (hasOthers bool) {
	for i := range rest {
		if rest[i].Kind == doc.Heading && rest[i].Level <= level {
			return false
		}
		hasOthers = hasOthers || rest[i].Kind == doc.Heading
	}
	return hasOthers
}

// isProse reports whether a block is more than the badges, links and tags that may stand above a title.
func isProse(block *doc.Block) bool {
	if block.Hidden || block.Role != doc.Content {
		return false
	}
	unlinked, from := "", int32(0)
	for _, span := range block.Spans {
		if span.Start >= from && (span.Style == doc.Image || span.Style.IsLink()) {
			unlinked, from = unlinked+block.Text[from:span.Start]+" ", span.End
		}
	}
	for word := range strings.FieldsSeq(unlinked + block.Text[from:]) {
		if word[0] != '#' && doc.HasWord(word) {
			return true
		}
	}
	return false
}
