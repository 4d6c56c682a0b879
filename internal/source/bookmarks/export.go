package bookmarks

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"websearch/internal/doc"
)

// deepestFolders is how many of the folders around a bookmark describe it, the nearest first.
const deepestFolders = 16

// An export is a browser's HTML export that is being read. A folder is a heading and then a list.
//
//	<DT><H3>Food</H3>
//	<DL><DT><A HREF="https://example.org/rye" ADD_DATE="1700000000" TAGS="bread,rye">Rye</A>
//	    <DD>A note
//	</DL>
type export struct {
	listing
	folders []string // one for each open list; empty if it has no name of the user's
	heading string   // for the next list
	text    []byte
	take    func(text string) // is given the text when it ends, if that is wanted
	atLink  bool              // a note would be the last bookmark's, and not a folder's
	open    int               // the elements that a whole file closes
}

func parseExport(text []byte) listing {
	var e export
	tokens := html.NewTokenizer(bytes.NewReader(text))
	for {
		switch kind := tokens.Next(); kind {
		case html.TextToken:
			e.text = append(e.text, tokens.Text()...)
		case html.StartTagToken:
			e.start(tokens.Token())
		case html.EndTagToken:
			e.end(tokens.Token().Data)
		case html.ErrorToken:
			e.endText()
			e.endsInTag = len(tokens.Raw()) > 0
			e.isUnclosed = e.open > 0 || e.endsInTag
			return e.listing
		default:
		}
	}
}

func (e *export) endText() {
	if e.take != nil {
		e.take(string(e.text))
	}
	e.text, e.take = e.text[:0], nil
}

func (e *export) start(tag html.Token) {
	attributes := map[string]string{}
	for _, a := range tag.Attr {
		attributes[a.Key] = a.Val
	}
	switch tag.Data {
	case "html", "ul":
		e.open++
	case "dl":
		e.endText()
		e.folders, e.heading, e.atLink = append(e.folders, e.heading), "", false
		e.open++
	case "dt":
		e.endText()
		e.atLink = false
	case "h3":
		e.endText()
		e.heading, e.atLink = "", false
		if attributes["personal_toolbar_folder"]+attributes["unfiled_bookmarks_folder"] == "" {
			e.take = func(text string) { e.heading = text }
		}
	case "dd":
		e.endText()
		if e.atLink {
			e.take = func(text string) { e.marks[len(e.marks)-1].note = text }
		}
	case "br":
		e.text = append(e.text, ' ')
	case "a":
		e.endText()
		href, ok := attributes["href"]
		if !ok {
			return
		}
		added := parseTime(cmp.Or(attributes["add_date"], attributes["time_added"]))
		e.marks = append(e.marks, bookmark{href: href, folders: nearest(e.folders), tags: attributes["tags"], added: added})
		e.take, e.atLink = func(text string) { e.marks[len(e.marks)-1].title = text }, true
	}
}

func (e *export) end(name string) {
	switch name {
	case "html", "ul":
		e.open--
	case "dl":
		e.endText()
		e.folders, e.atLink = e.folders[:max(len(e.folders)-1, 0)], false
		e.open--
	case "a", "h3", "dd", "dt":
		e.endText()
	}
}

func nearest(folders []string) []string {
	return slices.Clone(folders[max(len(folders)-deepestFolders, 0):])
}

// appendTree finds the bookmarks in JSON. Chrome's have "url" and "name", Firefox's "uri" and
// "title", and Pinboard's "href" and "description". A folder has "children".
func appendTree(marks []bookmark, tree any, folders []string) []bookmark {
	switch tree := tree.(type) {
	case []any:
		for _, child := range tree {
			if href, isText := child.(string); isText && isWebAddress(href) {
				marks = append(marks, bookmark{href: href})
			}
			marks = appendTree(marks, child, folders)
		}
	case map[string]any:
		if href := field(tree, "url", "uri", "href"); href != "" {
			marks = append(marks, bookmarkOf(tree, href, folders))
		}
		if roots, ok := tree["roots"].(map[string]any); ok {
			for _, root := range roots {
				if root, ok := root.(map[string]any); ok {
					delete(root, "name") // the browser's own
				}
			}
		}
		if tree["children"] != nil && tree["root"] == nil {
			folders = append(nearest(folders), field(tree, "title", "name"))
		}
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			marks = appendTree(marks, tree[key], folders)
		}
	}
	return marks
}

func bookmarkOf(object map[string]any, href string, folders []string) bookmark {
	mark := bookmark{href: href, folders: folders, title: field(object, "title", "name", "description"),
		tags: field(object, "tags"), note: field(object, "note", "notes", "extended", "description"),
		added: parseTime(field(object, "date_added", "dateAdded", "time"))}
	if mark.note == mark.title {
		mark.note = ""
	}
	annotations, _ := object["annos"].([]any)
	for _, annotation := range annotations {
		if a, _ := annotation.(map[string]any); field(a, "name") == "bookmarkProperties/description" {
			mark.note = field(a, "value")
		}
	}
	return mark
}

// field returns the first of some fields that an object has, as text. A list is joined by commas.
func field(object map[string]any, keys ...string) string {
	for _, key := range keys {
		var parts []string
		values, isList := object[key].([]any)
		if !isList {
			values = []any{object[key]}
		}
		for _, value := range values {
			switch value := value.(type) {
			case string:
				parts = append(parts, value)
			case float64:
				parts = append(parts, strconv.FormatFloat(value, 'f', 0, 64))
			}
		}
		if text := strings.Join(parts, ","); text != "" {
			return text
		}
	}
	return ""
}

// parseTime reads a date, or seconds, milliseconds or microseconds from 1970, or Chrome's
// microseconds from 1601. Only one of those puts a number in the years of the web.
func parseTime(text string) time.Time {
	const chromeEpoch = 11_644_473_600 // seconds before 1970
	count, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return doc.FirstDate(text)
	}
	for _, seconds := range []int64{count, count / 1e3, count / 1e6, count/1e6 - chromeEpoch} {
		if added := time.Unix(seconds, 0); added.Year() >= 1990 && doc.IsPlausibleDate(added) {
			return added
		}
	}
	return time.Time{}
}
