package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
)

// A segment's tables come last, and are the first to go when a file is cut short. So it begins with a
// header that says whose it is, and each record ends with a trailer that gives its pages' addresses.
// Only a repair reads them.
//
// The header is a line with the label, a line with the Class as JSON, and a line with their CRC-32.
//
// A trailer is a string, and the CRC-32 of the record from after its mark. The string has the number
// of the first page, and then each page's addresses. An address is told by the one before, which
// for the first is the source's root: twice the bytes that they begin with in common, plus 1 if the
// page has another; the bytes that they end with in common; and a string of those between. In the
// Earlier tier its LastSeen follows, as a signed varint. So "/a/tea.md" after "/a/rye.md" is
//
//	06 03 03 't' 'e' 'a'

func appendHeader(out, label []byte, class Class) []byte {
	described, _ := json.Marshal(class) // nothing in it can fail
	header := []byte(string(label) + "\n" + string(described) + "\n")
	return append(append(out, header...), checksumLine(header)...)
}

// readHeader returns the header at the start of a segment, if it has one that is whole.
func readHeader(data []byte) (source Source, class Class, ok bool) {
	lines := bytes.SplitAfterN(data, []byte("\n"), 4)
	if len(lines) < 3 || !bytes.Equal(lines[2], checksumLine(data[:len(lines[0])+len(lines[1])])) {
		return source, class, false
	}
	ok = json.Unmarshal(lines[0], &source) == nil && json.Unmarshal(lines[1], &class) == nil
	return source, class, ok
}

// root returns what most of a source's addresses begin with.
func (s *Source) root() string {
	if strings.Contains(s.Location, "://") {
		return s.Location
	}
	return cmp.Or(s.BaseURL, "file://"+s.Location+"/")
}

// A trailerWriter gathers the addresses of a record's pages.
type trailerWriter struct {
	root     string
	tier     Tier
	previous string
	data     []byte
}

func (t *trailerWriter) add(number int, entries []doc.Entry) {
	if len(t.data) == 0 {
		t.data, t.previous = codec.AppendNumber(t.data, number), t.root
	}
	for i := range entries {
		address := entries[i].URL
		prefix := codec.SharedPrefix(t.previous, address)
		suffix := 0
		for suffix < min(len(t.previous), len(address)-prefix) && t.previous[len(t.previous)-1-suffix] == address[len(address)-1-suffix] {
			suffix++
		}
		hasAnother := min(len(entries)-1-i, 1)
		t.data = codec.AppendNumber(t.data, 2*prefix+hasAnother)
		t.data = codec.AppendNumber(t.data, suffix)
		t.data = codec.AppendString(t.data, address[prefix:len(address)-suffix])
		if t.tier == Earlier {
			t.data = binary.AppendVarint(t.data, int64(entries[i].LastSeen))
		}
		t.previous = address
	}
}

// take returns the addresses that were added, and is then ready for the next record.
func (t *trailerWriter) take() (addresses []byte) {
	addresses, t.data = t.data, nil
	return addresses
}

func appendTrailer(record, addresses []byte) []byte {
	record = codec.AppendString(record, addresses)
	return binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record[len(store.RecordMark):]))
}

// A trailer is what follows a record.
type trailer struct {
	first int           // the number of its first page
	pages [][]doc.Entry // with no more than URL and LastSeen
	end   int           // in the file
}

// readTrailer reads the trailer of the record at a place, if there is one and both are whole.
func readTrailer(data []byte, start, end int, root string, tier Tier) (t trailer, ok bool) {
	err := Guard(func() error {
		rest := codec.Cursor(codec.Of(data)(end, len(data)-end))
		body := codec.Cursor(rest.Bytes())
		sum := crc32.ChecksumIEEE(data[start+len(store.RecordMark) : len(data)-len(rest)])
		if sum != binary.LittleEndian.Uint32(rest.Take(crc32.Size)) {
			return errors.ErrUnsupported
		}
		t = trailer{first: body.Number(), end: len(data) - len(rest)}
		var entries []doc.Entry
		for previous := root; len(body) > 0; {
			code, suffix := body.Number(), body.Number()
			if code/2 > len(previous) || suffix > len(previous) {
				return errors.ErrUnsupported
			}
			e := doc.Entry{URL: previous[:code/2] + body.Text() + previous[len(previous)-suffix:]}
			if tier == Earlier {
				e.LastSeen = doc.Date(body.Int())
			}
			entries, previous = append(entries, e), e.URL
			if code%2 == 0 {
				t.pages, entries = append(t.pages, entries), nil
			}
		}
		return nil
	})
	return t, err == nil
}
