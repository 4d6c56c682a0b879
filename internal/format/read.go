package format

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/format/holder"
)

const (
	// maxInMemory limits a file that has to be unpacked or received before it can be opened.
	maxInMemory = 128 << 20
	// maxPooled is the largest buffer that is kept for the next file.
	maxPooled = 8 << 20
	// startLength is how much is looked at of a file whose name leaves its type in doubt.
	startLength = 32 << 10

	gzipMagic = "\x1f\x8b"
)

// Read returns the document that a file is, and passes to yield each document that it holds. For a
// file that only holds others, such as a mailbox, the document is nil. Yield may be called
// concurrently, and its first error stops the reading and is returned. If it is nil, no member is read.
//
// An error that is not a damaged file's is one of those in doc, or body's. A body that is
// holder.Sized is not copied into memory unless its reader needs all of it.
func Read(ctx context.Context, f File, body io.Reader, yield func(Item) error) (*doc.Document, error) {
	if yield == nil {
		return read(ctx, f, body, position{})
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	return read(ctx, f, body, position{yield: func(item Item) {
		if err := yield(item); err != nil {
			stop(err)
		}
	}})
}

func read(ctx context.Context, f File, body io.Reader, at position) (*doc.Document, error) {
	var packedSize int64
	if file, ok := body.(holder.Sized); ok {
		packedSize = file.Size()
	}
	o, _ := openers.Get().(*opener)
	defer openers.Put(o)
	r, body, err := o.open(f, body)
	if err != nil {
		return nil, err
	}
	if isInTrash(f, r) {
		return nil, fmt.Errorf("%w: it is in the trash", doc.ErrDeleted)
	}
	if r.each != nil {
		return r.readHolder(ctx, f, body, packedSize, at)
	}
	d, err := r.document(ctx, f, body)
	if err != nil {
		return nil, err
	}
	d.Type = r.name
	return d, nil
}

// An opener holds the buffers for unpacking a file and looking at its start.
type opener struct {
	packed bufio.Reader
	gzip   gzip.Reader
	start  [startLength]byte
}

var openers = sync.Pool{New: func() any { return new(opener) }}

// open returns a file's row, and the body for its reader, which lasts as long as the opener.
func (o *opener) open(f File, body io.Reader) (*row, io.Reader, error) {
	body, err := o.unpack(f, body)
	if err != nil {
		return nil, nil, err
	}
	r := rowOf(f)
	if isInDoubt(f, r) {
		var start []byte
		if start, body, err = o.peek(body); err != nil {
			return nil, nil, err
		}
		r = settle(f, r, start)
	}
	if r == nil {
		return nil, nil, doc.ErrUnknownType
	}
	return r, body, nil
}

// unpack returns the file inside a gzip file. A server may have unpacked it already.
func (o *opener) unpack(f File, body io.Reader) (io.Reader, error) {
	if !isPacked(f) {
		return body, nil
	}
	o.packed.Reset(body)
	start, err := o.packed.Peek(len(gzipMagic))
	if len(start) == 0 && errors.Is(err, io.EOF) && !f.Served {
		return nil, doc.ErrEmpty
	}
	if string(start) != gzipMagic {
		return &o.packed, nil
	}
	return &o.gzip, o.gzip.Reset(&o.packed)
}

// peek returns the start of a body, and a body that still has it.
func (o *opener) peek(body io.Reader) ([]byte, io.Reader, error) {
	start := bytes.NewBuffer(o.start[:0])
	if _, err := start.ReadFrom(io.LimitReader(body, startLength-bytes.MinRead)); err != nil {
		return nil, nil, err
	}
	if _, ok := body.(holder.Sized); !ok { // one that is will be read with ReadAt
		body = io.MultiReader(bytes.NewReader(start.Bytes()), body)
	}
	return start.Bytes(), body, nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// document runs the row's reader.
func (r *row) document(ctx context.Context, f File, body io.Reader) (d *doc.Document, err error) {
	defer r.survive(&err)
	buffer, _ := buffers.Get().(*bytes.Buffer)
	defer release(buffer)
	if file, ok := body.(holder.Sized); ok {
		if file.Size() > r.limit {
			return nil, TooLarge(r.limit)
		}
		if r.open != nil {
			return r.open(ctx, file, file.Size())
		}
		buffer.Grow(int(file.Size()) + bytes.MinRead)
		body = io.NewSectionReader(file, 0, file.Size())
	}
	if _, err := buffer.ReadFrom(&limited{ctx: ctx, from: body, limit: min(r.limit, maxInMemory)}); err != nil {
		return nil, err
	}
	if r.open != nil {
		return r.open(ctx, bytes.NewReader(buffer.Bytes()), int64(buffer.Len()))
	}
	return r.read(ctx, buffer.Bytes(), f)
}

// survive turns a reader's panic into an error, so that it costs one page.
func (r *row) survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the %s reader failed: %v", r.name, cause)
	}
}

func release(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxPooled {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

// limited is a reader that fails past a limit, or when its context ends.
type limited struct {
	ctx         context.Context
	from        io.Reader
	read, limit int64
}

func (l *limited) Read(p []byte) (int, error) {
	if err := l.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := l.from.Read(p)
	if l.read += int64(n); l.read > l.limit {
		return 0, TooLarge(l.limit)
	}
	return n, err
}

// TooLarge returns the error for a file that is over a limit.
func TooLarge(limit int64) error {
	if limit >= 1<<30 {
		return fmt.Errorf("%w of %d GB", doc.ErrTooLarge, limit>>30)
	}
	return fmt.Errorf("%w of %d MB", doc.ErrTooLarge, limit>>20)
}
