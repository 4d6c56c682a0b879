package folder

import (
	"path"
	"strings"

	"websearch/internal/source"
)

// indexMarker is in the folder of every index.
const indexMarker = "websearch.lock"

// leftOut returns why nothing at or below a path in a directory is read, or no reason.
func (f *folder) leftOut(d *directory, relative string) (source.Cause, string) {
	if f.named {
		return source.Other, ""
	}
	name := relative[len(d.relative):]
	if strings.HasPrefix(name, ".") && !d.isMailFolder(name) {
		return source.HiddenName, "its name begins with a dot"
	}
	if reason := f.globs.Excluded(relative); reason != "" {
		return source.ByOption, reason
	}
	if f.skipsGenerated {
		if d.isMailHousekeeping(name) {
			return source.Generated, housekeeping
		}
		if reason := d.generatedEntry(name); reason != "" {
			return source.Generated, reason
		}
	}
	return source.Ignored, d.ignores.reason(relative)
}

// enter returns why a folder is not read, now that it has been listed. Otherwise it takes up the folder's rules.
func (f *folder) enter(d *directory) (source.Cause, string) {
	switch {
	case f.named:
		return source.Other, ""
	case d.has(indexMarker):
		return source.Index, "it is an index of webSearch"
	case f.options.NoIgnore:
		return source.Other, ""
	case d.parent == nil: // whoever names such a folder wants all that is in it
		f.skipsGenerated = d.generatedFolder() == "" && d.partsMadeBy() == nil
	case f.skipsGenerated:
		if reason := d.generatedFolder(); reason != "" {
			return source.Generated, reason
		}
	}
	d.generatedParts = d.partsMadeBy()
	d.readIgnoreFile()
	return source.Other, ""
}

// isHiddenOrExcluded is the part of leftOut that needs no look at the disk.
func (f *folder) isHiddenOrExcluded(relative string) bool {
	return strings.HasPrefix(relative, ".") || strings.Contains(relative, "/.") || f.globs.Excluded(relative) != ""
}

// SetsRules reports whether a file or folder of this name may decide what is read of the folder that it is in.
func SetsRules(name string) bool { return name == ignoreFile || name == indexMarker || isMarker(name) }

// Affected returns the path at or below which pages may differ, after a change to a file or folder.
// Both paths are relative to the source's root.
func Affected(changed string, options source.Options) string {
	if options.FollowLinks { // only a whole walk can tell by which path a folder goes
		return ""
	}
	dir, name := path.Split(clean(changed))
	if SetsRules(name) {
		return clean(dir)
	}
	name, _ = cutPlaceholder(name)
	return dir + name
}
