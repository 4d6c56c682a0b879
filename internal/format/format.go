// Package format is the one table from a file's name and media type to its reader. A new type is
// a folder below this one, and a row in table.go.
package format

import (
	"fmt"
	"hash/fnv"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"websearch/internal/doc"
	"websearch/internal/fetch"
	"websearch/internal/format/mail"
	"websearch/internal/weburl"
)

// A File is what is known of something before it is read.
type File struct {
	Name        string // a path with forward slashes, or a URL
	ContentType string // the header, if a server sent one
	Served      bool   // it came from a server
	Bulky       bool   // it may be long to download, so it is not fetched just to see how it begins
	AnyText     bool   // the user asked for this file, so any text is welcome

	MayBeMailbox bool              // something beside it says so, whatever its name
	Known        map[string]string // the Stamp of each member's Path, if it has been read before
}

// An Item is one member of a file that holds documents. See holder.Member.
type Item struct {
	Path   string // from the file down, through any holders between: "3f9c0a1b22de/scans.zip/a.pdf"
	Holder string // the Path of the member that holds it; empty if the file itself does
	URL    string // in place of Path, for a page of a web archive

	Doc  *doc.Document // nil if it has an Err or a Target, is Unchanged, Repeats or only holds others
	Err  error         // why it gave no document
	Mail *doc.Mail     // of the message that it is, or is attached to

	AttachedTo string // the subject of the innermost message around it

	Date      time.Time // as its holder gives it
	Size      int64
	Stamp     string
	Target    string
	Repeats   bool
	Unchanged bool // it was not read, and nor were its own members
}

// ReaderOf names the reader of a file and its version, and reports whether the file is worth
// reading. A page records the name either way.
func ReaderOf(f File) (reader string, ok bool) {
	names, r := readers(), rowOf(f)
	inDoubt := isInDoubt(f, r)
	switch {
	case r != nil && !inDoubt:
		return names.byRow[r], true
	case f.AnyText:
		return names.anyText, true
	case inDoubt:
		return names.byContent, true
	}
	return names.none, false
}

// IsCurrent reports whether a page that recorded this reader would be read the same way now.
func IsCurrent(reader string) bool {
	name, version, _ := strings.Cut(reader, "/")
	if r := rowNamed(doc.Type(name)); r != nil {
		return reader == readers().byRow[r]
	}
	return version == readers().tableVersion
}

// Limit returns the size in bytes past which a file is refused.
func Limit(f File) int64 {
	if r := rowOf(f); r != nil {
		return r.limit
	}
	return MaxSize
}

// IsArchive reports whether a file is named like one that only holds documents, and is none itself.
func IsArchive(f File) bool {
	r := rowOf(f)
	return r != nil && r.each != nil && r.name != doc.Message && r.name != patch
}

// IsWebArchive reports whether a file is named like one whose pages have URLs of their own.
func IsWebArchive(f File) bool { return rowOf(f) == rowNamed(webArchive) }

// HasKnownName reports whether the last part of a URL is named like a file that a reader takes.
func HasKnownName(address string) bool {
	return rowByExtension(baseName(File{Name: address, Served: true})) != nil
}

// readerNames are made once, since every page holds one.
type readerNames struct {
	once sync.Once

	// tableVersion changes with any row. It stands for the reader of a file that any row might take,
	// or take a part of.
	tableVersion string

	byRow                    map[*row]string
	anyText, byContent, none string
}

var allReaders readerNames

func readers() *readerNames {
	allReaders.once.Do(allReaders.fill)
	return &allReaders
}

func (n *readerNames) fill() {
	digest := fnv.New32a()
	for _, r := range table {
		fmt.Fprintln(digest, r.name, r.version, r.extensions, r.mediaTypes)
	}
	n.tableVersion = strconv.FormatUint(uint64(digest.Sum32()), 36)
	n.anyText, n.byContent, n.none = "any/"+n.tableVersion, "content/"+n.tableVersion, "none/"+n.tableVersion
	n.byRow = map[*row]string{}
	for i, r := range table {
		version := strconv.Itoa(r.version)
		if r.each != nil {
			version = n.tableVersion
		}
		n.byRow[&table[i]] = string(r.name) + "/" + version
	}
}

// rowOf returns a file's row, or nil. A server's word counts, unless it is one of those that
// servers give to any file they do not know.
func rowOf(f File) *row {
	mediaType := fetch.MediaType(f.ContentType)
	if mediaType != "text/plain" && !isVague(mediaType) {
		if r := rowByMediaType(mediaType); r != nil {
			return r
		}
		if r := rowByExtension(baseName(f)); r != nil && r.name != doc.HTML && mayBeDocument(mediaType) {
			return r
		}
		if f.AnyText && strings.HasPrefix(mediaType, "text/") {
			return rowNamed(doc.Text)
		}
		return nil
	}
	r := rowByName(baseName(f))
	switch {
	case mediaType == "text/plain" && (r == nil || r.name == doc.HTML):
		return rowNamed(doc.Text)
	case f.Served && mediaType == "" && !isPacked(f) && rowByExtension(baseName(f)) == nil:
		return rowNamed(doc.HTML)
	}
	return r
}

// mayBeDocument takes the types that servers give to our files by mistake, or for want of a better:
// application/json for a notebook, application/msword for DOCX, and text/prs.fallenstein.rst.
func mayBeDocument(mediaType string) bool {
	return strings.HasPrefix(mediaType, "application/") || strings.HasPrefix(mediaType, "text/")
}

func isVague(mediaType string) bool {
	return mediaType == "" || isGzipType(mediaType) || listed("application/octet-stream binary/octet-stream "+
		"application/zip application/x-zip-compressed application/download application/x-download application/force-download", mediaType)
}

func isGzipType(mediaType string) bool {
	return mediaType == "application/gzip" || mediaType == "application/x-gzip"
}

// isPacked reports whether a file may be in gzip.
func isPacked(f File) bool {
	return strings.EqualFold(path.Ext(lastPart(f)), ".gz") || isGzipType(fetch.MediaType(f.ContentType))
}

// baseName returns a file's name without its folders and without ".gz".
func baseName(f File) string {
	name := lastPart(f)
	if extension := path.Ext(name); strings.EqualFold(extension, ".gz") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

func lastPart(f File) string {
	if !f.Served {
		return path.Base(f.Name)
	}
	address, _, _ := strings.Cut(f.Name, "?")
	return weburl.Unescape(address[strings.LastIndexByte(address, '/')+1:])
}

func rowByName(name string) *row {
	if isLockFile(name) {
		return nil
	}
	if mail.HasMaildirName(name) {
		return rowNamed(doc.Message)
	}
	if r := rowByExtension(name); r != nil {
		return r
	}
	if beforeQuery, _, found := strings.Cut(name, "?"); found { // as wget saves a URL
		if r := rowByExtension(beforeQuery); r != nil {
			return r
		}
	}
	if isSavedQuery(name) {
		return nil
	}
	return findRow(func(r *row) bool { return r.named != nil && r.named(name) })
}

var byExtension struct {
	once sync.Once
	rows map[string]*row
}

func rowByExtension(name string) *row {
	byExtension.once.Do(func() {
		byExtension.rows = map[string]*row{}
		for i := len(table) - 1; i >= 0; i-- { // the first row wins
			for extension := range strings.FieldsSeq(table[i].extensions) {
				byExtension.rows[extension] = &table[i]
			}
		}
	})
	return byExtension.rows[strings.ToLower(path.Ext(name))]
}

func rowByMediaType(mediaType string) *row {
	return findRow(func(r *row) bool { return listed(r.mediaTypes, mediaType) })
}

func rowNamed(name doc.Type) *row { return findRow(func(r *row) bool { return r.name == name }) }

func findRow(wanted func(*row) bool) *row {
	for i := range table {
		if wanted(&table[i]) {
			return &table[i]
		}
	}
	return nil
}

// listed reports whether a list with spaces between its entries has this one.
func listed(list, entry string) bool {
	if entry == "" || !strings.Contains(list, entry) { // which is most often so, and quick to see
		return false
	}
	for candidate := range strings.SplitSeq(list, " ") {
		if candidate == entry {
			return true
		}
	}
	return false
}
