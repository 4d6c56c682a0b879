package pdf

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// cacheDir returns the folder that keeps PDFium as machine code, which takes seconds to make, or ""
// if there is no safe one. That code is run, so no other user may be able to change it.
func cacheDir() string {
	caches, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	dir := filepath.Join(caches, "webSearch", "pdfium")
	if !makePrivate(dir) {
		return ""
	}
	for _, folder := range []string{caches, filepath.Dir(dir), dir} {
		if info, err := os.Stat(folder); err != nil || !isOwn(info) {
			return ""
		}
	}
	return dir
}

// makePrivate makes a folder, unless that would put one of root's into a user's home.
func makePrivate(dir string) bool {
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		return makePrivate(filepath.Dir(dir)) && os.MkdirAll(dir, 0o700) == nil
	}
	return err == nil && isOwn(info)
}
