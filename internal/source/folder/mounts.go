package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/source"
)

// Deleting files leaves their folder in place, while unmounting a disk uncovers another folder of
// the same name. To tell the two apart, a file's Trail has a step for each folder
// from the root down, which is a slash, the folder's identity, and this mark if it is a mount point.
const mountMark = "*"

// step returns a folder's part of a trail.
func step(realPath string) string {
	identity, isMount := identify(realPath)
	if isMount {
		identity += mountMark
	}
	return "/" + identity
}

// keepUnmounted keeps the pages of each folder that has lost them all with its disk. For the root
// that is an error.
func (f *folder) keepUnmounted() error {
	c := f.takeCensus()
	verdicts, kept, archives := map[string]bool{}, map[string]int{}, map[string]bool{}
	for _, page := range c.lost {
		relative, _ := f.fileOf(page)
		file := cmp.Or(f.session.Previous.At(page.Inside), page)
		dirs := slices.Collect(above(relative))
		steps := stepsOf(file, len(dirs))
		for depth, dir := range dirs {
			if _, known := verdicts[dir]; !known {
				verdicts[dir] = !c.survives[dir] && f.isUnmounted(dir, steps[depth], f.isRefreshed(dir) && c.isEmpty(dir))
			}
			if verdicts[dir] {
				f.pages = append(f.pages, page)
				if file != page && !archives[file.URL] {
					f.pages, archives[file.URL] = append(f.pages, withoutStamp(file)), true
				}
				kept[dir]++
				break
			}
		}
	}
	remedy := "if its files are really gone, run `webSearch index --accept-losses " + f.root + "`"
	if kept[""] > 0 {
		return errors.New("the folder is empty, as if its disk were not mounted; " + remedy)
	}
	for _, dir := range slices.Sorted(maps.Keys(kept)) {
		f.notes = append(f.notes, fmt.Sprintf("%s is empty, as if its disk were not mounted, so its pages (%d) are kept; %s",
			f.path(dir), kept[dir], remedy))
	}
	return nil
}

// stepsOf returns the steps that led to a file in the last run. Those that are not known are empty.
func stepsOf(file *source.Page, count int) []string {
	steps := make([]string, count)
	copy(steps, strings.Split(file.Trail, "/")[1:])
	return steps
}

// withoutStamp returns a file's page such that the file will be read again.
func withoutStamp(file *source.Page) *source.Page {
	page := *file
	page.Stamp = 0
	return &page
}

// isUnmounted judges a folder in which no earlier page is left, by the step that it was before.
func (f *folder) isUnmounted(dir, before string, isEmpty bool) bool {
	name := f.path(dir)
	realPath, err := filepath.EvalSymlinks(name)
	if link, linkErr := os.Lstat(name); linkErr == nil && link.Mode()&fs.ModeSymlink != 0 && dir != "" {
		if err != nil || !f.options.FollowLinks { // a link that is no longer followed is no loss
			return f.options.FollowLinks
		}
	}
	now := strings.TrimPrefix(step(realPath), "/")
	if strings.HasSuffix(before, mountMark) && !strings.HasSuffix(now, mountMark) {
		return true
	}
	info, err := os.Stat(name)
	return isEmpty && err == nil && info.IsDir() && (dir == "" || now != before)
}
