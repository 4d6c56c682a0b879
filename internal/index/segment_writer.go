package index

import (
	"encoding/binary"

	"websearch/internal/doc"
)

// A SegmentWriter writes one segment. It holds the postings in memory, about as many bytes as
// the text that was added, and streams the rest to disk.
type SegmentWriter struct {
	out         *fileWriter
	inverter    *inverter
	boilerplate Boilerplate
	recordEnds  []byte
	urls        []byte
	urlEnds     []int
	lengths     []byte
}

// NewSegment starts a segment for about size bytes of text in one language. It may be called concurrently.
func (w *Writer) NewSegment(lang string, size int, boilerplate Boilerplate) (*SegmentWriter, error) {
	out, err := w.create(segmentSuffix)
	if err != nil {
		return nil, err
	}
	return &SegmentWriter{
		out:         out,
		inverter:    newInverter(lang, size),
		boilerplate: boilerplate,
		recordEnds:  appendOffset(nil, 0),
	}, nil
}

// Add adds the next page in URL order. The signature is any digest of its link texts, by which a
// later run can tell that they have changed. Call it under Guard.
func (s *SegmentWriter) Add(page Page, id doc.ID, signature uint64) {
	layout, length := s.inverter.addPage(len(s.lengths), page, s.boilerplate)
	s.out.add(appendString(binary.LittleEndian.AppendUint64(id[:], signature), layout))
	s.out.add(page.Text)
	s.recordEnds = appendOffset(s.recordEnds, s.out.info.Size)
	s.urls = append(s.urls, page.URL...)
	s.urlEnds = append(s.urlEnds, len(s.urls))
	s.lengths = append(s.lengths, byte(PageLength(length)))
}

// Abandon closes the file, which the index will clear away. It does nothing after Finish.
func (s *SegmentWriter) Abandon() { _ = s.out.file.Close() }

// Finish writes the rest of the segment and makes it durable.
func (s *SegmentWriter) Finish() (SegmentInfo, error) {
	urls := s.out.add(s.urls)
	postings, dictionary := s.inverter.finish(s.out.info.Size)
	s.out.add(postings)
	terms := s.out.add(dictionary.blocks)

	tables := appendOffset(s.recordEnds, urls)
	for _, end := range s.urlEnds {
		tables = appendOffset(tables, urls+end)
	}
	for _, start := range append(dictionary.starts, len(dictionary.blocks)) {
		tables = appendOffset(tables, terms+start)
	}
	tables = append(append(tables, dictionary.heads...), s.lengths...)
	for _, field := range []int{s.out.info.Size, len(s.lengths), len(dictionary.starts)} {
		tables = appendOffset(tables, field)
	}
	s.out.add(tables)

	info := SegmentInfo{Lang: s.inverter.lang, Pages: len(s.lengths), Live: len(s.lengths)}
	for _, length := range s.lengths {
		info.Length += float64(Weight(length).Value())
	}
	var err error
	info.File, err = s.out.finish()
	return info, err
}
