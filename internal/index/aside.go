package index

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// A damaged file that could not be read whole is set aside under a name that no sweep deletes:
// this prefix, a digest of its source's location, and its own name.
const asidePrefix = ownPrefix + "damaged."

func asidePrefixOf(location string) string {
	sum := sha256.Sum256([]byte(location))
	return asidePrefix + hex.EncodeToString(sum[:4]) + "."
}

// SetAside keeps some files of a source when the index lets go of them, and returns their new paths.
// The location is empty if the source is not known.
func (w *Writer) SetAside(location string, names []string) (paths []string, err error) {
	for _, name := range names {
		from := filepath.Join(w.dir, filepath.Base(name))
		to := filepath.Join(w.dir, asidePrefixOf(location)+filepath.Base(name))
		if info, err := os.Stat(from); errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == 0 {
			continue
		}
		// The old name must last until the manifest no longer lists it.
		if err := os.Link(from, to); err != nil && !errors.Is(err, os.ErrExist) {
			if err := w.copyFile(from, to); err != nil {
				return nil, err
			}
		}
		paths = append(paths, to)
	}
	return paths, nil
}

func (w *Writer) copyFile(from, to string) error {
	data, err := readAround(from)
	if err != nil {
		return err
	}
	return w.replace(to, data)
}

// SetAsideFiles returns the paths of the files that are set aside in the index in dir.
func SetAsideFiles(dir string) []string { return filesWithPrefix(dir, asidePrefix) }

// EraseSetAside deletes the files that were set aside from a source, or from none that is known if the location is empty.
func (w *Writer) EraseSetAside(location string) (err error) {
	for _, path := range filesWithPrefix(w.dir, asidePrefixOf(location)) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

func filesWithPrefix(dir, prefix string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
