package indexer

import (
	"encoding/binary"

	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/source"
)

// readFormat2Page reads a page of a catalog that 0.2.0 saved: its state, its cause, its text's id,
// two words of 8 bytes, nine strings and its links. Call it under index.Guard.
func readFormat2Page(c *codec.Cursor) *source.Page {
	const wordSize = 8
	page := &source.Page{State: source.State(c.Byte()), Cause: source.Cause(c.Byte()), Text: doc.ID(c.Take(len(doc.ID{})))}
	page.Gist = binary.LittleEndian.Uint64(c.Take(wordSize))
	c.Take(wordSize) // a time that only a journal used
	for _, field := range []*string{&page.URL, &page.Reason, &page.Referrer, &page.Inside, &page.Target, &page.ETag, &page.Modified, &page.Reader, &page.Label} {
		*field = c.Text()
	}
	page.Links = c.Bytes()
	return page
}
