// Package folder gathers the files below a folder.
package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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
	baseURL    bool   // its pages have a site's URLs
	globs      source.Globs
	session    source.Session
	converters convert.List

	files  []*file         // to be read, unless they have not changed
	pages  []*source.Page  // the others, and in the end all
	closed map[string]bool // the paths that could not be looked into
	notes  []string

	heldBefore map[string][]*source.Page // the last run's pages that were inside each file, by its URL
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
	info, err := os.Stat(root)
	if err != nil {
		return source.Result{}, withoutPath(err)
	}
	f := &folder{root: root, named: !info.IsDir(), baseURL: options.BaseURL != "", globs: options.Globs(), session: session}
	if f.named {
		f.root = filepath.Dir(root)
	}
	f.rootURL, f.oldURL = URL(f.root, options), URL(f.root, session.PreviousOptions)
	if f.realRoot, err = filepath.EvalSymlinks(f.root); err != nil {
		return source.Result{}, withoutPath(err)
	}
	if f.converters, err = convert.Load(convert.Path()); err != nil {
		return source.Result{}, err
	}
	paths, f.closed = outermost(paths), map[string]bool{}
	if f.named {
		f.addFile(filepath.Base(root), info.Mode().Type(), "")
	} else if err := f.walkPaths(ctx, paths); err != nil {
		return source.Result{}, err
	}
	f.keepClosed()
	if err := f.readFiles(ctx); err != nil {
		return source.Result{}, err
	}
	if !f.named && !session.AcceptLosses {
		if err := f.keepUnmounted(paths); err != nil {
			return source.Result{}, err
		}
	}
	pages := Connect(f.pages)
	return source.Result{Pages: pages, Notes: append(f.notes, source.Warnings(pages)...)}, nil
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
	f.heldBefore = source.ByFile(f.session.Previous)
	var done atomic.Int64
	err := parallel.Each(ctx, len(f.files), func(i int) error {
		defer func() { f.session.Progress(int(done.Add(1)), len(f.files)) }()
		return f.refresh(ctx, f.files[i])
	})
	if err != nil {
		return err
	}
	for _, file := range f.files {
		if file.page != nil {
			f.pages = append(f.pages, file.page)
		}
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
