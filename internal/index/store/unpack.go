package store

import (
	"bytes"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
)

// Lang returns the language that the document's words are stemmed in.
func (p Packed) Lang() string {
	c := codec.Cursor(p)
	c = c.Bytes()
	return c.Text()
}

// Unpack returns the document.
func (p Packed) Unpack() *doc.Document { return new(Unpacker).Unpack(p) }

// An Unpacker reuses its memory, so each document that it returns lasts only until the next.
type Unpacker struct {
	blocks     []doc.Block
	spans      []doc.Span
	anchors    []string
	containers []doc.Container
}

// Unpack returns a document.
func (u *Unpacker) Unpack(p Packed) *doc.Document {
	u.reset()
	chunks := codec.Cursor(p)
	head := codec.Cursor(chunks.Bytes())
	d := readFields(&head)
	for len(head) > 0 {
		count := head.Number()
		chunk := codec.Cursor(chunks.Take(head.Number()))
		texts, names := chunk.Bytes(), chunk.Bytes()
		u.addBlocks(ended(texts), ended(names), chunk, count, 0)
	}
	d.Blocks = u.blocks
	return d
}

func (u *Unpacker) reset() {
	u.blocks, u.spans, u.anchors, u.containers = u.blocks[:0], u.spans[:0], u.anchors[:0], u.containers[:0]
}

// readFields reads a head as far as its list of chunks.
func readFields(head *codec.Cursor) *doc.Document {
	head.Bytes()
	d := &doc.Document{Type: doc.Type(head.Text()), Title: head.Text(), Description: head.Text()}
	for _, list := range []*[]string{&d.Aliases, &d.Keywords} {
		for range head.Number() {
			*list = append(*list, head.Text())
		}
	}
	d.Lang, d.Base = head.Text(), head.Text()
	if fields, ok := takeTagged(head); ok {
		d.Mail = readMail(fields)
	}
	return d
}

// skipFields is readFields with nothing kept.
func skipFields(head *codec.Cursor) {
	skip := func(strings int) {
		for range strings {
			head.Bytes()
		}
	}
	skip(4) // the language, the type, the title and the description
	skip(head.Number())
	skip(head.Number())
	skip(2) // the declared language and the base
	takeTagged(head)
}

// ended is a run of strings that each end in a NUL.
type ended string

func (e *ended) next() string {
	end := strings.IndexByte(string(*e), 0)
	if end < 0 {
		panic(codec.Malformed{})
	}
	text := (*e)[:end]
	*e = (*e)[end+1:]
	return string(text)
}

// stringsOf returns a number of ended strings, after passing over some.
func stringsOf(all []byte, skipped, count int) []byte {
	all = all[endOf(all, skipped):]
	return all[:endOf(all, count)]
}

// endOf returns where the first few of some ended strings end.
func endOf(all []byte, count int) (end int) {
	const stride = 256 // counting is far faster than finding each, where blocks are a table's cells
	for ; count > stride/16 && end+stride < len(all); end += stride {
		ends := bytes.Count(all[end:end+stride], []byte{0})
		if ends >= count {
			break
		}
		count -= ends
	}
	for range count {
		end += bytes.IndexByte(all[end:], 0) + 1
	}
	return end
}

// addPart adds some blocks of a chunk, and copies only their own strings.
func (u *Unpacker) addPart(p part) {
	shapes := p.chunk
	texts, names := shapes.Bytes(), shapes.Bytes()
	namesBefore, page := skipShapes(&shapes, p.from)
	count, rest := p.to-p.from, shapes
	ownNames, _ := skipShapes(&rest, count)
	u.addBlocks(ended(stringsOf(texts, p.from, count)), ended(stringsOf(names, namesBefore, ownNames)), shapes, count, page)
}

// skipShapes passes over the shapes of some blocks. It returns how many names they have, and the last page that they give.
func skipShapes(shapes *codec.Cursor, blocks int) (names int, page int32) {
	for range blocks {
		flags := shapes.Byte()
		if flags&hasTraits != 0 {
			shapes.Byte()
		}
		if flags&hasNesting != 0 {
			shapes.Byte()
			for range shapes.Number() {
				readContainer(shapes)
			}
		}
		if flags&hasSpans != 0 {
			for range shapes.Number() {
				if hasHref(shapes.Byte()) {
					names++
				}
				shapes.Number()
				shapes.Number()
			}
		}
		if flags&hasAnchors != 0 {
			names += shapes.Number()
		}
		if flags&hasPage != 0 {
			page = int32(shapes.Number())
		}
	}
	return names, page
}

// addBlocks adds a number of blocks, which follow one on some page. One string serves all of their texts.
func (u *Unpacker) addBlocks(texts, names ended, chunk codec.Cursor, count int, page int32) {
	for range count {
		flags := chunk.Byte()
		b := doc.Block{Kind: doc.Kind(flags & kindMask), Text: texts.next()}
		if flags&hasTraits != 0 {
			traits := chunk.Byte()
			b.Level, b.Role = traits&levelMask, doc.Role(traits>>roleShift&roleMask)
			b.Hidden, b.Continued = traits&isHidden != 0, traits&isContinued != 0
			b.RightToLeft = traits&isRightToLeft != 0
		}
		if flags&hasNesting != 0 {
			b.Depth, b.Opens = chunk.Byte(), u.readContainers(&chunk)
		}
		if flags&hasSpans != 0 {
			b.Spans = u.readSpans(&chunk, &names, len(b.Text))
		}
		if flags&hasAnchors != 0 {
			first := len(u.anchors)
			for range chunk.Number() {
				u.anchors = append(u.anchors, names.next())
			}
			b.Anchors = slices.Clip(u.anchors[first:])
		}
		if flags&hasPage != 0 {
			page = int32(chunk.Number())
		}
		b.Page = page
		u.blocks = append(u.blocks, b)
	}
}

func (u *Unpacker) readContainers(chunk *codec.Cursor) []doc.Container {
	first := len(u.containers)
	for range chunk.Number() {
		u.containers = append(u.containers, readContainer(chunk))
	}
	if first == len(u.containers) {
		return nil
	}
	return slices.Clip(u.containers[first:])
}

func readContainer(chunk *codec.Cursor) doc.Container {
	code := chunk.Byte()
	c := doc.Container{Shape: doc.Shape(code &^ hasSizes)}
	if code&hasSizes != 0 {
		c.Columns, c.Rows = chunk.Byte(), chunk.Byte()
		c.Number = int32(chunk.Int())
	}
	return c
}

// hasHref reports whether the span with a code has an address among the names.
func hasHref(code byte) bool { return code&hasAddress != 0 || doc.Style(code).IsLink() }

func (u *Unpacker) readSpans(chunk *codec.Cursor, names *ended, size int) []doc.Span {
	first, start := len(u.spans), 0
	for range chunk.Number() {
		code := chunk.Byte()
		style := doc.Style(code &^ hasAddress)
		start = min(start+chunk.Number(), size)
		span := doc.Span{Style: style, Start: int32(start), End: int32(min(start+chunk.Number(), size))}
		if hasHref(code) {
			span.Href = names.next()
		}
		u.spans = append(u.spans, span)
	}
	return slices.Clip(u.spans[first:])
}
