package source

import (
	"slices"
	"sort"
	"strings"
)

// Pages is a list of pages in URL order, with one for each URL.
type Pages []*Page

// ByURL is the order of Pages.
func ByURL(a, b *Page) int { return strings.Compare(a.URL, b.URL) }

// Search returns where the page at a URL is, or would be.
func (p Pages) Search(address string) (i int, found bool) {
	return slices.BinarySearchFunc(p, address, func(page *Page, address string) int { return strings.Compare(page.URL, address) })
}

// At returns the page at a URL, or nil.
func (p Pages) At(address string) *Page {
	if i, found := p.Search(address); found {
		return p[i]
	}
	return nil
}

// WithPrefix returns the pages whose URLs have a prefix.
func (p Pages) WithPrefix(prefix string) Pages {
	start, _ := p.Search(prefix)
	rest := p[start:]
	count := sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].URL, prefix) })
	return rest[:count:count]
}
