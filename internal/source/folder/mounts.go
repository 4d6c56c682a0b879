package folder

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/source"
)

// Deleting files leaves their folder in place, while unmounting a disk uncovers another folder of
// the same name. To tell the two apart, a file's Trail has a step for each folder
// from the root down, which is a slash, the folder's identity, and this mark if it is a mount point.
const mountMark = "*"

// step returns a folder's part of a trail.
func (f *folder) step(dir string) string {
	name := filepath.Join(f.realRoot, filepath.FromSlash(dir))
	identity, isMount := identify(name)
	if isMount {
		identity += mountMark
	}
	return "/" + identity
}

// A census says what has become of the last run's pages that had text.
type census struct {
	lost     []*source.Page  // their files are gone
	survives map[string]bool // by folder: the file of such a page is still below it
	hasText  map[string]bool // by folder: some file below it has text now
}

// keepUnmounted keeps the pages of each folder that has lost them all with its disk. For the root
// that is an error. The paths are those that were walked.
func (f *folder) keepUnmounted(paths []string) error {
	c := f.takeCensus()
	verdicts, kept, archives := map[string]bool{}, map[string]int{}, map[string]bool{}
	for _, page := range c.lost {
		relative, _ := f.fileOf(page)
		file := cmp.Or(f.session.Previous[page.Inside], page)
		dirs, walked := slices.Collect(above(relative)), false
		steps := stepsOf(file, len(dirs))
		for depth, dir := range dirs {
			_, isGiven := slices.BinarySearch(paths, clean(dir))
			walked = walked || isGiven
			if _, known := verdicts[dir]; !known {
				verdicts[dir] = !c.survives[dir] && f.isUnmounted(dir, steps[depth], walked && !c.hasText[dir])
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
	now := strings.TrimPrefix(f.step(dir), "/")
	if strings.HasSuffix(before, mountMark) && !strings.HasSuffix(now, mountMark) {
		return true
	}
	info, err := os.Stat(f.path(dir))
	return isEmpty && err == nil && info.IsDir() && (dir == "" || now != before)
}

func (f *folder) takeCensus() census {
	c := census{survives: map[string]bool{}, hasText: map[string]bool{}}
	if len(f.session.Previous) == 0 {
		return c
	}
	present := make(map[string]bool, len(f.pages))
	for _, page := range f.pages {
		present[page.URL] = present[page.URL] || page.Inside == ""
	}
	var surviving []*source.Page
	for _, page := range f.session.Previous {
		if page.Text == (doc.ID{}) {
			continue
		}
		if relative, _ := f.fileOf(page); present[f.url(relative)] {
			surviving = append(surviving, page)
		} else if f.stillWanted(page) {
			c.lost = append(c.lost, page)
		}
	}
	if len(c.lost) > 0 {
		f.markFolders(c.survives, surviving)
		f.markFolders(c.hasText, f.pages)
	}
	return c
}

// markFolders marks every folder above a page that has text.
func (f *folder) markFolders(marks map[string]bool, pages []*source.Page) {
	for _, page := range pages {
		if relative, ok := f.fileOf(page); ok && page.Text != (doc.ID{}) {
			for dir := range above(relative) {
				marks[dir] = true
			}
		}
	}
}
