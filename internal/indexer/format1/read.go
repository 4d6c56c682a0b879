package format1

import (
	"context"
	"slices"
	"strings"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/parallel"
	"websearch/internal/source"
)

// Contents is all that could be read of a source.
type Contents struct {
	source.Result                // with the pages in URL order
	Lost          []*source.Page // those among them whose text was damaged; they have none now
	CatalogLost   bool           // so only the pages that had a text of their own are known
}

// Read passes each of a source's documents to the session's Save, as a folder or a site would.
// No page names a reader, so a refresh will read every original again.
func (s *Source) Read(ctx context.Context, dir string, session source.Session) (*Contents, error) {
	contents, err := s.list(dir)
	if err != nil {
		return nil, err
	}
	wanted := waitingPages{byText: map[doc.ID][]*source.Page{}}
	for _, page := range contents.Pages {
		if page.Text != (doc.ID{}) {
			wanted.byText[page.Text] = append(wanted.byText[page.Text], page)
		}
	}
	total := len(wanted.byText)
	err = parallel.Each(ctx, len(s.Segments), func(i int) error {
		segment, err := readChecked(dir, s.Segments[i].Name)
		if err != nil {
			return err
		}
		for t := range texts(segment, s.Segments[i].Pages) {
			copies, left := wanted.take(t.id)
			if copies == nil {
				continue
			}
			if err := session.Save(copies[0], t.document(copies[0].URL)); err != nil {
				return err
			}
			for _, page := range copies {
				page.Text = copies[0].Text
			}
			session.Progress(total-left, total)
		}
		return nil
	})
	for _, page := range contents.Pages {
		if _, missing := wanted.byText[page.Text]; missing {
			page.Text, contents.Lost = doc.ID{}, append(contents.Lost, page)
		}
	}
	return contents, err
}

// list returns the pages from the catalog or, if that is damaged, from the segments.
func (s *Source) list(dir string) (*Contents, error) {
	file, err := readChecked(dir, s.Catalog.Name)
	if err != nil {
		return nil, err
	}
	head, pages, whole := readCatalog(file)
	var listed []*source.Page
	if !whole { // its pages may be garbled, and come after those that the segments vouch for
		pages = slices.DeleteFunc(pages, func(page *source.Page) bool { return page.Text == doc.ID{} })
		for _, segment := range s.Segments {
			if file, err = readChecked(dir, segment.Name); err != nil {
				return nil, err
			}
			if !s.sharesSegments {
				listed = append(listed, livePages(file, segment.Deleted)...)
			}
		}
		pages = slices.Concat(listed, slices.DeleteFunc(pages, isGarbled(listed)))
	}
	slices.SortStableFunc(pages, func(a, b *source.Page) int { return strings.Compare(a.URL, b.URL) })
	pages = slices.CompactFunc(pages, func(a, b *source.Page) bool { return a.URL == b.URL })
	return &Contents{Result: source.Result{Pages: pages, Notes: head.Notes, Scope: head.Scope}, CatalogLost: !whole}, nil
}

// isGarbled tells a page of a damaged catalog whose text the segments have at an address of the same length.
func isGarbled(listed []*source.Page) func(*source.Page) bool {
	lengths := map[doc.ID]int{}
	for _, page := range listed {
		lengths[page.Text] = len(page.URL)
	}
	return func(page *source.Page) bool { return lengths[page.Text] == len(page.URL) }
}

// waitingPages are those whose text has not been found yet.
type waitingPages struct {
	mu     sync.Mutex
	byText map[doc.ID][]*source.Page
}

// take removes the pages that wait for a text, and says how many texts are still missing.
func (w *waitingPages) take(id doc.ID) (pages []*source.Page, left int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	pages = w.byText[id]
	delete(w.byText, id)
	return pages, len(w.byText)
}
