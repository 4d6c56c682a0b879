// Package trie counts the words of one page.
//
// A Builder takes the words, at one node a byte. Build then packs them into a Trie, in which a
// run of bytes with no branch is one node. A crawl keeps a Trie for each page, and one Builder.
// Nothing here recurses, so a word may be of any length.
package trie

import "bytes"

// Trie holds a page's word counts. The zero value is empty. It is safe for concurrent use.
//
// Nodes are in breadth-first order, so a node's children stand together and end where the next
// node's begin. A last, spare node marks the end. For "tea", "tea", "teapot" and "to":
//
//	node      0  1  2  3  4   5
//	firsts       t  o  e  p
//	tail               a  ot
//	count     0  0  1  2  1
//	children  1  2  4  4  5   5
type Trie struct {
	nodes  []node
	firsts []byte // the first byte of each node's label, kept apart to be searched in one call
	tails  string // the rest of each label, end to end
	total  int
}

type node struct {
	children uint32 // where its children start in nodes
	tail     uint32 // where its tail starts in tails
	count    uint32
}

// Total returns the number of words added, repeats included.
func (t *Trie) Total() int { return t.total }

// Count returns how many times word was added.
func (t *Trie) Count(word string) int {
	if t.total == 0 {
		return 0
	}
	at := 0
	for word != "" {
		first := int(t.nodes[at].children)
		i := bytes.IndexByte(t.firsts[first:t.nodes[at+1].children], word[0])
		if i < 0 {
			return 0
		}
		at = first + i
		tail := t.tails[t.nodes[at].tail:t.nodes[at+1].tail]
		if len(word) <= len(tail) || word[1:1+len(tail)] != tail {
			return 0
		}
		word = word[1+len(tail):]
	}
	return int(t.nodes[at].count)
}
