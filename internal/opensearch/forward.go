package opensearch

import (
	"slices"

	"websearch/internal/analyze"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/query"
	"websearch/internal/rank"
)

// A page's forward index says where it has each of its words. It is a hash table, so that the cluster
// can cut out what a query needs: the number of buckets, the offset of each and of their end, and the
// buckets. A bucket is some forms. A form is its stem; twice the bytes that its spelling shares with
// that, plus one if it is a part of a name; the rest of the spelling; and the gaps between its positions.

// keyBytes is how much of a stem or a word chooses its bucket, so a prefix of this length has only one.
const keyBytes = 3

func bucketKey(word string) uint32 { return index.Digest(word[:min(len(word), keyBytes)]) }

// A form is one spelling of a word, and where a page has it.
type form struct {
	stem, word, spelling string
	part                 bool
	gaps                 []byte
}

func (f *form) positions(yield func(int32) bool) {
	var position, gap int32
	for at := 0; at < len(f.gaps); {
		gap, at = codec.NumberAt(f.gaps, at)
		position += gap
		if !yield(position) {
			return
		}
	}
}

func (f *form) append(out []byte) []byte {
	shared := codec.SharedPrefix(f.stem, f.spelling)
	code := 2 * shared
	if f.part {
		code++
	}
	out = codec.AppendNumber(codec.AppendString(out, f.stem), code)
	return codec.AppendString(codec.AppendString(out, f.spelling[shared:]), f.gaps)
}

func encodeForward(forms []form) []byte {
	const formsPerBucket = 4
	count := uint32(1 + len(forms)/formsPerBucket)
	buckets := make([][]byte, count)
	for i := range forms {
		f := &forms[i]
		byStem, byWord := bucketKey(f.stem)%count, bucketKey(f.word)%count
		buckets[byStem] = f.append(buckets[byStem])
		if byWord != byStem {
			buckets[byWord] = f.append(buckets[byWord])
		}
	}
	table := codec.AppendOffset(nil, len(buckets))
	offset := codec.OffsetSize * (len(buckets) + 2)
	for _, bucket := range buckets {
		table = codec.AppendOffset(table, offset)
		offset += len(bucket)
	}
	return slices.Concat(codec.AppendOffset(table, offset), slices.Concat(buckets...))
}

// bucketKeys returns the keys of all the forms that the query may match. It returns nil if those may be in any bucket.
func (m *matches) bucketKeys() []uint32 {
	clauses := m.query.Clauses
	keys := []uint32{}
	for i := range clauses {
		if clauses[i].Weight == 0 {
			continue
		}
		for _, way := range m.ways(&clauses[i].Clause) {
			if way.Suffix || way.Compound || way.Prefix && len(way.Term) < keyBytes {
				return nil
			}
			words := []string{way.Term}
			for _, slot := range way.Sequence {
				words = append(words, slot.Term)
			}
			for _, word := range words {
				keys = append(keys, bucketKey(word))
			}
			for _, lang := range m.languages {
				keys = append(keys, bucketKey(analyze.Stem(lang, words[len(words)-1])), bucketKey(analyze.Stem(lang, way.Term)))
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// forms are some of the words of one page.
type forms []form

// readForms reads buckets that lie end to end. Call it under index.Guard.
func readForms(data codec.Cursor) forms {
	const usualSize = 24
	all, text := make(forms, 0, len(data)/usualSize), string(data)
	nextText := func() string { // with no copy of its own
		size := len(data.Bytes())
		end := len(text) - len(data)
		return text[end-size : end]
	}
	for len(data) > 0 {
		f := form{stem: nextText()}
		code := data.Number()
		f.part = code%2 == 1
		f.spelling = f.stem[:min(code/2, len(f.stem))] + nextText()
		f.word = analyze.Fold(f.spelling)
		f.gaps = data.Bytes()
		all = append(all, f)
	}
	return all
}

// mentions returns, in no order, where the forms have any way of a clause.
func (all forms) mentions(ways []*query.Clause, lang string) (found []rank.Mention) {
	for _, way := range ways {
		if way.Term != "" {
			found = all.appendTerm(found, way, lang)
		}
		if len(way.Sequence) > 0 {
			found = all.appendSequence(found, way, lang)
		}
	}
	return found
}

func (all forms) appendTerm(found []rank.Mention, c *query.Clause, lang string) []rank.Mention {
	stem := analyze.Stem(lang, c.Term)
	for i := range all {
		f := &all[i]
		if (c.Stemmed && f.stem == stem || c.Accepts(lang, f.word)) && c.AcceptsSpelling(f.spelling) {
			found = slices.Grow(found, len(f.gaps))
			for position := range f.positions {
				found = append(found, rank.NewMention(position, f.spelling == c.Spelling, f.part))
			}
		}
	}
	return found
}

func (all forms) appendSequence(found []rank.Mention, c *query.Clause, lang string) []rank.Mention {
	kind := rank.SequenceMention(c)
	if c.Split && c.Term == "" {
		kind = rank.NewMention(0, false, false)
	}
	var starts []rank.Mention
	for n, slot := range c.Sequence {
		word := query.Clause{Term: slot.Term, Stemmed: c.Term == "" && c.Stemmed && n == len(c.Sequence)-1}
		here := all.appendTerm(nil, &word, lang)
		for i, m := range here {
			here[i] = kind.At(max(m.Position()-slot.Offset, -1))
		}
		slices.Sort(here)
		if n == 0 {
			starts = here
		}
		starts = slices.DeleteFunc(slices.Clone(starts), func(start rank.Mention) bool {
			_, linesUp := slices.BinarySearch(here, start)
			return !linesUp
		})
		if len(starts) == 0 {
			break
		}
	}
	return append(found, starts...)
}
