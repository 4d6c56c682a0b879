package search

import (
	"fmt"
	"slices"
	"strings"

	"websearch/internal/doc"
)

// Details says in a few words what a result's title and snippet do not: "pdf, page 3, 2025-03-14, without: heron".
// A word that no page has is left to the response to name.
func (r *Response) Details(result Result) string {
	var details []string
	if result.Earlier {
		details = append(details, EarlierCopy(result.LastSeen))
	}
	if result.Type != "" && result.Type != doc.HTML && !result.NameOnly {
		details = append(details, string(result.Type))
	}
	if result.Page > 0 {
		details = append(details, result.Type.Place(result.Page))
	}
	if result.From != "" {
		details = append(details, "from "+result.From)
	}
	if result.AttachedTo != "" {
		details = append(details, `attached to "`+result.AttachedTo+`"`)
	} else if result.Inside != "" {
		details = append(details, "in "+doc.Line(doc.FileName(result.Inside)))
	}
	if result.Date != "" && !result.NameOnly && result.Date != result.LastSeen {
		details = append(details, result.Date)
	}
	lacks := slices.DeleteFunc(slices.Clone(result.Missing), func(word string) bool { return slices.Contains(r.Missing, word) })
	if len(lacks) > 0 {
		details = append(details, "without: "+strings.Join(lacks, ", "))
	}
	return strings.Join(details, ", ")
}

// EarlierCopy returns the words that mark an earlier copy, which was last seen on a day.
func EarlierCopy(lastSeen string) string {
	if lastSeen == "" {
		return "earlier copy"
	}
	return "earlier copy, last seen " + lastSeen
}

// MostCopiesNamed is how many of a result's copies fit on a short line.
const MostCopiesNamed = 3

// AlsoAt names a result's first copies, or returns "" if it has none.
func (r *Result) AlsoAt() string {
	if len(r.Copies) == 0 {
		return ""
	}
	line := "also at " + strings.Join(r.Copies[:min(len(r.Copies), MostCopiesNamed)], ", ")
	if more := len(r.Copies) - MostCopiesNamed; more > 0 {
		line += fmt.Sprintf(" and %d more", more)
	}
	return line
}

// TypeOf returns an entry's type as type: names it. One that has no text goes by its extension.
func TypeOf(e *doc.Entry) doc.Type {
	if e.Type != "" {
		return e.Type
	}
	extension := doc.Extension(e.URL)
	if t, ok := doc.TypeNamed(extension); ok {
		return t
	}
	return doc.Type(extension)
}

// AboutFile stands in for the snippet of a file that is known only by name: "JPG file, 2.1 MB, 2025-03-14".
func AboutFile(e *doc.Entry) string {
	about := strings.TrimSpace(strings.ToUpper(doc.Extension(e.URL))+" file") + ", " + Size(e.Size)
	if e.Date != 0 {
		about += ", " + e.Date.String()
	}
	return about
}

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	switch size := float64(bytes); {
	case bytes == 1:
		return "1 byte"
	case size < 1e3:
		return fmt.Sprintf("%d bytes", bytes)
	case size < 1e6:
		return fmt.Sprintf("%.1f kB", size/1e3)
	case size < 1e9:
		return fmt.Sprintf("%.1f MB", size/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
}

// Label names a further section of a result in a few words: by its heading and its page, or else by its first words.
func (s *Section) Label(t doc.Type) string {
	const mostWords = 6
	label := s.Section
	if words := strings.Fields(s.Snippet); label == "" {
		label = fmt.Sprintf("%.60s…", strings.Join(words[:min(len(words), mostWords)], " "))
	}
	if s.Page > 0 {
		label += " (" + t.Place(s.Page) + ")"
	}
	return label
}
