package build

import (
	"encoding/json"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"websearch/internal/index"
	"websearch/internal/rank"
	"websearch/internal/source"
)

// catalogChunk is about how many bytes of a catalog are compressed together.
const catalogChunk = 256 << 10

// A Catalog is what a refresh and `status` need to know about a source, and a search does not.
// Its file is a string of JSON for all but the pages, then the pages in strings that are zstd frames.
type Catalog struct {
	Spec        Spec           `json:"-"`
	Scope       string         `json:"scope,omitempty"`
	Notes       []string       `json:"notes,omitempty"`
	Boilerplate []rank.Repeat  `json:"boilerplate,omitempty"`
	Pages       []*source.Page `json:"-"` // in URL order
}

// The zstd checksum is off because every file has its own. Only bad options make these fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(catalogChunk), zstd.WithEncoderConcurrency(1))
		return encoder
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return decoder
	})
)

// writeCatalog returns a source with this catalog in place of its own.
func writeCatalog(w *index.Writer, saved index.Source, catalog *Catalog) (index.Source, error) {
	saved.Catalogs = nil
	return w.WriteCatalog(saved, func(out io.Writer) error {
		head, err := json.Marshal(catalog)
		if err != nil {
			return err
		}
		_, err = out.Write(appendString(nil, head))
		var plain []byte
		for i := 0; i < len(catalog.Pages) && err == nil; i++ {
			if plain = appendPage(plain, catalog.Pages[i]); len(plain) >= catalogChunk || i == len(catalog.Pages)-1 {
				_, err = out.Write(appendString(nil, encoder().EncodeAll(plain, nil)))
				plain = plain[:0]
			}
		}
		return err
	})
}

// ReadCatalog reads a source's catalog, which is empty if it has none. It is nil after an error.
func ReadCatalog(open *index.OpenSource) (*Catalog, error) {
	catalog := &Catalog{}
	if open.Spec != nil {
		var err error
		if catalog.Spec, err = SpecOf(open.Source); err != nil {
			return nil, err
		}
	}
	err := open.ReadCatalogs(func(data []byte) error {
		file := recordReader{rest: data}
		if json.Unmarshal(file.bytes(), catalog) != nil {
			return errMalformed
		}
		for file.more() {
			plain, err := decoder().DecodeAll(file.bytes(), nil)
			chunk := recordReader{rest: plain}
			for chunk.more() {
				catalog.Pages = append(catalog.Pages, chunk.page())
			}
			if err != nil || chunk.err != nil {
				return errMalformed
			}
		}
		return file.err
	})
	if err != nil {
		return nil, err
	}
	return catalog, nil
}
