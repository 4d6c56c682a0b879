package source

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Warnings returns a note for each way in which pages were read with doubt, such as by guessing
// their encoding. The Reason of a Fetched page is its warning.
func Warnings(pages []*Page) []string {
	const mostNotes, mostNamed = 10, 3
	byReason := map[string][]string{}
	for _, page := range pages {
		if page.State == Fetched && page.Reason != "" {
			byReason[page.Reason] = append(byReason[page.Reason], page.URL)
		}
	}
	var notes []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		if len(notes) == mostNotes {
			return append(notes, fmt.Sprintf("and %d more warnings; `webSearch status PAGE` shows a page's", len(byReason)-mostNotes))
		}
		addresses := byReason[reason]
		slices.Sort(addresses)
		named := strings.Join(addresses[:min(len(addresses), mostNamed)], ", ")
		if len(addresses) > mostNamed {
			named += fmt.Sprintf(" and %d more", len(addresses)-mostNamed)
		}
		notes = append(notes, named+": "+reason)
	}
	return notes
}
