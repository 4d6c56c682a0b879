package pdf

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// childArgument and childVariable, together, make the program a child. A test binary that forgot
// to call Serve refuses the argument, and so does not run its tests again.
const (
	childArgument = "--read-pdf-for-parent"
	childVariable = "WEBSEARCH_PDF_CHILD"
)

// IsChild reports whether this process was started by Read. Its main function must then call
// Serve, and do nothing else.
func IsChild() bool {
	return len(os.Args) == 2 && os.Args[1] == childArgument && os.Getenv(childVariable) != ""
}

// Serve answers the parent until it goes away, even in the middle of a page that never ends.
func Serve(in io.Reader, out io.Writer) {
	c := &child{requests: make(chan message), replies: json.NewEncoder(out)}
	go c.answer()
	for {
		var next message
		if binary.Read(in, binary.LittleEndian, &next.request) != nil {
			return
		}
		next.block = make([]byte, next.Block)
		if _, err := io.ReadFull(in, next.block); err != nil {
			return
		}
		c.requests <- next
	}
}

type message struct {
	request
	block []byte
}

type child struct {
	requests chan message
	replies  *json.Encoder
}

// send has no one to report to: if the parent is gone, Serve is about to return.
func (c *child) send(r reply) { _ = c.replies.Encode(r) }

func (c *child) answer() {
	e, err := newEngine()
	if err != nil {
		c.send(reply{Err: err.Error()})
		return
	}
	garbage := newCollector()
	c.send(reply{})
	for next := range c.requests {
		var r reply
		switch {
		case next.Open > 0:
			r = e.open(&remoteFile{child: c, size: next.Open})
		case next.Outline:
			r = e.describe()
		default:
			r = e.pages(int(next.Page), int(next.Count))
		}
		if e.err != nil {
			r = reply{Err: e.err.Error()}
		}
		c.send(r)
		garbage.collect()
	}
}

// A collector runs Go's garbage collector between requests. PDFium's code cannot be interrupted, so
// a collection during a page that never ends would stop Serve from seeing that the parent has gone.
type collector struct {
	allocated [1]metrics.Sample
	last      uint64
}

// mostGarbage is what may pile up between requests. Within one, sixteen times as much may.
const mostGarbage = 16 << 20

func newCollector() *collector {
	runtime.GOMAXPROCS(2) // one for PDFium, and one for Serve
	debug.FreeOSMemory()
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(maxMemory + 16*mostGarbage)
	c := &collector{allocated: [1]metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}}
	c.last = c.total()
	return c
}

func (c *collector) total() uint64 {
	metrics.Read(c.allocated[:])
	return c.allocated[0].Value.Uint64()
}

func (c *collector) collect() {
	if total := c.total(); total-c.last > mostGarbage {
		runtime.GC()
		c.last = total
	}
}

// cachedBlocks is how many blocks a child keeps. PDFium reads a few hundred bytes at a time.
const cachedBlocks = 256

// A remoteFile reads the parent's file.
type remoteFile struct {
	child *child
	size  int64
	read  int64 // bytes, in all
	cache [cachedBlocks]struct {
		number int64
		data   []byte
	}
}

func (f *remoteFile) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		number, within := offset/blockSize+1, offset%blockSize
		slot := &f.cache[number%cachedBlocks]
		if slot.number != number {
			f.child.send(reply{Need: number})
			slot.number, slot.data = number, (<-f.child.requests).block
		}
		if within >= int64(len(slot.data)) {
			return n, errors.New("read past the end of the file")
		}
		copied := copy(p[n:], slot.data[within:])
		n, offset, f.read = n+copied, offset+int64(copied), f.read+int64(copied)
	}
	return n, nil
}
