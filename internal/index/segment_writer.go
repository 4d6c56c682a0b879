package index

import (
	"encoding/binary"
	"encoding/json"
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
	Entries     []doc.Entry
	ID          doc.ID       // zero if it has only a name,
	Document    store.Packed // and then this is nil
	Signature   uint64       // any digest of how it was indexed, by which a later run can tell a change
	Title       string       // if it is not listed under its document's own
	Keys        []string     // see DocumentKeys
	Outline     *Outline
	Fingerprint Fingerprint
}

// A SegmentWriter writes one segment. It streams the documents to disk, and holds the rest in
// memory: at its peak, about twice as many bytes as the text that was added.
type SegmentWriter struct {
	// Mentions takes the words of each page, before Add is called for it.
	Mentions *postings.Builder

	out              *fileWriter
	info             SegmentInfo
	label, directory []byte
	docs             recordWriter
	titles, outlines columnWriter
	urls             []string
	rows, lengths    []byte
	types            []doc.Type
	entries          columnWriter
	digests          []digestRow
}

type columnWriter struct{ items, ends []byte }

func (c *columnWriter) endItem() { c.ends = codec.AppendOffset(c.ends, len(c.items)) }

// NewSegment starts a segment for about size bytes of documents of one class. It may be called
// concurrently. The label is kept for Segment.Label.
func (w *Writer) NewSegment(class Class, analysis string, size int, label []byte) (*SegmentWriter, error) {
	out, err := w.create(segmentSuffix)
	if err != nil {
		return nil, err
	}
	s := &SegmentWriter{Mentions: postings.NewBuilder(size / bytesPerMention), out: out, label: label}
	var source Source
	_ = json.Unmarshal(label, &source) // without a root, addresses are only longer
	out.add(appendHeader(nil, label, class))
	s.docs = recordWriter{out: out, ends: codec.AppendOffset(nil, out.info.Size), trailer: trailerWriter{root: source.root(), tier: class.Tier}}
	s.info = SegmentInfo{Class: class, Analysis: analysis}
	for _, c := range []*columnWriter{&s.entries, &s.titles, &s.outlines} {
		c.endItem()
	}
	return s, nil
}

// Add adds the next page in URL order, and keeps its Document for a while. Call it under Guard.
func (s *SegmentWriter) Add(page Page) {
	own := &page.Entries[0]
	s.urls = append(s.urls, own.URL)
	s.entries.items = AppendEntries(s.entries.items, page.Entries)
	s.titles.items = append(s.titles.items, page.Title...)
	s.outlines.items = page.Outline.Append(s.outlines.items)
	s.entries.endItem()
	s.titles.endItem()
	s.outlines.endItem()

	if !slices.Contains(s.types, own.Type) {
		s.types = append(s.types, own.Type)
	}
	s.rows = binary.LittleEndian.AppendUint64(append(s.rows, page.ID[:]...), page.Signature)
	s.rows = append(codec.AppendOffset(s.rows, len(page.Document)), byte(slices.Index(s.types, own.Type)))
	if page.Document != nil {
		s.rows = page.Fingerprint.Append(s.rows)
		s.docs.add(len(s.lengths), page.Document, page.Entries)
	}
	s.digests = addDigests(s.digests, &page, len(s.lengths))
	length := postings.NewLength(float32(page.Outline.Words))
	s.Mentions.EndPage(length)
	s.lengths = append(s.lengths, byte(length))
}

// Abandon closes the file, which the index will clear away. It does nothing after Finish.
func (s *SegmentWriter) Abandon() { _ = s.out.file.Close() }

// Finish writes the rest of the segment and makes it durable. It asks analyze for the folded
// word and the stem of each spelling.
func (s *SegmentWriter) Finish(analyze func(spelling string) (word, stem string)) (SegmentInfo, error) {
	s.docs.flush()
	s.endSection("docs", 0)
	s.writeStems(analyze)
	s.writeSection("dgst", encodeDigests(s.digests))
	s.writeColumn("ents", s.entries)
	s.writeSection("DOCS", s.docs.ends)
	s.writeColumn("outl", s.outlines)
	s.writeColumn("ttls", s.titles)
	prefix := s.writeURLs()
	s.writeSection("rows", s.rows)
	s.writeSection("lens", s.lengths)
	var types []byte
	for _, t := range s.types {
		types = append(append(types, t...), ' ')
	}
	s.writeSection("typs", types)
	s.writeSection("pref", []byte(prefix))
	described, _ := json.Marshal(s.info) // nothing in it can fail
	s.writeSection("info", described)
	s.writeSection("labl", s.label)
	s.out.add(codec.AppendOffset(s.directory, len(s.directory)/entrySize))

	info := s.info
	info.Pages, info.Live = len(s.lengths), len(s.lengths)
	for _, length := range s.lengths {
		info.Length += float64(postings.Length(length).Words())
	}
	var err error
	info.File, err = s.out.finish()
	return info, err
}

// writeURLs returns the start that all of them share, which it leaves out.
func (s *SegmentWriter) writeURLs() (prefix string) {
	for i, url := range s.urls {
		if i == 0 {
			prefix = url
		}
		prefix = prefix[:codec.SharedPrefix(prefix, url)]
	}
	var urls columnWriter
	urls.endItem()
	for _, url := range s.urls {
		urls.items = append(urls.items, url[len(prefix):]...)
		urls.endItem()
	}
	s.writeColumn("urls", urls)
	return prefix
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
	s.writeTable("stem", "sigs", func(add func(string, []byte)) { s.Mentions.Finish(stemOf, add) })

	slices.SortFunc(words, func(a, b stemmed) int { return strings.Compare(a.word, b.word) })
	s.writeTable("word", "SIGS", func(add func(string, []byte)) {
		var value []byte
		for _, w := range slices.Compact(words) {
			shared := codec.SharedPrefix(w.word, w.stem)
			value = append(codec.AppendNumber(value[:0], shared), w.stem[shared:]...)
			add(w.word, value)
		}
	})
}

// writeTable writes the keys and values that fill adds, in order.
func (s *SegmentWriter) writeTable(tag, signaturesTag string, fill func(add func(key string, value []byte))) {
	var keys terms.Writer
	start := s.out.info.Size
	fill(func(key string, value []byte) {
		keys.Add(key, len(value))
		s.out.add(value)
	})
	s.out.add(make([]byte, postings.Padding))
	s.endSection(strings.ToUpper(tag), start)
	s.writeSection(tag, keys.Finish())
	s.writeSection(signaturesTag, keys.Signatures())
}

func (s *SegmentWriter) writeColumn(tag string, c columnWriter) {
	if len(c.items) == 0 {
		return
	}
	s.writeSection(tag, c.items)
	s.writeSection(strings.ToUpper(tag), c.ends)
}

func (s *SegmentWriter) writeSection(tag string, data []byte) { s.endSection(tag, s.out.add(data)) }

func (s *SegmentWriter) endSection(tag string, start int) {
	s.directory = codec.AppendOffset(codec.AppendOffset(append(s.directory, tag...), start), s.out.info.Size-start)
}
