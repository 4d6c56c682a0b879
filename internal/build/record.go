package build

import (
	"encoding/binary"
	"errors"

	"websearch/internal/doc"
	"websearch/internal/source"
)

var errMalformed = errors.New("a record of the index is malformed")

// A page is saved as its state, its cause, its text's id, its gist, its time, then its strings
// and its links, each after its length.
func appendPage(out []byte, page *source.Page) []byte {
	out = append(append(out, byte(page.State), byte(page.Cause)), page.Text[:]...)
	out = binary.LittleEndian.AppendUint64(out, page.Gist)
	out = binary.LittleEndian.AppendUint64(out, uint64(page.Saved))
	for _, field := range stringsOf(page) {
		out = appendString(out, *field)
	}
	return appendString(out, page.Links)
}

func stringsOf(page *source.Page) [9]*string {
	return [...]*string{&page.URL, &page.Reason, &page.Referrer, &page.Inside, &page.Target, &page.ETag, &page.Modified, &page.Reader, &page.Label}
}

func appendString[T ~string | ~[]byte](out []byte, s T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}

// A recordReader reads what the append functions wrote. After an error it gives zeros.
type recordReader struct {
	rest []byte
	err  error
}

func (r *recordReader) more() bool { return len(r.rest) > 0 }

// fixed fills a field of a fixed size.
func (r *recordReader) fixed(field []byte) {
	if len(r.rest) < len(field) {
		r.rest, r.err = nil, errMalformed
	}
	r.rest = r.rest[copy(field, r.rest):]
}

func (r *recordReader) bytes() []byte {
	size, used := binary.Uvarint(r.rest)
	if used <= 0 || size > uint64(len(r.rest)-used) {
		r.rest, r.err = nil, errMalformed
		return nil
	}
	end := used + int(size)
	taken := r.rest[used:end:end]
	r.rest = r.rest[end:]
	return taken
}

// page reads a page, whose Links are part of the reader's bytes.
func (r *recordReader) page() *source.Page {
	var outcome [2]byte
	var id doc.ID
	var gist, saved [8]byte
	r.fixed(outcome[:])
	r.fixed(id[:])
	r.fixed(gist[:])
	r.fixed(saved[:])
	page := &source.Page{State: source.State(outcome[0]), Cause: source.Cause(outcome[1]), Text: id, Gist: binary.LittleEndian.Uint64(gist[:])}
	page.Saved = int64(binary.LittleEndian.Uint64(saved[:]))
	for _, field := range stringsOf(page) {
		*field = string(r.bytes())
	}
	page.Links = r.bytes()
	return page
}
