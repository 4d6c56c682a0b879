package index

import (
	"bytes"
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
const chunkSize = 16 << 10

// languageSample is how many bytes of prose are enough to guess a language.
const languageSample = 1500

// These are added to a block's kind.
const (
	continuedBit = 8
	hasIDBit     = 16
)

// Text is a page's title and blocks as they are stored:
//
//	title, language, the size of all blocks, then for each chunk:
//	its number of blocks, and a zstd frame that holds, for each block:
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
	plain := appendString(appendString((*scratch)[:0], doc.Name()), language(doc))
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
func (t Text) Blocks() []extract.Block { return new(BlockReader).appendAll(nil, t) }

func (r *BlockReader) appendAll(blocks []extract.Block, text Text) []extract.Block {
	for r.Reset(text); len(r.chunks) > 0; {
		r.nextChunk()
		r.inflate()
		all := string(r.plain) // one allocation serves every block of the chunk
		for _, b := range r.blocks {
			blocks = append(blocks, b.with(all[b.start:b.idEnd], all[b.idEnd:b.end]))
		}
	}
	return blocks
}

// A BlockReader reads single blocks of a text, and inflates only the chunks that hold them.
// It reuses its memory from one text to the next.
type BlockReader struct {
	text         Text
	chunks       cursor // those after the current one
	frame        []byte // the current chunk, until it is inflated
	first, count int    // its blocks
	plain        []byte
	blocks       []storedBlock
}

// storedBlock is a block's place in an inflated chunk.
type storedBlock struct{ kind, start, idEnd, end int }

func (b storedBlock) with(id, text string) extract.Block {
	return extract.Block{Kind: extract.Kind(b.kind & 7), Continued: b.kind&continuedBit != 0, ID: id, Text: text}
}

// Reset turns to another text.
func (r *BlockReader) Reset(text Text) {
	r.text, r.chunks, r.first, r.count = text, cursor(text), 0, 0
	r.chunks.bytes()
	r.chunks.bytes()
	r.chunks.number()
}

// Block returns block number n.
func (r *BlockReader) Block(n int) extract.Block {
	if n < r.first {
		r.Reset(r.text)
	}
	for n >= r.first+r.count {
		r.nextChunk()
	}
	if r.frame != nil {
		r.inflate()
	}
	b := r.blocks[n-r.first]
	return b.with(string(r.plain[b.start:b.idEnd]), string(r.plain[b.idEnd:b.end]))
}

func (r *BlockReader) nextChunk() {
	r.first += r.count
	r.count, r.frame = r.chunks.number(), r.chunks.bytes()
}

func (r *BlockReader) inflate() {
	var err error
	if r.plain, err = decoder().DecodeAll(r.frame, r.plain[:0]); err != nil {
		panic(malformed())
	}
	r.frame, r.blocks = nil, r.blocks[:0]
	for c := cursor(r.plain); len(r.blocks) < r.count; {
		kind, idSize := c.number(), 0
		if kind&hasIDBit != 0 {
			idSize = len(c.bytes())
		}
		idEnd, size := len(r.plain)-len(c), bytes.IndexByte(c, 0)
		if size < 0 {
			panic(malformed())
		}
		r.blocks = append(r.blocks, storedBlock{kind, idEnd - idSize, idEnd, idEnd + size})
		c = c[size+1:]
	}
}
