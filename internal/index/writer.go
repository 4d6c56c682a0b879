package index

import (
	"bufio"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockName      = "websearch.lock"
	segmentSuffix = ".segment"
	catalogSuffix = ".catalog"
	journalSuffix = ".journal"
	scratchSuffix = ".scratch"

	// nameDigits is how many hex digits come before a suffix. Only such names are ever deleted.
	nameDigits = 16
)

// A Writer changes an index. There is one at a time.
type Writer struct {
	// Recovered is set when the manifest was damaged, and the sources' specs were taken from
	// their catalogs. Those sources have no pages until they are indexed again.
	Recovered bool

	dir      string
	lock     *flock.Flock
	manifest *Manifest
}

// OpenWriter locks the index in dir, making it if need be, and clears what a killed run left.
func OpenWriter(dir string) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := checkOwnership(dir); err != nil {
		return nil, err
	}
	w := &Writer{dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another webSearch is writing to the index in %s; try again when it has finished", dir)
	}

	var err error
	w.manifest, _, err = readManifest(dir)
	if errors.Is(err, ErrNoIndex) {
		err = w.commit(nil) // from now on, a missing manifest is damage
	} else if _, damaged := errors.AsType[*DamageError](err); damaged {
		w.Recovered, err = true, w.commit([]Source{})
	}
	if err != nil {
		return nil, errors.Join(err, w.lock.Close())
	}
	w.sweep()
	return w, nil
}

func checkOwnership(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	foreign := ""
	for _, entry := range entries {
		switch name := entry.Name(); name {
		case lockName, manifestName:
			return nil
		case ".DS_Store", "lost+found":
		default:
			if !isOurs(name, segmentSuffix, catalogSuffix, scratchSuffix, journalSuffix) {
				foreign = name
			}
		}
	}
	if foreign != "" {
		return fmt.Errorf("%s is not an index and holds other things, such as %q; choose a new or empty directory", dir, foreign)
	}
	_ = os.Chmod(dir, 0o700) // the files are private even where the directory cannot be
	return nil
}

// Exists reports whether dir holds an index, damaged or not. If not, the error says how to make one.
func Exists(dir string) error {
	manifest, _, err := readManifest(dir)
	if errors.Is(err, ErrNoIndex) || err == nil && len(manifest.Sources) == 0 && len(filesWithSuffix(dir, journalSuffix)) == 0 {
		return noIndex(dir)
	}
	return nil
}

// IsEmpty reports whether dir holds an index from which every source has been removed.
func IsEmpty(dir string) bool {
	manifest, _, err := readManifest(dir)
	return err == nil && len(manifest.Sources) == 0
}

// Close clears away the files that were not committed, and unlocks the index.
func (w *Writer) Close() error {
	w.sweep()
	return w.lock.Close()
}

// Sources returns the sources in the order of their locations.
func (w *Writer) Sources() []Source { return w.manifest.Sources }

// Put commits a source, in place of the one with the same location.
func (w *Writer) Put(source Source) error {
	sources := append(w.without(source.Location), source)
	slices.SortFunc(sources, func(a, b Source) int { return strings.Compare(a.Location, b.Location) })
	return w.commit(sources)
}

// Remove drops a source and any crawl of it that was interrupted, and reports whether there was either.
func (w *Writer) Remove(location string) (bool, error) {
	interrupted := os.Remove(w.journalPath(location)) == nil
	sources := w.without(location)
	if len(sources) == len(w.manifest.Sources) {
		return interrupted, nil
	}
	return true, w.commit(sources)
}

func (w *Writer) without(location string) []Source {
	return slices.DeleteFunc(slices.Clone(w.manifest.Sources), func(s Source) bool { return s.Location == location })
}

func (w *Writer) commit(sources []Source) error {
	manifest := &Manifest{FormatVersion, sources}
	data, err := encodeManifest(manifest)
	if err != nil {
		return err
	}
	out, err := w.createFile(scratchSuffix)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	// The new files' names must be durable before the manifest that lists them is.
	if err := errors.Join(err, out.Sync(), out.Close(), w.syncDir()); err != nil {
		return err
	}
	if err := os.Rename(out.Name(), filepath.Join(w.dir, manifestName)); err != nil {
		return err
	}
	w.manifest = manifest
	return w.syncDir()
}

func (w *Writer) syncDir() error {
	if runtime.GOOS == "windows" {
		return nil // which cannot, and need not
	}
	dir, err := os.Open(w.dir)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// createFile makes a file under a name that is never used again, so a reader cannot mistake it
// for one that an older manifest lists.
func (w *Writer) createFile(suffix string) (*os.File, error) {
	var random [nameDigits / 2]byte
	_, _ = rand.Read(random[:]) // never fails
	return os.OpenFile(filepath.Join(w.dir, hex.EncodeToString(random[:])+suffix), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

func (w *Writer) create(suffix string) (*fileWriter, error) {
	file, err := w.createFile(suffix)
	if err != nil {
		return nil, err
	}
	return &fileWriter{file: file, out: bufio.NewWriterSize(file, 256<<10), info: File{Name: filepath.Base(file.Name())}}, nil
}

// sweep deletes our files that the manifest does not list. One that cannot be deleted now, as on
// Windows while a search has it open, waits for the next run.
func (w *Writer) sweep() {
	listed := map[string]bool{}
	for _, source := range w.manifest.Sources {
		for _, file := range source.files() {
			listed[file.Name] = true
		}
	}
	for _, name := range filesWithSuffix(w.dir, segmentSuffix, catalogSuffix, scratchSuffix, journalSuffix) {
		path := filepath.Join(w.dir, name)
		if strings.HasSuffix(name, journalSuffix) {
			if info, err := os.Stat(path); err == nil && info.Size() > 0 && time.Since(info.ModTime()) < journalLife {
				continue
			}
		}
		if !listed[name] {
			_ = os.Remove(path)
		}
	}
}

func filesWithSuffix(dir string, suffixes ...string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if isOurs(entry.Name(), suffixes...) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func isOurs(name string, suffixes ...string) bool {
	return len(name) > nameDigits && slices.Contains(suffixes, name[nameDigits:]) && strings.Trim(name[:nameDigits], "0123456789abcdef") == ""
}

// OpenIntact opens those files of a source that are whole in every byte, and reports whether
// all of them were.
func (w *Writer) OpenIntact(source Source) (open *OpenSource, whole bool, err error) {
	open, whole = &OpenSource{Source: source}, true
	intact := func(file *mappedFile, openErr error) bool {
		if openErr == nil {
			if openErr = file.checkAll(); openErr == nil {
				return true
			}
			_ = file.close()
		}
		if _, damaged := errors.AsType[*DamageError](openErr); !damaged {
			err = openErr
		}
		whole = false
		return false
	}
	if catalog, err := openMapped(filepath.Join(w.dir, source.Catalog.Name), source.Catalog); intact(catalog, err) {
		open.catalog = catalog
	}
	for _, info := range source.Segments {
		if segment, err := openSegment(w.dir, info); err != nil {
			intact(nil, err)
		} else if intact(segment.file, nil) {
			open.Open = append(open.Open, segment)
		}
	}
	if err != nil {
		return nil, false, errors.Join(err, open.Close())
	}
	return open, whole, nil
}
