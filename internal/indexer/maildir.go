package indexer

import (
	"cmp"
	"slices"

	"websearch/internal/doc"
	"websearch/internal/format/mail"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// removesAny reports whether some changes take anything out that must be erased. A message of a
// Maildir is renamed whenever it is read or flagged. That removes nothing, and must not cost the
// rewriting of its segment.
func removesAny(changes []change) bool {
	if !slices.ContainsFunc(changes, change.isRemoval) {
		return false
	}
	arrived := map[filedMessage]bool{}
	for _, c := range changes {
		if c.before == nil && c.after.ByName {
			arrived[filedAs(c.after)] = true
		}
	}
	delete(arrived, filedMessage{})
	return slices.ContainsFunc(changes, func(c change) bool { return c.isRemoval() && !arrived[filedAs(c.before)] })
}

// A filedMessage is what stays the same of a message in a Maildir, or of its attachment.
type filedMessage struct {
	name, member  string
	text, earlier doc.ID
}

// filedAs returns the zero value for any other page.
func filedAs(page *source.Page) filedMessage {
	file := cmp.Or(page.Inside, page.URL)
	if page.Details().From == "" || !mail.InMaildir(file) {
		return filedMessage{}
	}
	return filedMessage{mail.UniqueName(weburl.Unescape(file)), page.URL[len(file):], page.Text, page.Details().Earlier}
}
