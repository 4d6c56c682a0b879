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
)

const (
	// ownPrefix begins the name of each file that lasts as long as the index, whoever writes it.
	ownPrefix    = "websearch."
	manifestName = ownPrefix + "manifest"
	lockName     = ownPrefix + "lock"
	turnName     = ownPrefix + "turn.lock"

	segmentSuffix = ".segment"
	catalogSuffix = ".catalog"
	journalSuffix = ".journal"
	scratchSuffix = ".scratch"
	removedSuffix = ".removed"

	// nameDigits is how many hex digits come before a suffix. Only such names are ever deleted.
	nameDigits = 16

	// journalLife is how long the journal of an interrupted run is kept.
	journalLife = 7 * 24 * time.Hour

	writeBuffer = 256 << 10
)

// allSuffixes has catalogs first, so that a sweep cut short leaves none that lists a deleted file.
func allSuffixes() []string {
	return []string{catalogSuffix, segmentSuffix, scratchSuffix, journalSuffix, removedSuffix}
}

func isOurs(name string, suffixes ...string) bool {
	return len(name) > nameDigits && slices.Contains(suffixes, name[nameDigits:]) && strings.Trim(name[:nameDigits], "0123456789abcdef") == ""
}

// filesWithSuffix lists our files, in the order of the suffixes.
func filesWithSuffix(dir string, suffixes ...string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, suffix := range suffixes {
		for _, entry := range entries {
			if isOurs(entry.Name(), suffix) {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// claimDirectory makes dir if need be, and refuses one that is in use for something else.
func claimDirectory(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	foreign := ""
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == lockName, name == manifestName:
			return nil
		case name == ".DS_Store", name == "lost+found", strings.HasPrefix(name, ownPrefix), isOurs(name, allSuffixes()...):
		default:
			foreign = name
		}
	}
	if foreign != "" {
		return fmt.Errorf("%s is not an index and holds other things, such as %q; choose a new or empty directory", dir, foreign)
	}
	_ = os.Chmod(dir, 0o700) // the files are private even where the directory cannot be
	return nil
}

// createPrivate makes a file that only the index's owner can read. It fails if the file exists.
func createPrivate(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		giveToOwner(file)
	}
	return file, err
}

// createFile makes a file under a name that is never used again, so a reader cannot mistake it
// for one that an older manifest lists.
func (w *Writer) createFile(suffix string) (*os.File, error) {
	var random [nameDigits / 2]byte
	_, _ = rand.Read(random[:]) // never fails
	return createPrivate(filepath.Join(w.dir, hex.EncodeToString(random[:])+suffix))
}

func (w *Writer) create(suffix string) (*fileWriter, error) {
	file, err := w.createFile(suffix)
	if err != nil {
		return nil, err
	}
	return &fileWriter{file: file, out: bufio.NewWriterSize(file, writeBuffer), info: File{Name: filepath.Base(file.Name())}}, nil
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

// sweep deletes the files that the manifest does not need.
func (w *Writer) sweep() { w.SweepExcept(w.manifest.Files(w.dir)) }

// Files names the files in dir that a manifest lists, and the recent journals of this format.
func (m *Manifest) Files(dir string) []string {
	keep := slices.Concat(namesOf(m.Sources), m.tombstones)
	if m.Version != FormatVersion {
		return keep
	}
	for _, name := range filesWithSuffix(dir, journalSuffix) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Size() > 0 && time.Since(info.ModTime()) < journalLife {
			keep = append(keep, name)
		}
	}
	return keep
}

// DataFiles names every catalog and segment in the directory.
func (w *Writer) DataFiles() []string { return filesWithSuffix(w.dir, catalogSuffix, segmentSuffix) }

// SweepExcept deletes every segment, catalog, journal and scratch file but those named.
func (w *Writer) SweepExcept(keep []string) { w.delete(filesWithSuffix(w.dir, allSuffixes()...), keep) }

// delete deletes the named files that are not to be kept. One that cannot be deleted now, as on
// Windows while a search has it open, waits for the next sweep.
func (w *Writer) delete(names, keep []string) {
	slices.Sort(keep)
	for _, name := range names {
		if _, kept := slices.BinarySearch(keep, name); !kept && isOurs(name, allSuffixes()...) {
			_ = os.Remove(filepath.Join(w.dir, name))
		}
	}
}
