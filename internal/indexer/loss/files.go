package loss

import (
	"cmp"
	"fmt"
	"slices"

	"websearch/internal/source"
)

// GuardFiles returns an *Error if so many of a folder's files are still there, and have lost all their
// text, that it looks like an accident: a failed copy, a checkout without Git LFS, or a disk's fault.
func GuardFiles(location string, before, after []*source.Page) error {
	had, has := filesWithText(before), filesWithText(after)
	refusal := &Error{Location: location, Pages: len(had)}
	for _, page := range after {
		if page.HasText() || page.Inside != "" || had[page.URL] == nil || has[page.URL] != nil || !isEmptied(had[page.URL], page) {
			continue
		}
		refusal.Lost++
		if refusal.Lost <= lossesShown {
			refusal.Examples = append(refusal.Examples, fmt.Sprintf("%s (%s)", page.URL, cmp.Or(page.Reason, "it has no text")))
		}
	}
	return refusal.ifTooMany()
}

// filesWithText returns a page of each file that has text, by the file's URL.
func filesWithText(pages []*source.Page) map[string]*source.Page {
	files := map[string]*source.Page{}
	for _, page := range pages {
		if page.HasText() {
			files[cmp.Or(page.Inside, page.URL)] = page
		}
	}
	return files
}

// isEmptied is false for a file that has no text because of an option or a rule, or that has gone to the cloud.
func isEmptied(old, now *source.Page) bool {
	switch now.State {
	case source.Skipped:
		return slices.Contains([]source.Cause{source.NoText, source.Locked}, now.Cause) || now.Cause == source.UnknownType && now.Reader == old.Reader
	case source.Failed:
		return now.Cause != source.InCloud
	}
	return now.State == source.Fetched && len(now.Details().Covered) == 0
}
