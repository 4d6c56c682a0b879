package indexer

import (
	"os"
	"reflect"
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
		page := &source.Page{URL: name, ETag: name, Links: source.PackLinks([]source.Link{{URL: "c", Text: "see"}})}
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
			if (page != nil) != (cut >= ends[i]) || page != nil && (!store.Has(page.Text) || page.ETag != name) {
				t.Fatalf("cut at %d: page %s is %+v", cut, name, page)
			}
		}
		p.must(store.Close(false))
	}
}

// A field that is added to source.Page must be added to its record too.
func TestEveryFieldOfAPageIsSaved(t *testing.T) {
	var page source.Page
	for field, value := range reflect.ValueOf(&page).Elem().Fields() {
		switch value.Kind() {
		case reflect.String:
			value.SetString(field.Name)
		case reflect.Slice:
			value.SetBytes([]byte(field.Name))
		case reflect.Array:
			value.Index(0).SetUint(1)
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Int64:
			value.SetInt(int64(len(field.Name)))
		default:
			value.SetUint(uint64(len(field.Name)))
		}
	}
	in := codec.Cursor(appendPage(nil, &page))
	if got := readPage(&in); !reflect.DeepEqual(*got, page) || len(in) > 0 {
		t.Errorf("got %+v\nwant %+v", *got, page)
	}
}

func FuzzPageRecord(f *testing.F) {
	f.Add(appendPage(nil, &source.Page{URL: "u", Links: source.PackLinks([]source.Link{{URL: "a", Text: "b"}})}))
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = index.Guard(func() error {
			in := codec.Cursor(data)
			for address := range readPage(&in).Links.All() {
				if len(address) > len(data) {
					t.Fatalf("a link of %d bytes", len(address))
				}
			}
			return nil
		})
	})
}
