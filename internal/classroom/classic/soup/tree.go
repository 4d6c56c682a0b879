package soup

import "golang.org/x/net/html/atom"

// id is a node's place in tree.nodes.
type id int32

const (
	none     id = 0
	document id = 1
)

type nodeKind uint8

const (
	elementNode nodeKind = iota
	textNode
	commentNode
	doctypeNode
)

type namespace uint8

const (
	htmlSpace namespace = iota
	svgSpace
	mathSpace
)

type node struct {
	parent, first, last, prev, next id

	name       atom.Atom
	start, end int32 // of the text, in tree.chars
	href       int32 // 1 + its place in tree.hrefs, or 0
	kind       nodeKind
	space      namespace
	isOpen     bool
	holdsHTML  bool // an SVG or MathML element whose children are HTML
}

// tree is a document in three slices, so that a page costs few allocations.
type tree struct {
	nodes []node
	chars []byte
	hrefs []string
}

func newTree(pageSize int) tree {
	return tree{
		nodes: make([]node, document+1, min(pageSize/16, maxNodes)+8),
		chars: make([]byte, 0, pageSize),
	}
}

func (t *tree) add(n node) id {
	t.nodes = append(t.nodes, n)
	return id(len(t.nodes) - 1)
}

func (t *tree) addText(kind nodeKind, data []byte) id {
	start := len(t.chars)
	t.chars = append(t.chars, data...)
	return t.add(node{kind: kind, start: int32(start), end: int32(len(t.chars))})
}

// attach moves child into parent: before a sibling or, if that is none, to the end.
func (t *tree) attach(parent, child, before id) {
	t.detach(child)
	p, c := &t.nodes[parent], &t.nodes[child]
	c.parent, c.next = parent, before
	if before == none {
		c.prev, p.last = p.last, child
	} else {
		c.prev, t.nodes[before].prev = t.nodes[before].prev, child
	}
	if c.prev == none {
		p.first = child
	} else {
		t.nodes[c.prev].next = child
	}
}

func (t *tree) detach(child id) {
	c := &t.nodes[child]
	if c.parent == none {
		return
	}
	if c.prev == none {
		t.nodes[c.parent].first = c.next
	} else {
		t.nodes[c.prev].next = c.next
	}
	if c.next == none {
		t.nodes[c.parent].last = c.prev
	} else {
		t.nodes[c.next].prev = c.prev
	}
	c.parent, c.prev, c.next = none, none, none
}

// walk visits the pieces of text, and returns the hrefs. Text nodes that are neighbours are joined
// here, not as they arrive, which would copy the first of them again for each one added.
func (t *tree) walk(visit func(piece []byte, kind Kind)) []string {
	hrefs := make([]string, 0, len(t.hrefs))
	var piece []byte
	for at := document; at != none; at = t.following(at) {
		n := &t.nodes[at]
		if n.href != 0 {
			hrefs = append(hrefs, t.hrefs[n.href-1])
		}
		if n.kind == elementNode {
			continue
		}
		piece = append(piece, t.chars[n.start:n.end]...)
		if n.kind != textNode || t.nodes[n.next].kind != textNode {
			visit(piece, t.kindOf(n))
			piece = piece[:0]
		}
	}
	return hrefs
}

func (t *tree) kindOf(piece *node) Kind {
	switch piece.kind {
	case commentNode:
		return Comment
	case doctypeNode:
		return Doctype
	}
	return textIn(t.nodes[piece.parent].name)
}

// following returns the node that comes after at in document order.
func (t *tree) following(at id) id {
	if first := t.nodes[at].first; first != none {
		return first
	}
	for at != none && t.nodes[at].next == none {
		at = t.nodes[at].parent
	}
	return t.nodes[at].next
}
