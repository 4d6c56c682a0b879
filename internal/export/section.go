package export

import (
	"slices"
	"strconv"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/search"
	"websearch/internal/search/passage"
	"websearch/internal/weburl"
)

// shortEntry is about what a small window shows, in bytes.
const shortEntry = 600

// Section returns the part of a page that a fragment, still escaped, leads to.
func Section(page *search.Page, fragment string) Excerpt {
	e := Whole(page)
	name, _, _ := strings.Cut(fragment, ":~:")
	if block := passage.Find(page.Blocks, fragment); block >= 0 {
		return e.around(block)
	}
	if block := findAnchor(page.Blocks, name); block >= 0 {
		return e.around(block)
	}
	if from, to := findPage(page.Blocks, name); from < to {
		e.focus = from
		return e.narrowed(from, to)
	}
	if block := layout.FindHeading(page.Blocks, weburl.Unescape(name)); block >= 0 {
		return e.around(block)
	}
	e.Lost = fragment != "" && !strings.EqualFold(fragment, "top")
	return e
}

func findAnchor(blocks []doc.Block, name string) int {
	plain := weburl.Unescape(name)
	return slices.IndexFunc(blocks, func(b doc.Block) bool {
		return name != "" && (slices.Contains(b.Anchors, plain) || slices.Contains(b.Anchors, name))
	})
}

// findPage returns the blocks of the page, slide or sheet that "page=3" or "page=3&zoom=50" names.
func findPage(blocks []doc.Block, name string) (from, to int) {
	name, _, _ = strings.Cut(name, "&")
	digits, isPage := strings.CutPrefix(name, "page=")
	page, err := strconv.Atoi(digits)
	if !isPage || err != nil || page < 1 {
		return 0, 0
	}
	for from < len(blocks) && int(blocks[from].Page) != page {
		from++
	}
	for to = from; to < len(blocks) && int(blocks[to].Page) == page; {
		to++
	}
	return from, to
}

// around returns the section that a block begins or lies in.
func (e Excerpt) around(block int) Excerpt {
	e.focus = block
	if e.Blocks[block].Role.IsFrame() {
		return e.narrowed(e.stretch(block, func(b *doc.Block) bool { return !b.Role.IsFrame() }))
	}
	if e.Blocks[block].Kind == doc.Heading {
		return e.narrowed(block, layout.SectionEnd(e.Blocks, block))
	}
	from, to := e.stretch(block, func(b *doc.Block) bool { return b.Kind == doc.Heading })
	if first, end, ok := e.entry(block, e.sizeOfAll(from, to) > AnswerSize); ok {
		return e.narrowed(first, e.withRemarks(first, end))
	}
	return e.narrowed(max(from-1, 0), to)
}

// withRemarks extends a short entry by the text that follows it, up to the next term or heading.
// A result's link leads to a term when its passage is that near.
func (e Excerpt) withRemarks(from, to int) int {
	size := 0
	for i := from; i < len(e.Blocks); i++ {
		block := &e.Blocks[i]
		if i >= to && (size > shortEntry || block.Kind == doc.Term || block.Kind == doc.Heading) {
			return i
		}
		size += len(block.Text)
	}
	return len(e.Blocks)
}

// stretch returns the blocks around one, up to the nearest edge on either side.
func (e Excerpt) stretch(block int, isEdge func(*doc.Block) bool) (from, to int) {
	from, to = block, block+1
	for from > 0 && !isEdge(&e.Blocks[from-1]) {
		from--
	}
	for to < len(e.Blocks) && !isEdge(&e.Blocks[to]) {
		to++
	}
	return from, to
}

// entry returns the innermost terms and definition around a block that one can link to, such as
// those of a function or an option. In a long section, the outermost will do if none has an anchor.
func (e Excerpt) entry(block int, inLongSection bool) (from, to int, ok bool) {
	for _, list := range slices.Backward(e.pathTo(block)) {
		if !list.Is(doc.DefinitionList) {
			continue
		}
		for _, entry := range entries(list) {
			first, end := entry[0].First, entry[len(entry)-1].End
			if block < first || block >= end {
				continue
			}
			from, to, ok = first, end, inLongSection
			hasAnchor := func(n *layout.Node) bool { return n.IsBlock() && len(e.Blocks[n.First].Anchors) > 0 }
			if slices.ContainsFunc(entry, hasAnchor) {
				return from, to, true
			}
		}
	}
	return from, to, ok
}

// entries groups the children of a definition list: some terms, and then their definitions.
func entries(list *layout.Node) (groups [][]*layout.Node) {
	start := 0
	for i, child := range list.Children {
		if next := i + 1; next == len(list.Children) || !child.IsBlock() && list.Children[next].IsBlock() {
			groups, start = append(groups, list.Children[start:next]), next
		}
	}
	return groups
}
