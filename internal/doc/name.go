package doc

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"websearch/internal/weburl"
)

// longestExtension has room for ".markdown".
const longestExtension = 9

// sphinxSources is the folder where Sphinx keeps each page's source. It says nothing of what a page is about.
const sphinxSources = "_sources"

// NameOf returns the Name of the page at an address: "Sourdough starter", "v1.2" or "printf.3".
// A folder's index page goes by the folder's name.
func NameOf(address string) string {
	address, _, _ = strings.Cut(address, "?")
	folder, file := path.Split(strings.TrimSuffix(address, "/"))
	name := file
	if strings.HasSuffix(folder, "//") { // a host, whose ending is no extension
		return Line(name)
	}
	name = strings.TrimSuffix(name, ".gz")
	if ext := path.Ext(name); ext != name && len(ext) <= longestExtension && !strings.HasSuffix(address, "/") &&
		len(ext) > 1 && unicode.IsLetter(rune(ext[1])) && !strings.ContainsAny(ext, "% ") {
		name = strings.TrimSuffix(name, ext)
	}
	if ext := path.Ext(name); ext != name && (ext == ".rst" || ext == ".md" || ext == ".adoc" || ext == ".ipynb") {
		name = strings.TrimSuffix(name, ext) // x.rst.txt and x.md.html were made from x
	}
	if name == "index" && file != name && folder != "" {
		return cmp.Or(NameOf(strings.TrimSuffix(folder, sphinxSources+"/")), name)
	}
	return Line(weburl.Unescape(name))
}

// Heading returns what a document is listed as: its title or, if it has none, its name.
func (d *Document) Heading() string { return cmp.Or(d.Title, d.Name) }
