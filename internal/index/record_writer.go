package index

import (
	"websearch/internal/doc"
	"websearch/internal/index/codec"
	"websearch/internal/index/store"
)

// compressedTogether is how many bytes of documents wait to be compressed in a row. The compressor's
// tables and those of the words would otherwise push each other out of the processor's cache at every page.
const compressedTogether = 2 << 20

// A recordWriter writes a segment's documents, as records with their trailers.
type recordWriter struct {
	out     *fileWriter
	ends    []byte // the offsets of the column
	trailer trailerWriter

	open       waitingRecord // for others to share it
	closed     []waitingRecord
	closedSize int
	buffer     []byte
}

type waitingRecord struct {
	documents []store.Packed
	size      int
	addresses []byte // see trailerWriter
}

func (w *recordWriter) add(number int, document store.Packed, entries []doc.Entry) {
	if !store.CanShare(document, w.open.size) {
		w.closeRecord()
	}
	w.trailer.add(number, entries)
	w.open.documents = append(w.open.documents, document)
	w.open.size += len(document)
	if !store.CanShare(document, 0) {
		w.closeRecord()
	}
}

func (w *recordWriter) closeRecord() {
	if len(w.open.documents) == 0 {
		return
	}
	w.open.addresses = w.trailer.take()
	w.closed = append(w.closed, w.open)
	w.closedSize += w.open.size
	w.open = waitingRecord{}
	if w.closedSize >= compressedTogether {
		w.writeClosed()
	}
}

func (w *recordWriter) writeClosed() {
	for _, record := range w.closed {
		w.buffer = store.AppendRecord(w.buffer[:0], record.documents...)
		w.buffer = appendTrailer(w.buffer, record.addresses)
		end := w.out.add(w.buffer) + len(w.buffer)
		for range record.documents {
			w.ends = codec.AppendOffset(w.ends, end)
		}
	}
	clear(w.closed)
	w.closed, w.closedSize = w.closed[:0], 0
}

// flush writes all that was added.
func (w *recordWriter) flush() {
	w.closeRecord()
	w.writeClosed()
}
