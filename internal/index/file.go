package index

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"websearch/internal/index/codec"

	"github.com/edsrzf/mmap-go"
)

// A checked file is its content followed by a CRC-32 for each page of that content. A page is
// checked when it is first read, so opening a file costs the same whatever its size, and no
// damaged byte is ever used.
const pageSize = 4096

// A DamageError says that an index is not as it was written.
type DamageError struct {
	Path   string
	Detail string
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("the index is damaged: %s: %s; run `webSearch index` on it to rebuild what was lost", e.Path, e.Detail)
}

// Guard runs read, which may use segments, and returns the damage that it met as an error.
// Reading panics on damage, since checking an error at every byte would bury the search in them.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *DamageError:
			err = cause
		case codec.Malformed:
			err = &DamageError{"a record", "it is malformed"}
		case interface {
			runtime.Error
			Addr() uintptr
		}:
			err = &DamageError{"a segment", "it was cut short or became unreadable while in use"}
		default:
			panic(cause)
		}
	}()
	return read()
}

// A File names a checked file in the index's directory.
type File struct {
	Name string `json:"name"`
	Size int    `json:"size"` // of the content
	Sum  uint32 `json:"sum"`  // the last page's CRC, which tells this file from another
}

// DiskSize returns the bytes that the file takes.
func (f File) DiskSize() int { return f.Size + 4*pageCount(f.Size) }

func pageCount(size int) int { return (size + pageSize - 1) / pageSize }

type mappedFile struct {
	path    string
	mapping mmap.MMap
	content []byte
	sums    []byte
	checked []atomic.Bool
}

func openMapped(path string, want File) (*mappedFile, error) {
	in, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, &DamageError{path, "it is missing"}
	} else if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	if want.Size <= 0 || info.Size() != int64(want.DiskSize()) {
		return nil, &DamageError{path, fmt.Sprintf("it has %d bytes, not %d", info.Size(), want.DiskSize())}
	}
	mapping, err := mmap.MapRegion(in, want.DiskSize(), mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", path, err)
	}
	f := &mappedFile{path, mapping, mapping[:want.Size], mapping[want.Size:], make([]atomic.Bool, pageCount(want.Size))}
	if binary.LittleEndian.Uint32(f.sums[len(f.sums)-4:]) != want.Sum {
		return nil, errors.Join(&DamageError{path, "it is not the file that was written"}, f.close())
	}
	return f, nil
}

func (f *mappedFile) close() error { return f.mapping.Unmap() }

// read returns checked bytes, which are valid until the file is closed.
func (f *mappedFile) read(offset, size int) []byte {
	if offset < 0 || size < 0 || offset+size > len(f.content) {
		panic(&DamageError{f.path, "an offset is out of range"})
	}
	for page := offset / pageSize; page*pageSize < offset+size; page++ {
		if !f.checked[page].Load() {
			f.check(page)
		}
	}
	return f.content[offset : offset+size : offset+size]
}

func (f *mappedFile) checkAll() error {
	return Guard(func() error {
		f.read(0, len(f.content))
		return nil
	})
}

func (f *mappedFile) check(page int) {
	data := f.content[page*pageSize : min((page+1)*pageSize, len(f.content))]
	if crc32.ChecksumIEEE(data) != binary.LittleEndian.Uint32(f.sums[4*page:]) {
		panic(&DamageError{f.path, fmt.Sprintf("the checksum at byte %d is wrong", page*pageSize)})
	}
	f.checked[page].Store(true)
}

// A fileWriter writes a checked file. It keeps its first error for finish.
type fileWriter struct {
	file *os.File
	out  *bufio.Writer
	info File
	sums []byte
}

func (w *fileWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		n := min(len(rest), pageSize-w.info.Size%pageSize)
		if w.info.Size%pageSize == 0 {
			w.info.Sum, w.sums = 0, append(w.sums, 0, 0, 0, 0)
		}
		w.info.Sum = crc32.Update(w.info.Sum, crc32.IEEETable, rest[:n])
		binary.LittleEndian.PutUint32(w.sums[len(w.sums)-4:], w.info.Sum)
		w.info.Size, rest = w.info.Size+n, rest[n:]
	}
	return w.out.Write(data)
}

// add writes data and returns where it starts.
func (w *fileWriter) add(data []byte) int {
	offset := w.info.Size
	_, _ = w.Write(data) // the buffer remembers the error
	return offset
}

// finish makes the file durable.
func (w *fileWriter) finish() (File, error) {
	_, _ = w.out.Write(w.sums)
	err := w.out.Flush()
	if err == nil {
		err = w.file.Sync()
	}
	return w.info, errors.Join(err, w.file.Close())
}
