package index

import (
	"bytes"
	"encoding/binary"
	"iter"
	"sort"
)

// termsPerBlock balances a lookup's linear scan against the size of the table of blocks.
const termsPerBlock = 16

// Beside words, the dictionary holds two kinds of key that no word can look like.
const (
	// formMark + stem + "\x00" + word says that the word has that stem. It has no postings, and is
	// left out when the word is its own stem.
	formMark = "\x01"
	// nameMark + a digest of some stems lists the pages that go by that name; see NameKey.
	nameMark = "\x02"
)

// A Term is an entry of a segment's dictionary.
type Term struct {
	pages        int // how many pages have it
	faint        int // how many of those have it only in boilerplate
	offset, size int // of its postings
}

// headSize is how much of each block's first key is listed apart, where a search finds it in the
// processor's cache.
const headSize = 8

func headOf(key string) uint64 {
	var head [headSize]byte
	copy(head[:], key)
	return binary.BigEndian.Uint64(head[:])
}

// Terms yields the terms that begin with prefix, in order. The key's bytes are reused.
//
// A block is the offset of its first term's postings, then for each term: how many bytes it
// shares with the one before, the rest of it as a string, its pages times two (plus one if a
// count of faint pages follows), and the size of its postings.
func (s *Segment) Terms(prefix string) iter.Seq2[[]byte, Term] {
	return func(yield func([]byte, Term) bool) {
		head := headOf(prefix)
		after := sort.Search(s.blocks, func(i int) bool {
			if other := binary.BigEndian.Uint64(s.file.read(s.heads+headSize*i, headSize)); other != head {
				return other > head
			}
			c := cursor(s.item(s.blockEnds, i))
			c.take(4)
			c.number()
			return string(c.bytes()) > prefix
		})
		key := make([]byte, 0, 32)
		for block := max(after-1, 0); block < s.blocks; block++ {
			c := cursor(s.item(s.blockEnds, block))
			term := Term{offset: offsetAt(c.take(4), 0)}
			for len(c) > 0 {
				key = append(key[:min(c.number(), len(key))], c.bytes()...)
				counts := c.number()
				term.pages, term.faint = counts>>1, 0
				if counts&1 != 0 {
					term.faint = c.number()
				}
				term.offset, term.size = term.offset+term.size, c.number()
				if string(key) < prefix {
					continue
				}
				if string(key[:min(len(key), len(prefix))]) != prefix || !yield(key, term) {
					return
				}
			}
		}
	}
}

// Lookup finds a term.
func (s *Segment) Lookup(word string) (Term, bool) {
	for key, term := range s.Terms(word) {
		return term, string(key) == word
	}
	return Term{}, false
}

// Forms returns the words other than stem itself that have this stem.
func (s *Segment) Forms(stem string) []string {
	var forms []string
	for key := range s.Terms(formMark + stem + "\x00") {
		forms = append(forms, string(key[bytes.IndexByte(key, 0)+1:]))
	}
	return forms
}

// A termWriter builds the blocks of a dictionary from keys that come in order.
type termWriter struct {
	blocks   []byte
	starts   []int
	heads    []byte
	previous string
	count    int
}

func (w *termWriter) add(key string, term Term) {
	shared := 0
	if w.count%termsPerBlock == 0 {
		w.starts = append(w.starts, len(w.blocks))
		w.heads = binary.BigEndian.AppendUint64(w.heads, headOf(key))
		w.blocks = appendOffset(w.blocks, term.offset)
	} else {
		for shared < min(len(key), len(w.previous)) && key[shared] == w.previous[shared] {
			shared++
		}
	}
	w.blocks = appendString(appendNumber(w.blocks, shared), key[shared:])
	if term.faint > 0 {
		w.blocks = appendNumber(appendNumber(w.blocks, term.pages<<1|1), term.faint)
	} else {
		w.blocks = appendNumber(w.blocks, term.pages<<1)
	}
	w.blocks = appendNumber(w.blocks, term.size)
	w.previous = key
	w.count++
}
