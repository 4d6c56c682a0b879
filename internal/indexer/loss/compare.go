package loss

import (
	"slices"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/source"
)

const (
	templateSample = 128 // texts, from which a source's template is learnt
	templateShare  = 8   // a phrase in one text of so many is the template's
	smallEdit      = 6   // the phrases that two words make
	paragraph      = 40  // the phrases that twenty words make
	shingleLength  = 4   // words in a row, which two texts seldom share by chance
)

// A set holds the hashes of runs of words, sorted.
type set []source.Word

// A text is a page's content, in the forms in which it is compared.
type text struct {
	title    string
	wording  set // words and pairs of words, without those that a server fills in, such as numbers
	literal  set // the same with them
	shingles set
}

func newText(address string, d *doc.Document) *text {
	words := source.AppendContent(nil, d)
	t := &text{title: d.Title, literal: runs(words, 1, 2), shingles: runs(words, shingleLength)}
	t.wording = runs(source.Wording(address, words), 1, 2)
	return t
}

func (t *text) sharesTitle(other *text) bool { return t.title != "" && t.title == other.title }

// A comparer compares the texts of one source. It leaves aside their template, which outlives anything.
type comparer struct {
	load     func(doc.ID) *doc.Document
	template func() set
	showing  map[uint64]int // how many pages had each wording, by its digest
}

func newComparer(before []*source.Page, load func(doc.ID) *doc.Document) *comparer {
	c := &comparer{load: load, showing: map[uint64]int{}}
	for _, page := range before {
		if page.HasText() && !page.Details().Digest.IsZero() {
			c.showing[page.Details().Digest.Wording]++
		}
	}
	c.template = sync.OnceValue(func() set { return c.findTemplate(before) })
	return c
}

func (c *comparer) text(address string, id doc.ID) *text {
	if id == (doc.ID{}) {
		return &text{}
	}
	return newText(address, c.load(id))
}

func (c *comparer) findTemplate(before []*source.Page) (template set) {
	seen := map[doc.ID]bool{{}: true}
	var pages []*source.Page
	for _, page := range before {
		if id := oldestText(page).Text(); !seen[id] {
			seen[id], pages = true, append(pages, page)
		}
	}
	sampled, counts := min(len(pages), templateSample), map[source.Word]int{}
	for i := range sampled {
		page := pages[i*len(pages)/sampled]
		t := c.text(page.URL, oldestText(page))
		for _, run := range asSet(slices.Concat(t.wording, t.literal, t.shingles)) {
			counts[run]++
			if counts[run] == max(2, sampled/templateShare) {
				template = append(template, run)
			}
		}
	}
	return asSet(template)
}

// isOwn reports whether a title has a word that is not the template's.
func (c *comparer) isOwn(title string) bool {
	return len(runs(source.AppendWords(nil, title), 1).without(c.template())) > 0
}

// retained returns the share of a text that another still has, from 0 to 1.
func (c *comparer) retained(was, is *text) float64 {
	share := c.retainedWording(was, is)
	// Numbers may change without loss, but they may not go.
	had, has := len(was.literal.without(c.template())), len(is.literal.without(c.template()))
	if had-has > paragraph {
		return min(share, float64(has)/float64(had))
	}
	return share
}

func (c *comparer) retainedWording(was, is *text) float64 {
	whole := was.wording.shareIn(is.wording)
	own := was.wording.without(c.template())
	isSmallEdit := len(was.wording.without(is.wording)) <= smallEdit && (whole >= unrelatedBelow || was.sharesTitle(is))
	switch {
	case len(was.wording) == 0 && len(is.wording) > 0, len(is.literal) == 0:
		return was.literal.shareIn(is.literal)
	case isSmallEdit:
		return 1
	case was.title != is.title && len(own.without(is.wording)) > max(paragraph, len(own)/10):
		// One page of a site shows no template, which may then be most of what a notice retains.
		return min(own.shareIn(is.wording), unrelatedBelow)
	case len(own) > smallEdit:
		return own.shareIn(is.wording)
	}
	// Only its numbers set it apart from other pages.
	return min(whole, was.literal.without(c.template()).shareIn(is.literal))
}

// runs returns the set of a text's runs of words of some lengths.
func runs(words []source.Word, lengths ...int) set {
	const oddMixer = 0x9E3779B97F4A7C15
	all := make(set, 0, len(words)*len(lengths))
	for _, length := range lengths {
		for i := range len(words) - length + 1 {
			var hash source.Word
			for _, word := range words[i : i+length] {
				hash = (hash>>23 ^ hash ^ word) * oddMixer
			}
			all = append(all, hash)
		}
	}
	return asSet(all)
}

func asSet(hashes set) set {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func (s set) without(other set) set {
	return slices.DeleteFunc(slices.Clone(s), func(hash source.Word) bool {
		_, found := slices.BinarySearch(other, hash)
		return found
	})
}

// shareIn returns the share of a set that another has too. All of an empty set is in any.
func (s set) shareIn(other set) float64 {
	return 1 - float64(len(s.without(other)))/float64(max(len(s), 1))
}
