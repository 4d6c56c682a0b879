package check

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"strconv"
	"strings"

	"websearch/internal/classroom/classic"
	"websearch/internal/fetch"
)

const (
	headSuffix  = ".head"
	missingPage = "<title>Missing</title><p>No such page"
)

// A web is the files web/HOST/PATH.
type web struct {
	files fs.FS
	pages []string
	heads map[string]head // by the name of the page that each is for
}

type head struct {
	status int
	header http.Header
}

func loadWeb(files fs.FS) (*web, error) {
	w := &web{files: files, heads: map[string]head{}}
	return w, fs.WalkDir(files, "web", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		if page, isHead := strings.CutSuffix(name, headSuffix); isHead {
			w.heads[page], err = readHead(files, name)
		} else if entry.Type().IsRegular() && path.Dir(name) != "web" {
			w.pages = append(w.pages, name)
		}
		return err
	})
}

// readHead reads a status, such as "301" or "HTTP/1.1 301 Moved", and then headers.
func readHead(files fs.FS, name string) (head, error) {
	h := head{header: http.Header{}}
	lines, err := readList(files, name)
	if err != nil {
		return h, err
	}
	if len(lines) == 0 {
		return h, fmt.Errorf("%s: it is empty, and must begin with a status such as 301", name)
	}
	fields := strings.Fields(lines[0].Text)
	if len(fields) > 1 && strings.HasPrefix(strings.ToUpper(fields[0]), "HTTP/") {
		fields = fields[1:]
	}
	const highestStatus = 599
	if h.status, _ = strconv.Atoi(fields[0]); h.status < http.StatusOK || h.status > highestStatus {
		return h, fmt.Errorf("%s:%d: %.40q is not a status from 200 to 599", name, lines[0].Number, lines[0].Text)
	}
	for _, line := range lines[1:] {
		key, value, ok := strings.Cut(line.Text, ":")
		if !ok || len(strings.Fields(key)) != 1 {
			return h, fmt.Errorf("%s:%d: %.40q is not a header like \"Name: value\"", name, line.Number, line.Text)
		}
		h.header.Add(strings.TrimSpace(key), strings.TrimSpace(value))
	}
	return h, nil
}

// locate returns the name that an http URL's page would have, and whether its host exists.
func (w *web) locate(address string) (string, bool) {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	authority, rest, _ := strings.Cut(strings.TrimPrefix(address, "http://"), "/")
	host, _, _ := strings.Cut(authority[strings.LastIndex(authority, "@")+1:], ":")
	site := "web/" + strings.ToLower(host) // not cleaned, so that ".." is an invalid name
	name := path.Join(site, path.Clean("/"+fetch.Unescape(rest)))
	if w.isFolder(name) {
		name += "/index.html"
	}
	return name, w.isFolder(site)
}

func (w *web) isFolder(name string) bool {
	info, err := fs.Stat(w.files, name)
	return err == nil && info.IsDir()
}

// has reports whether there is a page or a head of this name.
func (w *web) has(name string) bool {
	_, hasHead := w.heads[name]
	_, err := fs.Stat(w.files, name)
	return hasHead || err == nil
}

func (w *web) reaches(start classic.Start) bool {
	_, isLocal := fetch.FilePath(start.URL)
	_, isServed := w.locate(start.URL)
	return isLocal || isServed
}

// answer returns the status, headers and body of the page of this name.
func (w *web) answer(name string) (head, []byte) {
	h := head{http.StatusOK, http.Header{"Content-Type": {"text/html"}}}
	body, err := fs.ReadFile(w.files, name)
	if err != nil {
		h.status, body = http.StatusNotFound, []byte(missingPage)
	}
	h.status = cmp.Or(w.heads[name].status, h.status)
	maps.Copy(h.header, w.heads[name].header)
	return h, body
}
