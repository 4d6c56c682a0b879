// Package duplicate tells which pages are one document: the same text, the same document in another
// type of file, or another version of it. That is a guess, so it only folds a result under another that
// names it. Pages that differ in words of their own are separate, however much they share.
package duplicate

import (
	"path"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/weburl"
)

// A Profile is all that a page is compared by.
type Profile struct {
	URL  string
	ID   doc.ID
	Type doc.Type
	Tier index.Tier
	index.Fingerprint
}

// How much of their wording two pages of one name share when they are one document.
const (
	besideShare  = 0.4  // of the shorter, for two types of file side by side
	apartShare   = 0.75 // of the shorter, for two types of file in different places
	versionShare = 0.5  // of both, for two versions

	// So many samples must agree, to rule out chance. Two do in one pair of pages out of 150, which
	// is enough only where their addresses say the same.
	fewestSamples, fewestBeside = 4, 2
)

// Are reports whether two pages are one document. If so, they have the same Name or the same text.
func Are(a, b *Profile) bool {
	switch {
	case a.Tier != b.Tier:
		return false
	case a.URL == b.URL: // in two sources
		return true
	case a.Tier == index.NameOnly:
		return false
	case a.ID.Text() == b.ID.Text():
		return true
	case a.Name != b.Name || a.Tier == index.Earlier:
		return false
	case a.Type != b.Type:
		return areRenditions(a, b)
	}
	return areVersions(a, b)
}

func areVersions(a, b *Profile) bool {
	if 2*min(a.Words, b.Words) < max(a.Words, b.Words) || !share(a, b, versionShare, fewestSamples) {
		return false
	}
	return a.Secondary || b.Secondary || CompareVersions(a.URL, b.URL) != 0 || differInFrame(a, b)
}

// differInFrame reports whether two pages are one address with different queries, and have the same
// words of their own.
func differInFrame(a, b *Profile) bool {
	return a.Wording == b.Wording && weburl.WithoutQuery(a.URL) == weburl.WithoutQuery(b.URL)
}

// areRenditions judges two types of file that have one name. Making one from the other adds and drops words.
func areRenditions(a, b *Profile) bool {
	ofShorter := float32(min(a.Words, b.Words)) / float32(max(a.Words, b.Words, 1))
	switch {
	case isSourceOf(a.URL, b.URL) || isSourceOf(b.URL, a.URL):
		return true // it may be nothing but instructions to include other files
	case areBeside(a.URL, b.URL):
		return share(a, b, besideShare*ofShorter, fewestBeside)
	case a.Type == doc.Man || b.Type == doc.Man: // installed apart from the rest of its manual
		return share(a, b, besideShare*ofShorter, fewestSamples)
	}
	return share(a, b, apartShare*ofShorter, fewestSamples) && !eachHasOwnWords(a, b)
}

// share reports whether two pages agree in a share of their samples, and in some number of them
// unless they have fewer.
func share(a, b *Profile, least float32, fewest int) bool {
	same, used := 0, 0
	for i, sample := range a.Sketch {
		if sample|b.Sketch[i] == 0 {
			continue
		}
		used++
		if sample == b.Sketch[i] {
			same++
		}
	}
	return same >= min(fewest, max(used, 1)) && float32(same) >= least*float32(used)
}

// eachHasOwnWords reports whether two pages differ in more words than the longer one adds, as two
// fillings of one form do.
func eachHasOwnWords(a, b *Profile) bool {
	var differing uint32
	for i, sum := range a.Bag {
		if sum != b.Bag[i] {
			differing++
		}
	}
	return differing > max(a.Words, b.Words)-min(a.Words, b.Words)
}

// isSourceOf reports whether a file is where Sphinx keeps the source of a page: _sources/lib/x.rst.txt
// for lib/x.html. The page lib/index.html has the name of lib/lib.html, but not its source.
func isSourceOf(source, page string) bool {
	return strings.Contains(source, "/_sources/") && areBeside(source, page) && isIndex(source) == isIndex(page)
}

func isIndex(address string) bool {
	name := doc.FileName(address)
	return name == "" || strings.HasPrefix(name, "index.")
}

// areBeside reports whether two files are in one folder, but for folders that only say what type of
// file they hold, as html/ and pdf/ do.
func areBeside(a, b string) bool { return slices.Equal(foldersOf(a), foldersOf(b)) }

func foldersOf(address string) []string {
	folder, _ := path.Split(address)
	return slices.DeleteFunc(strings.Split(folder, "/"), func(name string) bool {
		_, isType := doc.TypeNamed(name)
		return isType || strings.HasPrefix(name, "_")
	})
}
