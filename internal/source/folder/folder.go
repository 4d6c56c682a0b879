// Package folder gathers the files below a folder.
package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"websearch/internal/parallel"
	"websearch/internal/source"
	"websearch/internal/source/folder/convert"
	"websearch/internal/weburl"
)

// A folder is one run over a source. Its paths are relative to root, have forward slashes, and
// end in one if they name a folder. The root's own path is empty.
type folder struct {
	root       string // absolute
	realRoot   string // the same with symbolic links resolved
	rootURL    string // ends in a slash
	oldURL     string // the rootURL of the last run
	named      bool   // the source is one file
	options    source.Options
	globs      source.Globs
	session    source.Session
	converters convert.List

	paths          map[string]bool           // at or below which it refreshes; none ends in a slash
	onTheWay       map[string]bool           // the folders above those
	heldBefore     map[string][]*source.Page // the last run's pages that were inside each file, by its URL
	skipsGenerated bool
	busyCores      chan struct{}
	met            atomic.Int64 // see countMet

	mu      sync.Mutex
	closed  map[string]bool   // the folders that could not be listed
	claimed map[string]string // the path by which each folder was walked, by its real path

	pages []*source.Page
	files []*file // those among the pages that are to be read, or that hold others
	notes []string
}

// Read reads the files below root, an absolute path that may also be one file. Files that have
// not changed since the previous run are not opened.
func Read(ctx context.Context, root string, options source.Options, session source.Session) (source.Result, error) {
	return ReadPaths(ctx, root, options, session, []string{""})
}

// ReadPaths is Read for the pages at or below some paths, which are relative to root. The session's
// Previous must hold just the pages at or below them, and those inside these. Pass the source's
// new list of pages to Connect.
func ReadPaths(ctx context.Context, root string, options source.Options, session source.Session, paths []string) (source.Result, error) {
	f, err := newFolder(root, options, session, paths)
	if errors.Is(err, fs.ErrNotExist) && session.AcceptLosses && wasOneFile(root, session) {
		return source.Result{}, nil
	} else if err != nil {
		return source.Result{}, withoutPath(err)
	}
	if f.converters, err = convert.Load(convert.Path()); err != nil {
		return source.Result{}, err
	}
	if err := f.walkAll(ctx); err != nil {
		return source.Result{}, err
	}
	if err := f.readFiles(ctx); err != nil {
		return source.Result{}, err
	}
	f.keepClosed()
	if !f.named && !session.AcceptLosses {
		if err := f.keepUnmounted(); err != nil {
			return source.Result{}, err
		}
	}
	// The folders on the way may have been left out, or closed. That is for a refresh of them to record.
	if !f.paths[""] {
		f.pages = slices.DeleteFunc(f.pages, func(page *source.Page) bool {
			relative, _ := f.fileOf(page)
			return !f.isRefreshed(relative)
		})
	}
	pages := Connect(f.pages)
	return source.Result{Pages: pages, Notes: append(f.notes, source.Warnings(pages)...)}, nil
}

func newFolder(root string, options source.Options, session source.Session, paths []string) (*folder, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	const foldersPerCore = 4 // some wait for the disk, or for their subfolders
	f := &folder{
		root: root, named: !info.IsDir(), options: options, globs: options.Globs(), session: session,
		paths: map[string]bool{}, onTheWay: map[string]bool{}, heldBefore: source.ByFile(session.Previous),
		busyCores: make(chan struct{}, foldersPerCore*runtime.GOMAXPROCS(0)),
		closed:    map[string]bool{}, claimed: map[string]string{},
	}
	if f.named {
		f.root, paths = filepath.Dir(root), []string{filepath.Base(root)}
	}
	for _, relative := range paths {
		f.paths[clean(relative)] = true
		for dir := range above(clean(relative)) {
			f.onTheWay[dir] = true
		}
	}
	f.rootURL, f.oldURL = URL(f.root, options), URL(f.root, session.PreviousOptions)
	f.realRoot, err = filepath.EvalSymlinks(f.root)
	return f, err
}

// wasOneFile reports whether a source that is missing was a file, or had no pages left.
func wasOneFile(root string, session source.Session) bool {
	address := URL(filepath.Dir(root), session.PreviousOptions) + escapeName(filepath.Base(root))
	return len(session.Previous) == 0 || session.Previous.At(address) != nil
}

// Connect settles what depends on all of a folder's pages at once: which of several archives
// gives a URL, and where links by name lead. It may reuse the slice, but changes no page.
func Connect(pages []*source.Page) []*source.Page {
	pages = oneForEachURL(pages)
	resolveNames(pages)
	return pages
}

// URL returns the URL, ending in a slash, that the pages of a folder begin with.
func URL(root string, options source.Options) string {
	address := options.BaseURL
	if address == "" {
		address = weburl.FileURL(root)
	}
	return strings.TrimSuffix(address, "/") + "/"
}

func (f *folder) readFiles(ctx context.Context) error {
	var done, members atomic.Int64
	report := func(done, members int64) { f.session.Progress(int(done+members), len(f.files)+int(members)) }
	f.session.MemberRead = func() { report(done.Load(), members.Add(1)) }
	err := parallel.Each(ctx, len(f.files), func(i int) error {
		defer func() { report(done.Add(1), members.Load()) }()
		if f.files[i].isSettled {
			return nil
		}
		return f.read(ctx, f.files[i])
	})
	if err != nil {
		return err
	}
	f.notes = append(f.notes, f.converterNotes()...)
	return f.addArchived(ctx)
}

func (f *folder) path(relative string) string {
	return filepath.Join(f.root, filepath.FromSlash(relative))
}

func (f *folder) url(relative string) string { return f.rootURL + weburl.EscapePath(relative) }

// fileOf returns the path of the file that a page came from, in this run or the last.
func (f *folder) fileOf(page *source.Page) (relative string, ok bool) {
	address := cmp.Or(page.Inside, page.URL)
	escaped, ok := strings.CutPrefix(address, f.rootURL)
	if !ok {
		escaped, ok = strings.CutPrefix(address, f.oldURL)
	}
	return weburl.Unescape(escaped), ok
}

// withoutPath drops the operation and the path from a file error, since the report names the page.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
