package folder

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/format"
	"websearch/internal/source"
)

// Enters reports whether a walk lists the folder at a path relative to the source's root.
func Enters(globs source.Globs, relative string) bool {
	_, reason := leftOut(globs, strings.TrimSuffix(clean(relative), "/")+"/")
	return clean(relative) == "" || reason == ""
}

// leftOut returns why nothing at or below a path is read, or no reason.
func leftOut(globs source.Globs, relative string) (source.Cause, string) {
	if strings.HasPrefix(relative, ".") || strings.Contains(relative, "/.") {
		return source.HiddenName, "its name begins with a dot"
	}
	return source.ByOption, globs.Excluded(relative)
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

// outermost cleans paths, which leaves none with a slash at its end, and drops those that lie below another.
func outermost(paths []string) []string {
	given := map[string]bool{}
	for _, relative := range paths {
		given[clean(relative)] = true
	}
	var kept []string
	for relative := range given {
		if !slices.ContainsFunc(slices.Collect(above(relative)), func(dir string) bool { return given[clean(dir)] }) {
			kept = append(kept, relative)
		}
	}
	slices.Sort(kept)
	return kept
}

func (f *folder) walkPaths(ctx context.Context, paths []string) error {
	for _, relative := range paths {
		if relative == "" {
			return f.walk(ctx, "", "")
		}
		trail, reached := f.trailTo(relative)
		info, err := os.Lstat(f.path(relative))
		switch {
		case !reached || errors.Is(err, fs.ErrNotExist):
		case err != nil:
			f.markClosed(relative, err)
		default:
			if err := f.visit(ctx, relative, info.Mode().Type(), trail); err != nil {
				return err
			}
		}
	}
	return nil
}

// trailTo returns the trail of a path, and whether a walk from the root would reach it.
func (f *folder) trailTo(relative string) (trail string, reached bool) {
	for dir := range above(relative) {
		if info, err := os.Lstat(f.path(dir)); dir != "" && (err == nil && !info.IsDir() || !Enters(f.globs, dir)) {
			return "", false
		}
		trail += f.step(dir)
	}
	return trail, true
}

// walk lists a folder. The trail is that of the folder around it.
func (f *folder) walk(ctx context.Context, dir, trail string) error {
	entries, err := os.ReadDir(f.path(dir))
	if err != nil && dir == "" {
		return withoutPath(err)
	} else if err != nil {
		f.markClosed(dir, err)
		return nil
	}
	trail += f.step(dir)
	for _, entry := range entries {
		if err := f.visit(ctx, dir+entry.Name(), entry.Type(), trail); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (f *folder) visit(ctx context.Context, relative string, mode fs.FileMode, trail string) error {
	if mode.IsDir() {
		relative += "/"
	}
	if cause, reason := leftOut(f.globs, relative); reason != "" {
		f.skip(relative, cause, reason)
	} else if mode.IsDir() {
		return f.walk(ctx, relative, trail)
	} else {
		f.addFile(relative, mode, trail)
	}
	return nil
}

func (f *folder) skip(relative string, cause source.Cause, reason string) {
	f.pages = append(f.pages, &source.Page{URL: f.url(relative), State: source.Skipped, Cause: cause, Reason: reason})
}

// markClosed reports a path that could not be looked into.
func (f *folder) markClosed(relative string, err error) {
	failed := &source.Page{URL: f.url(relative), Reason: withoutPath(err).Error()}
	failed.State, failed.Cause = source.Outcome(err)
	if previous := f.session.Previous[failed.URL]; previous != nil {
		failed.Text, failed.Links, failed.Names = previous.Text, previous.Links, previous.Names
	}
	f.pages = append(f.pages, failed)
	f.closed[clean(relative)] = true
}

// keepClosed keeps the pages that are behind what could not be looked into, if the options still want them.
func (f *folder) keepClosed() {
	if len(f.closed) == 0 {
		return
	}
	for _, page := range f.session.Previous {
		relative, _ := f.fileOf(page)
		isBehind := page.Inside != "" && f.closed[relative]
		for dir := range above(relative) {
			isBehind = isBehind || f.closed[clean(dir)]
		}
		if isBehind && f.stillWanted(page) {
			f.pages = append(f.pages, page)
		}
	}
}

// stillWanted reports whether a page of the last run passes this run's options.
func (f *folder) stillWanted(page *source.Page) bool {
	relative, ok := f.fileOf(page)
	_, reason := leftOut(f.globs, relative)
	return ok && reason == "" && f.globs.NotIncluded(relative) == ""
}

func (f *folder) describe(relative string) format.File {
	return format.File{Name: relative, AnyText: f.named || f.globs.Included(relative)}
}

func (f *folder) addFile(relative string, mode fs.FileMode, trail string) {
	isLink, target := mode&fs.ModeSymlink != 0, ""
	if isLink {
		var reason string
		if target, reason = f.follow(f.path(relative)); reason != "" {
			f.skip(relative, source.NotAFile, "a link that "+reason)
			return
		}
	} else if !mode.IsRegular() {
		f.skip(relative, source.NotAFile, "not a regular file")
		return
	}
	if reason := f.globs.NotIncluded(relative); reason != "" {
		f.skip(relative, source.ByOption, reason)
		return
	}
	reader, readable := format.ReaderOf(f.describe(relative))
	switch {
	case !readable:
		f.files = append(f.files, &file{relative: relative, trail: trail})
	case isLink && f.standsFor(target, reader):
		f.pages = append(f.pages, &source.Page{URL: f.url(relative), State: source.Redirected, Target: f.url(target)})
	default:
		f.files = append(f.files, &file{relative: relative, reader: reader, trail: trail})
	}
}

// standsFor reports whether a file is read under its own name, in place of a link that has this reader.
func (f *folder) standsFor(relative, reader string) bool {
	own, _ := format.ReaderOf(f.describe(relative))
	return (own == reader || format.HasKnownName(f.url(relative))) && f.globs.NotIncluded(relative) == ""
}

// follow returns the file that an absolute path ends up at, or why it must not be read.
func (f *folder) follow(name string) (relative, reason string) {
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", "is broken"
	}
	relative, err = filepath.Rel(f.realRoot, resolved)
	if err != nil || !filepath.IsLocal(relative) {
		return "", "leads out of the folder"
	}
	relative = filepath.ToSlash(relative)
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return "", "leads to " + relative + ", which is not a file"
	}
	if _, reason := leftOut(f.globs, relative); reason != "" {
		return "", "leads to a file that is left out"
	}
	return relative, ""
}
