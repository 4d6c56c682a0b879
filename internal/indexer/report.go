package indexer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"websearch/internal/source"
)

// A Report says what a run did.
type Report struct {
	Tally
	Pages                   int // that can now be found
	Added, Changed, Removed int
	Unerased                bool // the index still holds words of a removed page, until a job erases them
	Erased                  bool // the source could not be refreshed, but Job.Erase was carried out
	Notes                   []string
	Repair                  *Repair // nil unless the source was damaged
}

// HasChanges reports whether a search could tell that the run took place.
func (r *Report) HasChanges() bool { return r.Added+r.Changed+r.Removed > 0 }

// A Tally sorts the pages of a source that are not results of their own.
type Tally struct {
	Skipped    []Skips // those that cannot be found; the commonest first
	NotRead    []Skips // the files that were skipped, and are found by their names; likewise
	Duplicates int     // pages that an identical one stands for
	Failed     []*source.Page
	ByName     int            // files with no text, which are found by their names
	Unread     map[string]int // files of a type that is not read, by extension in lower case
	Earlier    []*source.Page // those that have an earlier copy
}

// Skips are the pages that were left out for one cause.
type Skips struct {
	Cause   source.Cause
	Count   int
	Example string // a URL
}

// AllSkipped counts the pages that were skipped for any cause, and cannot be found.
func (t *Tally) AllSkipped() (count int) {
	for _, skips := range t.Skipped {
		count += skips.Count
	}
	return count
}

// Tally goes through the pages of a source, of which found are results of their own.
func (c *Catalog) Tally(found int) Tally {
	archives := map[string]bool{}
	for _, page := range c.Pages {
		if page.Inside != "" {
			archives[page.Inside] = true
		}
	}
	t := Tally{Duplicates: -found, Unread: map[string]int{}}
	for _, page := range c.Pages {
		if page.State == source.Failed {
			t.Failed = append(t.Failed, page)
		}
		if isFoundByName(page) {
			t.ByName++
		}
		if page.ByName && page.Cause == source.UnknownType {
			t.Unread[extensionOf(page.URL)]++
		}
		if page.HasEarlier() {
			t.Earlier = append(t.Earlier, page)
		}
		switch {
		case page.HasText():
			t.Duplicates++
		case page.Cause == source.Unlinked:
		case page.State == source.Skipped:
			t.skip(page, page.Cause)
		case page.State == source.Fetched && !archives[page.URL]:
			t.skip(page, source.NoText)
		}
	}
	slices.SortFunc(t.Skipped, commonestFirst)
	slices.SortFunc(t.NotRead, commonestFirst)
	return t
}

func commonestFirst(a, b Skips) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Cause, b.Cause)) }

// WithoutText returns Skipped and NotRead as one list.
func (t *Tally) WithoutText() []Skips {
	all := slices.Clone(t.Skipped)
	for _, skips := range t.NotRead {
		all = addSkips(all, skips)
	}
	slices.SortFunc(all, commonestFirst)
	return all
}

// extensionOf returns an extension with its dot, or "" if what follows the last dot is more likely words.
func extensionOf(address string) string {
	const longest = len(".properties")
	extension := path.Ext(address)
	if len(extension) > longest || len(extension) == 1 || strings.Contains(extension, "%") {
		return ""
	}
	return strings.ToLower(extension)
}

func (t *Tally) skip(page *source.Page, cause source.Cause) {
	skips := Skips{Cause: cause, Count: 1, Example: page.URL}
	if isFoundByName(page) {
		t.NotRead = addSkips(t.NotRead, skips)
	} else {
		t.Skipped = addSkips(t.Skipped, skips)
	}
}

func addSkips(list []Skips, more Skips) []Skips {
	i := slices.IndexFunc(list, func(s Skips) bool { return s.Cause == more.Cause })
	if i < 0 {
		return append(list, more)
	}
	list[i].Count += more.Count
	return list
}

// finish fills in what the source has come to. What has been read again is no longer lost.
func (r *Report) finish(found int, catalog *Catalog) {
	r.Pages, r.Notes, r.Tally = found, catalog.Notes, catalog.Tally(found)
	r.Unerased = catalog.Unerased
	if r.Repair != nil {
		r.Repair = &Repair{SetAside: r.Repair.SetAside, Lost: slices.DeleteFunc(r.Repair.Lost, func(address string) bool {
			i := find(catalog.Pages, address)
			return i >= 0 && catalog.Pages[i].HasText()
		})}
	}
}
