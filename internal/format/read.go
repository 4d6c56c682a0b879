package format

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/fetch"
	"websearch/internal/format/warc"
)

const (
	// maxInMemory limits a file that has to be unpacked or received before it can be opened.
	maxInMemory = 256 << 20
	// maxPooled is the largest buffer that is kept for the next file.
	maxPooled = 8 << 20
	// sniffLength is how much of a file http.DetectContentType looks at.
	sniffLength = 512

	gzipMagic = "\x1f\x8b"
)

// sized is a body that can be read at any place, like *io.SectionReader and *bytes.Reader.
type sized interface {
	io.ReaderAt
	Size() int64
}

// Read passes each document of a file to yield, and stops at the first error of either.
// An error that is not a damaged file's is one of those in doc, or body's. A body that has ReadAt
// and Size methods is not copied into memory unless its reader needs all of it.
func Read(ctx context.Context, f File, body io.Reader, yield func(Item) error) error {
	body, err := unpack(f, body)
	if err != nil {
		return err
	}
	r := rowOf(f)
	if r == nil && mayBeKnownByContent(f) {
		buffered := bufio.NewReader(body)
		start, _ := buffered.Peek(sniffLength) // an error comes again with the next read
		if r = rowByContent(f, start); !isSized(body) {
			body = buffered
		}
	}
	if r == nil {
		return doc.ErrUnknownType
	}
	if r.each != nil {
		return r.readArchive(ctx, body, yield)
	}
	d, err := r.document(ctx, f, body)
	if err != nil {
		return err
	}
	d.Type = cmp.Or(d.Type, r.name)
	return yield(Item{Doc: d})
}

func isSized(body io.Reader) bool {
	_, ok := body.(sized)
	return ok
}

// unpack returns the file inside a gzip file. A server may have unpacked it already.
func unpack(f File, body io.Reader) (io.Reader, error) {
	if !isPacked(f) {
		return body, nil
	}
	buffered := bufio.NewReader(body)
	if start, _ := buffered.Peek(len(gzipMagic)); string(start) != gzipMagic {
		return buffered, nil
	}
	return gzip.NewReader(buffered)
}

// rowByContent goes by how a file begins, as a browser does when a server does not say what it is.
func rowByContent(f File, start []byte) *row {
	start = bytes.TrimPrefix(start, []byte("\uFEFF"))
	mediaType := fetch.MediaType(http.DetectContentType(start))
	isText, isSaved := strings.HasPrefix(mediaType, "text/"), isSavedQuery(baseName(f))
	switch r := rowByMediaType(mediaType); {
	case mediaType == "text/html" && f.AnyText && !isLikePage(baseName(f)): // a template, or source code
		return rowNamed(doc.Text)
	case r != nil && r.name != doc.Text:
		return r
	case mediaType == "text/xml" && bytes.Contains(start, []byte("XHTML")), isText && isSaved && bytes.Contains(start, []byte("<")):
		return rowNamed(doc.HTML)
	case f.AnyText || isText && isSaved:
		return rowNamed(doc.Text)
	}
	return nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// document runs the row's reader.
func (r *row) document(ctx context.Context, f File, body io.Reader) (d *doc.Document, err error) {
	defer r.survive(&err)
	buffer, _ := buffers.Get().(*bytes.Buffer)
	defer release(buffer)
	if file, ok := body.(sized); ok {
		if file.Size() > r.limit {
			return nil, tooLarge(r.limit)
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

func (r *row) readArchive(ctx context.Context, body io.Reader, yield func(Item) error) (err error) {
	defer r.survive(&err)
	return r.each(&limited{ctx: ctx, from: body, limit: r.limit}, func(c warc.Capture) error {
		page := Item{URL: c.URL, Target: c.Target, Date: c.Date, Err: c.Err}
		if f := (File{Name: c.URL, ContentType: c.ContentType, Served: true}); IsArchive(f) {
			page.Err = doc.ErrUnknownType // archives within archives could go on for ever
		} else if c.Body != nil {
			page.Err = Read(ctx, f, c.Body, func(item Item) error {
				page.Doc = item.Doc
				return nil
			})
		}
		return yield(page)
	})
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
		return 0, tooLarge(l.limit)
	}
	return n, err
}

func tooLarge(limit int64) error {
	if limit >= 1<<30 {
		return fmt.Errorf("%w of %d GB", doc.ErrTooLarge, limit>>30)
	}
	return fmt.Errorf("%w of %d MB", doc.ErrTooLarge, limit>>20)
}
