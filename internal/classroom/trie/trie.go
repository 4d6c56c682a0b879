// Package trie counts the words of one page.
//
// A Builder takes the words, at one cell a byte. Build then packs them into a Trie, in which a
// run of bytes with no branch is one node. A crawl keeps a Trie for each page, and one Builder.
// Nothing here recurses, so a word may be of any length.
package trie

import (
	"bytes"
	"encoding/binary"
)

// Trie holds a page's word counts. The zero value is empty. It is safe for concurrent use.
//
// A query asks thousands of tries for one word each, so its cost is cache misses. The nodes
// therefore lie in one slice, depth first, each with all that a lookup needs of it:
//
//	varint   length of the tail
//	bytes    the tail: the node's label but for its first byte
//	varint   count of the word that ends here
//	varint   number of children
//	bytes    the first byte of each child's label
//	uint32s  where each child starts
//
// "tea", "tea" and "to" give these nodes, at 0, 8, 21 and 25:
//
//	0 "" 0 1 "t" [8]    0 "" 0 2 "oe" [25 21]    1 "a" 2 0    0 "" 1 0
type Trie struct {
	nodes []byte
	total int
}

const offsetSize = 4

// Total returns the number of words added, repeats included.
func (t *Trie) Total() int { return t.total }

// Count returns how many times word was added.
func (t *Trie) Count(word string) int {
	if t.total == 0 {
		return 0
	}
	for node := t.nodes; ; word = word[1:] {
		var tail, count, children int
		tail, node = cutNumber(node)
		if len(word) < tail || word[:tail] != string(node[:tail]) {
			return 0
		}
		count, node = cutNumber(node[tail:])
		if word = word[tail:]; word == "" {
			return count
		}
		children, node = cutNumber(node)
		i := bytes.IndexByte(node[:children], word[0])
		if i < 0 {
			return 0
		}
		node = t.nodes[binary.LittleEndian.Uint32(node[children+offsetSize*i:]):]
	}
}

func cutNumber(data []byte) (int, []byte) {
	n, size := binary.Uvarint(data)
	return int(n), data[size:]
}
