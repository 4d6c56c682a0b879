// Package holder is the one contract for every file that holds documents: a web archive, a
// mailbox, a message and a zip file. A holder only lists its members. Reading them, limiting
// them and giving them addresses is the same for all, and is done in package format.
package holder

import (
	"bytes"
	"context"
	"io"
	"path"
	"strconv"
	"strings"
	"time"

	"websearch/internal/doc"
)

// Each passes the members of a file to visit, in order, and stops at visit's first error. Any
// other error is damage to the file, and the members before it stand.
type Each func(ctx context.Context, f File, visit func(Member) error) error

// A File is a holder that is open.
type File struct {
	Name  string // with forward slashes
	Body  io.Reader
	Known map[string]string // the Stamp that each Path had when the file was last read
}

// Sized is a body that can be read at any place, like *io.SectionReader and *bytes.Reader.
type Sized interface {
	io.ReaderAt
	Size() int64
}

// A Member is one thing inside a holder. It has one of Open, Doc, Target, Repeats, Unchanged and Err.
type Member struct {
	Path        string // with forward slashes, and unique in its holder
	URL         string // in place of Path, for a page of a web archive
	ContentType string
	Date        time.Time
	Size        int64  // when unpacked; 0 if that is not known
	Stamp       string // tells its bytes from others, in the holder's own terms; may be empty

	// Open returns its bytes. It may be called after visit returns, unless the member has a URL.
	Open func() (io.Reader, error)

	Doc       *doc.Document // the holder's own text, which has no Path and comes first
	Target    string        // where it redirects; with Repeats, the URL that first gave its bytes, if known
	Repeats   bool          // its bytes are those of an earlier member with its Stamp
	Unchanged bool          // its bytes are those of the Known member at its Path
	Err       error
}

// InMemory is a body whose bytes can be had without a copy.
type InMemory struct {
	*bytes.Reader
	Data []byte
}

// Bytes returns an Open for bytes that are in memory.
func Bytes(data []byte) func() (io.Reader, error) {
	return func() (io.Reader, error) { return InMemory{bytes.NewReader(data), data}, nil }
}

// longestPath is in bytes. Every member below a path repeats it.
const longestPath = 1024

// Paths gives each member of one holder a path of its own. It holds how often each has been asked for.
type Paths map[string]int

// Add returns the path for a name as the holder spells it. Steps such as ".." are dropped, so the
// member's address stays below its holder's. A second "a.pdf" becomes "a (2).pdf".
func (p Paths) Add(name string) string {
	name = name[max(0, len(name)-longestPath):]
	name = doc.Line(strings.ToValidUTF8(name, ""))
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
	if name == "" {
		name = "unnamed"
	}
	extension := path.Ext(name)
	unique := name
	for p[unique] > 0 {
		p[name]++
		unique = strings.TrimSuffix(name, extension) + " (" + strconv.Itoa(p[name]) + ")" + extension
	}
	p[unique] = 1
	return unique
}
