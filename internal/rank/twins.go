package rank

import (
	"path"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
)

// A Face is what tells whether two pages are twins, and which to show.
type Face struct {
	ID   doc.ID
	Type doc.Type
	index.Fingerprint
}

// How much of their wording two pages share when they are twins. Hiding a page that is not one
// is the worse fault, so the less else they have in common, the more it takes.
const (
	renditionShare = 0.4  // of the shorter, for one name in two types of file
	versionShare   = 0.5  // of both, for one name in two versions of a folder
	namesakeShare  = 0.65 // of both, for one name and title in two folders
	copyShare      = 0.9  // of both, for one title under two names, or one name under two titles

	// Below this many words, pages made from one template would pass for copies.
	shortestCopy = 100
	// So many samples must agree, to rule out chance. Two do in one pair of pages out of 150, which
	// is enough only where their addresses say the same.
	fewestSamples, fewestBeside = 4, 2
)

// AreTwins reports whether the pages at two URLs should make one result. Twins always have the same
// Name, or the same Title. Two sources' pages with one URL are twins whatever they say.
func AreTwins(a, b *Face, urlA, urlB string) bool {
	if urlA == urlB || a.ID.Text() == b.ID.Text() {
		return true
	}
	shorter, longer := float32(min(a.Words, b.Words)), float32(max(a.Words, b.Words))
	sameName, sameTitle := a.Name == b.Name, a.Title == b.Title
	switch {
	case a.Type != b.Type && areBeside(urlA, urlB):
		// A source that is mostly instructions to include other files shares little with what it makes.
		return sameTitle && a.Title != 0 || share(a, b, renditionShare*shorter/longer, fewestBeside)
	case a.Type != b.Type && sameName:
		return share(a, b, renditionShare*shorter/longer, fewestSamples)
	case sameName && (a.Secondary || b.Secondary || CompareVersions(urlA, urlB) != 0):
		return shorter >= versionShare*longer && share(a, b, versionShare, fewestSamples)
	case sameName && sameTitle:
		return shorter >= namesakeShare*longer && share(a, b, namesakeShare, fewestSamples)
	case sameName || sameTitle && shorter >= shortestCopy:
		return shorter >= copyShare*longer && share(a, b, copyShare, fewestSamples)
	}
	return false
}

// share reports whether two pages agree in a share of their samples, and in some number of them
// unless they have fewer.
func share(a, b *Face, least float32, fewest int) bool {
	same, used := 0, 0
	for i, sample := range a.Sketch {
		if sample|b.Sketch[i] != 0 {
			if used++; sample == b.Sketch[i] {
				same++
			}
		}
	}
	return same >= min(fewest, max(used, 1)) && float32(same) >= least*float32(used)
}

// areBeside reports whether two URLs differ only in their extensions and in folders that one of them
// adds, as lib/x.html and _sources/lib/x.rst.txt do.
func areBeside(a, b string) bool {
	folderA, fileA := path.Split(a)
	folderB, fileB := path.Split(b)
	if doc.NameOf(fileA) != doc.NameOf(fileB) {
		return false
	}
	short, long := strings.Split(folderA, "/"), strings.Split(folderB, "/")
	if len(short) > len(long) {
		short, long = long, short
	}
	for _, folder := range long {
		if len(short) > 0 && folder == short[0] {
			short = short[1:]
		}
	}
	return len(short) == 0
}

// IsBetterTwin reports whether a is the one to show in place of b: the canonical one, and then a
// web page before what it was made from or into.
func IsBetterTwin(a, b *Face) bool {
	if a.Secondary != b.Secondary {
		return b.Secondary
	}
	return a.Type == doc.HTML && b.Type != doc.HTML
}
