package bookmarks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"websearch/internal/doc"
)

// mostKeywords bounds the folders and tags of one address, which a file may list any number of times.
const mostKeywords = 256

// A label is what the user has said of a page, in all of its bookmarks.
type label struct {
	title, note string
	keywords    []string // its folders, and its tags with a "#"
	added       time.Time
}

func (l *label) add(mark bookmark) {
	if mark.title != mark.href { // as a browser titles a page that has no title, password and all
		l.title = cmp.Or(l.title, doc.Line(mark.title))
	}
	if note := doc.Line(mark.note); note != "" && !strings.HasSuffix(l.note, note) {
		l.note = strings.TrimSpace(l.note + " " + note)
	}
	for _, folder := range mark.folders {
		l.addKeyword("", folder)
	}
	for tag := range strings.SplitSeq(mark.tags, ",") {
		l.addKeyword("#", strings.TrimLeft(tag, "# "))
	}
	if l.added.IsZero() || !mark.added.IsZero() && mark.added.Before(l.added) {
		l.added = mark.added
	}
}

func (l *label) addKeyword(sign, word string) {
	word = doc.Line(word)
	if word != "" && len(l.keywords) < mostKeywords && !slices.Contains(l.keywords, sign+word) {
		l.keywords = append(l.keywords, sign+word)
	}
}

// String returns all of a label's words, by which a refresh tells that they have changed.
func (l *label) String() string {
	return strings.TrimRight(strings.Join(append([]string{l.title, l.note}, l.keywords...), "\n"), "\n")
}

// applyTo makes a document one that is found by the label too.
func (l *label) applyTo(d *doc.Document) {
	if l.title != "" && l.title != d.Title {
		d.Aliases = append(d.Aliases, l.title)
	}
	d.Keywords = append(d.Keywords, l.keywords...)
	d.Description = strings.TrimSpace(l.note + " " + d.Description)
}
