// Package corpus makes the pages and the queries that the benchmark times. All of them are
// seeded, so the same packages give the same files.
package corpus

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format"
)

// List returns the paths, relative to a folder, of the files below it whose names end in suffix.
func List(folder, suffix string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// Read reads a file as webSearch does, and leaves out its menus as the index does.
func Read(path string) (*doc.Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	d, err := format.Read(context.Background(), format.File{Name: path}, file, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	d.Blocks = slices.DeleteFunc(d.Blocks, func(b doc.Block) bool { return b.Role == doc.Menu })
	return d, nil
}

// WriteFile writes a file, and the folders that lead to it.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// Copy copies the files with these names from one folder to another.
func Copy(to, from string, names []string) error {
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		if err := WriteFile(filepath.Join(to, name), data); err != nil {
			return err
		}
	}
	return nil
}
