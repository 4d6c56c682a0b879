// Package store turns documents into bytes and back.
//
// A document is a head, which is a string, and then its blocks in chunks that can be read alone.
// The head has the stemmer's language, the document's fields, any tagged fields, and for each
// chunk its number of blocks and its size. A chunk has three parts, since like compresses best beside like:
//
//	texts    a string: each block's text, ended by a NUL
//	names    a string: each href and anchor, likewise
//	shapes   for each block a byte of flags, and whatever those announce; see appendShape
//
// No text holds a NUL, and ending with one compresses far better than starting with a length.
// That is a Packed document, as a journal keeps it. A segment keeps it compressed; see AppendRecord.
package store

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
)

// chunkSize is about how much text is compressed together. A snippet inflates one or two chunks,
// so smaller ones make searches faster and the index larger.
const chunkSize = 12 << 10

// A block's flags are its kind, and a bit for each thing that follows.
const (
	kindMask   = 7
	hasTraits  = 8
	hasNesting = 16
	hasSpans   = 32
	hasAnchors = 64
	hasPage    = 128
)

// A block's traits are its level, and these.
const (
	levelMask     = 7
	roleShift     = 3
	roleMask      = 3
	isHidden      = 32
	isContinued   = 64
	isRightToLeft = 128
)

// A container is its shape, with this added if its number and spans follow.
const hasSizes = 128

// A span is its style, with this added if it is no link and yet has an address among the names.
const hasAddress = 128

// Packed is a document as bytes, not yet compressed.
type Packed []byte

type packer struct {
	texts, names, shapes, chunks []byte
	kept                         []doc.Block
}

var packers = sync.Pool{New: func() any { return new(packer) }}

// Pack returns a document's identity and, unless have knows that, the document. Its words are
// stemmed in lang. Menus are left out. A document with no text has the zero identity.
func Pack(d *doc.Document, lang string, have func(doc.ID) bool) (doc.ID, Packed) {
	p, _ := packers.Get().(*packer)
	defer packers.Put(p)
	blocks := p.withoutMenus(d.Blocks)
	defer clear(p.kept) // or the pool would keep the document's text
	if d.Title == "" && d.Mail == nil && len(d.Aliases)+len(d.Keywords) == 0 && d.Description == "" &&
		!slices.ContainsFunc(blocks, func(b doc.Block) bool { return b.Text != "" }) {
		return doc.ID{}, nil
	}

	head := appendFields(codec.AppendString(nil, lang), d)
	words := sha256.New()
	words.Write(head)
	head = codec.AppendString(codec.AppendString(head, d.Lang), withoutCredentials(d.Base))
	untagged := len(head)
	head = appendTagged(head, d)
	words.Write(head[untagged:]) // the same words from another sender are another message
	for p.chunks = p.chunks[:0]; len(blocks) > 0; {
		before := len(p.chunks)
		count := p.addChunk(blocks)
		words.Write(p.texts)
		head, blocks = codec.AppendNumber(codec.AppendNumber(head, count), len(p.chunks)-before), blocks[count:]
	}
	id := doc.ID(words.Sum(nil)[:len(doc.ID{})])
	form := crc32.Update(crc32.ChecksumIEEE(head), crc32.IEEETable, p.chunks)
	if binary.LittleEndian.PutUint32(id[len(id)-crc32.Size:], form); have(id) {
		return id, nil
	}
	packed := make([]byte, 0, binary.MaxVarintLen32+len(head)+len(p.chunks))
	return id, append(codec.AppendString(packed, head), p.chunks...)
}

func appendFields(out []byte, d *doc.Document) []byte {
	out = codec.AppendString(codec.AppendString(codec.AppendString(out, d.Type), d.Title), d.Description)
	for _, list := range [][]string{d.Aliases, d.Keywords} {
		out = codec.AppendNumber(out, len(list))
		for _, text := range list {
			out = codec.AppendString(out, text)
		}
	}
	return out
}

// withoutMenus leaves a page's menus out, unless they are what the page is for.
func (p *packer) withoutMenus(blocks []doc.Block) []doc.Block {
	p.kept = p.kept[:0]
	has := func(role doc.Role) bool {
		return slices.ContainsFunc(blocks, func(b doc.Block) bool { return b.Role == role && b.Text != "" })
	}
	if !has(doc.Menu) {
		return blocks
	}
	if !has(doc.Content) {
		blocks = slices.Clone(blocks)
		for i := range blocks {
			if blocks[i].Role == doc.Menu {
				blocks[i].Role = doc.Content
			}
		}
		return blocks
	}
	var open []doc.Container
	written := 0 // how many of open the last kept block was inside
	for _, block := range blocks {
		open, written = append(open[:min(int(block.Depth), len(open))], block.Opens...), min(written, int(block.Depth))
		if block.Role == doc.Menu {
			continue
		}
		if written != int(block.Depth) {
			block.Depth, block.Opens = uint8(written), slices.Clone(open[written:])
		}
		p.kept, written = append(p.kept, block), len(open)
	}
	return p.kept
}

// addChunk makes a chunk of the first blocks, and returns how many it took.
func (p *packer) addChunk(blocks []doc.Block) (count int) {
	p.texts, p.names, p.shapes = p.texts[:0], p.names[:0], p.shapes[:0]
	for page := int32(0); count < len(blocks) && len(p.texts)+len(p.names) < chunkSize; count++ {
		p.texts = appendEnded(p.texts, blocks[count].Text)
		p.appendShape(&blocks[count], page)
		page = blocks[count].Page
	}
	p.chunks = append(codec.AppendString(codec.AppendString(p.chunks, p.texts), p.names), p.shapes...)
	return count
}

func appendEnded(out []byte, text string) []byte {
	if strings.IndexByte(text, 0) >= 0 {
		text = strings.ReplaceAll(text, "\x00", " ")
	}
	return append(append(out, text...), 0)
}

func (p *packer) appendShape(b *doc.Block, previousPage int32) {
	flags, out := len(p.shapes), p.shapes
	out = append(out, byte(b.Kind))
	traits := b.Level | byte(b.Role)<<roleShift
	if b.Hidden {
		traits |= isHidden
	}
	if b.Continued {
		traits |= isContinued
	}
	if b.RightToLeft {
		traits |= isRightToLeft
	}
	if traits != 0 {
		out[flags] |= hasTraits
		out = append(out, traits)
	}
	if b.Depth > 0 || len(b.Opens) > 0 {
		out[flags] |= hasNesting
		out = codec.AppendNumber(append(out, b.Depth), len(b.Opens))
		for _, c := range b.Opens {
			if c == (doc.Container{Shape: c.Shape}) {
				out = append(out, byte(c.Shape))
			} else {
				out = binary.AppendVarint(append(out, byte(c.Shape)|hasSizes, c.Columns, c.Rows), int64(c.Number))
			}
		}
	}
	if len(b.Spans) > 0 {
		out[flags] |= hasSpans
		out = codec.AppendNumber(out, len(b.Spans))
		start := int32(0)
		for _, s := range b.Spans {
			s.Start = max(s.Start, start)
			code := byte(s.Style)
			if s.Href != "" && !s.Style.IsLink() {
				code |= hasAddress
			}
			out = codec.AppendNumber(append(out, code), s.Start-start)
			out = codec.AppendNumber(out, max(s.End-s.Start, 0))
			start = s.Start
			if s.Href != "" || s.Style.IsLink() {
				p.names = appendEnded(p.names, withoutCredentials(s.Href))
			}
		}
	}
	if len(b.Anchors) > 0 {
		out[flags] |= hasAnchors
		out = codec.AppendNumber(out, len(b.Anchors))
		for _, anchor := range b.Anchors {
			p.names = appendEnded(p.names, anchor)
		}
	}
	if b.Page != previousPage {
		out[flags] |= hasPage
		out = codec.AppendNumber(out, max(b.Page, 0))
	}
	p.shapes = out
}

// withoutCredentials drops the user and password from an address. A private site's links may repeat
// the ones that it was crawled with, and those are never saved.
func withoutCredentials(href string) string {
	scheme, rest, _ := strings.Cut(href, "//")
	host := rest
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		host = rest[:end]
	}
	if at := strings.LastIndexByte(host, '@'); at >= 0 && !strings.ContainsAny(scheme, "/?#") {
		return scheme + "//" + rest[at+1:]
	}
	return href
}
