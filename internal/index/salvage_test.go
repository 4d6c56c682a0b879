package index

import (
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
	must(t, salvage(data, func(d *doc.Document) error {
		for _, block := range d.Blocks {
			texts = append(texts, block.Text)
		}
		return nil
	}))
	if !slices.Equal(texts, []string{"first", "third", "and more"}) {
		t.Errorf("found %q", texts)
	}
}

// FuzzSalvage reads records that no checksum has kept out. It must not crash, nor must packing them.
func FuzzSalvage(f *testing.F) {
	f.Add(record("tea"))
	f.Add(record(strings.Repeat("green tea ", 50)))
	f.Fuzz(func(t *testing.T, data []byte) {
		must(t, salvage(slices.Clone(data), func(d *doc.Document) error {
			store.Pack(d, "en", func(doc.ID) bool { return false })
			return nil
		}))
	})
}
