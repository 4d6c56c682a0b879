package folder

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/source"
)

// readContents reads a file that is open, and returns its own document. Without one, the file's page
// says why. Only a failure to save, or the end of ctx, is an error.
func (f *folder) readContents(ctx context.Context, file *file, body *io.SectionReader) (*doc.Document, error) {
	page := file.page
	contents, err := f.session.ReadFile(ctx, page, f.describeFile(file), body, f.heldBefore[page.URL])
	if err != nil {
		return nil, err
	}
	file.inside, file.unreached, file.listed = contents.Members, contents.Unreached, true
	if file.converter != nil && gaveNoText(contents) {
		return f.convert(ctx, file, body)
	}
	if contents.Err != nil {
		f.fail(page, contents.Err)
		page.ByName = page.Cause != source.Deleted
		return nil, nil
	}
	if contents.TryAgain {
		page.Stamp = 0
	}
	if contents.Doc == nil && !strings.EqualFold(path.Ext(file.relative), ".zip") { // a mailbox is no result beside its messages
		page.ByName = false
	}
	return contents.Doc, nil
}

// addArchived adds the pages that are inside the folder's files.
func (f *folder) addArchived(ctx context.Context) error {
	if err := f.readUncovered(ctx); err != nil {
		return err
	}
	for _, file := range f.files {
		switch {
		case file.unchanged:
			f.pages = append(f.pages, f.heldBefore[file.page.URL]...)
		case file.listed || file.page.State == source.Failed:
			f.pages = append(f.pages, f.withEarlier(file)...)
		}
	}
	return nil
}

// readUncovered reads again each web archive that has a page which gave way to another copy, and is now wanted.
func (f *folder) readUncovered(ctx context.Context) error {
	archives := map[string]*file{}
	repeated := map[string]bool{}
	for _, file := range f.files {
		if !format.IsWebArchive(format.File{Name: file.relative}) {
			continue
		}
		archives[file.page.URL] = file
		for _, page := range file.inside {
			repeated[page.URL] = repeated[page.URL] || page.RepeatsUnknown()
		}
	}
	var again []*file
	for _, archive := range archives {
		if archive.unchanged && f.isUncovered(archive.page, archives, repeated) {
			again = append(again, archive)
		}
	}
	for _, archive := range again {
		archive.unchanged, archive.page.Edit().Covered = false, nil
		if err := f.read(ctx, archive); err != nil {
			return err
		}
	}
	return nil
}

// isUncovered reports whether an archive has a page that gave way to a better copy which may be
// gone, or whose URL a later archive says has gone back to an earlier text.
func (f *folder) isUncovered(archive *source.Page, archives map[string]*file, repeated map[string]bool) bool {
	for _, address := range archive.Details().Covered {
		better := f.session.Previous.At(address)
		if better == nil || repeated[address] {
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
	if !slices.ContainsFunc(pages, func(page *source.Page) bool {
		return page.Inside != "" && !strings.HasPrefix(page.URL, page.Inside+"/")
	}) {
		return pages
	}
	source.ResolveRepeats(pages)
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
	addresses = append(addresses, archive.Details().Covered...)
	slices.Sort(addresses)
	changed := *archive
	changed.Edit().Covered = slices.Compact(addresses)
	return &changed
}
