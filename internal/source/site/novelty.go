package site

import "websearch/internal/source"

// many is how often a wording or a text comes before it is taken for a server's template.
const many = 100

// A novelty knows what the pages of a crawl have said.
type novelty struct {
	digests   map[source.Digest]bool
	wordings  map[uint64]int  // how many digests have each
	steady    map[uint64]bool // by wording: a page kept its codes when it was asked for again
	digestNow func(address string) source.Digest
}

func newNovelty(digestNow func(address string) source.Digest) *novelty {
	return &novelty{digests: map[source.Digest]bool{}, wordings: map[uint64]int{}, steady: map[uint64]bool{}, digestNow: digestNow}
}

// isNew takes in a page, and reports whether it says what no other has. Pages that differ only in
// their codes may be a list of parts or commits, or one page with the id of each request. Once
// there are many, asking for one of them again tells which.
func (v *novelty) isNew(page *source.Page) bool {
	if v.digests[page.Details().Digest] {
		return false
	}
	wording := page.Details().Digest.Wording
	v.digests[page.Details().Digest] = true
	v.wordings[wording]++
	if v.wordings[wording] == many {
		v.steady[wording] = v.digestNow(page.URL) == page.Details().Digest
	}
	return v.wordings[wording] == 1 || v.steady[wording]
}
