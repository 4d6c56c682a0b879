// Package zipfile lists the members of a zip file.
package zipfile

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"websearch/internal/doc"
	"websearch/internal/format/holder"
)

// maxDirectory limits the list of members, which takes five times as much memory. It has room for
// half a million of them.
const maxDirectory = 64 << 20

// Each is a holder.Each. The file's Body must be holder.Sized.
func Each(ctx context.Context, f holder.File, visit func(holder.Member) error) error {
	file, ok := f.Body.(holder.Sized)
	if !ok {
		return errors.New("a zip file cannot be read as a stream")
	}
	archive, err := open(file)
	if err != nil {
		return err
	}
	paths := holder.Paths{}
	for _, entry := range archive.File {
		if err := ctx.Err(); err != nil {
			return err
		}
		name := nameOf(entry)
		if entry.Mode()&fs.ModeType != 0 || isHidden(name) {
			continue
		}
		if err := visit(member(entry, paths.Add(name), f.Known)); err != nil {
			return err
		}
	}
	return nil
}

func open(file holder.Sized) (*zip.Reader, error) {
	directory := &meter{from: file, left: maxDirectory}
	archive, err := zip.NewReader(directory, file.Size())
	directory.off = true
	switch {
	case errors.Is(err, zip.ErrInsecurePath): // no name is used as a path on disk
		return archive, nil
	case errors.Is(err, zip.ErrFormat):
		return nil, fmt.Errorf("is damaged, or not what its name says: %w", err)
	}
	return archive, err
}

func member(entry *zip.File, name string, known map[string]string) holder.Member {
	const encryptedFlag = 1
	m := holder.Member{
		Path:  name,
		Size:  int64(min(entry.UncompressedSize64, math.MaxInt64)), // archive/zip stops at it
		Stamp: fmt.Sprintf("%x %x %x", entry.CRC32, entry.UncompressedSize64, entry.Flags&encryptedFlag),
	}
	if entry.Modified.Year() > 1980 { // the first year that the format has stands for no date
		m.Date = entry.Modified
	}
	switch {
	case known[name] == m.Stamp:
		m.Unchanged = true
	case entry.Flags&encryptedFlag != 0:
		m.Err = doc.ErrLocked
	default:
		m.Open = func() (io.Reader, error) { return entry.Open() }
	}
	return m
}

// nameOf reads a name that is not UTF-8 in code page 437, as the format says. Many programs write
// UTF-8 without setting the flag for it, so the flag is not asked.
func nameOf(entry *zip.File) string {
	name := entry.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte has a character
	}
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))
}

// isHidden takes what a folder's walk would leave out, and the notes that macOS adds.
func isHidden(name string) bool {
	folder, file := path.Split(name)
	inMaildir := strings.HasSuffix(folder, "/cur/") || strings.HasSuffix(folder, "/new/")
	return strings.HasPrefix(file, ".") || strings.HasPrefix(folder, "/__MACOSX/") || strings.Contains(folder, "/.") && !inMaildir
}

// A meter fails when too much has been read through it.
type meter struct {
	from io.ReaderAt
	left int
	off  bool
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if !m.off {
		m.left -= len(p)
		if m.left < 0 {
			return 0, fmt.Errorf("%w of %d MB for its list of members", doc.ErrTooLarge, maxDirectory>>20)
		}
	}
	return m.from.ReadAt(p, offset)
}
