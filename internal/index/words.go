package index

import (
	"iter"

	"websearch/internal/index/codec"
	"websearch/internal/index/postings"
	"websearch/internal/index/terms"
)

// Words yields each folded word that begins with prefix, with its stem, and also each such stem
// as if it were a word. The bytes are reused.
func (s *Segment) Words(prefix string) iter.Seq2[[]byte, []byte] {
	return s.withStems(s.stems.WithPrefix(prefix), s.words.WithPrefix(prefix))
}

// WordsContaining is Words for those that have a part anywhere.
func (s *Segment) WordsContaining(part string) iter.Seq2[[]byte, []byte] {
	return s.withStems(s.stems.Containing(part, s.whole("sigs")), s.words.Containing(part, s.whole("SIGS")))
}

// WordsNear is Words for only those that an automaton accepts.
func (s *Segment) WordsNear(prefix string, a *terms.Levenshtein) iter.Seq2[[]byte, []byte] {
	return s.withStems(s.stems.Near(prefix, a), s.words.Near(prefix, a))
}

func (s *Segment) withStems(stems, words iter.Seq2[[]byte, terms.Value]) iter.Seq2[[]byte, []byte] {
	return func(yield func(word, stem []byte) bool) {
		for stem := range stems {
			if !yield(stem, stem) {
				return
			}
		}
		var stem []byte
		for word, value := range words {
			data := codec.Cursor(s.words.values(value.Offset, value.Size))
			stem = append(stem[:0], word[:min(data.Number(), len(word))]...)
			stem = append(stem, data...)
			if !yield(word, stem) {
				return
			}
		}
	}
}

// Lists yields every stem, in order, with its list.
func (s *Segment) Lists(yield func(string, *postings.List) bool) {
	for stem, value := range s.stems.WithPrefix("") {
		list := postings.Open(s.stems.values, value.Offset, value.Size)
		if !yield(string(stem), &list) {
			return
		}
	}
}
