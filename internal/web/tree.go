package web

import (
	"slices"

	"websearch/internal/doc"
)

// A node is a container or a block, in a tree that HTML can hold as it is.
type node struct {
	doc.Container
	implied  bool // HTML needs this container, though the document has none
	numbered bool // it is an item of a numbered list
	children []*node

	first  int // its first block
	pieces int // of a block, how many it is stored in; 0 for a container

	// These are true of a container if they are true of all the blocks in it.
	hidden, frame bool
}

// newTree nests a document's blocks.
func newTree(blocks []doc.Block) *node {
	root := &node{Container: doc.Container{Shape: doc.Aside}} // like any shape that holds prose
	open := []*node{root}
	var last *node
	for i := range blocks {
		block := &blocks[i]
		if block.Continued && last != nil && len(block.Opens) == 0 && block.Page == blocks[i-1].Page {
			last.pieces++
			continue
		}
		open = open[:min(len(open), 1+int(block.Depth))]
		for _, container := range block.Opens {
			child := &node{Container: container, first: i}
			open[len(open)-1].adopt(child, block.Kind)
			open = append(open, child)
		}
		last = &node{first: i, pieces: 1, hidden: block.Hidden, frame: block.Role != doc.Content}
		open[len(open)-1].adopt(last, block.Kind)
	}
	root.summarize()
	return root
}

func (n *node) isBlock() bool { return n.pieces > 0 }

func (n *node) is(shapes ...doc.Shape) bool { return !n.isBlock() && slices.Contains(shapes, n.Shape) }

// adopt adds a child, inside whatever containers HTML needs between the two. The kind is that of
// the child's first block.
func (n *node) adopt(child *node, kind doc.Kind) {
	shape, needed := n.shapeBetween(child, kind)
	if !needed {
		n.children, child.numbered = append(n.children, child), n.is(doc.NumberedList)
		return
	}
	if last := len(n.children) - 1; last < 0 || !n.children[last].implied || n.children[last].Shape != shape {
		n.children = append(n.children, &node{Container: doc.Container{Shape: shape}, implied: true, first: child.first})
	}
	n.children[len(n.children)-1].adopt(child, kind)
}

// shapeBetween returns the container that must come next on the way from n to a child, if any must.
func (n *node) shapeBetween(child *node, kind doc.Kind) (shape doc.Shape, needed bool) {
	switch {
	case n.is(doc.List, doc.NumberedList):
		return doc.Item, !child.is(doc.Item)
	case n.is(doc.DefinitionList):
		isTerm := child.isBlock() && kind == doc.Term
		return doc.Definition, !isTerm && !child.is(doc.Definition)
	case n.is(doc.Table):
		isCaption := child.isBlock() && kind == doc.Caption && len(n.children) == 0
		return doc.Row, !isCaption && !child.is(doc.Row)
	case n.is(doc.Row):
		return doc.Cell, !child.is(doc.Cell, doc.HeaderCell)
	case child.is(doc.Item):
		return doc.List, true
	case child.is(doc.Definition):
		return doc.DefinitionList, true
	}
	return doc.Table, child.is(doc.Row, doc.Cell, doc.HeaderCell)
}

// summarize passes what is true of all the blocks in a container up to it.
func (n *node) summarize() {
	if n.isBlock() {
		return
	}
	n.hidden, n.frame = true, true
	for _, child := range n.children {
		child.summarize()
		n.hidden, n.frame = n.hidden && child.hidden, n.frame && child.frame
	}
}
