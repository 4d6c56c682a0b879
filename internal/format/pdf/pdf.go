// Package pdf reads PDF files with PDFium, which runs as WebAssembly in child processes of this
// program. The children find the lines of each page, and the parent makes paragraphs of them.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"websearch/internal/doc"
)

const (
	maxPages = 100_000
	maxText  = 64 << 20
	// lineCost is what a line takes in memory beside its text.
	lineCost = 16

	// pagesPerWorker is the least that is worth opening a file in another child for.
	pagesPerWorker = 40
	// pagesPerShare is how many a worker takes at a time.
	pagesPerShare = 20
)

// limits are the times that a file may take.
type limits struct {
	step    time.Duration // to open it, or for any one page
	perPage time.Duration // on average, beyond one step
	file    time.Duration
}

var (
	errNotPDF = errors.New("is damaged, or is not a PDF file")

	errTimeLimit error = passing("was not read within the limit of time")
	errKilled    error = passing("the PDF reader was ended, perhaps for lack of memory")
)

// A passing error may not come again.
type passing string

func (p passing) Error() string { return string(p) }
func (p passing) Unwrap() error { return doc.ErrTryAgain }

// Read reads a PDF file. The program's main function must look at IsChild first.
func Read(ctx context.Context, file io.ReaderAt, size int64) (*doc.Document, error) {
	return read(ctx, file, size, limits{step: 30 * time.Second, perPage: 2 * time.Second, file: 10 * time.Minute})
}

// A job is the reading of one file, by one worker or several.
type job struct {
	file   io.ReaderAt
	size   int64
	limits limits
	began  time.Time

	encrypted bool
	pages     [][]line
	notes     [][]string // of each page

	taken, done, text, unreadable, unmapped atomic.Int64
}

func read(ctx context.Context, file io.ReaderAt, size int64, limits limits) (*doc.Document, error) {
	if size == 0 {
		return nil, errNotPDF
	}
	j := &job{file: file, size: size, limits: limits}
	var about reply
	err := withWorker(ctx, func(w *worker) (err error) {
		j.began = time.Now()
		about, err = j.lead(ctx, w)
		return err
	})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadlineCause(ctx, j.began.Add(limits.file), errTimeLimit)
	defer cancel()
	damaged, err := isDamaged(ctx, file, size, j.encrypted)
	if err != nil {
		return nil, err
	}
	d := compose(about, j.pages, j.notes)
	d.Date = dateOf(about, time.Now())
	unreadable, unmapped := j.unreadable.Load(), j.unmapped.Load()
	switch {
	case len(d.Blocks) == 0 && (unreadable > 0 || damaged):
		return nil, errNotPDF
	case len(d.Blocks) == 0:
		return nil, fmt.Errorf("%w; it may be a scan", doc.ErrNoText)
	case unreadable > 0:
		d.Partial = fmt.Sprintf("it is damaged, and %d of its %d pages could not be read", unreadable, len(j.pages))
	case damaged:
		d.Partial = "it is damaged, and some of its text may be missing"
	case unmapped > 0:
		d.Partial = fmt.Sprintf("on %d of its %d pages, a font does not say which letters it draws", unmapped, len(j.pages))
	}
	return d, nil
}

// lead reads the file with one worker, which others join whenever they have no file of their own.
func (j *job) lead(ctx context.Context, w *worker) (about reply, err error) {
	opened, err := j.ask(ctx, w, request{Open: j.size})
	switch {
	case err != nil:
		return about, err
	case opened.Locked:
		return about, doc.ErrLocked
	case opened.PageCount <= 0:
		return about, errNotPDF
	case opened.PageCount > maxPages:
		return about, fmt.Errorf("%w of %d pages", doc.ErrTooLarge, maxPages)
	}
	j.pages = make([][]line, opened.PageCount)
	j.notes = make([][]string, opened.PageCount)
	j.encrypted = opened.Encrypted
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	waiting, stopWaiting := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	for range min(cap(turns()), opened.PageCount/pagesPerWorker) - 1 {
		helpers.Go(func() {
			// A worker that never starts leaves its share to the rest.
			_ = withWorker(waiting, func(helper *worker) error {
				if err := j.help(ctx, helper); err != nil {
					fail(err)
				}
				return nil
			})
		})
	}
	if about, err = j.ask(ctx, w, request{Outline: true}); err == nil {
		err = j.readPages(ctx, w)
	}
	if err != nil {
		fail(err)
	}
	stopWaiting()
	helpers.Wait()
	return about, context.Cause(ctx)
}

func (j *job) help(ctx context.Context, w *worker) error {
	if len(j.pages)-int(j.taken.Load()) < pagesPerWorker {
		return nil
	}
	if _, err := j.ask(ctx, w, request{Open: j.size}); err != nil {
		return err
	}
	return j.readPages(ctx, w)
}

// readPages takes shares of the pages until none is left.
func (j *job) readPages(ctx context.Context, w *worker) error {
	for {
		taken := int(j.taken.Add(pagesPerShare))
		next, end := taken-pagesPerShare, min(taken, len(j.pages))
		if next >= end {
			return nil
		}
		for next < end {
			r, err := j.ask(ctx, w, request{Page: int64(next + 1), Count: int64(end - next)})
			if err != nil {
				return err
			}
			for _, page := range r.Pages {
				j.keep(next, page)
				next++
			}
			if j.text.Load() > maxText {
				return fmt.Errorf("%w of %d MB of text", doc.ErrTooLarge, maxText>>20)
			}
		}
	}
}

func (j *job) keep(index int, page pageText) {
	if page.Unreadable {
		j.unreadable.Add(1)
	}
	if page.Unmapped {
		j.unmapped.Add(1)
	}
	size := 0
	for _, l := range page.Lines {
		size += len(l.Text) + lineCost
	}
	for _, note := range page.Notes {
		size += len(note) + lineCost
	}
	j.text.Add(int64(size))
	j.pages[index], j.notes[index] = page.Lines, page.Notes
	j.done.Add(1)
}

func (j *job) ask(ctx context.Context, w *worker, r request) (reply, error) {
	allowed := min(j.limits.step+time.Duration(j.done.Load())*j.limits.perPage, j.limits.file)
	left := min(allowed-time.Since(j.began), j.limits.step)
	return w.ask(ctx, time.Now().Add(left), j.file, r)
}
