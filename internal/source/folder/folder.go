// Package folder gathers the files below a folder.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/parallel"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

type folder struct {
	root    string // absolute
	rootURL string // ends in a slash
	options source.Options
	session source.Session
	files   []file
	pages   []*source.Page
}

type file struct {
	relative string // with forward slashes
	page     int    // its place in folder.pages
}

// Read reads the HTML, Markdown and text files below root, an absolute path that may also be
// one file. Files that have not changed since the previous run are not opened.
func Read(ctx context.Context, root string, options source.Options, session source.Session) (source.Result, error) {
	info, err := os.Stat(root)
	if err != nil {
		return source.Result{}, errors.New(cause(err))
	}
	f := &folder{root: root, options: options, session: session}
	if !info.IsDir() {
		f.root = filepath.Dir(root)
	}
	f.rootURL = URL(f.root, options)
	if info.IsDir() {
		err = f.walk(ctx, "")
	} else {
		f.addFile(filepath.Base(root), info.Mode().Type())
	}
	if err != nil {
		return source.Result{}, err
	}
	if len(f.pages) == 0 && len(session.Previous) > 0 {
		return source.Result{}, errors.New("the folder is empty, as if its disk were not mounted")
	}
	var done atomic.Int64
	err = parallel.Each(ctx, len(f.files), func(i int) error {
		defer func() { session.Progress(int(done.Add(1)), len(f.files)) }()
		return f.readFile(f.files[i])
	})
	return source.Result{Pages: f.pages}, err
}

// URL returns the URL, ending in a slash, that the pages of a folder begin with.
func URL(root string, options source.Options) string {
	address := options.BaseURL
	if address == "" {
		address = weburl.FileURL(root)
	}
	return strings.TrimSuffix(address, "/") + "/"
}

func (f *folder) path(relative string) string {
	return filepath.Join(f.root, filepath.FromSlash(relative))
}

func (f *folder) skip(relative, reason string) {
	f.pages = append(f.pages, &source.Page{URL: f.rootURL + weburl.EscapePath(relative), State: source.Skipped, Reason: reason})
}

// walk lists the folder at relative, which is empty or ends in a slash.
func (f *folder) walk(ctx context.Context, relative string) error {
	entries, err := os.ReadDir(f.path(relative))
	if err != nil && relative == "" {
		return errors.New(cause(err))
	} else if err != nil {
		f.keepBelow(f.rootURL+weburl.EscapePath(relative), cause(err))
		return nil
	}
	for _, entry := range entries {
		child := relative + entry.Name()
		if entry.IsDir() {
			child += "/"
		}
		if strings.HasPrefix(entry.Name(), ".") {
			f.skip(child, "its name begins with a dot")
		} else if reason := f.options.Excluded(child); reason != "" {
			f.skip(child, reason)
		} else if !entry.IsDir() {
			f.addFile(child, entry.Type())
		} else if err := f.walk(ctx, child); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// keepBelow reports a folder that could not be listed, and keeps the pages that were in it.
func (f *folder) keepBelow(folderURL, reason string) {
	f.pages = append(f.pages, &source.Page{URL: folderURL, State: source.Failed, Reason: reason})
	for address, page := range f.session.Previous {
		if address != folderURL && strings.HasPrefix(address, folderURL) {
			f.pages = append(f.pages, page)
		}
	}
}

func (f *folder) addFile(relative string, mode fs.FileMode) {
	var target, reason string
	if mode&fs.ModeSymlink != 0 {
		target, reason = f.followLink(relative)
	} else if !mode.IsRegular() {
		reason = "not a regular file"
	}
	if _, ok := format.ReaderOf(format.File{Name: relative}); reason == "" && !ok {
		reason = "not HTML, Markdown or plain text"
	}
	if reason == "" {
		reason = f.options.NotIncluded(relative)
	}
	if reason != "" {
		f.skip(relative, reason)
		return
	}
	f.files = append(f.files, file{relative, len(f.pages)})
	f.pages = append(f.pages, &source.Page{URL: f.rootURL + weburl.EscapePath(relative), Target: target})
}

// followLink returns the URL of the file that a symbolic link leads to, or why it is not followed.
func (f *folder) followLink(relative string) (target, reason string) {
	root, rootErr := filepath.EvalSymlinks(f.root)
	resolved, err := filepath.EvalSymlinks(f.path(relative))
	if err != nil || rootErr != nil {
		return "", "a broken link"
	}
	inside, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(inside) {
		return "", "a link that leads out of the folder"
	}
	inside = filepath.ToSlash(inside)
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return "", "a link to " + inside + ", which is not a file"
	}
	if strings.Contains("/"+inside, "/.") || f.options.Excluded(inside) != "" {
		return "", "a link to a file that is left out"
	}
	return f.rootURL + weburl.EscapePath(inside), ""
}

// readFile fills in a file's page. Only a failure to save it is an error.
func (f *folder) readFile(file file) error {
	page := f.pages[file.page]
	previous := f.session.Previous[page.URL]
	info, err := os.Stat(f.path(file.relative))
	if err == nil {
		page.ETag = stamp(info)
		if previous != nil && previous.State != source.Failed && page.ETag != "" && page.ETag == previous.ETag {
			f.pages[file.page] = previous
			return nil
		}
		if info.Size() > format.MaxSize {
			page.State, page.Reason = source.Skipped, fmt.Sprintf("larger than the limit of %d MB", format.MaxSize>>20)
			return nil
		}
	}
	d, err := readDocument(f.path(file.relative))
	switch {
	case errors.Is(err, doc.ErrBinary):
		page.State, page.Reason = source.Skipped, err.Error()
		return nil
	case err != nil:
		page.State, page.Reason = source.Failed, cause(err)
		if previous != nil {
			page.Text, page.Links = previous.Text, previous.Links
		}
		return nil
	}
	f.noteLinks(page, d)
	return f.session.Save(page, d)
}

func readDocument(name string) (d *doc.Document, err error) {
	in, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	err = format.Read(context.TODO(), format.File{Name: name}, in, func(item format.Item) error {
		d = item.Doc
		return nil
	})
	return d, err
}

// noteLinks keeps the links that describe other pages of this folder.
func (f *folder) noteLinks(page *source.Page, d *doc.Document) {
	base := weburl.NewBase(page.URL, d.Base)
	resolve := func(href string) string {
		if f.options.BaseURL == "" && strings.HasPrefix(href, "/") && !strings.HasPrefix(href, "//") {
			href = f.rootURL + href[1:] // a site's files are served with their folder as the root
		}
		address, _ := base.Resolve(href)
		return address
	}
	origin := weburl.Origin(f.rootURL) + "/"
	var links []source.Link
	for _, link := range d.Links {
		if link.Text == "" || f.options.BaseURL == "" && strings.HasPrefix(link.Href, "http") && strings.Contains(link.Href, "://") {
			continue
		}
		if address := resolve(link.Href); strings.HasPrefix(address, origin) {
			links = append(links, source.Link{URL: address, Text: link.Text})
		}
	}
	page.Links = source.PackLinks(links)
	if page.Target == "" && d.Canonical != "" {
		page.Target = resolve(d.Canonical)
	}
}

// cause drops the operation and the path from a file error, since the report names the page.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}
