package trie

import (
	"encoding/binary"
	"slices"
)

// Builder collects words for a Trie, up to 1 GiB of them. The zero value is ready for use.
type Builder struct {
	cells []cell // cell 0 is the root, so 0 also means "none"
	// pairs leads straight to the cell for a word's first two bytes, where lists are longest.
	// It is a cache: an entry holds only if that cell has the same prefix.
	pairs [1 << 12]uint32
	total int

	nodes []byte // scratch space for Build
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
	// pending is a node yet to be written, and the place in its parent that is to point to it.
	type pending struct{ cell, pointer uint32 }
	cells, nodes := b.cells, b.nodes[:0]
	stack := []pending{{}}
	var tail, firsts []byte
	for len(stack) > 0 {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		c := &cells[next.cell]
		tail, firsts = tail[:0], firsts[:0]
		if next.cell != 0 {
			binary.LittleEndian.PutUint32(nodes[next.pointer:], uint32(len(nodes)))
			for c.count == 0 && cells[c.child].sibling == 0 {
				c = &cells[c.child]
				tail = append(tail, c.label)
			}
		}
		for child := c.child; child != 0; child = cells[child].sibling {
			firsts = append(firsts, cells[child].label)
		}
		nodes = append(binary.AppendUvarint(nodes, uint64(len(tail))), tail...)
		nodes = binary.AppendUvarint(nodes, uint64(c.count))
		nodes = append(binary.AppendUvarint(nodes, uint64(len(firsts))), firsts...)
		for child := c.child; child != 0; child = cells[child].sibling {
			stack = append(stack, pending{child, uint32(len(nodes))})
			nodes = binary.LittleEndian.AppendUint32(nodes, 0)
		}
	}
	built := Trie{nodes: slices.Clone(nodes), total: b.total}
	b.cells, b.nodes, b.total = cells[:0], nodes, 0
	return built
}
