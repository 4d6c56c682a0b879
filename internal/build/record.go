package build

import (
	"encoding/binary"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/source"
)

const wordSize = 8

// A page is saved as its state, its cause, its text's id, its gist, its time, then its strings
// and its links, each after its length.
func appendPage(out []byte, page *source.Page) []byte {
	out = append(append(out, byte(page.State), byte(page.Cause)), page.Text[:]...)
	out = binary.LittleEndian.AppendUint64(out, page.Gist)
	out = binary.LittleEndian.AppendUint64(out, uint64(page.Saved))
	for _, field := range stringsOf(page) {
		out = codec.AppendString(out, *field)
	}
	return codec.AppendString(out, page.Links)
}

func stringsOf(page *source.Page) [9]*string {
	return [...]*string{&page.URL, &page.Reason, &page.Referrer, &page.Inside, &page.Target, &page.ETag, &page.Modified, &page.Reader, &page.Label}
}

// readPage reads a page, whose Links are part of the cursor's bytes. Call it under index.Guard.
func readPage(c *codec.Cursor) *source.Page {
	page := &source.Page{State: source.State(c.Byte()), Cause: source.Cause(c.Byte()), Text: doc.ID(c.Take(len(doc.ID{})))}
	page.Gist = binary.LittleEndian.Uint64(c.Take(wordSize))
	page.Saved = int64(binary.LittleEndian.Uint64(c.Take(wordSize)))
	for _, field := range stringsOf(page) {
		*field = c.Text()
	}
	page.Links = c.Bytes()
	return page
}
