package folder

import (
	"context"
	"os"
	"slices"

	"websearch/internal/format"
	"websearch/internal/source"
)

// addArchived adds the pages that are inside the folder's archives.
func (f *folder) addArchived(ctx context.Context) error {
	archives := map[string]*file{}
	for _, file := range f.files {
		if file.page != nil && format.IsArchive(f.describe(file.relative)) {
			archives[file.page.URL] = file
		}
	}
	if len(archives) == 0 {
		return nil
	}
	var again []*file
	for _, archive := range archives {
		if archive.unchanged && f.isUncovered(archive.page, archives) {
			again = append(again, archive)
		}
	}
	for _, archive := range again {
		archive.unchanged, archive.page.Covered = false, nil
		if info, err := os.Stat(f.path(archive.relative)); err != nil {
			f.fail(archive.page, err)
		} else if err := f.read(ctx, archive, info); err != nil {
			return err
		}
	}
	for _, archive := range archives {
		f.pages = append(f.pages, archive.inside...)
	}
	for _, page := range f.session.Previous {
		archive := archives[page.Inside]
		if archive == nil {
			continue
		}
		if archive.unchanged || archive.page.State == source.Failed && !archive.withdrawn {
			f.pages = append(f.pages, page)
		}
	}
	return nil
}

// isUncovered reports whether an archive has a page that gave way to a better copy, which may be gone.
func (f *folder) isUncovered(archive *source.Page, archives map[string]*file) bool {
	for _, address := range archive.Covered {
		better := f.session.Previous[address]
		if better == nil {
			return true
		}
		if holder := archives[better.Inside]; better.Inside != "" && (holder == nil || !holder.unchanged) {
			return true
		}
	}
	return false
}

// oneForEachURL keeps the best copy of each URL. An archive's Covered lists those of its pages that gave way.
func oneForEachURL(pages []*source.Page) []*source.Page {
	if !slices.ContainsFunc(pages, func(page *source.Page) bool { return page.Inside != "" }) {
		return pages
	}
	place := make(map[string]int, len(pages))
	covered := map[string][]string{}
	kept := pages[:0]
	for _, page := range pages {
		i, seen := place[page.URL]
		if !seen {
			place[page.URL], kept = len(kept), append(kept, page)
			continue
		}
		if page.Outranks(kept[i]) || !kept[i].Outranks(page) && page.Inside > kept[i].Inside {
			page, kept[i] = kept[i], page
		}
		if page.Inside != "" && page.Inside != kept[i].Inside {
			covered[page.Inside] = append(covered[page.Inside], page.URL)
		}
	}
	for archiveURL, addresses := range covered {
		if i, ok := place[archiveURL]; ok {
			kept[i] = withCovered(kept[i], addresses)
		}
	}
	return kept
}

func withCovered(archive *source.Page, addresses []string) *source.Page {
	addresses = append(addresses, archive.Covered...)
	slices.Sort(addresses)
	changed := *archive
	changed.Covered = slices.Compact(addresses)
	return &changed
}
