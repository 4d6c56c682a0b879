package pdf

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// maxMemory bounds PDFium's memory.
	maxMemory    = 512 << 20
	wasmPageSize = 64 << 10

	// PDFium keeps every object that it has read, pictures too, so a file is opened afresh each time
	// that this much of it has been read.
	reopenAfter = 64 << 20

	// PDFium forgets a font when the last page that uses it is closed, and loading one is slow.
	pagesKeptOpen = 8

	maxBookmarks    = 100_000
	maxOutlineDepth = 32
)

// An engine is PDFium in its sandbox, with one file open. It lives in the child.
type engine struct {
	pdfium.Pdfium
	file     *remoteFile
	document references.FPDF_DOCUMENT
	pages    []references.FPDF_PAGE
}

func newEngine() (*engine, error) {
	dir := cacheDir()
	pool, err := compile(dir)
	if err != nil && dir != "" { // the cache is damaged, or its disk is full
		_ = os.RemoveAll(dir)
		pool, err = compile("")
	}
	if err != nil {
		return nil, err
	}
	debug.FreeOSMemory()
	instance, err := pool.GetInstanceWithContext(context.Background())
	// The sandbox's memory counts as live, touched or not, and the default would let as much garbage pile up.
	debug.SetGCPercent(5)
	return &engine{Pdfium: instance}, err
}

func compile(cacheDir string) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPageSize)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(reserve))
	return webassembly.Init(webassembly.Config{
		Context:       ctx,
		MaxTotal:      1,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default is the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

// A reservation is the sandbox's memory at its largest, so that growing copies nothing. The system
// provides only the pages that are touched.
type reservation []byte

func reserve(_, most uint64) experimental.LinearMemory { return make(reservation, most) }

func (r reservation) Reallocate(size uint64) []byte { return r[:size] }
func (r reservation) Free()                         {}

func (e *engine) open(file *remoteFile) (reply, error) {
	if err := e.close(); err != nil {
		return reply{}, err
	}
	e.file = file
	opened, err := e.OpenDocument(&requests.OpenDocument{FileReader: io.NewSectionReader(file, 0, file.size), FileReaderSize: file.size})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return reply{Locked: true}, nil
	case errors.Is(err, pdfiumerrors.ErrFormat):
		return reply{Unreadable: true}, nil
	case err != nil:
		return reply{}, err
	}
	e.document, file.read = opened.Document, 0
	count, err := e.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: e.document})
	if err != nil {
		return reply{}, err
	}
	return reply{Pages: count.PageCount}, nil
}

func (e *engine) close() error {
	if e.document == "" {
		return nil
	}
	if err := e.closePages(0); err != nil {
		return err
	}
	_, err := e.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: e.document})
	e.document = ""
	return err
}

func (e *engine) closePages(keep int) error {
	for ; len(e.pages) > keep; e.pages = e.pages[1:] {
		if _, err := e.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: e.pages[0]}); err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) page(number int) (reply, error) {
	if e.file.read > reopenAfter {
		if _, err := e.open(e.file); err != nil {
			return reply{}, err
		}
	}
	loaded, err := e.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: e.document, Index: number - 1})
	if errors.Is(err, pdfiumerrors.ErrPage) {
		return reply{Unreadable: true}, nil
	} else if err != nil {
		return reply{}, err
	}
	e.pages = append(e.pages, loaded.Page)
	lines, err := e.linesOf(loaded.Page)
	return reply{Lines: lines}, errors.Join(err, e.closePages(pagesKeptOpen))
}

// describe returns what it can, since a file's text is worth having without it.
func (e *engine) describe() reply {
	meta := func(tag string) string {
		text, err := e.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: e.document, Tag: tag})
		if err != nil {
			return ""
		}
		return text.Value
	}
	r := reply{Title: meta("Title"), Subject: meta("Subject"), Keywords: meta("Keywords")}
	e.addBookmarks(&r.Outline, nil, 1)
	return r
}

// addBookmarks stands in for the library's GetBookmarks, which never returns from an outline with a loop.
func (e *engine) addBookmarks(outline *[]bookmark, parent *references.FPDF_BOOKMARK, level int) {
	first, err := e.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: e.document, Bookmark: parent})
	if err != nil || level > maxOutlineDepth {
		return
	}
	for entry := first.Bookmark; entry != nil && len(*outline) < maxBookmarks; {
		*outline = append(*outline, e.bookmark(*entry, level))
		e.addBookmarks(outline, entry, level+1)
		next, err := e.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: e.document, Bookmark: *entry})
		if err != nil {
			return
		}
		entry = next.Bookmark
	}
}

// bookmark leaves the Page zero if the entry leads to none.
func (e *engine) bookmark(entry references.FPDF_BOOKMARK, level int) bookmark {
	b := bookmark{Level: level}
	if title, err := e.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: entry}); err == nil {
		b.Title = title.Title
	}
	dest, err := e.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: e.document, Bookmark: entry})
	if err != nil || dest.Dest == nil {
		return b
	}
	if index, err := e.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: e.document, Dest: *dest.Dest}); err == nil {
		b.Page = index.Index + 1
	}
	if at, err := e.FPDFDest_GetLocationInPage(&requests.FPDFDest_GetLocationInPage{Dest: *dest.Dest}); err == nil && at.Y != nil {
		b.Y = finite(-float64(*at.Y))
	}
	return b
}
