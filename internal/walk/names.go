package walk

import (
	"cmp"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
)

// A fileName is a name's words, and the extension that follows them.
type fileName struct{ stem, extension string }

// namesOf returns what a page's entries are called, and what else their addresses say: the folders
// that they are in, and a file's own name where it goes by another, as index.html does.
func namesOf(page Page) (names, places []fileName) {
	for i := range page.Entries {
		e := &page.Entries[i]
		folders := e.Folders()
		if isInMailbox := page.Mail != nil && !strings.HasPrefix(doc.Extension(e.URL), "eml"); isInMailbox {
			folders = slices.DeleteFunc(folders, func(name string) bool { return name == "cur" || name == "new" })
		} else {
			names, places = addName(names, places, e.URL, e.Type)
		}
		for _, address := range e.Redirects {
			names, places = addName(names, places, address, e.Type)
		}
		for _, folder := range folders {
			places = append(places, fileName{stem: folder})
		}
	}
	if len(page.Entries) == 1 && len(names) <= 1 {
		return names, places
	}
	return distinct(names), distinct(places)
}

func addName(names, places []fileName, address string, t doc.Type) (_, _ []fileName) {
	if t != "" {
		address = strings.TrimSuffix(address, ".gz")
	}
	own := fileName{doc.FileName(address), doc.Extension(address)}
	if own.extension != "" {
		own.stem = own.stem[:len(own.stem)-len(own.extension)-1]
	}
	name := doc.NameOf(address)
	switch {
	case t == "" || name == own.stem:
		return append(names, own), places
	case own.extension == "":
		return append(names, fileName{stem: name}), places
	}
	return append(names, fileName{stem: name}), append(places, own)
}

func distinct(names []fileName) []fileName {
	slices.SortFunc(names, func(a, b fileName) int {
		return cmp.Or(cmp.Compare(a.stem, b.stem), cmp.Compare(a.extension, b.extension))
	})
	return slices.Compact(names)
}

// addNames adds a run for each stem. An extension is a term with its dot, just after the stem's last word,
// so that "lease.pdf" can be found, though "pdf" alone finds no file for its name.
func (w *Walker) addNames(part index.Part, names []fileName) {
	for i, name := range names {
		if i == 0 || name.stem != names[i-1].stem {
			w.addRun(index.Run{Part: part}, name.stem, 1)
		}
		if name.extension != "" {
			w.sink.Add(fieldOf(w.lastRun()), []byte("."+name.extension), false, w.position-1)
		}
	}
}

// nameDigest is the same for git-push.html and the manual page git-push.1.gz.
func nameDigest(e *doc.Entry) uint32 {
	name := doc.NameOf(e.URL)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && e.Type == doc.Man {
		name = name[:dot]
	}
	return index.Digest(index.NameKey(name))
}

// IsName reports whether a position is in the names or folders of a page's entries. A page that has no
// title of its own has its names there.
func IsName(outline *index.Outline, position int32, untitled bool) bool {
	part := runAt(outline, position).Part
	return part == index.FileName || part == index.Folder || part == index.Title && untitled
}
