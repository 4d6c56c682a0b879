package pdf

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"websearch/internal/doc"
)

const (
	// mostWorkers bounds the memory of a machine with many cores.
	mostWorkers = 8
	// idleTime is how long a child waits for another file.
	idleTime = 5 * time.Second
	// startTime is for compiling PDFium on a slow machine.
	startTime = 5 * time.Minute
)

// A worker is a child process. PDFium runs there so that it can be killed.
type worker struct {
	command  *exec.Cmd
	requests io.Writer
	replies  *json.Decoder
	block    []byte
	broken   bool
	idle     *time.Timer
}

// pool holds the children, which every file of the process shares.
var pool struct {
	once     sync.Once
	turns    chan struct{} // holds a token for each worker in use
	starting sync.Mutex    // so that the first child fills the cache for the rest

	mutex sync.Mutex
	idle  []*worker
}

func turns() chan struct{} {
	pool.once.Do(func() { pool.turns = make(chan struct{}, min(runtime.GOMAXPROCS(0), mostWorkers)) })
	return pool.turns
}

// withWorker waits for its turn, and lends a worker to use.
func withWorker(ctx context.Context, use func(*worker) error) error {
	select {
	case turns() <- struct{}{}:
		defer func() { <-turns() }()
	case <-ctx.Done():
		return ctx.Err()
	}
	w := takeIdle()
	if w == nil {
		var err error
		if w, err = start(ctx); err != nil {
			return err
		}
	}
	defer w.rest()
	return use(w)
}

func takeIdle() *worker {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	last := len(pool.idle) - 1
	if last < 0 {
		return nil
	}
	w := pool.idle[last]
	pool.idle = pool.idle[:last]
	w.idle.Stop()
	return w
}

// rest keeps a worker for the next file, for a while.
func (w *worker) rest() {
	if w.broken {
		w.end()
		return
	}
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	pool.idle = append(pool.idle, w)
	w.idle = time.AfterFunc(idleTime, func() {
		pool.mutex.Lock()
		defer pool.mutex.Unlock()
		if i := slices.Index(pool.idle, w); i >= 0 {
			pool.idle = slices.Delete(pool.idle, i, i+1)
			w.end()
		}
	})
}

// Close ends the children that are waiting for another file.
func Close() {
	for w := takeIdle(); w != nil; w = takeIdle() {
		w.end()
	}
}

func (w *worker) kill() { _ = w.command.Process.Kill() } // it may have ended already

func (w *worker) end() {
	w.kill()
	_ = w.command.Wait() // it says only that the child was killed
}

func start(ctx context.Context) (*worker, error) {
	pool.starting.Lock()
	defer pool.starting.Unlock()
	w, err := spawn()
	if err == nil {
		if _, err = w.await(ctx, time.Now().Add(startTime), nil); err != nil {
			w.end()
		}
	}
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), passing("the PDF reader could not start: "+err.Error()))
	}
	return w, nil
}

func spawn() (*worker, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(program, childArgument)
	command.Env = append(os.Environ(), childVariable+"=1")
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, err
	}
	return &worker{command: command, requests: in, replies: json.NewDecoder(out)}, nil
}

// ask sends a request about a file, and returns the answer. After an error the worker is broken.
func (w *worker) ask(ctx context.Context, deadline time.Time, file io.ReaderAt, r request) (reply, error) {
	if err := w.send(r, nil); err != nil {
		w.broken = true
		return reply{}, errKilled
	}
	return w.await(ctx, deadline, file)
}

func (w *worker) send(r request, block []byte) error {
	if err := binary.Write(w.requests, binary.LittleEndian, r); err != nil || len(block) == 0 {
		return err
	}
	_, err := w.requests.Write(block)
	return err
}

func (w *worker) await(ctx context.Context, deadline time.Time, file io.ReaderAt) (reply, error) {
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	spare := context.AfterFunc(limited, w.kill)
	r, err := w.serveBlocks(file)
	if !spare() {
		err = cmp.Or[error](ctx.Err(), errTimeLimit)
	}
	w.broken = err != nil
	return r, err
}

// serveBlocks sends the child what it needs of the file, until it answers.
func (w *worker) serveBlocks(file io.ReaderAt) (reply, error) {
	for {
		var r reply
		switch err := w.replies.Decode(&r); {
		case err != nil:
			return r, errKilled
		case r.Err != "" && file == nil:
			return r, errors.New(doc.Line(r.Err))
		case r.Err != "":
			return r, fmt.Errorf("is damaged, or needs more than the limit of %d MB of memory", maxMemory>>20)
		case r.Need == 0:
			return r, nil
		}
		if w.block == nil {
			w.block = make([]byte, blockSize)
		}
		n, err := file.ReadAt(w.block, (r.Need-1)*blockSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return r, err
		}
		if w.send(request{Block: int64(n)}, w.block[:n]) != nil {
			return r, errKilled
		}
	}
}
