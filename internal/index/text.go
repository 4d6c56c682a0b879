package index

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"websearch/internal/analyze"
	"websearch/internal/doc"
	"websearch/internal/extract"
	"websearch/internal/format"
)

// chunkSize is about how much text is compressed together. A snippet inflates one or two chunks,
// so smaller ones make searches faster and the index larger.
const chunkSize = 16 << 10

// languageSample is how many bytes of prose are enough to guess a language.
const languageSample = 1500

// These are added to a block's kind.
const (
	continuedBit = 8
	hasIDBit     = 16
)

// Text is a page's title and blocks as they are stored. It starts with one string that holds:
//
//	title, language, the size of all blocks, and for each chunk its number of blocks and its size
//
// The chunks follow. Each is a zstd frame that holds, for each block:
//
//	its kind, its id if it has one, its text, and a NUL
//
// No text holds a NUL, and ending with one compresses far better than starting with a length.
type Text []byte

// The zstd checksum is off because every file has its own.
var encoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(1<<17), zstd.WithAllLitEntropyCompression(true)) // only bad options fail
	return encoder
})

var decoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(4*format.MaxSize))
	return decoder
})

var scratchBuffers = sync.Pool{New: func() any { return new([]byte) }}

// encodeText returns the identity of a document's text and, unless have knows that identity,
// the text to store. Menus are left out. A document with no text has the zero identity.
func encodeText(d *extract.Document, have func(doc.ID) bool) (doc.ID, Text) {
	scratch, _ := scratchBuffers.Get().(*[]byte)
	defer scratchBuffers.Put(scratch)

	type chunk struct{ blocks, end int }
	plain := appendString(appendString((*scratch)[:0], d.Name()), language(d))
	head := len(plain)
	var chunks []chunk
	start, blocks := head, 0
	onlyMenus := !hasContent(d) // then the menus are what the page is for
	for _, block := range d.Blocks {
		kind := int(block.Kind)
		if block.Kind == extract.Nav {
			if !onlyMenus {
				continue
			}
			kind = int(extract.LinkList)
		}
		if block.Continued {
			kind |= continuedBit
		}
		if block.ID == "" {
			plain = appendNumber(plain, kind)
		} else {
			plain = appendString(appendNumber(plain, kind|hasIDBit), block.ID)
		}
		plain = append(append(plain, block.Text...), 0)
		if blocks++; len(plain)-start >= chunkSize {
			chunks, start, blocks = append(chunks, chunk{blocks, len(plain)}), len(plain), 0
		}
	}
	if blocks > 0 {
		chunks = append(chunks, chunk{blocks, len(plain)})
	}
	*scratch = plain
	if len(chunks) == 0 && d.Title == "" {
		return doc.ID{}, nil
	}
	sum := sha256.Sum256(plain)
	id := doc.ID(sum[:len(doc.ID{})])
	if have(id) {
		return id, nil
	}

	table := appendNumber(slices.Clone(plain[:head]), len(plain)-head)
	start, frames := head, len(plain) // the frames go after the plain text, in the same buffer
	for _, c := range chunks {
		before := len(plain)
		plain = encoder().EncodeAll(plain[start:c.end], plain)
		table, start = appendNumber(appendNumber(table, c.blocks), len(plain)-before), c.end
	}
	*scratch = plain
	return id, append(appendString(nil, table), plain[frames:]...)
}

func hasContent(d *extract.Document) bool {
	for _, block := range d.Blocks {
		if block.Kind != extract.Nav && block.Kind != extract.Footer {
			return true
		}
	}
	return false
}

func language(d *extract.Document) string {
	var sample strings.Builder
	for i := 0; d.Lang == "" && i < len(d.Blocks) && sample.Len() < languageSample; i++ {
		if block := d.Blocks[i]; block.Kind <= extract.Code {
			sample.WriteString(block.Text)
			sample.WriteByte(' ')
		}
	}
	return analyze.Language(d.Lang, sample.String())
}

// Head returns the title, the language, and the size of the blocks when inflated.
func (t Text) Head() (title, lang string, size int) {
	c := cursor(t)
	c = c.bytes()
	return c.string(), c.string(), c.number()
}
