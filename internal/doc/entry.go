package doc

import (
	"path"
	"slices"
	"strings"

	"websearch/internal/weburl"
)

// An Entry is one address: a URL, a file, a message, or a member of an archive. Names, filters and
// links belong to it. Its text, if it has one, may be shared with other entries.
type Entry struct {
	URL        string
	Below      int      // where in URL the part below its source begins
	Redirects  []string // the addresses that only lead to it
	Inside     string   // the URL of the file that holds it, if it is not a file itself
	Type       Type     // of its text; empty if it is known only by name
	Date       Date
	Size       int64  // in bytes, if it is known only by name
	From, To   string // of a message
	AttachedTo string // the subject of the message around it
	LastSeen   Date   // of an earlier copy
}

// Path returns the entry's address below its source, without escapes or a query.
func (e *Entry) Path() string { return weburl.Unescape(weburl.WithoutQuery(e.URL[e.Below:])) }

// Folders returns the names of the folders between the source and the entry.
func (e *Entry) Folders() []string {
	folder, _ := path.Split(strings.TrimSuffix(e.Path(), "/"))
	folders := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' })
	return slices.DeleteFunc(folders, func(name string) bool { return name == sphinxSources })
}

// FileName returns the last part of an address, without escapes or a query.
func FileName(address string) string {
	address = weburl.WithoutQuery(address)
	return weburl.Unescape(address[strings.LastIndexByte(address, '/')+1:])
}

// Extension returns what follows the last dot of an address's file name, in lower case, or "" if
// that is no extension.
func Extension(address string) string {
	address = weburl.WithoutQuery(address)
	dot := strings.LastIndexByte(address, '.')
	if dot < 1 || address[dot-1] == '/' || !IsExtension(address[dot+1:]) || weburl.Origin(address) == address {
		return ""
	}
	return strings.ToLower(address[dot+1:])
}

// IsExtension reports whether a word could be a file's extension: a few letters and digits, and not digits alone.
func IsExtension(word string) bool {
	const longest = 12
	hasLetter := false
	for _, c := range []byte(word) {
		if lower := c | ('a' - 'A'); 'a' <= lower && lower <= 'z' {
			hasLetter = true
		} else if c < '0' || c > '9' {
			return false
		}
	}
	return hasLetter && len(word) <= longest
}
