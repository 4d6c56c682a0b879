package indexer

import (
	"os"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/source"
)

func TestJournalSurvivesBeingCutAnywhere(t *testing.T) {
	p, open := newProject(t, 0), &index.OpenSource{Source: index.Source{Location: "http://h.test/"}}
	store, err := openStore(p.writer, open, true)
	p.must(err)
	var ends []int64
	names := []string{"a", "b"}
	for _, name := range names {
		page := &source.Page{URL: name, Links: source.PackLinks([]source.Link{{URL: "c", Text: "see"}})}
		page.Edit().ETag = name
		p.must(store.Save(page, &doc.Document{Blocks: []doc.Block{{Text: name}}}))
		ends = append(ends, store.size)
	}
	path := store.journal.Name()
	p.must(store.Close(false))
	whole, err := os.ReadFile(path)
	p.must(err)
	for cut := range int64(len(whole)) + 1 {
		p.must(os.WriteFile(path, whole[:cut], 0o600))
		store, err := openStore(p.writer, open, true)
		p.must(err)
		for i, name := range names {
			page := store.Resumed[name]
			if (page != nil) != (cut >= ends[i]) || page != nil && (!store.Has(page.Text) || page.Details().ETag != name) {
				t.Fatalf("cut at %d: page %s is %+v", cut, name, page)
			}
		}
		p.must(store.Close(false))
	}
}

func FuzzPageRecord(f *testing.F) {
	f.Add(appendPage(nil, &source.Page{URL: "u", Links: source.PackLinks([]source.Link{{URL: "a", Text: "b"}})}))
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = index.Guard(func() error {
			in := codec.Cursor(data)
			for address := range new(pageReader).read(&in).Links.All() {
				if len(address) > len(data) {
					t.Fatalf("a link of %d bytes", len(address))
				}
			}
			return nil
		})
	})
}
