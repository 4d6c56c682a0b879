package index

import (
	"crypto/sha256"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"websearch/internal/analyze"
	"websearch/internal/crawl"
	"websearch/internal/extract"
)

// chunkSize is about how much text is compressed together. A snippet inflates one or two chunks,
// so smaller ones make searches faster and the index larger.
const chunkSize = 6 << 10

// languageSample is how many bytes of prose are enough to guess a language.
const languageSample = 1500

const continuedBit = 8

// Text is a page's title and blocks as they are stored:
//
//	title, language, the size of all blocks, then for each chunk:
//	its number of blocks, and a zstd frame of (kind, id, text) for each block
type Text []byte

// The zstd checksum is off because every file has its own.
var encoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(1<<17), zstd.WithAllLitEntropyCompression(true)) // only bad options fail
	return encoder
})

var decoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(4*crawl.MaxPageSize))
	return decoder
})

var scratchBuffers = sync.Pool{New: func() any { return new([]byte) }}

// encodeText returns the identity of a document's text and, unless have knows that identity,
// the text to store. Menus are left out. A document with no text has the zero identity.
func encodeText(doc *extract.Document, have func(crawl.TextID) bool) (crawl.TextID, Text) {
	scratch, _ := scratchBuffers.Get().(*[]byte)
	defer scratchBuffers.Put(scratch)

	type chunk struct{ blocks, end int }
	plain := appendString(appendString((*scratch)[:0], doc.Title), language(doc))
	head := len(plain)
	var chunks []chunk
	start, blocks := head, 0
	onlyMenus := !hasContent(doc) // then the menus are what the page is for
	for _, block := range doc.Blocks {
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
		plain = appendString(appendString(appendNumber(plain, kind), block.ID), block.Text)
		if blocks++; len(plain)-start >= chunkSize {
			chunks, start, blocks = append(chunks, chunk{blocks, len(plain)}), len(plain), 0
		}
	}
	if blocks > 0 {
		chunks = append(chunks, chunk{blocks, len(plain)})
	}
	*scratch = plain
	if len(chunks) == 0 && doc.Title == "" {
		return crawl.TextID{}, nil
	}
	sum := sha256.Sum256(plain)
	id := crawl.TextID(sum[:len(crawl.TextID{})])
	if have(id) {
		return id, nil
	}

	text := appendNumber(append(make([]byte, 0, head+len(plain)/2), plain[:head]...), len(plain)-head)
	start, total := head, len(plain)
	for _, c := range chunks {
		plain = encoder().EncodeAll(plain[start:c.end], plain[:total])
		text, start = appendString(appendNumber(text, c.blocks), plain[total:]), c.end
	}
	return id, text
}

func hasContent(doc *extract.Document) bool {
	for _, block := range doc.Blocks {
		if block.Kind != extract.Nav && block.Kind != extract.Footer {
			return true
		}
	}
	return false
}

func language(doc *extract.Document) string {
	var sample strings.Builder
	for i := 0; doc.Lang == "" && i < len(doc.Blocks) && sample.Len() < languageSample; i++ {
		if block := doc.Blocks[i]; block.Kind <= extract.Code {
			sample.WriteString(block.Text)
			sample.WriteByte(' ')
		}
	}
	return analyze.Language(doc.Lang, sample.String())
}

// Head returns the title, the language, and the size of the blocks when inflated.
func (t Text) Head() (title, lang string, size int) {
	c := cursor(t)
	return c.string(), c.string(), c.number()
}

// Blocks returns every block.
func (t Text) Blocks() []extract.Block {
	var blocks []extract.Block
	for c := t.chunks(); len(c) > 0; {
		blocks = inflate(blocks, c.number(), c.bytes())
	}
	return blocks
}

// Chunk returns the blocks that are stored together with block number n, and the number of the
// first of them.
func (t Text) Chunk(n int) (blocks []extract.Block, first int) {
	for c := t.chunks(); ; {
		count, frame := c.number(), c.bytes()
		if n < first+count {
			return inflate(make([]extract.Block, 0, min(count, chunkSize)), count, frame), first
		}
		first += count
	}
}

func (t Text) chunks() cursor {
	c := cursor(t)
	c.bytes()
	c.bytes()
	c.number()
	return c
}

func inflate(blocks []extract.Block, count int, frame []byte) []extract.Block {
	scratch, _ := scratchBuffers.Get().(*[]byte)
	defer scratchBuffers.Put(scratch)
	plain, err := decoder().DecodeAll(frame, (*scratch)[:0])
	if err != nil {
		panic(malformed())
	}
	*scratch = plain
	all, c := string(plain), cursor(plain)
	next := func() string { // one allocation serves every string of the chunk
		size := len(c.bytes())
		return all[len(all)-len(c)-size : len(all)-len(c)]
	}
	for range count {
		kind := c.number()
		blocks = append(blocks, extract.Block{Kind: extract.Kind(kind &^ continuedBit), Continued: kind&continuedBit != 0, ID: next(), Text: next()})
	}
	return blocks
}
