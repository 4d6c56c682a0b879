package folder

import (
	"strings"

	"websearch/internal/source"
)

// A census says what has become of the last run's entries.
type census struct {
	lost []*source.Page // their files are gone

	// By folder, whether there is below it:
	survives map[string]bool // the file of such an entry
	lostText map[string]bool // a lost entry that had text
	hasText  map[string]bool // some file with text now
	hasFile  map[string]bool // some file that is found by its name now
}

func hasAnyText(page *source.Page) bool { return page.HasText() || page.HasEarlier() }

func isEntry(page *source.Page) bool { return page.ByName || hasAnyText(page) }

// isEmpty allows for a stray file in a mount point, unless such files are all that the folder had.
func (c *census) isEmpty(dir string) bool {
	return !c.hasText[dir] && (c.lostText[dir] || !c.hasFile[dir])
}

// countMet counts the last run's pages whose files are in a folder. If those are all of them, none is lost.
func (f *folder) countMet(d *directory) {
	met := 0
	for _, page := range d.pages {
		if page == nil {
			continue
		}
		if previous := d.previous.At(page.URL); previous != nil && previous.Inside == "" {
			met += 1 + len(f.heldBefore[page.URL])
		}
	}
	f.met.Add(int64(met))
}

func (f *folder) takeCensus() *census {
	c := &census{survives: map[string]bool{}, lostText: map[string]bool{}, hasText: map[string]bool{}, hasFile: map[string]bool{}}
	if int(f.met.Load()) == len(f.session.Previous) {
		return c
	}
	present := f.byPath()
	for _, page := range f.session.Previous {
		relative, _ := f.fileOf(page)
		switch now := present[relative]; {
		case !isEntry(page):
		case now == nil && f.stillWanted(page, present):
			c.lost = append(c.lost, page)
			if hasAnyText(page) {
				markAbove(c.lostText, relative)
			}
		case now != nil && (hasAnyText(page) || now.Size == page.Size && now.Date == page.Date):
			markAbove(c.survives, relative)
		}
	}
	for _, page := range f.pages {
		if relative, _ := f.fileOf(page); hasAnyText(page) {
			markAbove(c.hasText, relative)
		} else if page.ByName {
			markAbove(c.hasFile, relative)
		}
	}
	return c
}

// byPath returns this run's pages of files and folders.
func (f *folder) byPath() map[string]*source.Page {
	pages := make(map[string]*source.Page, len(f.pages))
	for _, page := range f.pages {
		if relative, _ := f.fileOf(page); page.Inside == "" {
			pages[relative] = page
		}
	}
	return pages
}

func markAbove(marks map[string]bool, relative string) {
	for dir := relative; dir != ""; {
		if dir = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1]; marks[dir] {
			return
		}
		marks[dir] = true
	}
}

// stillWanted reports whether a page of the last run passes this run's options and rules.
func (f *folder) stillWanted(page *source.Page, present map[string]*source.Page) bool {
	relative, ok := f.fileOf(page)
	for dir := range above(relative) {
		if skipped := present[dir]; skipped != nil && skipped.State == source.Skipped {
			return false
		}
	}
	return ok && f.globs.Excluded(relative) == "" && f.globs.NotIncluded(relative) == ""
}

// closedPage reports a folder that could not be listed.
func (f *folder) closedPage(dir string, err error) *source.Page {
	page := &source.Page{URL: f.url(dir), Reason: withoutPath(err).Error()}
	page.State, page.Cause = source.Outcome(err)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed[dir] = true
	return page
}

// keepClosed keeps the pages in the folders that could not be listed, if the options still want them.
func (f *folder) keepClosed() {
	if len(f.closed) == 0 {
		return
	}
	for _, page := range f.session.Previous {
		relative, _ := f.fileOf(page)
		for dir := range above(relative) {
			if f.closed[dir] && f.stillWanted(page, nil) {
				f.pages = append(f.pages, page)
				break
			}
		}
	}
}
