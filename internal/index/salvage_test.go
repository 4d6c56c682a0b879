package index

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/index/store"
)

func record(texts ...string) []byte {
	var documents []store.Packed
	for _, text := range texts {
		_, packed := store.Pack(&doc.Document{Title: "T", Blocks: []doc.Block{{Text: text}}}, "en", func(doc.ID) bool { return false })
		documents = append(documents, packed)
	}
	return store.AppendRecord(nil, documents...)
}

func TestSalvageFindsTheRecordsAroundDamage(t *testing.T) {
	data := slices.Concat(record("first"), record("second")[:20], []byte{0xff, 0x80}, record("third", "and more"), record("fourth")[:25])
	data[0] ^= 0xff
	var texts []string
	for d := range (&Remains{data: data}).Documents() {
		for _, block := range d.Blocks {
			texts = append(texts, block.Text)
		}
	}
	if !slices.Equal(texts, []string{"first", "third", "and more"}) {
		t.Errorf("found %q", texts)
	}
}

func TestTrailerGivesTheAddressesOfAWholeRecordOnly(t *testing.T) {
	const root = "file:///notes/"
	pages := [][]doc.Entry{
		{{URL: root + "rye.md", LastSeen: 5}, {URL: root + "rye/rye.md"}},
		{{URL: "https://a.test/", LastSeen: -7}},
	}
	out := trailerWriter{root: root, tier: Earlier}
	for i, entries := range pages {
		out.add(8+i, entries)
	}
	whole := appendTrailer(record("first", "second"), out.take())
	for at := len(store.RecordMark); at <= len(whole); at++ {
		data, want := slices.Clone(whole), pages
		if at < len(whole) {
			data[at] ^= 4
			want = nil
		}
		var got [][]doc.Entry
		for d := range (&Remains{data: data, root: root, tier: Earlier}).Documents() {
			if d.Entries != nil && d.Number == 8+len(got) {
				got = append(got, d.Entries)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("with byte %d changed: %v", at, got)
		}
	}
}

// FuzzSalvage reads records that no checksum has kept out. It must not crash, nor must packing them.
func FuzzSalvage(f *testing.F) {
	f.Add(record("tea"))
	f.Add(append(appendHeader(nil, []byte(`{"location":"/a"}`), Class{}), appendTrailer(record("tea"), nil)...))
	f.Add(record(strings.Repeat("green tea ", 50)))
	f.Fuzz(func(_ *testing.T, data []byte) {
		for d := range (&Remains{data: data}).Documents() {
			store.Pack(d.Document, "en", func(doc.ID) bool { return false })
		}
		describeDamagedSegment(data, File{})
		describeDamagedCatalog(data, File{})
	})
}
