package indexer

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"websearch/internal/index"
	"websearch/internal/index/codec"
	"websearch/internal/parallel"
	"websearch/internal/source"
	"websearch/internal/walk"
)

const (
	// catalogChunk is about how many bytes of a catalog are compressed together.
	catalogChunk = 256 << 10

	// A catalog is amended, and not written again, while it has this many times as many pages as
	// have changed. One that fits a few chunks is quick to write.
	amendedShare  = 32
	fewestAmended = 2000
)

// A Catalog is what a refresh and `status` need to know about a source, and a search does not.
// Its file is a string of JSON for all but the pages, then the pages in strings that are zstd frames.
// A second file of the same form may amend the first with the pages that have changed since.
type Catalog struct {
	Spec        Spec          `json:"-"`
	Scope       string        `json:"scope,omitempty"`
	Notes       []string      `json:"notes,omitempty"`
	Boilerplate []walk.Repeat `json:"boilerplate,omitempty"`
	Unerased    bool          `json:"unerased,omitempty"` // the source's files hold words of a removed page
	Pages       source.Pages  `json:"-"`

	updated time.Time       // when the source was last refreshed
	amended map[string]bool // the URLs for which the first file no longer holds
}

// catalogHead is the JSON of a catalog's file.
type catalogHead struct {
	Catalog
	Dropped [][]byte `json:"dropped,omitempty"` // the URLs that an amendment takes out
}

// The zstd checksum is off because every file has its own. Only bad options make these fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(catalogChunk), zstd.WithEncoderConcurrency(1))
		return encoder
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(1<<30)) // a damaged frame may claim any size
		return decoder
	})
)

// writeCatalog returns a source with this catalog in place of its own.
func writeCatalog(w *index.Writer, saved index.Source, catalog *Catalog) (index.Source, error) {
	saved.Catalogs, catalog.amended = nil, nil
	return writeCatalogFile(w, saved, catalogHead{Catalog: *catalog})
}

// amendCatalog is writeCatalog for a catalog that differs from the source's own by these changes.
func amendCatalog(w *index.Writer, saved index.Source, before, after *Catalog, changes []change) (index.Source, error) {
	if len(saved.Catalogs) == 0 || len(after.Pages) < fewestAmended || (len(before.amended)+len(changes))*amendedShare > len(after.Pages) {
		return writeCatalog(w, saved, after)
	}
	after.amended = map[string]bool{}
	maps.Copy(after.amended, before.amended)
	for _, c := range changes {
		after.amended[c.url()] = true
	}
	amendment := catalogHead{Catalog: *after}
	amendment.Pages = nil
	for _, address := range slices.Sorted(maps.Keys(after.amended)) {
		if i := find(after.Pages, address); i >= 0 {
			amendment.Pages = append(amendment.Pages, after.Pages[i])
		} else {
			amendment.Dropped = append(amendment.Dropped, []byte(address))
		}
	}
	saved.Catalogs = saved.Catalogs[:1]
	return writeCatalogFile(w, saved, amendment)
}

func writeCatalogFile(w *index.Writer, saved index.Source, file catalogHead) (index.Source, error) {
	return w.WriteCatalog(saved, func(out io.Writer) error {
		head, err := json.Marshal(file)
		if err != nil {
			return err
		}
		_, err = out.Write(codec.AppendString(nil, head))
		var plain []byte
		for i := 0; i < len(file.Pages) && err == nil; i++ {
			if plain = appendPage(plain, file.Pages[i]); len(plain) >= catalogChunk || i == len(file.Pages)-1 {
				_, err = out.Write(codec.AppendString(nil, encoder().EncodeAll(plain, nil)))
				plain = plain[:0]
			}
		}
		return err
	})
}

// ReadCatalog reads a source's catalog. A source that has never been saved has an empty one.
func ReadCatalog(open *index.OpenSource) (catalog *Catalog, err error) {
	var spec Spec
	if open.Spec != nil {
		if spec, err = SpecOf(open.Source); err != nil {
			return nil, err
		}
	}
	err = open.ReadCatalogs(func(version int, data []byte) error {
		file, err := readCatalogFile(version, data)
		if version == 2 {
			convertOldPages(spec, file.Pages)
			convertKeptCopies(spec, file.Pages, open.Updated)
		}
		if catalog != nil {
			file.amend(catalog.Pages)
		}
		catalog = &file.Catalog
		return err
	})
	if err != nil {
		return nil, err
	}
	catalog = cmp.Or(catalog, &Catalog{})
	catalog.Spec = spec
	return catalog, nil
}

func readCatalogFile(version int, in codec.Cursor) (file catalogHead, err error) {
	if err := json.Unmarshal(in.Bytes(), &file); err != nil {
		return file, err
	}
	var frames [][]byte
	for len(in) > 0 {
		frames = append(frames, in.Bytes())
	}
	parts := make([][]*source.Page, len(frames))
	err = parallel.Each(context.Background(), len(frames), func(i int) error {
		return index.Guard(func() (err error) {
			parts[i], err = readFrame(version, frames[i])
			return err
		})
	})
	file.Pages = slices.Concat(parts...)
	return file, err
}

var chunks = sync.Pool{New: func() any { return new([]byte) }}

func readFrame(version int, frame []byte) (pages []*source.Page, err error) {
	buffer, _ := chunks.Get().(*[]byte)
	defer chunks.Put(buffer)
	if *buffer, err = decoder().DecodeAll(frame, (*buffer)[:0]); err != nil {
		return nil, err
	}
	read := new(pageReader).read
	if version == 2 {
		read = readFormat2Page
	}
	for chunk := codec.Cursor(*buffer); len(chunk) > 0; {
		pages = append(pages, read(&chunk))
	}
	return pages, nil
}

// amend turns an amendment into the whole catalog, given the pages of the first file.
func (file *catalogHead) amend(base []*source.Page) {
	file.amended = map[string]bool{}
	for _, address := range file.Dropped {
		file.amended[string(address)] = true
	}
	for _, page := range file.Pages {
		file.amended[page.URL] = true
	}
	file.Pages = replace(base, file.amended, file.Pages)
}

// A Cache keeps a source's catalog in memory from one job to the next. The zero value is ready.
type Cache struct {
	files   []index.File
	catalog *Catalog
}

func (c *Cache) read(open *index.OpenSource) (*Catalog, error) {
	if c != nil && c.catalog != nil && slices.Equal(c.files, open.Catalogs) {
		return c.catalog, nil
	}
	catalog, err := ReadCatalog(open)
	c.keep(open.Source, catalog)
	return catalog, err
}

func (c *Cache) keep(saved index.Source, catalog *Catalog) {
	if c != nil {
		c.files, c.catalog = saved.Catalogs, catalog
	}
}
