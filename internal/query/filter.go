package query

import (
	"path"
	"slices"
	"strings"
	"time"

	"websearch/internal/analyze"
	"websearch/internal/doc"
)

// A Field is what a filter looks at, by the word before its colon.
type Field string

// The fields.
const (
	SiteField   Field = "site"
	InField     Field = "in"
	TypeField   Field = "type"
	FromField   Field = "from"
	ToField     Field = "to"
	DateField   Field = "date"
	AfterField  Field = "after"
	BeforeField Field = "before"

	// These cannot be typed.
	MonthField Field = "month" // see InMonth
	URLField   Field = "url"
)

// A Filter is a condition on an entry.
type Filter struct {
	Field   Field
	Not     bool
	Text    string // as typed, without any NOT
	Operand string // what follows its colon

	Site       Site       // for site:
	Folder     string     // for in:, a run of folders in lower case, with a slash at each end
	Absolute   bool       // it begins at the root, or at the home folder
	Types      []doc.Type // for type:, an entry has one of these,
	Extensions []string   // or one of these
	Person     []string   // for from: and to:, the starts of words in a row; see PersonWords
	Period     Period     // for the dates
	URLs       []string   // in order; see Without
}

// newFilter reads a filter, and reports whether it is one.
func newFilter(field Field, operand string, now time.Time) (f Filter, ok bool) {
	f.Field, f.Operand = field, operand
	switch field {
	case SiteField:
		f.Site = parseSite(operand)
		return f, true
	case InField:
		_, folder := SplitURL("/" + strings.ReplaceAll(operand, `\`, "/"))
		f.Absolute = strings.HasPrefix(folder, "/~/") || strings.Count(folder, "/") > 2 && (folder[1] == '/' || folder[2] == ':')
		f.Folder = path.Clean("/"+strings.TrimPrefix(folder, "/~/")) + "/"
		return f, f.Folder != "//"
	case TypeField:
		f.Types, f.Extensions = typesNamed(strings.ToLower(strings.TrimLeft(operand, "*.")))
		return f, len(f.Types)+len(f.Extensions) > 0
	case FromField, ToField:
		f.Person = PersonWords(operand)
		return f, len(f.Person) > 0
	case DateField, AfterField, BeforeField:
		period, ok := parsePeriod(operand, now)
		f.Period = period.side(field)
		return f, ok
	}
	return f, false
}

// MoveTo makes a site: or in: filter name the folder or page at a URL.
func (f *Filter) MoveTo(url string) {
	f.Site = parseSite(url)
	f.Folder, f.Absolute = strings.TrimSuffix(f.Site.Path, "/")+"/", true
}

// Matches reports whether an entry is what the filter names, whether or not it has a NOT.
func (f *Filter) Matches(e *doc.Entry) bool {
	switch f.Field {
	case SiteField:
		return f.Site.Has(e.URL)
	case InField:
		return strings.Contains(FolderPath(e, f.Absolute), f.Folder)
	case TypeField:
		return slices.Contains(f.Types, e.Type) || slices.Contains(f.Extensions, doc.Extension(e.URL))
	case URLField:
		_, listed := slices.BinarySearch(f.URLs, e.URL)
		return listed
	case FromField:
		return namesPerson(e.From, f.Person)
	case ToField:
		return namesPerson(e.To, f.Person)
	}
	return f.Period.Has(e.Date)
}

// Allows reports whether an entry passes the query's filters: for each field, one of those that it
// must match, and none of those with a NOT.
func (q *Query) Allows(e *doc.Entry) bool {
	for i := range q.Filters {
		f := &q.Filters[i]
		matches := f.Matches(e)
		if f.Not && matches || !f.Not && !matches && !q.matchesAnother(f, e) {
			return false
		}
	}
	return true
}

func (q *Query) matchesAnother(f *Filter, e *doc.Entry) bool {
	for i := range q.Filters {
		if other := &q.Filters[i]; other != f && other.Field == f.Field && !other.Not && other.Matches(e) {
			return true
		}
	}
	return false
}

// Without returns the query with a filter that leaves out the entries at some URLs.
func (q *Query) Without(urls []string) *Query {
	narrow := *q
	narrow.Filters = append(slices.Clip(q.Filters), Filter{Field: URLField, Not: true, URLs: slices.Sorted(slices.Values(urls))})
	return &narrow
}

// Within returns the query's words, for the entry at one URL alone.
func (q *Query) Within(url string) *Query {
	narrow := *q
	narrow.Filters = []Filter{{Field: URLField, URLs: []string{url}}}
	narrow.ByDate, narrow.EveryWord = false, false
	return &narrow
}

// FolderPath returns the folders of an entry as in: compares them: from the source's own folder, or the whole path.
func FolderPath(e *doc.Entry, whole bool) string {
	start := 0
	if !whole {
		start = max(0, strings.LastIndexByte(e.URL[:max(0, e.Below-1)], '/'))
	}
	address, _, _ := strings.Cut(e.URL[start:], "?")
	_, folded := SplitURL(address)
	return folded[:strings.LastIndexByte(folded, '/')+1]
}

// PersonWords returns the folded words of names and addresses.
func PersonWords(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordy(r) })
	for i, word := range words {
		words[i] = analyze.Fold(word)
	}
	return words
}

// namesPerson reports whether a header has some words in a row. The last may be just the start of one.
func namesPerson(header string, words []string) bool {
	if header == "" {
		return false
	}
	return strings.Contains(" "+strings.Join(PersonWords(header), " "), " "+strings.Join(words, " "))
}
