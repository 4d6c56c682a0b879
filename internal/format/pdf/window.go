package pdf

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
)

// A window reads a file a piece at a time, until its context ends.
type window struct {
	ctx   context.Context
	file  io.ReaderAt
	size  int64
	start int64 // of data
	data  []byte
	err   error
}

const windowSize = 256 << 10

// read returns bytes that last until the next call.
func (w *window) read(start, end int64) []byte {
	if start < w.start || end > w.start+int64(len(w.data)) {
		size := int(min(max(end-start, windowSize), w.size-start))
		w.start, w.data = start, slices.Grow(w.data[:0], size)[:size]
		w.err = cmp.Or(w.err, context.Cause(w.ctx))
		if n, err := w.file.ReadAt(w.data, start); n < size {
			w.err = err
		}
	}
	return w.data[start-w.start : end-w.start]
}

// find returns the next place of a keyword, or the size of the file.
func (w *window) find(keyword string, from int64) int64 {
	length := int64(len(keyword))
	for from+length <= w.size && w.err == nil {
		w.read(from, from+length)
		rest := w.data[from-w.start:]
		if at := bytes.Index(rest, []byte(keyword)); at >= 0 {
			return from + int64(at)
		}
		from += int64(len(rest)) - length + 1
	}
	return w.size
}
