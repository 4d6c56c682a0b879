package watch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"websearch/internal/format"
	"websearch/internal/indexer"
	"websearch/internal/source"
	"websearch/internal/source/folder"
)

// mostPaths bounds the list of changes. Beyond it the whole folder is gone through.
const mostPaths = 10_000

// A tree gathers the paths that change below a source. The system watches one folder at a time,
// so the tree follows subfolders as they come and go.
type tree struct {
	changed chan struct{} // holds a signal when there are paths to take

	location string
	place    place
	options  source.Options
	globs    source.Globs
	mounts   []string // at or below the top
	notifier *fsnotify.Watcher
	watched  map[string]bool
	running  sync.WaitGroup

	mu      sync.Mutex
	paths   map[string]bool
	resized map[string]bool // files that are not read, whose sizes and dates can wait
	failed  error
}

// A place is where a source's location leads. It is zero while nothing is there.
type place struct {
	top  string // the folder, with symbolic links resolved
	file string // the name of a source that is one file
	info fs.FileInfo
}

func placeOf(location string) (p place) {
	resolved, err := filepath.EvalSymlinks(location)
	if err != nil {
		return place{}
	}
	if info, err := os.Stat(resolved); err == nil && !info.IsDir() {
		resolved, p.file = filepath.Dir(resolved), filepath.Base(resolved)
	}
	if p.info, err = os.Stat(resolved); err != nil {
		return place{}
	}
	p.top = resolved
	return p
}

// openTree returns once every folder is watched, so a refresh that follows misses nothing.
func openTree(spec indexer.Spec) *tree {
	t := &tree{
		changed: make(chan struct{}, 1), location: spec.Location, place: placeOf(spec.Location),
		options: spec.Options, globs: spec.Options.Globs(),
		watched: map[string]bool{}, paths: map[string]bool{}, resized: map[string]bool{},
	}
	if t.place.top == "" {
		return t
	}
	t.mounts = t.mountPoints()
	if runtime.GOOS != "linux" {
		t.failed = errNoWatches
		return t
	}
	if t.notifier, t.failed = fsnotify.NewWatcher(); t.failed != nil {
		return t
	}
	// The notifier may hold its lock while it sends an error, so errors have a goroutine of their own.
	t.running.Go(func() {
		for range t.notifier.Errors { // events were dropped
			t.note(wholeFolder)
		}
	})
	t.add(wholeFolder)
	t.running.Go(func() {
		for event := range t.notifier.Events {
			t.handle(event)
		}
	})
	return t
}

func (t *tree) close() {
	if t.notifier != nil {
		_ = t.notifier.Close()
	}
	t.running.Wait()
}

// isReplaced reports whether the source has come, gone or been swapped, or a disk in it has.
func (t *tree) isReplaced() bool {
	if t.isFileDeleted() {
		return false
	}
	now := placeOf(t.location)
	if now.top != t.place.top || now.file != t.place.file || now.top != "" && !os.SameFile(now.info, t.place.info) {
		return true
	}
	// A folder that is deleted and made again may have the same identity, but has lost its watch.
	return errors.Is(t.trouble(), errTopGone) || now.top != "" && !slices.Equal(t.mountPoints(), t.mounts)
}

// isFileDeleted reports whether a source that is one file has gone, while its folder has not.
func (t *tree) isFileDeleted() bool {
	if _, err := os.Stat(t.location); t.place.file == "" || !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	info, err := os.Stat(t.place.top)
	return err == nil && os.SameFile(info, t.place.info) && !errors.Is(t.trouble(), errTopGone)
}

var (
	errTopGone = errors.New("the folder was moved or deleted")

	// On Windows, a watch on a folder stops the one above it from being renamed. On macOS and the
	// BSDs, it takes a descriptor for every file. So only Linux sets watches, and the others poll.
	errNoWatches = errors.New("this system's watches are not used")
)

// trouble returns why changes are no longer reported, or nil.
func (t *tree) trouble() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failed
}

// giveUp hands every watch back, since other programs need them too.
func (t *tree) giveUp(cause error) {
	if errors.Is(cause, syscall.ENOSPC) {
		cause = errors.New("it has run out of watches; see fs.inotify.max_user_watches")
	}
	t.mu.Lock()
	if t.failed == nil {
		t.failed = cause
	}
	t.mu.Unlock()
	if t.notifier != nil {
		_ = t.notifier.Close()
	}
}

func (t *tree) relative(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, t.place.top)), "/")
}

// add watches a folder and those below it, as far as a refresh would go. That leaves out the
// index's own, or each refresh would bring on the next.
func (t *tree) add(below string) {
	watch := func(relative string) error {
		path := filepath.Join(t.place.top, relative)
		err := t.notifier.Add(path)
		if err == nil {
			t.watched[path] = true
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) { // its parent reports when those change
			t.giveUp(err)
			return err
		}
		return nil
	}
	// A refresh reports a folder that cannot be read.
	if t.place.file != "" {
		_ = watch(wholeFolder)
	} else {
		_ = folder.Folders(t.place.top, t.options, below, watch)
	}
}

func (t *tree) handle(event fsnotify.Event) {
	path := filepath.Clean(event.Name)
	relative := t.relative(path)
	switch {
	case path == t.place.top && event.Has(fsnotify.Rename|fsnotify.Remove):
		t.giveUp(errTopGone)
		return
	case t.place.file != "":
		if relative == t.place.file {
			t.note(wholeFolder)
		}
		return
	case event.Op == fsnotify.Write && !t.isRead(relative):
		t.noteResized(relative)
		return
	case event.Has(fsnotify.Rename) && t.watched[path]:
		t.forget(path)
	case event.Has(fsnotify.Remove):
		delete(t.watched, path)
	case event.Has(fsnotify.Create), event.Has(fsnotify.Chmod) && !t.watched[path]:
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			t.add(relative)
		}
	}
	if folder.SetsRules(filepath.Base(path)) { // folders beside it may no longer be left out
		t.add(filepath.Dir(relative))
	}
	t.note(relative)
}

// isRead reports whether a file's contents matter. A busy log or database must not keep the index busy.
func (t *tree) isRead(relative string) bool {
	_, readable := format.ReaderOf(format.File{Name: relative, AnyText: t.globs.Included(relative)})
	name := filepath.Base(relative)
	return folder.SetsRules(name) || readable && !strings.HasPrefix(name, ".") && t.globs.Excluded(relative) == ""
}

// forget drops the watches on a folder that has moved, which would go on reporting its old paths.
func (t *tree) forget(moved string) {
	for path := range t.watched {
		if path == moved || strings.HasPrefix(path, moved+string(filepath.Separator)) {
			_ = t.notifier.Remove(path) // it may have gone already
			delete(t.watched, path)
		}
	}
}

func (t *tree) note(relative string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.paths) >= mostPaths {
		relative = wholeFolder
	}
	t.paths[relative] = true
	t.wake()
}

func (t *tree) noteResized(relative string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.resized) < mostPaths && !strings.HasPrefix(filepath.Base(relative), ".") {
		t.resized[relative] = true
	}
}

// takeResized returns the files that are not read, and have been written to since the last call.
func (t *tree) takeResized() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer clear(t.resized)
	return slices.Collect(maps.Keys(t.resized))
}

func (t *tree) wake() {
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// take returns the paths that have changed since the last call. It is never nil.
func (t *tree) take() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer clear(t.paths)
	return slices.AppendSeq([]string{}, maps.Keys(t.paths))
}
