package format1

import (
	"bytes"
	"crypto/sha256"
	"iter"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/source"
)

// A segment begins with a record for each page:
//
//	id (16 bytes), signature (8), layout (string), head (string), zstd frames
//
// The head holds the title, the language, the size of all blocks, and for each frame its number
// of blocks and its size. The id is a digest of the title, the language and the inflated frames.
// The segment ends with three offsets, of which the first leads to a table of where each record
// starts and the last ends, and a like table for the URLs. The second is the number of pages.
const (
	signatureSize = 8
	footerSize    = 3 * wordSize
	frameMagic    = "\x28\xb5\x2f\xfd"
)

// A text is what a record says.
type text struct {
	id          doc.ID
	title, lang string
	blocks      []byte
}

// texts yields each record that is true to its id. It needs no table or checksum, and after
// damage it tries every byte until a record begins, so it finds all that is left of any file.
func texts(segment []byte, pages int) iter.Seq[text] {
	return func(yield func(text) bool) {
		for found := 0; len(segment) > 0 && (pages == 0 || found < pages); {
			t, rest, ok := readText(segment)
			if !ok {
				segment = segment[1:]
				continue
			}
			if segment, found = rest, found+1; !yield(t) {
				return
			}
		}
	}
}

func readText(data []byte) (t text, rest []byte, ok bool) {
	record := cursor{rest: data}
	record.fixed(t.id[:])
	record.take(signatureSize)
	record.bytes()
	whole := record.bytes()
	head := cursor{rest: whole}
	title, lang := head.bytes(), head.bytes()
	names := whole[:len(whole)-len(head.rest)]
	size := head.number()
	for len(head.rest) > 0 {
		head.number()
		frame := record.take(head.number())
		if !bytes.HasPrefix(frame, []byte(frameMagic)) {
			return t, nil, false
		}
		var err error
		if t.blocks, err = decoder().DecodeAll(frame, t.blocks); err != nil {
			return t, nil, false
		}
	}
	if head.bad || len(t.blocks) != size {
		return t, nil, false
	}
	sum := sha256.Sum256(slices.Concat(names, t.blocks))
	t.title, t.lang = string(title), string(lang)
	return t, record.rest, doc.ID(sum[:len(t.id)]) == t.id
}

// livePages returns the URL and id of each page that is not deleted, as far as they can be read.
func livePages(segment checkedFile, deleted []byte) (pages []*source.Page) {
	footer := segment.size() - footerSize
	records, count := segment.offset(footer), segment.offset(footer+wordSize)
	urls := records + (count+1)*wordSize
	for n := range min(count, len(segment)) {
		if n/8 < len(deleted) && deleted[n/8]&(1<<(n%8)) != 0 {
			continue
		}
		start := segment.offset(records + n*wordSize)
		id := segment.read(start, start+len(doc.ID{}))
		address := segment.read(segment.offset(urls+n*wordSize), segment.offset(urls+(n+1)*wordSize))
		if id != nil && address != nil {
			pages = append(pages, &source.Page{URL: string(address), Text: doc.ID(id)})
		}
	}
	return pages
}
