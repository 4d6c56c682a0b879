// Package wikilink decides which file a link by name, such as [[Compost]], leads to.
//
// A link is a file's name, with or without its extension, and perhaps after some of its folders. Letter
// case does not matter. As in Obsidian, a file of just that name comes first, and then a note. Among
// several, one that the link is the path to, from the linking note's folder or the nearest above it, wins.
// Otherwise it is the one that shares most folders with the note, and then the one nearest the top.
package wikilink

import (
	"cmp"
	"iter"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"websearch/internal/doc"
	"websearch/internal/weburl"
)

// A fit is how a link's name stands to a file's. The best is first.
type fit uint8

const (
	wholeName fit = iota // [[manual.pdf]]
	noteName             // [[manual]], for manual.md
	otherName            // [[manual]], for manual.pdf
	fits
)

// A Resolver is told of links, then of files, and then says where each link leads. It takes time in
// proportion to their number, however many have one name. The zero value is ready.
type Resolver struct {
	endings map[string]bool // of the paths that the links ask for; each begins with a slash
	best    map[slot]string // a file's URL
}

// A slot is for the best file below a folder whose path has some ending.
type slot struct {
	ending, folder string
	fit            fit
	isExact        bool // the ending is all the rest of its path
}

// Want adds a link, without its fragment, of the page at a URL.
func (r *Resolver) Want(from, link string) {
	if r.endings == nil {
		r.endings, r.best = map[string]bool{}, map[slot]string{}
	}
	for _, ending := range endingsOf(from, link) {
		r.endings[ending] = true
	}
}

// Offer adds the file at a URL.
func (r *Resolver) Offer(address string) {
	name := fold(doc.FileName(address))
	names := [fits]string{otherName: fold(doc.NameOf(address))}
	if strings.Contains(name, ".") {
		names[wholeName] = name
	}
	if stem, isNote := strings.CutSuffix(name, ".md"); isNote {
		names[noteName] = stem
	}
	for how, name := range names {
		if name != "" && r.endings["/"+name] {
			r.offerAs(address, folderOf(address)+"/"+name, fit(how))
		}
	}
}

func (r *Resolver) offerAs(address, filePath string, how fit) {
	for top := range foldersAbove(filePath) {
		ending := filePath[len(top):]
		if !r.endings[ending] {
			continue
		}
		r.fill(slot{ending, top, how, true}, address)
		for folder := range foldersAbove(filePath) {
			r.fill(slot{ending, folder, how, false}, address)
		}
	}
}

// fill prefers the shallower path, and then the shorter.
func (r *Resolver) fill(s slot, address string) {
	other, taken := r.best[s]
	if !taken || cmp.Or(strings.Count(address, "/")-strings.Count(other, "/"), len(address)-len(other), strings.Compare(address, other)) < 0 {
		r.best[s] = address
	}
}

// Resolve returns the URL that a wanted link leads to, or "".
func (r *Resolver) Resolve(from, link string) string {
	page := folderOf(from) + "/"
	for _, ending := range endingsOf(from, link) {
		for how := range fits {
			if r.best[slot{ending, "", how, false}] == "" {
				continue
			}
			for _, isExact := range []bool{true, false} {
				for folder := range foldersAbove(page) {
					if address := r.best[slot{ending, folder, how, isExact}]; address != "" {
						return address
					}
				}
			}
		}
	}
	return ""
}

// endingsOf returns how the path of a link's file ends, and how it does if the file has been moved.
func endingsOf(from, link string) [2]string {
	link = fold(strings.TrimSpace(link))
	if strings.HasPrefix(link, "./") || strings.HasPrefix(link, "../") {
		link = folderOf(from) + "/" + link
	}
	whole := path.Clean("/" + link)
	return [2]string{whole, "/" + path.Base(whole)}
}

// folderOf spells the folder of a URL as a path, with a slash before each part.
func folderOf(address string) string {
	address = weburl.WithoutQuery(address)
	folder := path.Clean("/" + fold(weburl.Unescape(address[:strings.LastIndexByte(address, '/')+1])))
	return strings.TrimSuffix(folder, "/")
}

// foldersAbove yields the folders of a path from the nearest up. The last is "".
func foldersAbove(filePath string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := len(filePath) - 1; end >= 0; end-- {
			if filePath[end] == '/' && !yield(filePath[:end]) {
				return
			}
		}
	}
}

// fold ignores letter case, and the way that macOS spells accents in file names.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
