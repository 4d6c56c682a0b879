package index

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

// A Writer changes an index. There is one at a time, and it may work on several sources at once.
type Writer struct {
	// Recovered is set when the manifest was damaged, and has been made again from the other files.
	Recovered bool
	// Strays are the paths of the files that were then set aside, since they name no source.
	Strays []string

	dir        string
	lock, turn *flock.Flock

	mu       sync.Mutex
	manifest *Manifest // nil while the index is in an older format
}

// OpenWriter locks the index in dir for a user's command, making it if need be, and clears what a
// killed run left. The error is ErrBusy if another command has it.
func OpenWriter(dir string) (*Writer, error) {
	return openWriter(dir, func(w *Writer) error {
		if err := acquire(w.turn, turnPatience); err != nil {
			return err
		}
		if err := acquire(w.lock, yieldPatience); err != nil {
			return err
		}
		return w.load()
	})
}

// OpenBackgroundWriter is OpenWriter for work that can wait. It never waits for the index, and
// must be closed soon after it is Wanted.
func OpenBackgroundWriter(dir string) (*Writer, error) {
	return openWriter(dir, func(w *Writer) error {
		if w.Wanted() {
			return ErrBusy
		}
		if err := acquire(w.lock, 0); err != nil {
			return err
		}
		return w.load()
	})
}

// OpenUpgradeWriter locks an index of an older format, or gives ErrBusy. The Writer has no sources,
// and deletes nothing unasked until Replace has succeeded.
func OpenUpgradeWriter(dir string) (*Writer, error) {
	return openWriter(dir, func(w *Writer) error { return acquire(w.lock, 0) })
}

func openWriter(dir string, start func(*Writer) error) (*Writer, error) {
	if err := claimDirectory(dir); err != nil {
		return nil, err
	}
	w := &Writer{dir: dir, lock: newLock(dir, lockName), turn: newLock(dir, turnName)}
	if err := start(w); err != nil {
		return nil, errors.Join(err, w.unlock())
	}
	return w, nil
}

func (w *Writer) load() (err error) {
	w.manifest, _, err = readManifest(w.dir)
	if errors.Is(err, ErrNoIndex) {
		err = w.commit(nil) // from now on, a missing manifest is damage
	} else if isDamage(err) {
		err = w.recoverManifest()
	}
	if err == nil {
		w.sweep()
	}
	return err
}

// Close clears away the files that were not committed, and unlocks the index.
func (w *Writer) Close() error {
	if w.manifest != nil {
		w.sweep()
	}
	return w.unlock()
}

// Sources returns the sources in the order of their locations.
func (w *Writer) Sources() []Source {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.manifest.Sources
}

// Source returns the source at a location, and whether there is one.
func (w *Writer) Source(location string) (Source, bool) {
	for _, source := range w.Sources() {
		if source.Location == location {
			return source, true
		}
	}
	return Source{Location: location}, false
}

// Put commits a source, in place of the one with the same location.
func (w *Writer) Put(source Source) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.commit(append(w.without(source.Location), source))
}

// Replace commits these sources in place of all others.
func (w *Writer) Replace(sources []Source) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.commit(sources)
}

// Remove drops a source and any crawl of it that was interrupted, and reports whether there was either.
func (w *Writer) Remove(location string) (bool, error) {
	interrupted := os.Remove(w.journalPath(location)) == nil
	if err := w.EraseSetAside(location); err != nil {
		return false, err
	}
	source, found := w.Source(location)
	if !found {
		return interrupted, nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	others := w.without(location)
	if err := w.commit(others); err == nil {
		return true, nil
	}
	// A full disk has no room for a new manifest, but takes an empty file that says the same.
	tombstone, err := createPrivate(filepath.Join(w.dir, source.tombstone()))
	if err != nil {
		return true, err
	}
	if err := errors.Join(tombstone.Close(), w.syncDir()); err != nil {
		return true, err
	}
	w.manifest = &Manifest{FormatVersion, others, append(w.manifest.tombstones, source.tombstone())}
	w.delete(namesOf([]Source{source}), nil)
	_ = w.commit(others) // there may be room now; if not, the tombstone stands
	return true, nil
}

func (w *Writer) without(location string) []Source {
	return slices.DeleteFunc(slices.Clone(w.manifest.Sources), func(s Source) bool { return s.Location == location })
}

// commit replaces the manifest, and deletes the files that only the old one listed.
func (w *Writer) commit(sources []Source) error {
	slices.SortFunc(sources, byLocation)
	manifest := &Manifest{Version: FormatVersion, Sources: sources}
	data, err := encodeManifest(manifest)
	if err != nil {
		return err
	}
	if err := w.replace(filepath.Join(w.dir, manifestName), data); err != nil {
		return err
	}
	old := w.manifest
	w.manifest = manifest
	if err = w.syncDir(); err == nil && old != nil {
		w.delete(namesOf(old.Sources), namesOf(sources))
	}
	return err
}

// replace gives a file new contents, whole or not at all.
func (w *Writer) replace(path string, data []byte) error {
	out, err := w.createFile(scratchSuffix)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	// The names of new files must be durable before a manifest that lists them is.
	if err = errors.Join(err, out.Sync(), out.Close(), w.syncDir()); err == nil {
		// Windows refuses for as long as a search has the manifest open, so this tries again.
		err = robustio.Rename(out.Name(), path)
	}
	if err != nil {
		_ = os.Remove(out.Name())
	}
	return err
}

// Open opens a source of the index, as far as it can be opened.
func (w *Writer) Open(source Source) (*OpenSource, error) { return openSource(w.dir, source) }
