package folder

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"websearch/internal/source"
	"websearch/internal/weburl"
)

// A directory is a folder that the walk has come to.
type directory struct {
	parent   *directory // nil for the root
	relative string
	url      string
	realPath string       // absolute, with symbolic links resolved
	previous source.Pages // the last run's at and below its URL, which are quicker to search than all

	handle  *os.File      // while its files are looked at
	entries []fs.DirEntry // until its subfolders have been walked
	trail   string
	ignores *ignores
	mail    mailStore

	generatedParts func(name string) string // see partsMadeBy

	// What it gave. Its pages are in URL order, with a nil in the place of each subfolder's.
	pages      []*source.Page
	subfolders []*directory
	links      []*directory // to folders, which are walked last
	files      []*file
	notes      []string
}

func (f *folder) rootDirectory() *directory {
	return &directory{url: f.rootURL, realPath: f.realRoot, previous: f.session.Previous.WithPrefix(f.rootURL)}
}

func (d *directory) child(name string) *directory {
	address := d.url + escapeName(name) + "/"
	return &directory{
		parent: d, relative: d.relative + name + "/", url: address, previous: d.previous.WithPrefix(address),
		realPath: filepath.Join(d.realPath, name), trail: d.trail, ignores: d.ignores,
	}
}

// escapeName is weburl.EscapePath for a part of a path, which leaves most names as they are.
func escapeName(name string) string {
	for i := range len(name) {
		if c := name[i]; (c|0x20 < 'a' || c|0x20 > 'z') && (c < '-' || c > '9') && c != '_' {
			return weburl.EscapePath("/" + name)[1:]
		}
	}
	return name
}

// open lists a folder. The caller closes its handle.
func (d *directory) open() (err error) {
	if d.handle, err = openDirectory(d.realPath); err != nil {
		return err
	}
	if d.entries, err = d.handle.ReadDir(-1); err != nil {
		d.handle.Close()
	}
	d.mail = mailStoreOf(d.entries)
	return err
}

// has reports whether a listed folder has an entry with one of these names.
func (d *directory) has(names ...string) bool {
	return d != nil && slices.ContainsFunc(d.entries, func(entry fs.DirEntry) bool { return slices.Contains(names, entry.Name()) })
}

func (d *directory) name() string {
	if d.relative == "" {
		return filepath.Base(d.realPath)
	}
	return path.Base(d.relative)
}

// walkAll finds the pages of the paths that are to be refreshed, and the files among them that must be read.
func (f *folder) walkAll(ctx context.Context) error {
	root := f.rootDirectory()
	if err := root.open(); err != nil {
		return withoutPath(err)
	}
	f.walkOpen(ctx, root)
	// A folder goes by the first path that leads to it, so its own comes before any link's.
	for links := f.collect(root); len(links) > 0; {
		slices.SortFunc(links, func(a, b *directory) int {
			return cmp.Or(depth(a.relative)-depth(b.relative), strings.Compare(a.url, b.url))
		})
		var further []*directory
		for _, link := range links {
			f.walk(ctx, link)
			further = append(further, f.collect(link)...)
		}
		links = further
	}
	return ctx.Err()
}

func depth(relative string) int { return strings.Count(relative, "/") }

func (f *folder) walk(ctx context.Context, d *directory) {
	if ctx.Err() != nil {
		return
	}
	if reason := f.claim(d); reason != "" {
		d.skip(d.url, source.NotAFile, reason)
	} else if err := d.open(); err != nil {
		d.pages = append(d.pages, f.closedPage(d.relative, err))
	} else {
		f.walkOpen(ctx, d)
	}
}

// walkOpen goes through a folder, and gives its subfolders to any core that is free.
func (f *folder) walkOpen(ctx context.Context, d *directory) {
	if cause, reason := f.enter(d); reason != "" {
		d.skip(d.url, cause, reason)
	} else {
		f.visitEntries(d)
	}
	d.handle.Close()
	f.countMet(d)
	var others sync.WaitGroup
	for _, subfolder := range d.subfolders {
		select {
		case f.busyCores <- struct{}{}:
			others.Go(func() {
				f.walk(ctx, subfolder)
				<-f.busyCores
			})
		default:
			f.walk(ctx, subfolder)
		}
	}
	others.Wait()
	if len(d.links) == 0 {
		d.entries = nil
	}
}

func (f *folder) visitEntries(d *directory) {
	d.trail += step(d.realPath)
	entries := make([]entry, 0, len(d.entries))
	for _, listed := range d.entries {
		if e := d.entryOf(listed); f.isWanted(e.relative, listed.IsDir()) {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(strings.Compare(a.url[len(d.url):], b.url[len(d.url):]), strings.Compare(b.Name(), a.Name()))
	})
	entries = withoutNeedlessPlaceholders(entries)
	d.pages = make([]*source.Page, 0, len(entries))
	for _, e := range entries {
		f.visit(d, e)
	}
}

// An entry is a file, folder or link in a directory.
type entry struct {
	fs.DirEntry
	relative, url string // which end in a slash if it is a folder
	inCloud       bool   // it is a placeholder, and the path is that of the file which it stands for
}

func (d *directory) entryOf(listed fs.DirEntry) entry {
	name, inCloud := cutPlaceholder(listed.Name())
	if listed.IsDir() {
		name, inCloud = listed.Name()+"/", false
	}
	return entry{DirEntry: listed, relative: d.relative + name, url: d.url + escapeName(name), inCloud: inCloud}
}

func (f *folder) visit(d *directory, e entry) {
	if e.Type()&fs.ModeSymlink != 0 && !f.named {
		f.visitLink(d, e)
	} else if cause, reason := f.leftOut(d, e.relative); reason != "" {
		d.skip(e.url, cause, reason)
	} else if e.IsDir() {
		d.pages, d.subfolders = append(d.pages, nil), append(d.subfolders, d.child(e.Name()))
	} else {
		f.visitFile(d, e)
	}
}

func (d *directory) skip(address string, cause source.Cause, reason string) {
	d.pages = append(d.pages, &source.Page{URL: address, State: source.Skipped, Cause: cause, Reason: reason})
}

// collect takes over what a walk gave, and returns the links that it has left to be followed.
func (f *folder) collect(d *directory) (links []*directory) {
	f.files, f.notes = append(f.files, d.files...), append(f.notes, d.notes...)
	links, subfolders := d.links, d.subfolders
	for _, page := range d.pages {
		if page != nil {
			f.pages = append(f.pages, page)
		} else {
			links, subfolders = append(links, f.collect(subfolders[0])...), subfolders[1:]
		}
	}
	d.pages, d.files = nil, nil
	return links
}

// isWanted reports whether a path is to be refreshed, or is a folder on the way to one that is.
func (f *folder) isWanted(relative string, isDir bool) bool {
	return f.isRefreshed(relative) || isDir && f.onTheWay[relative]
}

func (f *folder) isRefreshed(relative string) bool {
	if f.paths[""] || f.paths[strings.TrimSuffix(relative, "/")] {
		return true
	}
	for dir := range above(relative) {
		if f.paths[strings.TrimSuffix(dir, "/")] {
			return true
		}
	}
	return false
}

func clean(relative string) string { return path.Clean("/" + filepath.ToSlash(relative))[1:] }

// above yields the folders that hold a path, from the root down.
func above(relative string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := range len(relative) {
			if (end == 0 || relative[end-1] == '/') && !yield(relative[:end]) {
				return
			}
		}
	}
}

// Folders calls visit with each folder that a walk of root goes through, at or below a path. It
// lists a folder after that call, so a watch that visit sets misses nothing. An error of visit ends it.
func Folders(root string, options source.Options, below string, visit func(relative string) error) error {
	f, err := newFolder(root, options, source.Session{}, []string{below})
	if err != nil {
		return err
	}
	for queue := []*directory{f.rootDirectory()}; len(queue) > 0; queue = queue[1:] {
		d := queue[0]
		if f.claim(d) != "" || !f.mayEnter(d) {
			continue
		}
		if f.isRefreshed(d.relative) {
			if err := visit(d.relative); err != nil {
				return err
			}
		}
		listed, _ := os.ReadDir(d.realPath) // a refresh reports what cannot be listed
		for _, listed := range listed {
			mayBeFolder := listed.IsDir() || f.options.FollowLinks && listed.Type()&fs.ModeSymlink != 0
			if mayBeFolder && f.isWanted(d.relative+listed.Name()+"/", true) {
				f.visit(d, d.entryOf(listed))
			}
		}
		queue = append(append(queue, d.subfolders...), d.links...)
	}
	return nil
}

func (f *folder) mayEnter(d *directory) bool {
	if d.open() != nil {
		return false
	}
	defer d.handle.Close()
	_, reason := f.enter(d)
	return reason == ""
}
