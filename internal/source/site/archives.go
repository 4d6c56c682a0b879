package site

import (
	"context"
	"sync"

	"websearch/internal/source"
	"websearch/internal/source/remote"
)

// archives holds the pages inside a site's archives, by the URL of the file.
type archives struct {
	before map[string][]*source.Page // in the index

	mu   sync.Mutex
	read map[string][]*source.Page // in this crawl
}

func newArchives(previous source.Pages) *archives {
	return &archives{before: source.ByFile(previous), read: map[string][]*source.Page{}}
}

// readArchive saves the pages inside a file, and returns the file's own page. That is not saved,
// so an interrupted crawl reads the file again.
func (s *site) readArchive(ctx context.Context, got remote.Reading) *source.Page {
	address := got.Page.URL
	contents, err := s.session.ReadFile(ctx, got.Page, got.File, got.Archive, s.archives.before[address])
	if err != nil {
		s.stop(err)
	}
	s.archives.mu.Lock()
	defer s.archives.mu.Unlock()
	s.archives.read[address] = contents.Members
	if contents.Err != nil {
		return remote.Failure(address, source.Damaged, contents.Err.Error())
	}
	return got.Page
}

// inside returns the pages that a file holds now.
func (a *archives) inside(file *source.Page) []*source.Page {
	if pages, ok := a.read[file.URL]; ok {
		return pages
	}
	switch pages := a.before[file.URL]; {
	case file.Cause == source.ByOption:
		left := make([]*source.Page, len(pages))
		for i, page := range pages {
			left[i] = page.Without(file.State, file.Cause, file.Reason)
		}
		return left
	case file.State == source.Fetched && !file.HasText(), remote.IsPassing(file):
		return pages
	}
	return nil
}

// unpack adds what the archives among some pages hold, keeping the best copy of each URL.
func (a *archives) unpack(pages []*source.Page) []*source.Page {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.before)+len(a.read) == 0 {
		return pages
	}
	places := make(map[string]int, len(pages))
	for i, page := range pages {
		places[page.URL] = i
	}
	var inner []*source.Page
	for _, file := range pages {
		inner = append(inner, a.inside(file)...)
	}
	for _, page := range inner {
		if i, taken := places[page.URL]; !taken {
			places[page.URL], pages = len(pages), append(pages, page)
		} else if page.Outranks(pages[i]) {
			pages[i] = page
		}
	}
	return pages
}
