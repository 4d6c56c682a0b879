package web

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"syscall"

	"websearch/internal/index"
	"websearch/internal/search"
	"websearch/internal/weburl"
)

var (
	errFileGone = &refusal{http.StatusNotFound, "The original is gone.",
		"It has been moved or deleted since it was indexed. Run `webSearch index` to find it again."}
	errLeadsOut = &refusal{http.StatusForbidden, "The original is not opened.",
		"Its path now goes through a link to something that is not in its source. If you moved it, run `webSearch index`."}
	errNotAllowed = &refusal{http.StatusForbidden, "The original cannot be read.", "The server's user has no permission to read it."}
)

// readFlags keep a named pipe in a file's place from holding the request for ever.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// openInSource opens an entry's file, if its path still leads to a file of its source.
func (h *handler) openInSource(ctx context.Context, from source, o original) (*os.File, error) {
	file, err := h.openConfined(ctx, from, o.path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, errNotAllowed
	case err != nil && !errors.Is(err, errLeadsOut):
		return nil, errFileGone
	}
	return file, err
}

func (h *handler) openConfined(ctx context.Context, from source, path string) (*os.File, error) {
	info, err := os.Stat(from.Location)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() { // the source is one file
		if filepath.Base(path) != filepath.Base(from.Location) {
			return nil, fs.ErrNotExist
		}
		path = from.Location
	}
	indexed, ok := below(from.Location, path)
	if !ok {
		return nil, errLeadsOut
	}
	if from.FollowLinks { // whatever its links lead to is part of it
		return os.OpenFile(path, readFlags, 0)
	}

	realSource := cmp.Or(from.RealPath, from.Location)
	realPath, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	// Being inside is not enough for a link's target: a home folder has .ssh in it.
	actual, ok := below(realSource, realPath)
	if !ok || actual != indexed && !h.hasFile(ctx, from, actual) {
		return nil, errLeadsOut
	}
	if !info.IsDir() {
		realSource, actual = filepath.Split(realSource)
	}
	// A link that is made after that check cannot lead out of a root.
	root, err := os.OpenRoot(realSource)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(actual, readFlags, 0)
}

// below returns the path from a folder to a file, and whether the file is in the folder.
func below(folder, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// hasFile reports whether a path below a source is one of its entries. A page of a web archive may
// claim any address, or redirect from it, so that does not count.
func (h *handler) hasFile(ctx context.Context, from source, relative string) bool {
	address := from.Root() + weburl.EscapePath(filepath.ToSlash(relative))
	page, err := h.engine.Page(ctx, search.PageRequest{URL: address, Source: from.Location})
	if err != nil || page.Source != from.Location || page.Entry.Inside != "" || page.Tier == index.Earlier {
		return false
	}
	return from.File(page.URL) == filepath.Join(from.Location, relative)
}
