package indexer

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"websearch/internal/source"
)

// sortByURL is quick for a folder's pages, which come in order but for those inside its files.
func sortByURL(pages source.Pages) {
	end := min(1, len(pages))
	for end < len(pages) && pages[end-1].URL <= pages[end].URL {
		end++
	}
	rest := slices.SortedFunc(slices.Values(pages[end:]), source.ByURL)
	for len(rest) > 0 { // from the last down, each moves up the pages that belong after it
		last := rest[len(rest)-1]
		at, _ := pages[:end].Search(last.URL)
		copy(pages[at+len(rest):], pages[at:end])
		pages[at+len(rest)-1] = last
		end, rest = at, rest[:len(rest)-1]
	}
}

// find returns the number of the page at a URL, or -1.
func find(pages source.Pages, address string) int {
	if i, found := pages.Search(address); found {
		return i
	}
	return -1
}

// replace returns a new list in URL order, without the pages at the keys of dropped, and with those
// added. It copies the runs between, and does not look at them.
func replace[T any](pages source.Pages, dropped map[string]T, added []*source.Page) []*source.Page {
	changes := make(map[string]*source.Page, len(dropped)+len(added))
	for address := range dropped {
		changes[address] = nil
	}
	for _, page := range added {
		changes[page.URL] = page
	}
	result := make([]*source.Page, 0, len(pages)+len(added))
	for _, address := range slices.Sorted(maps.Keys(changes)) {
		i, found := pages.Search(address)
		if result = append(result, pages[:i]...); found {
			i++
		}
		if pages = pages[i:]; changes[address] != nil {
			result = append(result, changes[address])
		}
	}
	return append(result, pages...)
}

// A change is a URL whose page differs between two runs. One of the two is nil if it came or went.
type change struct{ before, after *source.Page }

func (c change) url() string { return cmp.Or(c.after, c.before).URL }

// isRemoval reports whether a text, or a file's name, is no longer to be found at the URL.
func (c change) isRemoval() bool {
	if c.before == nil {
		return false
	}
	after := cmp.Or(c.after, &source.Page{})
	earlierBefore, earlierAfter := c.before.Details().Earlier, after.Details().Earlier
	return c.before.HasText() && !after.HasText() && earlierAfter != c.before.Text ||
		c.before.HasEarlier() && earlierAfter != earlierBefore && after.Text != earlierBefore ||
		c.before.ByName && !after.ByName
}

func (c change) losesText() bool { return c.before.HasText() && !c.after.HasText() }

// differences compares two lists of pages in URL order.
func differences(before, after []*source.Page) (changes []change) {
	for len(before) > 0 || len(after) > 0 {
		var c change
		switch {
		case len(before) > 0 && len(after) > 0 && (before[0] == after[0] || samePage(before[0], after[0])):
			before, after = before[1:], after[1:]
			continue
		case len(after) == 0 || len(before) > 0 && before[0].URL < after[0].URL:
			c.before, before = before[0], before[1:]
		case len(before) == 0 || after[0].URL < before[0].URL:
			c.after, after = after[0], after[1:]
		default:
			c, before, after = change{before[0], after[0]}, before[1:], after[1:]
		}
		changes = append(changes, c)
	}
	return changes
}

func samePage(a, b *source.Page) bool {
	var first, second [256]byte
	return a.URL == b.URL && bytes.Equal(appendPage(first[:0], a), appendPage(second[:0], b))
}
