package indexer

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
	"websearch/internal/source"
	"websearch/internal/walk"
)

const (
	recordHead = 8

	// journalBuffer is written in less time than a page takes to read, so no core waits long for it.
	journalBuffer = 128 << 10
)

// A textStore holds the texts of one source, by their ids, while it is being indexed: those in its
// segments, and new ones in a journal. The journal keeps memory bounded and, for a site, lets an
// interrupted crawl carry on. A record is its size and CRC-32 (uint32s), a page, then its packed document or nothing.
type textStore struct {
	// Resumed holds the pages that an interrupted run saved.
	Resumed map[string]*source.Page

	journal   *os.File
	resumable bool

	mu      sync.Mutex
	out     *bufio.Writer // of the journal; it is kept empty if that is resumable
	size    int64
	texts   map[doc.ID]storedText
	shelves []shelf
}

// A storedText says where a text is, and how large. A store may have millions, so it holds no pointer.
type storedText struct {
	at    int64 // an offset in the journal, or a page of the segment
	size  int32 // when packed
	shelf int32
}

// A shelf is what many stored texts have in common.
type shelf struct {
	lang    string
	segment *index.Segment // nil for the journal
}

// openStore opens the store of a source, whose segments must stay open while it is used.
func openStore(w *index.Writer, open *index.OpenSource, resumable bool) (*textStore, error) {
	s := &textStore{Resumed: map[string]*source.Page{}, resumable: resumable, texts: map[doc.ID]storedText{}}
	var err error
	if resumable {
		s.journal, err = w.OpenJournal(open.Location)
	} else {
		s.journal, err = w.CreateScratch()
	}
	if err != nil {
		return nil, err
	}
	s.out = bufio.NewWriterSize(s.journal, journalBuffer)
	err = index.Guard(func() error {
		s.include(open.Open, func(doc.ID) bool { return true })
		return s.replay()
	})
	if err != nil {
		return nil, errors.Join(err, s.journal.Close())
	}
	return s, nil
}

// replay reads the journal as far as it is whole, and cuts off the rest.
func (s *textStore) replay() error {
	info, err := s.journal.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 { // ext4 would write a file that has been cut to nothing to the disk, only for it to be deleted
		return nil
	}
	in := bufio.NewReader(s.journal)
	var pages pageReader
	for {
		var head [recordHead]byte
		_, err := io.ReadFull(in, head[:])
		size := binary.LittleEndian.Uint32(head[:])
		if err != nil || size == 0 || int64(size) > info.Size() {
			break
		}
		record := make([]byte, size)
		if _, err := io.ReadFull(in, record); err != nil || crc32.ChecksumIEEE(record) != binary.LittleEndian.Uint32(head[4:]) {
			break
		}
		rest := codec.Cursor(record)
		page := pages.read(&rest)
		page.Edit().Saved = min(page.Details().Saved, info.ModTime().Unix())
		s.noteRecord(page.Text, recordHead+len(record), store.Packed(rest))
		if s.Has(page.Text) || page.Text == (doc.ID{}) {
			s.Resumed[page.URL] = page
		}
	}
	if _, err := s.journal.Seek(s.size, io.SeekStart); err != nil {
		return err
	}
	return s.journal.Truncate(s.size)
}

// noteRecord accounts for a record of this size that ends with text.
func (s *textStore) noteRecord(id doc.ID, size int, text store.Packed) {
	s.size += int64(size)
	if len(text) > 0 {
		s.texts[id] = storedText{at: s.size - int64(len(text)), size: int32(len(text)), shelf: s.numberOf(shelf{lang: text.Lang()})}
	}
}

func (s *textStore) numberOf(wanted shelf) int32 {
	i := slices.Index(s.shelves, wanted)
	if i < 0 {
		i = len(s.shelves)
		s.shelves = append(s.shelves, wanted)
	}
	return int32(i)
}

// Save is a source.Session's Save.
func (s *textStore) Save(page *source.Page, d *doc.Document) error {
	var text store.Packed
	if d != nil {
		page.Text, text = store.Pack(d, walk.Language(d), s.Has)
	}
	if !s.resumable && text == nil {
		return nil
	}
	return s.append(page, text)
}

func (s *textStore) append(page *source.Page, text store.Packed) error {
	record := []byte(text) // a journal that is never replayed needs no more
	if s.resumable {
		record = append(appendPage(make([]byte, recordHead, 512+len(page.Links)+len(text)), page), text...)
		binary.LittleEndian.PutUint32(record, uint32(len(record)-recordHead))
		binary.LittleEndian.PutUint32(record[4:], crc32.ChecksumIEEE(record[recordHead:]))
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.out.Write(record)
	if s.resumable {
		err = s.out.Flush() // which repeats any error of Write
	}
	if err != nil {
		return err
	}
	s.noteRecord(page.Text, len(record), text)
	return nil
}

// locate makes sure that the store knows where these texts are, if they are in the segments. Call it under Guard.
func (s *textStore) locate(segments []*index.Segment, ids []doc.ID) {
	missing := map[doc.ID]bool{}
	for _, id := range ids {
		if !s.Has(id) {
			missing[id] = true
		}
	}
	if len(missing) > 0 {
		s.include(segments, func(id doc.ID) bool { return missing[id] })
	}
}

func (s *textStore) include(segments []*index.Segment, wanted func(doc.ID) bool) {
	for _, segment := range segments {
		number := s.numberOf(shelf{segment.Lang, segment})
		for page := 0; page < segment.Pages && segment.Tier != index.NameOnly; page++ {
			if id, _ := segment.Identity(page); wanted(id) {
				s.texts[id] = storedText{at: int64(page), size: int32(segment.PackedSize(page)), shelf: number}
			}
		}
	}
}

// Has reports whether a text is in the store.
func (s *textStore) Has(id doc.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, ok := s.texts[id]
	return ok
}

// find returns zero values for a text that the store lacks.
func (s *textStore) find(id doc.ID) (storedText, shelf) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, ok := s.texts[id]
	if !ok {
		return storedText{}, shelf{}
	}
	return stored, s.shelves[stored.shelf]
}

// Describe returns what is needed to plan a text's segment without reading it.
func (s *textStore) Describe(id doc.ID) (lang string, packedSize int) {
	stored, shelf := s.find(id)
	return shelf.lang, int(stored.size)
}

// Load reads a text that is in the store. Call it under Guard.
func (s *textStore) Load(id doc.ID) (store.Packed, error) {
	stored, shelf := s.find(id)
	if shelf.segment != nil {
		return shelf.segment.Record(int(stored.at)).Packed(), nil
	}
	if err := s.flush(); err != nil {
		return nil, err
	}
	text := make(store.Packed, stored.size)
	_, err := s.journal.ReadAt(text, stored.at)
	return text, err
}

func (s *textStore) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Flush()
}

// Close closes the journal, and deletes it unless a crawl may yet carry on from it.
func (s *textStore) Close(committed bool) error {
	err := s.journal.Close()
	if committed || !s.resumable {
		err = errors.Join(err, os.Remove(s.journal.Name()))
	}
	return err
}
