package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"websearch/internal/format"
	"websearch/internal/source"
)

// visitLink handles a symbolic link. One to a file that is read anyway is another name for that file.
func (f *folder) visitLink(d *directory, e entry) {
	resolved, err := filepath.EvalSymlinks(filepath.Join(d.realPath, e.Name()))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	isDir := err == nil && info.IsDir()
	relative := e.relative
	if isDir {
		relative += "/"
	}
	if cause, reason := f.leftOut(d, relative); reason != "" {
		d.skip(e.url, cause, reason)
		return
	}
	target, isInside := f.within(resolved)
	if isDir {
		target += "/"
	}
	refusal := ""
	switch {
	case err != nil:
		refusal = "is broken"
	case isInside && f.globs.Excluded(target) != "":
		refusal = "leads to something that is left out"
	case isDir && isAtOrAbove(resolved, d.realPath), isDir && isAtOrAbove(resolved, f.realRoot):
		refusal = "leads to a folder above it"
	case isInside && !f.isHiddenOrExcluded(target) && isDir:
		refusal = "leads to " + target + ", which goes by that name"
	case isInside && !f.isHiddenOrExcluded(target):
		f.visitAlias(d, e, target)
	case !f.options.FollowLinks && isInside:
		refusal = "leads to something hidden; --follow-links would follow it"
	case !f.options.FollowLinks:
		refusal = "leads out of the folder; --follow-links would follow it"
	case isDir:
		link := d.child(e.Name())
		link.realPath = resolved
		d.links = append(d.links, link)
	default:
		f.visitFile(d, e)
	}
	if refusal != "" {
		d.skip(e.url, source.NotAFile, "a link that "+refusal)
	}
}

// visitAlias handles a link to a file of the source. It is read itself only if its name finds a reader, and the file's does not.
func (f *folder) visitAlias(d *directory, e entry, target string) {
	reader, readable := format.ReaderOf(f.describe(e.relative))
	own, _ := format.ReaderOf(f.describe(target))
	isWanted := f.globs.NotIncluded(e.relative) == "" && f.globs.NotIncluded(target) == ""
	if readable && isWanted && (own == reader || format.HasKnownName(f.url(target))) {
		d.pages = append(d.pages, &source.Page{URL: e.url, State: source.Redirected, Target: f.url(target)})
	} else {
		f.visitFile(d, e)
	}
}

// within returns the path from the root to a resolved one, and whether that is inside the source.
func (f *folder) within(resolved string) (relative string, isInside bool) {
	relative, err := filepath.Rel(f.realRoot, resolved)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func isAtOrAbove(dir, other string) bool {
	const separator = string(filepath.Separator)
	return strings.HasPrefix(other+separator, strings.TrimSuffix(dir, separator)+separator)
}

// claim returns why a folder is not to be walked by this path, if another has led to it already.
func (f *folder) claim(d *directory) (reason string) {
	if !f.options.FollowLinks {
		return ""
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if first, taken := f.claimed[d.realPath]; taken {
		return "it is the same folder as " + first
	}
	f.claimed[d.realPath] = d.relative
	return ""
}

// fileAt returns the path of the source's own file that an absolute path ends up at.
func (f *folder) fileAt(name string) (relative string, ok bool) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", false
	}
	info, err := os.Stat(resolved)
	relative, isInside := f.within(resolved)
	if !isInside && f.options.FollowLinks { // it goes by the path through the link
		relative, err = filepath.Rel(f.root, name)
		relative, isInside = filepath.ToSlash(relative), filepath.IsLocal(relative)
	}
	return relative, err == nil && info != nil && info.Mode().IsRegular() && isInside && !f.isHiddenOrExcluded(relative)
}
