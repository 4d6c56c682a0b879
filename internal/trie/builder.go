package trie

import "slices"

// Builder collects words for a Trie, up to 4 GiB of them. The zero value is ready for use.
type Builder struct {
	cells []cell // cell 0 is the root, so 0 also means "none"
	// pairs leads straight to the cell for a word's first two bytes, where lists are longest.
	// It is a cache: an entry holds only if that cell has the same prefix.
	pairs [1 << 12]uint32
	total int

	// Scratch space for Build.
	queue         []uint32
	nodes         []node
	firsts, tails []byte
}

// cell is a node for one byte. Its children are a list.
type cell struct {
	child, sibling uint32
	count          uint32
	label          byte
	prefix         uint16 // on the second level, the two bytes that lead here
}

// Add counts one occurrence of word.
func (b *Builder) Add(word []byte) {
	if len(b.cells) == 0 {
		b.cells = append(b.cells, cell{})
	}
	var at uint32
	if len(word) >= 2 && word[0] != 0 {
		prefix := uint16(word[0])<<8 | uint16(word[1])
		slot := &b.pairs[(int(word[0])*67+int(word[1]))%len(b.pairs)]
		if at = *slot; int(at) >= len(b.cells) || b.cells[at].prefix != prefix {
			at = b.descend(0, word[:2])
			b.cells[at].prefix, *slot = prefix, at
		}
		word = word[2:]
	}
	at = b.descend(at, word)
	b.cells[at].count++
	b.total++
}

// descend follows path down from a cell, adding the cells that are missing.
func (b *Builder) descend(at uint32, path []byte) uint32 {
	cells := b.cells
	for _, c := range path {
		next := cells[at].child
		for next != 0 && cells[next].label != c {
			next = cells[next].sibling
		}
		if next == 0 {
			next = uint32(len(cells))
			cells = append(cells, cell{label: c, sibling: cells[at].child})
			cells[at].child = next
		}
		at = next
	}
	b.cells = cells
	return at
}

// Build returns the words added since the last call, and empties the Builder.
func (b *Builder) Build() Trie {
	if b.total == 0 {
		return Trie{}
	}
	cells := b.cells
	queue, nodes, firsts, tails := b.queue[:0], b.nodes[:0], b.firsts[:0], b.tails[:0]
	queue = append(queue, 0) // the first cell of each node
	for i := 0; i < len(queue); i++ {
		c := &cells[queue[i]]
		n := node{children: uint32(len(queue)), tail: uint32(len(tails))}
		firsts = append(firsts, c.label)
		for i > 0 && c.count == 0 && cells[c.child].sibling == 0 {
			c = &cells[c.child]
			tails = append(tails, c.label)
		}
		n.count = c.count
		nodes = append(nodes, n)
		for child := c.child; child != 0; child = cells[child].sibling {
			queue = append(queue, child)
		}
	}
	nodes = append(nodes, node{children: uint32(len(queue)), tail: uint32(len(tails))})

	built := Trie{nodes: slices.Clone(nodes), firsts: slices.Clone(firsts), tails: string(tails), total: b.total}
	b.cells, b.total = cells[:0], 0
	b.queue, b.nodes, b.firsts, b.tails = queue, nodes, firsts, tails
	return built
}
