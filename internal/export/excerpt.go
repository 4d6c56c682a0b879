// Package export finds a stored page, or a section of one, and writes it as Markdown.
package export

import (
	"slices"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/search"
)

// An Excerpt is a run of a page's blocks, which may be all of them.
type Excerpt struct {
	*search.Page
	// Lost says that the page has nothing by the name of the fragment, and so is given whole.
	Lost bool

	tree     *layout.Node
	from, to int
	focus    int // the block that the fragment leads to

	withTitle, withFrame bool
	next                 *Excerpt // of the page's earlier copy, if that is to follow
}

// Whole returns all of a page.
func Whole(page *search.Page) Excerpt {
	return Excerpt{Page: page, tree: layout.NewTree(page.Blocks), to: len(page.Blocks), withTitle: true, withFrame: true}
}

// narrowed returns some of a page's blocks, and nothing around them.
func (e Excerpt) narrowed(from, to int) Excerpt {
	e.from, e.to, e.withTitle, e.withFrame = from, to, false, false
	return e
}

// FirstHeading returns the text of the first heading, or "".
func (e Excerpt) FirstHeading() string {
	for _, block := range e.Blocks[e.from:e.to] {
		if block.Kind == doc.Heading && block.Role == doc.Content {
			return doc.Line(block.Text)
		}
	}
	return ""
}

// ownParts leaves out the site's header and footer, unless there is room for them in the last part.
func (e Excerpt) ownParts(size int) (parts []Excerpt, focus int) {
	showsFrame := e.isAllFrame()
	sizes := make([]int, len(e.Blocks)+1) // of all that comes before each block
	frameSize := 0
	for i := e.from; i < e.to; i++ {
		if sizes[i+1] = sizes[i]; !e.Blocks[i].Role.IsFrame() || showsFrame {
			sizes[i+1] += e.sizeOf(&e.Blocks[i])
		} else {
			frameSize += e.sizeOf(&e.Blocks[i])
		}
	}
	for from := e.from; from < e.to || len(parts) == 0; {
		part := e.narrowed(from, e.endOfPart(from, sizes, size))
		part.withTitle = e.withTitle && len(parts) == 0
		part.withFrame = e.withFrame && part.to == e.to && sizes[e.to]-sizes[from]+frameSize <= size
		if from <= e.focus {
			focus = len(parts)
		}
		parts, from = append(parts, part), part.to
	}
	return parts, focus
}

// endOfPart returns the best place for a cut in the second half of the blocks that fit.
func (e Excerpt) endOfPart(from int, sizes []int, size int) int {
	end := min(from+1, e.to)
	for end < e.to && sizes[end+1]-sizes[from] <= size {
		end++
	}
	if end == e.to {
		return end
	}
	best := end
	for i := end; i > from && sizes[i]-sizes[from] >= size/2; i-- {
		if e.costOfCut(i) < e.costOfCut(best) {
			best = i
		}
	}
	return best
}

// costOfCut prefers to begin a part with a heading, and then inside as few containers as may be.
func (e Excerpt) costOfCut(i int) int {
	block, before := &e.Blocks[i], &e.Blocks[i-1]
	switch {
	case block.Continued || before.Kind == doc.Heading || before.Kind == doc.Term:
		return doc.MaxDepth + 1
	case block.Kind == doc.Heading:
		return -1
	}
	return int(block.Depth)
}

// sizeOf estimates a block's size as Markdown.
func (e Excerpt) sizeOf(block *doc.Block) int {
	const marksPerBlock, marksPerSpan, marksPerContainer = 2, 4, 2
	size := len(block.Text) + marksPerBlock + marksPerContainer*(int(block.Depth)+len(block.Opens))
	for _, span := range block.Spans {
		target := e.Targets[search.Href{Style: span.Style, Text: span.Href}]
		size += marksPerSpan + len(target.URL) + len(target.Fragment)
	}
	return size
}

// isAllFrame reports whether there would be nothing to show without the site's header, footer and menus.
func (e Excerpt) isAllFrame() bool {
	return !slices.ContainsFunc(e.Blocks[e.from:e.to], func(b doc.Block) bool { return !b.Role.IsFrame() })
}

// overlaps reports whether any of a node's blocks is in the excerpt.
func (e Excerpt) overlaps(n *layout.Node) bool { return n.First < e.to && n.End > e.from }

// pathTo returns the nodes around a block, from the root down to the block's own.
func (e Excerpt) pathTo(block int) []*layout.Node {
	path := []*layout.Node{e.tree}
	for n := e.tree; len(n.Children) > 0; {
		n = n.Children[slices.IndexFunc(n.Children, func(child *layout.Node) bool { return child.End > block })]
		path = append(path, n)
	}
	return path
}

// IsSection reports whether a fragment has narrowed the excerpt.
func (e Excerpt) IsSection() bool { return !e.withTitle }
