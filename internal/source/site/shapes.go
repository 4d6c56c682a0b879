package site

import (
	"slices"
	"strings"

	"websearch/internal/source"
	"websearch/internal/weburl"
)

// This file knows what the addresses of traps look like. A name is an address below the scope.
const (
	longestName  = 2048
	mostFolders  = 40
	mostRepeats  = 4      // of one folder's name in a path
	deepFolders  = 4      // from here on, a link that leads deeper may be a path that grows
	farDepth     = 10_000 // from so many links away, any address may be a trap's
	fewestFacets = 3      // that a page of filters offers
)

// mayBeEndless reports whether half or more of a page's new links are of a kind that a server can
// make up without end: queries, dates, and ever deeper paths.
func mayBeEndless(sc *scope, from *node, found []*node) bool {
	depth, madeUp := folders(sc.below(from.url)), 0
	for _, n := range found {
		name := sc.below(n.url)
		if strings.Contains(name, "?") || isDated(name) || folders(name) >= max(depth+1, deepFolders) {
			madeUp++
		}
	}
	return 2*madeUp >= len(found) || from.depth >= farDepth
}

// isItem reports whether a page that leads no further is worth its request even if only its numbers
// are new. An item of a list is; a day of a calendar, or another view of the list, is not.
func isItem(n *node) bool {
	return n.parent != nil && !isDated(n.url[len(weburl.Origin(n.url)):]) && weburl.WithoutQuery(n.url) != weburl.WithoutQuery(n.parent.url)
}

// isFilter reports whether a page's query only combines terms that have been seen, and the page offers
// several ways to change it. Such pages all differ a little, as views of the same things. It adds to seen.
func isFilter(page *source.Page, seen map[string]bool) bool {
	path, own := splitQuery(page.URL)
	combines := len(own) > 1
	for _, term := range own {
		combines, seen[term] = combines && seen[term], true
	}
	if !combines {
		return false
	}
	facets := map[string]bool{}
	for link := range page.Links.All() {
		linkPath, terms := splitQuery(string(link))
		if linkPath != path || len(terms) < len(own) {
			continue
		}
		for _, term := range terms {
			if slices.Contains(own, term) {
				continue
			}
			if len(terms) == len(own) { // all the values of one key are one choice, as in a row of page numbers
				term, _, _ = strings.Cut(term, "=")
			}
			facets[term] = true
		}
		if len(facets) >= fewestFacets {
			return true
		}
	}
	return false
}

// splitQuery returns an address's path, and the terms of its query: "a=1&b=2,3" has three.
func splitQuery(address string) (path string, terms []string) {
	path, query, _ := strings.Cut(address, "?")
	query = strings.ReplaceAll(query, "%2C", ",")
	return path, strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune("&;,|", r) })
}

// sectionOf returns the first folder or the file of a name, without its digits.
func sectionOf(name string) string {
	if end := strings.IndexAny(name, "/?"); end >= 0 {
		name = name[:end+1]
	}
	return strings.Join(strings.FieldsFunc(name, isDigit), "")
}

func folders(name string) int { return strings.Count(weburl.WithoutQuery(name), "/") }

// loops reports whether a name is one that only relative links which pile up would make.
func loops(name string) bool {
	_, most := repeats(name)
	return most > mostRepeats || folders(name) > mostFolders || len(name) > longestName
}

// doublesBack reports whether a name has begun to look like one that loops.
func doublesBack(name string) bool {
	const fewest = 3 // "docs/api/docs/api/" is still a real path
	total, _ := repeats(name)
	return total >= fewest
}

// repeats counts the folders of a name that came earlier in it too, and the uses of the commonest.
// Numbers may repeat, as in the chapter 1/1/1/1/1.
func repeats(name string) (total, most int) {
	if folders(name) < deepFolders {
		return 0, 0
	}
	uses := map[string]int{}
	for folder := range strings.SplitSeq(weburl.WithoutQuery(name), "/") {
		if strings.TrimFunc(folder, isDigit) == "" {
			continue
		}
		if uses[folder]++; uses[folder] > 1 {
			total++
		}
		most = max(most, uses[folder])
	}
	return total, most
}

// isDated reports whether a name holds a year and what may be a month, as a calendar's do.
func isDated(name string) bool {
	var year, month bool
	for number := range strings.FieldsFuncSeq(name, func(r rune) bool { return !isDigit(r) }) {
		switch len(number) {
		case len("1"), len("12"):
			month = true
		case len("2026"):
			year = true
		case len("202612"), len("20261231"):
			if "1800" <= number && number < "2300" {
				return true
			}
		}
	}
	return year && month
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
