package indexer

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/parallel"
	"websearch/internal/source"
)

// How a page is indexed depends on its kin, and on the pages that link to any of them. Pages are
// kin if they have one text, if their URLs are spellings of one address, or if one redirects to the
// other or calls it canonical. So a few changes can be worked out from a small part of a large
// source, by the same code that works out the whole.

const (
	// mostPasses bounds the search for kin, which a long chain of redirects would draw out.
	mostPasses = 8
	// scanStride is how many pages one core goes through at a time.
	scanStride = 4096
)

// A family is a set of pages that holds the kin of each, once it has been gathered.
type family struct {
	addresses map[string]bool // by addressKey
	texts     map[doc.ID]bool
}

// addressKey is the same for all the spellings that targetsByURL takes for one address.
func addressKey(address string) string {
	for strings.IndexByte(address, '%') >= 0 || strings.IndexByte(address, '?') >= 0 {
		loose := looseURL(address)
		if loose == address {
			break
		}
		address = loose
	}
	for strings.HasSuffix(address, folderPage) {
		address = strings.TrimSuffix(address, folderPage)
	}
	return address
}

func (f *family) size() int { return len(f.addresses) + len(f.texts) }

func (f *family) add(page *source.Page) {
	f.addresses[addressKey(page.URL)] = true
	if page.Target != "" {
		f.addresses[addressKey(page.Target)] = true
	}
	if page.HasText() {
		f.texts[page.Text] = true
	}
}

func (f *family) addLinksOf(page *source.Page) {
	for address, text := range page.Links.All() {
		if len(text) > 0 {
			f.addresses[addressKey(string(address))] = true
		}
	}
}

func (f *family) has(page *source.Page) bool {
	return f.texts[page.Text] || f.addresses[addressKey(page.URL)] || page.Target != "" && f.addresses[addressKey(page.Target)]
}

func (f *family) isLinkedFrom(page *source.Page) bool {
	for address, text := range page.Links.All() {
		isPlain := bytes.IndexByte(address, '%') < 0 && bytes.IndexByte(address, '?') < 0 && !bytes.HasSuffix(address, []byte(folderPage))
		if len(text) > 0 && (isPlain && f.addresses[string(address)] || !isPlain && f.addresses[addressKey(string(address))]) {
			return true
		}
	}
	return false
}

// gather adds the kin of all that the family has, and returns its pages. It reports false if it gave up.
func (f *family) gather(pages []*source.Page) ([]*source.Page, bool) {
	for range mostPasses {
		size, members := f.size(), filter(pages, f.has)
		for _, page := range members {
			f.add(page)
		}
		if f.size() == size {
			return members, true
		}
	}
	return nil, false
}

// filter returns the pages that pass a test, in their order.
func filter(pages []*source.Page, passes func(*source.Page) bool) []*source.Page {
	parts := slices.Collect(slices.Chunk(pages, scanStride))
	_ = parallel.Each(context.Background(), len(parts), func(i int) error { // which cannot fail
		var passed []*source.Page
		for _, page := range parts[i] {
			if passes(page) {
				passed = append(passed, page)
			}
		}
		parts[i] = passed
		return nil
	})
	return slices.Concat(parts...)
}

// nearby returns the pages that some changes may affect, with those at some further URLs, and a
// longer list that has all that those depend on. It reports false if the whole source must do.
func nearby(pages []*source.Page, changes []change, further []string) (affected, needed []*source.Page, ok bool) {
	f := &family{map[string]bool{}, map[doc.ID]bool{}}
	var versions []*source.Page
	for _, c := range changes {
		versions = append(versions, c.before, c.after)
	}
	versions = slices.DeleteFunc(versions, func(page *source.Page) bool { return page == nil })
	for _, page := range versions {
		f.add(page)
	}
	kin, ok := f.gather(pages) // whose links may have begun or ceased to count
	if !ok {
		return nil, nil, false
	}
	for _, page := range slices.Concat(versions, kin) {
		f.addLinksOf(page)
	}
	for _, address := range further {
		f.addresses[addressKey(address)] = true
	}
	if affected, ok = f.gather(pages); !ok {
		return nil, nil, false
	}
	for _, page := range filter(pages, f.isLinkedFrom) {
		f.add(page)
	}
	needed, ok = f.gather(pages)
	return affected, needed, ok
}
