package index

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/source"
)

// catalogChunk is about how many bytes of a catalog are compressed together.
const catalogChunk = 256 << 10

// A Catalog is what a refresh and `status` need to know about a source, and a search does not.
// Its file is a string of JSON for all but the pages, then the pages in strings that are zstd frames.
type Catalog struct {
	Spec        Spec           `json:"spec"` // a second copy, in case the manifest is damaged
	Scope       string         `json:"scope,omitempty"`
	Notes       []string       `json:"notes,omitempty"`
	Boilerplate []Repeat       `json:"boilerplate,omitempty"`
	Pages       []*source.Page `json:"-"` // in URL order
}

// WriteCatalog writes a catalog for Put to commit.
func (w *Writer) WriteCatalog(catalog *Catalog) (File, error) {
	head, err := json.Marshal(catalog)
	if err != nil {
		return File{}, err
	}
	out, err := w.create(catalogSuffix)
	if err != nil {
		return File{}, err
	}
	out.add(appendString(nil, head))
	var plain []byte
	for i, page := range catalog.Pages {
		if plain = appendPage(plain, page); len(plain) >= catalogChunk || i == len(catalog.Pages)-1 {
			out.add(appendString(nil, encoder().EncodeAll(plain, nil)))
			plain = plain[:0]
		}
	}
	return out.finish()
}

// ReadCatalog reads the source's catalog, which is empty if the file was not intact.
func (s *OpenSource) ReadCatalog() (*Catalog, error) {
	catalog := &Catalog{}
	if s.catalog == nil {
		return catalog, nil
	}
	return catalog, Guard(func() error {
		c := cursor(s.catalog.read(0, s.Catalog.Size))
		if json.Unmarshal(c.bytes(), catalog) != nil {
			return malformed()
		}
		for len(c) > 0 {
			plain, err := decoder().DecodeAll(c.bytes(), nil)
			if err != nil {
				return malformed()
			}
			for pages := cursor(plain); len(pages) > 0; {
				catalog.Pages = append(catalog.Pages, readPage(&pages))
			}
		}
		return nil
	})
}

func appendPage(out []byte, page *source.Page) []byte {
	out = append(appendNumber(out, int(page.State)), page.Text[:]...)
	out = binary.LittleEndian.AppendUint64(out, page.Gist)
	for _, field := range []string{page.URL, page.Reason, page.Referrer, page.Target, page.ETag, page.Modified} {
		out = appendString(out, field)
	}
	return appendString(out, page.Links)
}

func readPage(c *cursor) *source.Page {
	page := &source.Page{State: source.State(c.number()), Text: doc.ID(c.take(len(doc.ID{})))}
	page.Gist = binary.LittleEndian.Uint64(c.take(8))
	for _, field := range []*string{&page.URL, &page.Reason, &page.Referrer, &page.Target, &page.ETag, &page.Modified} {
		*field = c.string()
	}
	page.Links = c.bytes()
	return page
}

// recoverSources lists the sources that the catalogs in dir speak of. Their files cannot be
// trusted without the manifest, so each is damaged until it is indexed again.
func recoverSources(dir string) []Source {
	sources := map[string]Source{}
	for _, name := range filesWithSuffix(dir, catalogSuffix) {
		data, err := os.ReadFile(filepath.Join(dir, name))
		var catalog Catalog
		c := cursor(data)
		err = errors.Join(err, Guard(func() error { return json.Unmarshal(c.bytes(), &catalog) }))
		if err == nil && catalog.Spec.Location != "" {
			sources[catalog.Spec.Location] = Source{Spec: catalog.Spec, Catalog: File{Name: name}}
		}
	}
	return slices.SortedFunc(maps.Values(sources), func(a, b Source) int { return strings.Compare(a.Location, b.Location) })
}
