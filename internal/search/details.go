package search

import (
	"slices"
	"strings"

	"websearch/internal/doc"
)

// Details says in a few words what a result's title and snippet do not: "pdf, page 3, without: heron".
// A word that no page has is left to the response to name.
func (r *Response) Details(result Result) string {
	var details []string
	if result.Type != "" && result.Type != doc.HTML {
		details = append(details, string(result.Type))
	}
	if result.Page > 0 {
		details = append(details, result.Type.Place(result.Page))
	}
	lacks := slices.DeleteFunc(slices.Clone(result.Missing), func(word string) bool { return slices.Contains(r.Missing, word) })
	if len(lacks) > 0 {
		details = append(details, "without: "+strings.Join(lacks, ", "))
	}
	return strings.Join(details, ", ")
}
