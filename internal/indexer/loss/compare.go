package loss

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"websearch/internal/doc"
	"websearch/internal/parallel"
	"websearch/internal/source"
)

const (
	templateSample = 128 // pages, from which a source's common phrases are learnt
	templateShare  = 8   // a phrase on one page in so many is common
	survivingShare = 3   // a text lives on if one in so many of its own phrases does
	fewOwnPhrases  = 6   // what two words make; so few may all change in one small edit

	mostPassages = 32 // of a text, that are looked for at other URLs
)

// A likeness says how a page's new text stands to its old one.
type likeness uint8

const (
	unrelated likeness = iota
	related
	// alike is for a page that had next to nothing of its own, and still has what it shared with
	// others. That is an edit, unless it now says the same as they do.
	alike
)

// A comparer compares the texts of one source. It leaves aside what many of its pages say, since a
// notice may come in the site's own template.
type comparer struct {
	load func(doc.ID) (*doc.Document, error)
	// common returns the words, pairs of words and passages that are on many of the old pages.
	common func() (map[source.Word]bool, error)
}

func newComparer(before []*source.Page, load func(doc.ID) (*doc.Document, error)) *comparer {
	c := &comparer{load: load}
	c.common = sync.OnceValues(func() (map[source.Word]bool, error) { return c.findCommon(before) })
	return c
}

func (c *comparer) findCommon(before []*source.Page) (map[source.Word]bool, error) {
	var pages []*source.Page
	seen := map[doc.ID]bool{}
	for _, page := range before {
		if page.HasText() && !seen[page.Text.Text()] {
			seen[page.Text.Text()], pages = true, append(pages, page)
		}
	}
	sampled, counts := min(len(pages), templateSample), map[source.Word]int{}
	for i := range sampled {
		page := pages[i*len(pages)/sampled]
		d, err := c.load(page.Text)
		if err != nil {
			return nil, err
		}
		words := allWords(d)
		found := append(passages(words), phrases(words)...)
		for _, phrase := range asSet(append(found, phrases(source.Wording(page.URL, words))...)) {
			counts[phrase]++
		}
	}
	common := map[source.Word]bool{}
	for phrase, count := range counts {
		if count >= max(2, sampled/templateShare) {
			common[phrase] = true
		}
	}
	return common, nil
}

// compare sets the likeness of each change.
func (c *comparer) compare(ctx context.Context, changes []*change) error {
	return parallel.Each(ctx, len(changes), func(i int) (err error) {
		changes[i].likeness, err = c.likeness(changes[i].old, changes[i].end)
		return err
	})
}

func (c *comparer) likeness(old, now *source.Page) (likeness, error) {
	if !now.HasText() {
		return unrelated, nil
	}
	if now.Text.Text() == old.Text.Text() {
		return related, nil
	}
	common, err := c.common()
	if err != nil {
		return unrelated, err
	}
	was, err := c.load(old.Text)
	if err != nil || len(was.Blocks) == 0 { // a dead bookmark's title is no copy to lose
		return related, err
	}
	is, err := c.load(now.Text)
	if err != nil {
		return unrelated, err
	}
	return likenessOf(old.URL, was, is, common), nil
}

func likenessOf(address string, was, is *doc.Document, common map[source.Word]bool) likeness {
	wording := func(words []source.Word) []source.Word { return phrases(source.Wording(address, words)) }
	had, has := wording(contentWords(was)), wording(allWords(is))
	own := without(slices.Clone(had), common)
	// A notice may keep the page's title, so that counts only if there is little else.
	title := wording(source.AppendWords(nil, was.Title))
	if body := slices.DeleteFunc(slices.Clone(own), func(p source.Word) bool { return holds(title, p) }); len(body) > fewOwnPhrases {
		own = body
	}
	switch {
	case len(own) == 0 && slices.Equal(had, wording(contentWords(is))):
		return related
	case len(own) == 0: // only its numbers and its address set it apart
		if marks := without(phrases(contentWords(was)), common); len(marks) > 0 {
			return likenessByMarks(marks, was, withoutEcho(is, address), common)
		}
	case survivingShare*shared(own, has) >= len(own):
		return related
	}
	// The template's frame alone may be a third of a page, and outlives anything. An edit spares nearly all of it.
	template := slices.DeleteFunc(slices.Clone(had), func(p source.Word) bool { return !common[p] })
	keepsTemplate := survivingShare*(len(template)-shared(template, has)) <= len(template)
	if len(own) <= fewOwnPhrases && survivingShare*shared(had, has) >= len(had) && keepsTemplate {
		return alike
	}
	return unrelated
}

// likenessByMarks asks that most of a page's marks stay. A notice may keep its title and headings,
// so if it had marks below those, they decide.
func likenessByMarks(marks []source.Word, was, is *doc.Document, common map[source.Word]bool) likeness {
	kept := shared(marks, phrases(allWords(is)))
	stay := 2*kept > len(marks)
	if below := without(bodyPhrases(was), common); len(below) > 0 {
		stay = 2*kept >= len(marks) && shared(below, bodyPhrases(is)) > 0
	}
	if stay {
		return related
	}
	return unrelated
}

// findIn marks as moved the changes that have half or more of their passages in some pages.
func (c *comparer) findIn(ctx context.Context, changes []*change, pages []*source.Page) error {
	if len(changes) == 0 || len(pages) == 0 {
		return nil
	}
	common, err := c.common()
	if err != nil {
		return err
	}
	wanted := make([][]source.Word, len(changes))
	err = parallel.Each(ctx, len(changes), func(i int) error {
		d, err := c.load(changes[i].old.Text)
		if err == nil {
			own := without(passages(contentWords(d)), common)
			wanted[i] = slices.Clone(own[:min(len(own), mostPassages)]) // in the order of hashes, so a fair sample
		}
		return err
	})
	if err != nil {
		return err
	}
	all := asSet(slices.Concat(wanted...))
	found := make([]atomic.Bool, len(all))
	err = parallel.Each(ctx, len(pages), func(i int) error {
		d, err := c.load(pages[i].Text)
		if err != nil {
			return err
		}
		for _, passage := range passages(allWords(d)) {
			if at, isWanted := slices.BinarySearch(all, passage); isWanted {
				found[at].Store(true)
			}
		}
		return nil
	})
	for i, own := range wanted {
		count := 0
		for _, passage := range own {
			if at, _ := slices.BinarySearch(all, passage); found[at].Load() {
				count++
			}
		}
		changes[i].moved = count > 0 && 2*count >= len(own)
	}
	return err
}
