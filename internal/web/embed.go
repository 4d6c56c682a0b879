package web

import (
	"context"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/doc/layout"
	"websearch/internal/index"
	"websearch/internal/search"
)

// Past either limit, an embed stays the link that it also is.
const (
	mostEmbeddedNotes  = 100
	mostEmbeddedBlocks = 20000
)

// lookupDiscount is how many blocks can be looked through, for a part, in the time that one is written.
const lookupDiscount = 100

// An embeddedNote is one that another shows a part of, as in ![[Compost#Heat]].
type embeddedNote struct {
	linker
	tree *layout.Node
}

// embeddedNotes loads the notes that a page embeds, by their URLs. Their own embeds stay links, so there is no loop.
func (h *handler) embeddedNotes(ctx context.Context, l linker, request search.PageRequest) map[string]*embeddedNote {
	notes := map[string]*embeddedNote{}
	for i := range l.page.Blocks {
		for _, target := range l.embeds(&l.page.Blocks[i]) {
			if _, tried := notes[target.URL]; tried || len(notes) == mostEmbeddedNotes {
				continue
			}
			notes[target.URL] = nil
			request.URL, request.Source = target.URL, target.Source
			if page, err := h.engine.Page(ctx, request); err == nil && page.Type == doc.Markdown && page.Tier == index.Current {
				notes[target.URL] = &embeddedNote{newLinker(page, l.sources, l.root), layout.NewTree(page.Blocks)}
			}
		}
	}
	return notes
}

// embeds returns the stored pages that a block embeds.
func (l linker) embeds(block *doc.Block) (targets []search.Target) {
	for i := 1; i < len(block.Spans); i++ {
		if block.Spans[i-1].Style != doc.Embed {
			continue
		}
		if target := l.target(block.Spans[i]); target.Source != "" && !target.NameOnly {
			targets = append(targets, target)
		}
	}
	return targets
}

// writeEmbeds follows a paragraph with what it embeds. Its links then serve as the captions.
func (w *articleWriter) writeEmbeds(n *layout.Node) {
	for i := n.First; i < n.End && len(w.notes) > 0; i++ {
		for _, target := range w.links.embeds(&w.Blocks[i]) {
			note := w.notes[target.URL]
			if note == nil || w.embedded > mostEmbeddedBlocks {
				continue
			}
			w.embedded += 1 + len(note.page.Blocks)/lookupDiscount
			nodes := note.part(target.Fragment)
			if len(nodes) == 0 {
				continue
			}
			w.embedded += nodes[len(nodes)-1].End - nodes[0].First
			inner := &articleWriter{Page: note.page, links: note.linker, headings: layout.NewHeadings(note.page.Document), isEmbedded: true}
			inner.links.isEmbedded = true
			inner.flow(nodes)
			w.out.WriteString(`<div class="embed">` + inner.out.String() + "</div>\n")
		}
	}
}

// part returns the whole note, the section under a heading, or what a ^name is on.
func (e *embeddedNote) part(fragment string) []*layout.Node {
	blocks := e.page.Blocks
	if fragment == "" {
		return e.tree.Children
	}
	if strings.HasPrefix(fragment, "^") {
		at := slices.IndexFunc(blocks, func(b doc.Block) bool { return slices.Contains(b.Anchors, fragment) })
		return outermostAt(e.tree, at)
	}
	start := layout.FindHeading(blocks, fragment)
	if start < 0 {
		return nil
	}
	end := layout.SectionEnd(blocks, start)
	return slices.DeleteFunc(slices.Clone(e.tree.Children), func(n *layout.Node) bool { return n.End <= start || n.First >= end })
}

// outermostAt returns the largest node that begins with a block. An item comes in a list of its own,
// and a part of a table is the table.
func outermostAt(parent *layout.Node, block int) []*layout.Node {
	for _, n := range parent.Children {
		switch {
		case block < n.First || block >= n.End:
		case n.Is(doc.Item):
			if n.First < block {
				return outermostAt(n, block)
			}
			list := *parent
			list.Children, list.First, list.End = []*layout.Node{n}, n.First, n.End
			return []*layout.Node{&list}
		case n.First == block || n.IsBlock() || n.Is(doc.Table, doc.DefinitionList):
			return []*layout.Node{n}
		default:
			return outermostAt(n, block)
		}
	}
	return nil
}
