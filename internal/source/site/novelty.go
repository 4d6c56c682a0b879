package site

import "websearch/internal/source"

// many is how often a wording or a text comes before it is taken for a server's template.
const many = 100

// A novelty knows what the pages of a crawl have said.
type novelty struct {
	gists    map[uint64]bool
	wordings map[uint64]int  // how many gists have each
	steady   map[uint64]bool // by wording: a page kept its codes when it was asked for again
	gistNow  func(address string) uint64
}

func newNovelty(gistNow func(address string) uint64) *novelty {
	return &novelty{gists: map[uint64]bool{}, wordings: map[uint64]int{}, steady: map[uint64]bool{}, gistNow: gistNow}
}

// isNew takes in a page, and reports whether it says what no other has. Pages that differ only in
// their codes may be a list of parts or commits, or one page with the id of each request. Once
// there are many, asking for one of them again tells which.
func (v *novelty) isNew(page *source.Page) bool {
	if v.gists[page.Gist] {
		return false
	}
	wording := source.WordingOf(page.Gist)
	v.gists[page.Gist] = true
	if v.wordings[wording]++; v.wordings[wording] == many {
		v.steady[wording] = v.gistNow(page.URL) == page.Gist
	}
	return v.wordings[wording] == 1 || v.steady[wording]
}
