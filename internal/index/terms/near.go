package terms

import (
	"bytes"
	"encoding/binary"
	"iter"
	"sort"
)

// Near yields the keys that begin with prefix and that an automaton accepts, in order. From a key
// that it refuses, it skips to the next that it might accept. The key's bytes are reused.
func (t Table) Near(prefix string, a *Levenshtein) iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		s := t.seek(prefix)
		heads := s.read(s.heads, headSize*s.blocks)
		key, least := make([]byte, 0, 64), append(make([]byte, 0, 64), prefix...)
		for s.more() {
			key = s.next(key)
			if bytes.Compare(key, least) < 0 {
				continue
			}
			if string(key[:min(len(key), len(prefix))]) != prefix {
				return
			}
			if a.read(key) {
				if _, ok := a.distance(); ok && !yield(key, s.value) {
					return
				}
				continue
			}
			var more bool
			least, more = a.appendNext(least[:0])
			if !more {
				return
			}
			s.skipTo(least, heads)
		}
	}
}

// skipTo moves on to the last block that does not begin after key, if that is a later one. It is
// most often close by, so the steps towards it start small.
func (s *scanner) skipTo(key, heads []byte) {
	head := headOf(key)
	isAfter := func(block int) bool {
		if other := binary.BigEndian.Uint64(heads[headSize*block:]); other != head {
			return other > head
		}
		return bytes.Compare(s.firstKey(block), key) > 0
	}
	if s.block == s.blocks || isAfter(s.block) {
		return
	}
	last, step := s.block, 1
	for last+step < s.blocks && !isAfter(last+step) {
		last, step = last+step, 2*step
	}
	between := min(step, s.blocks-last) - 1
	s.block = last + sort.Search(between, func(i int) bool { return isAfter(last + 1 + i) })
	s.rest = nil
}
