package index

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"websearch/internal/doc"
	"websearch/internal/extract"
	"websearch/internal/source"
)

// journalLife is how long an interrupted crawl can be carried on. After that its pages are stale.
const journalLife = 7 * 24 * time.Hour

const recordHead = 8

// A Store holds the texts of one source, by their ids, while it is being indexed: those in its
// segments, and new ones in a journal. The journal keeps memory bounded and, for a site, lets an
// interrupted crawl carry on. A record is its size and CRC-32 (uint32s), a page, then a Text or nothing.
type Store struct {
	// Resumed holds the pages that an interrupted run saved.
	Resumed map[string]*source.Page

	journal   *os.File
	resumable bool

	mu    sync.Mutex
	size  int64
	texts map[doc.ID]StoredText
}

// A StoredText says where a text is, and what is needed to plan segments without reading it.
type StoredText struct {
	Lang string
	Size int32 // when inflated

	length  int32
	at      int64    // an offset in the journal, or a page of the segment
	segment *Segment // nil for the journal
}

func (w *Writer) journalPath(location string) string {
	sum := sha256.Sum256([]byte(location))
	return filepath.Join(w.dir, hex.EncodeToString(sum[:nameDigits/2])+journalSuffix)
}

// OpenStore opens the store of a source, whose segments must stay open while it is used.
func (w *Writer) OpenStore(open *OpenSource, resumable bool) (*Store, error) {
	s := &Store{Resumed: map[string]*source.Page{}, resumable: resumable, texts: map[doc.ID]StoredText{}}
	var err error
	if resumable {
		s.journal, err = os.OpenFile(w.journalPath(open.Location), os.O_RDWR|os.O_CREATE, 0o600)
	} else {
		s.journal, err = w.createFile(scratchSuffix)
	}
	if err != nil {
		return nil, err
	}
	err = Guard(func() error {
		for _, segment := range open.Open {
			for page := range segment.Pages {
				id, _ := segment.Identity(page)
				_, _, size := segment.Text(page).Head()
				s.texts[id] = StoredText{Lang: segment.Lang, Size: int32(size), at: int64(page), segment: segment}
			}
		}
		return s.replay()
	})
	if err != nil {
		return nil, errors.Join(err, s.journal.Close())
	}
	return s, nil
}

// replay reads the journal as far as it is whole, and cuts off the rest.
func (s *Store) replay() error {
	info, err := s.journal.Stat()
	if err != nil {
		return err
	}
	in := bufio.NewReader(s.journal)
	for {
		var head [recordHead]byte
		if _, err := io.ReadFull(in, head[:]); err != nil || offsetAt(head[:], 0) == 0 || int64(offsetAt(head[:], 0)) > info.Size() {
			break
		}
		record := make([]byte, offsetAt(head[:], 0))
		if _, err := io.ReadFull(in, record); err != nil || crc32.ChecksumIEEE(record) != binary.LittleEndian.Uint32(head[4:]) {
			break
		}
		c := cursor(record)
		page := readPage(&c)
		page.Links = append(source.Links(nil), page.Links...) // or it would hold the whole record in memory
		s.noteRecord(page.Text, recordHead+len(record), Text(c))
		if s.Has(page.Text) || page.Text == (doc.ID{}) {
			s.Resumed[page.URL] = page
		}
	}
	return s.journal.Truncate(s.size)
}

// noteRecord accounts for a record of this size that ends with text.
func (s *Store) noteRecord(id doc.ID, size int, text Text) {
	s.size += int64(size)
	if len(text) > 0 {
		_, lang, inflated := text.Head()
		s.texts[id] = StoredText{Lang: lang, Size: int32(inflated), length: int32(len(text)), at: s.size - int64(len(text))}
	}
}

// Save is a source.Session's Save.
func (s *Store) Save(page *source.Page, d *doc.Document) error {
	var text Text
	if d != nil {
		page.Text, text = encodeText(extract.FromDoc(d), s.Has)
	}
	if !s.resumable && text == nil {
		return nil
	}
	record := make([]byte, recordHead, 512+len(page.Links)+len(text))
	if s.resumable {
		record = appendPage(record, page)
	}
	record = append(record, text...)
	binary.LittleEndian.PutUint32(record, uint32(len(record)-recordHead))
	binary.LittleEndian.PutUint32(record[4:], crc32.ChecksumIEEE(record[recordHead:]))

	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.journal.WriteAt(record, s.size); err != nil {
		return err
	}
	s.noteRecord(page.Text, len(record), text)
	return nil
}

// Has reports whether a text is in the store.
func (s *Store) Has(id doc.ID) bool {
	_, ok := s.Find(id)
	return ok
}

// Find says where a text is.
func (s *Store) Find(id doc.ID) (StoredText, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, ok := s.texts[id]
	return stored, ok
}

// Load reads a text that is in the store. Call it under Guard.
func (s *Store) Load(id doc.ID) (Text, error) {
	stored, _ := s.Find(id)
	if stored.segment != nil {
		return stored.segment.Text(int(stored.at)), nil
	}
	text := make(Text, stored.length)
	_, err := s.journal.ReadAt(text, stored.at)
	return text, err
}

// Close closes the journal, and deletes it unless a crawl may yet carry on from it.
func (s *Store) Close(committed bool) error {
	err := s.journal.Close()
	if committed || !s.resumable {
		err = errors.Join(err, os.Remove(s.journal.Name()))
	}
	return err
}
