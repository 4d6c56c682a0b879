package source

import (
	"strings"
	"time"

	"websearch/internal/doc"
)

// DateOf returns the date of an entry. That is the first there is of: the one that its author wrote
// in front matter or in a message's header, one in its name, the one in its metadata, and the time
// that the disk or the server gives. The document may be nil, and the time zero.
func DateOf(name string, d *doc.Document, modified time.Time) doc.Date {
	var own time.Time
	if d != nil {
		own = d.Date
	}
	if !own.IsZero() && (d.Type == doc.Markdown || d.Mail != nil) {
		return doc.DateOf(own)
	}
	if named := dateInName(name[strings.LastIndexByte(name, '/')+1:]); !named.IsZero() {
		return doc.DateOf(named)
	}
	if doc.IsPlausibleDate(own) {
		return doc.DateOf(own)
	}
	return doc.DateOf(modified.Local())
}
