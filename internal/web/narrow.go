package web

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"websearch/internal/query"
	"websearch/internal/search"
	"websearch/internal/weburl"
)

const (
	byDate = "sort:date"
	// mostChoices is how many types, folders or years are offered.
	mostChoices = 6
)

// A choiceGroup is the links that narrow a search in one way. Each only edits the query, so the box
// always shows all that was asked. A link that is Current undoes its choice.
type choiceGroup struct {
	Label string
	Links []link
}

// A narrower makes the choices for one page of results, out of what those results have.
type narrower struct {
	here    address
	query   *query.Query
	results []search.Result
	more    bool // there are results on other pages
}

func choices(here address, response *search.Response) []choiceGroup {
	q, err := query.Parse(here.query)
	if err != nil {
		return nil
	}
	n := narrower{here, q, response.Results, response.More || here.page > 1}
	groups := []choiceGroup{{"Type", n.types()}, {"Folder", n.folders()}, {"Date", append(n.order(), n.periods()...)}}
	return slices.DeleteFunc(groups, func(g choiceGroup) bool { return len(g.Links) == 0 })
}

func (n narrower) types() (links []link) {
	if chosen := n.chosen(query.TypeField); chosen != nil {
		return chosen
	}
	types := n.distinct(func(r search.Result) string { return string(r.Type) })
	for _, t := range n.worthOffering(types) {
		links = append(links, n.choice(t, "type:"+t, n.query.Text))
	}
	return links
}

// folders offers the first level at which the results part ways.
func (n narrower) folders() []link {
	links := n.chosen(query.InField)
	rest := n.query.Text
	for _, f := range n.filters(query.InField) { // two of them would widen the search
		rest = without(rest, f.Text)
	}
	for depth := 1; ; depth++ {
		paths := n.distinct(func(r search.Result) string {
			if folders := foldersOf(r); len(folders) >= depth {
				return strings.Join(folders[:depth], "/")
			}
			return ""
		})
		if len(paths) == 1 && paths[0] != "" {
			continue
		}
		for _, path := range n.worthOffering(paths) {
			links = append(links, n.choice(path[strings.LastIndexByte(path, '/')+1:], folderFilter(path), rest))
		}
		return links
	}
}

// folderFilter writes a path as an address, which in: also takes, if it would otherwise be misread.
func folderFilter(path string) string {
	switch {
	case strings.ContainsAny(path, `"“”„\`) || weburl.Unescape(path) != path:
		return "in:" + weburl.EscapePath(path)
	case strings.ContainsFunc(path, unicode.IsSpace):
		return `in:"` + path + `"`
	}
	return "in:" + path
}

// foldersOf leaves out the file that holds a result, and the folders in that.
func foldersOf(r search.Result) []string {
	if member := memberOf(r.URL, r.Inside); member != "" {
		return r.Folders[:max(0, len(r.Folders)-1-strings.Count(member, "/"))]
	}
	return r.Folders
}

var recentPeriods = []struct{ name, filter string }{{"Past week", "after:7d"}, {"Past month", "after:1m"}, {"Past year", "after:1y"}}

func (n narrower) periods() (links []link) {
	if chosen := n.chosen(query.DateField, query.AfterField, query.BeforeField); chosen != nil || !n.isMany() {
		return chosen
	}
	for _, period := range recentPeriods {
		links = append(links, n.choice(period.name, period.filter, n.query.Text))
	}
	years := n.distinct(func(r search.Result) string {
		year, _, _ := strings.Cut(r.Date, "-")
		return year
	})
	if len(years) == 1 { // often the day on which a manual was installed
		return links
	}
	for _, year := range slices.Backward(slices.Sorted(slices.Values(n.worthOffering(years)))) {
		links = append(links, n.choice(year, "date:"+year, n.query.Text))
	}
	return links
}

func (n narrower) order() []link {
	switch {
	case n.query.ByDate:
		return []link{n.undo("Newest first", byDate)}
	case n.isMany():
		return []link{n.choice("Newest first", byDate, n.query.Text)}
	}
	return nil
}

func (n narrower) isMany() bool { return n.more || len(n.results) > 1 }

// distinct returns the values that the results have, that of the best result first.
func (n narrower) distinct(value func(search.Result) string) (values []string) {
	for _, result := range n.results {
		if v := value(result); !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

// worthOffering returns nothing if a choice could leave nothing out.
func (n narrower) worthOffering(values []string) []string {
	if len(values) < 2 && !n.more {
		return nil
	}
	values = slices.DeleteFunc(values, func(v string) bool { return v == "" })
	return values[:min(len(values), mostChoices)]
}

// filters returns those of some fields that narrow the search now.
func (n narrower) filters(fields ...query.Field) []query.Filter {
	return slices.DeleteFunc(slices.Clone(n.query.Filters), func(f query.Filter) bool {
		isText := f.IsGuess() && len(n.results) > 0 && string(n.results[0].Type) != f.Extensions[0] // as in type:int
		return f.Not || isText || !slices.Contains(fields, f.Field)
	})
}

func (n narrower) chosen(fields ...query.Field) (links []link) {
	for _, f := range n.filters(fields...) {
		name := readable(f.Operand)
		if f.Field == query.AfterField || f.Field == query.BeforeField {
			name = string(f.Field) + " " + name
		}
		for _, period := range recentPeriods {
			if period.filter == f.Text {
				name = period.name
			}
		}
		links = append(links, n.undo(name, f.Text))
	}
	return links
}

// choice puts a filter first, so that a word which is still being typed stays last.
func (n narrower) choice(name, filter, rest string) link {
	return link{Text: name, Href: n.here.asking(filter + " " + rest).String()}
}

func (n narrower) undo(name, filter string) link {
	return link{Text: name, Href: n.here.asking(without(n.query.Text, filter)).String(), Current: true}
}

// without takes a filter out of a query.
func without(text, filter string) string {
	pattern := regexp.MustCompile(`(?i)(^|[\s\pZ])` + regexp.QuoteMeta(filter) + `([\s\pZ]+|$)`)
	return pattern.ReplaceAllString(text, "$1")
}
