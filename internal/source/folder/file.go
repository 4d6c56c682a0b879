package folder

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/source/folder/convert"
	"websearch/internal/weburl"
)

const reasonNotRegular = "not a regular file"

// A file is one that a reader takes.
type file struct {
	relative  string
	stat      fileStat
	page      *source.Page
	converter *convert.Converter // nil if the user has named none for it
	isMailbox bool               // a mail program's summary of it is beside it

	isSettled bool            // its page is known without opening it
	unchanged bool            // since the last run
	listed    bool            // it was read, and inside is all that it holds
	inside    []*source.Page  // the pages that were read from it, if it holds any
	unreached map[string]bool // see source.Contents
}

func (f *folder) describe(relative string) format.File {
	return format.File{Name: relative, AnyText: f.named || f.globs.Included(relative)}
}

// visitFile gives a directory the page of a file. If the file must be read, that fills in the page later.
func (f *folder) visitFile(d *directory, e entry) {
	if reason := f.globs.NotIncluded(e.relative); reason != "" {
		d.skip(e.url, source.ByOption, reason)
		return
	}
	stat, err := d.stat(e.Name())
	switch {
	case errors.Is(err, fs.ErrNotExist): // it has just been deleted
		return
	case err == nil && !stat.mode.IsRegular():
		d.skip(e.url, source.NotAFile, reasonNotRegular)
		return
	}
	previous := d.previous.At(e.url)
	date := source.DateOf(e.relative, nil, stat.modified)
	if e.inCloud && previous != nil { // a placeholder's size and time are its own
		stat.size, date = previous.Size, previous.Date
	} else if e.inCloud {
		stat.size = 0
	}
	reader, converter, readable := f.readerOf(e.relative, d.mail.mailboxes[e.Name()])
	if !readable && err == nil {
		d.pages = append(d.pages, unreadPage(e.url, d.trail, stat.size, date, previous))
		return
	}
	stamp := stat.stamp()
	unchanged := previous != nil && previous.Reader == reader && stamp != 0 && previous.Stamp == stamp
	if unchanged && previous.Trail == d.trail && previous.Details().Covered == nil && f.heldBefore[e.url] == nil {
		d.pages = append(d.pages, previous)
		return
	}
	page := &source.Page{URL: e.url, Reader: reader, Trail: d.trail, Stamp: stamp, ByName: true, Size: stat.size, Date: date}
	if err == nil && (e.inCloud || stat.inCloud) {
		err = errInCloud
	}
	if unchanged {
		*page = *previous
		page.Trail = d.trail
	} else if err != nil {
		f.fail(page, err)
	}
	d.pages = append(d.pages, page)
	d.files = append(d.files, &file{
		relative: e.relative, stat: stat, page: page, converter: converter, isMailbox: d.mail.mailboxes[e.Name()],
		unchanged: unchanged, isSettled: unchanged || err != nil,
	})
}

// unreadPage returns the page of a file that no reader takes. That is the previous one if it will do.
func unreadPage(address, trail string, size int64, date doc.Date, previous *source.Page) *source.Page {
	if p := previous; p != nil && p.Cause == source.UnknownType && p.Reader == "" && p.Size == size && p.Date == date && p.Trail == trail {
		return previous
	}
	return &source.Page{
		URL: address, State: source.Skipped, Cause: source.UnknownType, Reason: doc.ErrUnknownType.Error(),
		Trail: trail, ByName: true, Size: size, Date: date,
	}
}

// read fills in a file's page. Only a failure to save, or the end of ctx, is an error.
func (f *folder) read(ctx context.Context, file *file) error {
	page := file.page
	in, err := open(f.path(file.relative), file.stat.mode)
	if err != nil {
		f.fail(page, err)
		return nil
	}
	defer in.Close()
	body := io.NewSectionReader(in, 0, file.stat.size)
	if err := checkStart(body, f.hadText(page.URL)); err != nil {
		f.fail(page, err)
		return nil
	}
	d, err := f.readContents(ctx, file, body)
	switch {
	case d == nil:
		return err
	case len(d.Blocks) == 0 && d.Refresh != "":
		f.forward(file, d.Refresh)
		return nil
	}
	f.noteLinks(page, d)
	page.Reason, page.Date = d.Warning, source.DateOf(file.relative, d, file.stat.modified)
	if err := f.session.Save(page, d); err != nil {
		return err
	}
	if d.Partial != "" {
		page.State, page.Cause, page.Reason = source.Failed, source.PartlyRead, d.Partial
		f.keepEarlier(page)
	} else if !page.HasText() {
		*page = *page.Without(source.Skipped, source.NoText, doc.ErrNoText.Error())
	}
	return nil
}

// open refuses a file that nobody may read, though the system would let root open it.
func open(name string, mode fs.FileMode) (*os.File, error) {
	const anyoneReads = 0o444
	if mode&anyoneReads == 0 {
		return nil, fs.ErrPermission
	}
	return openFile(name)
}

// forward makes an alias of a file that only names another. A man page does so by a path from the
// folder above its own, and leaves out ".gz".
func (f *folder) forward(file *file, name string) {
	page, dir := file.page, filepath.Dir(f.path(file.relative))
	page.Stamp = 0 // what it leads to may come and go
	for _, candidate := range []string{name, name + ".gz", "../" + name, "../" + name + ".gz"} {
		target, ok := f.fileAt(filepath.Join(dir, filepath.FromSlash(candidate)))
		if ok && target != file.relative && !f.named {
			page.State, page.Target, page.ByName = source.Redirected, f.url(target), false
			return
		}
	}
	page.State, page.Cause = source.Skipped, source.NotAFile
	page.Reason = "only points to " + doc.Line(name) + ", which is not in this source"
}

// noteLinks keeps the links that describe other pages of this folder.
func (f *folder) noteLinks(page *source.Page, d *doc.Document) {
	if f.options.BaseURL == "" {
		d.Canonical = f.localHref(d.Canonical)
		for i, link := range d.Links {
			if link.Text != "" && !link.ByName {
				d.Links[i].Href = f.localHref(link.Href)
			}
		}
	}
	page.NoteLinks(d, weburl.Origin(f.rootURL)+"/")
	noteNames(page, d.Links)
}

// localHref returns what a link means among files, or "" if it leads to the web.
func (f *folder) localHref(href string) string {
	switch {
	case strings.HasPrefix(href, "http://"), strings.HasPrefix(href, "https://"):
		return ""
	case strings.HasPrefix(href, "/") && !strings.HasPrefix(href, "//"):
		return f.rootURL + href[1:] // a site's files are served with their folder as the root
	}
	return href
}
