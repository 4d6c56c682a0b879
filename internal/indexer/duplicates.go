package indexer

import (
	"websearch/internal/doc"
	"websearch/internal/source"
)

// originals returns, for each page, the number of the page that its text is indexed under, or
// -1 if it has no text. Among identical pages that is the one which they call canonical, or else
// the one with the shortest URL. The pages are in URL order.
func originals(pages []*source.Page) []int32 {
	canonical := make([]bool, len(pages))
	for _, page := range pages {
		if page.Target == "" || !page.HasText() {
			continue
		}
		if target := follow(pages, page.Target); target >= 0 && pages[target].Text == page.Text {
			canonical[target] = true
		}
	}
	best := map[doc.ID]int32{}
	for i, page := range pages {
		if !page.HasText() {
			continue
		}
		j, seen := best[page.Text]
		if !seen || canonical[i] && !canonical[j] || canonical[i] == canonical[j] && len(page.URL) < len(pages[j].URL) {
			best[page.Text] = int32(i)
		}
	}
	best[doc.ID{}] = -1
	numbers := make([]int32, len(pages))
	for i, page := range pages {
		numbers[i] = best[page.Text]
	}
	return numbers
}

// longestChain bounds the redirects that follow goes through, which may form a loop.
const longestChain = 20

// follow returns the number of the page that a URL ends up at, or -1.
func follow(pages []*source.Page, address string) int {
	for range longestChain {
		i := find(pages, address)
		if i < 0 || pages[i].State != source.Redirected {
			return i
		}
		address = pages[i].Target
	}
	return -1
}

func countDistinct(original []int32) (count int) {
	for i, o := range original {
		if o == int32(i) {
			count++
		}
	}
	return count
}
