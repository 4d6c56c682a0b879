// Package layout arranges a document for the views that show it whole, as HTML or as Markdown.
package layout

import (
	"slices"

	"websearch/internal/doc"
)

// A Node is a container or a block, in a tree that HTML can hold as it is.
type Node struct {
	doc.Container
	Implied  bool // HTML needs this container, though the document has none
	Numbered bool // it is an item of a numbered list
	Children []*Node

	First, End int // its first block, and the one after its last
	Pieces     int // of a block, how many it is stored in; 0 for a container

	// These are true of a container if they are true of all the blocks in it.
	Hidden, Frame, RightToLeft bool
}

// NewTree nests a document's blocks.
func NewTree(blocks []doc.Block) *Node {
	root := &Node{Container: doc.Container{Shape: doc.Aside}} // like any shape that holds prose
	open := []*Node{root}
	var last *Node
	for i := range blocks {
		block := &blocks[i]
		if block.Continued && last != nil && len(block.Opens) == 0 && block.Page == blocks[i-1].Page {
			last.Pieces++
			continue
		}
		open = open[:min(len(open), 1+int(block.Depth))]
		for _, container := range block.Opens {
			child := &Node{Container: container, First: i}
			open[len(open)-1].adopt(child, block.Kind)
			open = append(open, child)
		}
		last = &Node{First: i, Pieces: 1, Hidden: block.Hidden, Frame: block.Role.IsFrame(), RightToLeft: block.RightToLeft}
		open[len(open)-1].adopt(last, block.Kind)
	}
	root.summarize()
	return root
}

// IsBlock reports whether a node is a block, and not a container.
func (n *Node) IsBlock() bool { return n.Pieces > 0 }

// Is reports whether a node is a container of one of some shapes.
func (n *Node) Is(shapes ...doc.Shape) bool { return !n.IsBlock() && slices.Contains(shapes, n.Shape) }

// adopt adds a child, inside whatever containers HTML needs between the two. The kind is that of
// the child's first block.
func (n *Node) adopt(child *Node, kind doc.Kind) {
	shape, needed := n.shapeBetween(child, kind)
	if !needed {
		n.Children, child.Numbered = append(n.Children, child), n.Is(doc.NumberedList)
		return
	}
	if last := len(n.Children) - 1; last < 0 || !n.Children[last].Implied || n.Children[last].Shape != shape {
		n.Children = append(n.Children, &Node{Container: doc.Container{Shape: shape}, Implied: true, First: child.First})
	}
	n.Children[len(n.Children)-1].adopt(child, kind)
}

// shapeBetween returns the container that must come next on the way from n to a child, if any must.
func (n *Node) shapeBetween(child *Node, kind doc.Kind) (shape doc.Shape, needed bool) {
	switch {
	case n.Is(doc.List, doc.NumberedList):
		return doc.Item, !child.Is(doc.Item)
	case n.Is(doc.DefinitionList):
		isTerm := child.IsBlock() && kind == doc.Term
		return doc.Definition, !isTerm && !child.Is(doc.Definition)
	case n.Is(doc.Table):
		isCaption := child.IsBlock() && kind == doc.Caption && len(n.Children) == 0
		return doc.Row, !isCaption && !child.Is(doc.Row)
	case n.Is(doc.Row):
		return doc.Cell, !child.Is(doc.Cell, doc.HeaderCell)
	case child.Is(doc.Item):
		return doc.List, true
	case child.Is(doc.Definition):
		return doc.DefinitionList, true
	}
	return doc.Table, child.Is(doc.Row, doc.Cell, doc.HeaderCell)
}

// summarize passes what is true of all the blocks in a container up to it.
func (n *Node) summarize() {
	if n.IsBlock() {
		n.End = n.First + n.Pieces
		return
	}
	n.Hidden, n.Frame, n.RightToLeft = true, true, true
	for _, child := range n.Children {
		child.summarize()
		n.End = child.End
		n.Hidden, n.Frame = n.Hidden && child.Hidden, n.Frame && child.Frame
		n.RightToLeft = n.RightToLeft && child.RightToLeft
	}
}
