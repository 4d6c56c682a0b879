// Package zipped reads the zip files of XML that office files and books are, within limits of
// size, nesting and memory.
package zipped

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"websearch/internal/doc"
)

const (
	// maxUnpacked is how much is unpacked from one file in all. Pictures are never unpacked.
	maxUnpacked = 256 << 20
	// maxWhole limits a part that is read into memory.
	maxWhole = 64 << 20
	// maxDirectory limits the list of parts, which takes five times as much memory.
	maxDirectory = 16 << 20

	longestName   = 1024
	encryptedFlag = 1
)

// A File is an open zip file. Its first error stops all later reading, and is kept for Err. A
// damaged part is an error only if it is needed. Otherwise it is passed over, and Partial says so.
type File struct {
	ctx    context.Context
	parts  map[string]*zip.File // by name in lower case, as links between parts ignore case
	needed map[string]bool
	spent
	err     error
	partial string
}

// spent is how much of the limits has been used.
type spent struct {
	unpacked int64
	elements int // read so far
	nodes    int // in memory now
}

// Open reads the list of a file's parts.
func Open(ctx context.Context, file io.ReaderAt, size int64) (*File, error) {
	if size == 0 {
		return nil, doc.ErrEmpty
	}
	directory := &meter{from: file, left: maxDirectory}
	archive, err := zip.NewReader(directory, size)
	if errors.Is(err, zip.ErrFormat) {
		return nil, fmt.Errorf("is damaged, or not what its name says: %w", err)
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return nil, err
	}
	directory.off = true
	f := &File{ctx: ctx, parts: make(map[string]*zip.File, len(archive.File)), needed: map[string]bool{}}
	for _, part := range archive.File {
		f.parts[key(part.Name)] = part
	}
	return f, nil
}

// Wrap opens a file that is not packed, as if it were the one part of a zip file.
func Wrap(ctx context.Context, name string, file io.ReaderAt, size int64) (*File, error) {
	if size > maxWhole {
		return nil, tooLarge("%d MB of XML", maxWhole>>20)
	}
	packed := bytes.NewBuffer(make([]byte, 0, size+longestName))
	archive := zip.NewWriter(packed)
	part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(part, io.NewSectionReader(file, 0, size)); err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return Open(ctx, bytes.NewReader(packed.Bytes()), int64(packed.Len()))
}

// A meter fails when too much has been read through it.
type meter struct {
	from io.ReaderAt
	left int
	off  bool
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= len(p); m.left < 0 && !m.off {
		return 0, tooLarge("%d MB for its list of parts", maxDirectory>>20)
	}
	return m.from.ReadAt(p, offset)
}

func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Find returns the name of the part that an address in another part leads to, and whether there
// is such a part. Each part has one such name.
func (f *File) Find(from, address string) (name string, ok bool) {
	if len(address) > longestName {
		return "", false
	}
	folder := path.Dir(from)
	if strings.HasPrefix(address, "/") {
		folder = "/"
	}
	if plain, err := url.PathUnescape(address); err == nil {
		if name = key(path.Join(folder, plain)); f.Has(name) {
			return name, true
		}
	}
	name = key(path.Join(folder, address))
	return name, f.Has(name)
}

// Has reports whether there is a part of some name.
func (f *File) Has(name string) bool { return f.parts[key(name)] != nil }

// Need is Has for a part without which the file is damaged.
func (f *File) Need(name string) bool {
	if !f.Has(name) {
		f.Fail(fmt.Errorf("is damaged, or not what its name says: it has no %s", doc.Line(name)))
	}
	f.needed[key(name)] = true
	return f.err == nil
}

// Expect is Has for a part without which some of the text is lost.
func (f *File) Expect(name string) bool {
	if !f.Has(name) {
		f.PassOver("%s is missing", name)
	}
	return f.Has(name) && f.err == nil
}

// PassOver notes why some of the text could not be read.
func (f *File) PassOver(format string, args ...any) {
	if f.partial == "" {
		f.partial = doc.ShortLine(fmt.Sprintf(format, args...))
	}
}

// Partial returns the first reason why something was passed over, or "".
func (f *File) Partial() string { return f.partial }

// NoText returns the error for a file in which no text was found.
func (f *File) NoText() error {
	if f.partial != "" {
		return errors.New("is damaged: " + f.partial)
	}
	return doc.ErrNoText
}

// Try reads something that the file can do without, such as a chart, and passes over it if that fails.
func (f *File) Try(read func()) {
	if f.err != nil {
		return
	}
	nodes := f.nodes
	read()
	if f.err != nil && f.ctx.Err() == nil {
		f.PassOver("something embedded in it %v", f.err)
		f.err, f.nodes = nil, nodes
	}
}

// Inside opens a part that is itself a zip file. The two share their limits.
func (f *File) Inside(name string, use func(*File)) {
	f.Try(func() {
		data := f.Bytes(name)
		if data == nil {
			return
		}
		inner, err := Open(f.ctx, bytes.NewReader(data), int64(len(data)))
		if err != nil {
			f.Fail(err)
			return
		}
		inner.spent = f.spent
		use(inner)
		f.unpacked, f.elements = inner.unpacked, inner.elements
		f.partial = cmp.Or(f.partial, inner.partial)
		f.Fail(inner.err)
	})
}

// Err returns the first error.
func (f *File) Err() error { return f.err }

// Fail keeps an error, unless there has been one.
func (f *File) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// Exceed fails with a limit, such as "%d cells".
func (f *File) Exceed(format string, limit int) {
	if f.err == nil {
		f.err = tooLarge(format, limit)
	}
}

func tooLarge(format string, limit int) error {
	return fmt.Errorf("%w of %s", doc.ErrTooLarge, fmt.Sprintf(format, limit))
}

// Bytes returns the whole of a part, or nil if it is missing or cannot be read.
func (f *File) Bytes(name string) []byte {
	var data []byte
	f.read(name, maxWhole, func(r io.Reader) error {
		whole, err := io.ReadAll(r)
		if err == nil {
			data = whole
		}
		return err
	})
	return data
}

// read opens a part if it is there. Its declared size can be trusted, as archive/zip stops at it.
func (f *File) read(name string, limit int, use func(io.Reader) error) {
	part := f.parts[key(name)]
	switch f.Fail(f.ctx.Err()); {
	case part == nil:
		return
	case part.Flags&encryptedFlag != 0:
		f.Fail(doc.ErrLocked)
	case part.UncompressedSize64 > uint64(limit):
		f.Exceed("%d MB for one part, unpacked", limit>>20)
	case f.unpacked+int64(part.UncompressedSize64) > maxUnpacked:
		f.Exceed("%d MB unpacked", maxUnpacked>>20)
	}
	if f.err != nil {
		return
	}
	const costOfOpening = 1 << 10 // so that an empty part cannot be opened without end
	f.unpacked += costOfOpening + int64(max(part.UncompressedSize64, min(part.CompressedSize64, maxUnpacked)))
	r, err := part.Open()
	if err == nil {
		defer r.Close()
		err = use(r)
	}
	f.Fail(f.ctx.Err())
	switch {
	case err == nil, f.err != nil:
	case f.needed[key(name)]:
		f.Fail(fmt.Errorf("is damaged: %s: %s", doc.Line(name), doc.Line(err.Error())))
	default:
		f.PassOver("%s cannot be read: %v", name, err)
	}
}
