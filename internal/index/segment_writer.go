package index

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/index/postings"
	"websearch/internal/index/store"
	"websearch/internal/index/terms"
)

// bytesPerMention is a little less than real text has.
const bytesPerMention = 5

// A Page is all that a segment keeps of a page, but for its mentions.
type Page struct {
	URL         string
	ID          doc.ID
	Signature   uint64 // any digest of how it was indexed, by which a later run can tell a change
	Document    store.Packed
	Type        doc.Type
	Title       string   // if it is not listed under its document's own
	Keys        []string // by which PagesWithKey finds it
	Outline     *Outline
	Fingerprint Fingerprint
}

// A SegmentWriter writes one segment. It streams the documents to disk, and holds the rest in
// memory: at its peak, about twice as many bytes as the text that was added.
type SegmentWriter struct {
	// Mentions takes the words of each page, before Add is called for it.
	Mentions *postings.Builder

	out                          *fileWriter
	lang, analysis               string
	label, directory, record     []byte
	docs, urls, titles, outlines columnWriter
	rows, lengths                []byte
	types                        []doc.Type
	waiting                      []store.Packed // for others to share their record
	waitingSize                  int
	keys                         map[string][]byte
}

type columnWriter struct{ items, ends []byte }

func (c *columnWriter) endItem() { c.ends = codec.AppendOffset(c.ends, len(c.items)) }

// NewSegment starts a segment for about size bytes of documents in one language. It may be called
// concurrently. The label is kept for Segment.Label.
func (w *Writer) NewSegment(lang, analysis string, size int, label []byte) (*SegmentWriter, error) {
	out, err := w.create(segmentSuffix)
	if err != nil {
		return nil, err
	}
	s := &SegmentWriter{Mentions: postings.NewBuilder(size / bytesPerMention), out: out, lang: lang, analysis: analysis, label: label, keys: map[string][]byte{}}
	for _, c := range []*columnWriter{&s.docs, &s.urls, &s.titles, &s.outlines} {
		c.endItem()
	}
	return s, nil
}

// Add adds the next page in URL order, and keeps its Document for a while. Call it under Guard.
func (s *SegmentWriter) Add(page Page) {
	if !store.CanShare(page.Document, s.waitingSize) {
		s.writeRecord()
	}
	s.waiting, s.waitingSize = append(s.waiting, page.Document), s.waitingSize+len(page.Document)
	if !store.CanShare(page.Document, 0) {
		s.writeRecord()
	}
	s.urls.items = append(s.urls.items, page.URL...)
	s.titles.items = append(s.titles.items, page.Title...)
	s.outlines.items = page.Outline.Append(s.outlines.items)
	s.urls.endItem()
	s.titles.endItem()
	s.outlines.endItem()

	if !slices.Contains(s.types, page.Type) {
		s.types = append(s.types, page.Type)
	}
	s.rows = binary.LittleEndian.AppendUint64(append(s.rows, page.ID[:]...), page.Signature)
	s.rows = append(codec.AppendOffset(s.rows, len(page.Document)), byte(slices.Index(s.types, page.Type)))
	s.rows = page.Fingerprint.Append(s.rows)
	for _, key := range page.Keys {
		s.keys[key] = binary.LittleEndian.AppendUint16(s.keys[key], uint16(len(s.lengths)))
	}
	length := postings.NewLength(float32(page.Outline.Words))
	s.Mentions.EndPage(length)
	s.lengths = append(s.lengths, byte(length))
}

func (s *SegmentWriter) writeRecord() {
	if len(s.waiting) == 0 {
		return
	}
	s.record = store.AppendRecord(s.record[:0], s.waiting...)
	end := s.out.add(s.record) + len(s.record)
	for range s.waiting {
		s.docs.ends = codec.AppendOffset(s.docs.ends, end)
	}
	s.waiting, s.waitingSize = s.waiting[:0], 0
}

// Abandon closes the file, which the index will clear away. It does nothing after Finish.
func (s *SegmentWriter) Abandon() { _ = s.out.file.Close() }

// Finish writes the rest of the segment and makes it durable. It asks analyze for the folded
// word and the stem of each spelling.
func (s *SegmentWriter) Finish(analyze func(spelling string) (word, stem string)) (SegmentInfo, error) {
	s.writeRecord()
	s.endSection("docs", 0)
	s.writeStems(analyze)
	s.writeTable("keys", func(add func(string, []byte)) {
		for _, key := range slices.Sorted(maps.Keys(s.keys)) {
			add(key, s.keys[key])
		}
	})
	s.writeSection("DOCS", s.docs.ends)
	s.writeColumn("outl", s.outlines)
	s.writeColumn("ttls", s.titles)
	s.writeColumn("urls", s.urls)
	s.writeSection("rows", s.rows)
	s.writeSection("lens", s.lengths)
	var types []byte
	for _, t := range s.types {
		types = append(append(types, t...), ' ')
	}
	s.writeSection("typs", types)
	s.writeSection("anly", []byte(s.analysis))
	s.writeSection("labl", s.label)
	s.out.add(codec.AppendOffset(s.directory, len(s.directory)/entrySize))

	info := SegmentInfo{Lang: s.lang, Analysis: s.analysis, Pages: len(s.lengths), Live: len(s.lengths)}
	for _, length := range s.lengths {
		info.Length += float64(postings.Length(length).Words())
	}
	var err error
	info.File, err = s.out.finish()
	return info, err
}

func (s *SegmentWriter) writeStems(analyze func(string) (word, stem string)) {
	type stemmed struct{ word, stem string }
	var words []stemmed
	stemOf := func(spelling string) string {
		word, stem := analyze(spelling)
		if word != stem {
			words = append(words, stemmed{word, stem})
		}
		return stem
	}
	s.writeTable("stem", func(add func(string, []byte)) { s.Mentions.Finish(stemOf, add) })

	slices.SortFunc(words, func(a, b stemmed) int { return strings.Compare(a.word, b.word) })
	s.writeTable("word", func(add func(string, []byte)) {
		var value []byte
		for _, w := range slices.Compact(words) {
			shared := codec.SharedPrefix(w.word, w.stem)
			value = append(codec.AppendNumber(value[:0], shared), w.stem[shared:]...)
			add(w.word, value)
		}
	})
}

// writeTable writes the keys and values that fill adds, in order.
func (s *SegmentWriter) writeTable(tag string, fill func(add func(key string, value []byte))) {
	var keys terms.Writer
	start := s.out.info.Size
	fill(func(key string, value []byte) {
		keys.Add(key, len(value))
		s.out.add(value)
	})
	s.out.add(make([]byte, postings.Padding))
	s.endSection(strings.ToUpper(tag), start)
	s.writeSection(tag, keys.Finish())
}

func (s *SegmentWriter) writeColumn(tag string, c columnWriter) {
	s.writeSection(tag, c.items)
	s.writeSection(strings.ToUpper(tag), c.ends)
}

func (s *SegmentWriter) writeSection(tag string, data []byte) { s.endSection(tag, s.out.add(data)) }

func (s *SegmentWriter) endSection(tag string, start int) {
	s.directory = codec.AppendOffset(codec.AppendOffset(append(s.directory, tag...), start), s.out.info.Size-start)
}
