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
	"websearch/internal/source"
	"websearch/internal/source/folder/convert"
	"websearch/internal/weburl"
)

// A file is one that no option or rule leaves out.
type file struct {
	relative  string
	reader    string // empty if none takes it
	trail     string
	converter *convert.Converter // nil if the user has named none for it

	page      *source.Page // nil if the file has just been deleted
	unchanged bool
	withdrawn bool           // its permissions forbid reading it, so no copy is kept
	listed    bool           // it was read, and inside is all that it holds
	inside    []*source.Page // the pages that were read from it, if it holds any
}

// refresh sets a file's page, and reads the file if it must. Only a failure to save is an error.
func (f *folder) refresh(ctx context.Context, file *file) error {
	f.chooseConverter(file)
	file.page = &source.Page{URL: f.url(file.relative), Reader: file.reader, Trail: file.trail, ByName: true}
	info, err := os.Stat(f.path(file.relative))
	if errors.Is(err, fs.ErrNotExist) {
		file.page = nil
		return nil
	} else if err != nil {
		f.fail(file.page, err)
		return nil
	}
	page := file.page
	page.Size, page.Date = info.Size(), source.DateOf(file.relative, nil, info.ModTime())
	if file.reader == "" {
		page.State, page.Cause, page.Reason = source.Skipped, source.UnknownType, doc.ErrUnknownType.Error()
		return nil
	}
	page.Stamp = stamp(info)
	if previous := f.session.Previous[page.URL]; previous != nil && previous.Reader == file.reader && page.Stamp != 0 && previous.Stamp == page.Stamp {
		*page = *previous
		page.Trail, file.unchanged = file.trail, true
		return nil
	}
	return f.read(ctx, file, info)
}

func (f *folder) read(ctx context.Context, file *file, info fs.FileInfo) error {
	page := file.page
	in, err := open(f.path(file.relative), info)
	if errors.Is(err, fs.ErrPermission) {
		file.withdrawn = true
		page.State, page.Cause, page.Reason, page.Stamp = source.Failed, source.Forbidden, withoutPath(err).Error(), 0
		return nil
	} else if err != nil {
		f.fail(page, err)
		return nil
	}
	defer in.Close()
	d, err := f.readContents(ctx, file, io.NewSectionReader(in, 0, info.Size()))
	switch {
	case d == nil:
		return err
	case len(d.Blocks) == 0 && d.Refresh != "":
		f.forward(file, d.Refresh)
		return nil
	}
	f.noteLinks(page, d)
	page.Reason, page.Date = d.Warning, source.DateOf(file.relative, d, info.ModTime())
	if err := f.session.Save(page, d); err != nil {
		return err
	}
	if page.Text == (doc.ID{}) {
		file.page = page.Without(source.Skipped, source.NoText, doc.ErrNoText.Error())
	}
	return nil
}

// open refuses a file that nobody may read, though the system would let root open it.
func open(name string, info fs.FileInfo) (*os.File, error) {
	const anyoneReads = 0o444
	if info.Mode()&anyoneReads == 0 {
		return nil, fs.ErrPermission
	}
	return os.Open(name)
}

// fail records why a file gave no document. One that should have given one keeps its earlier copy.
func (f *folder) fail(page *source.Page, err error) {
	page.State, page.Cause = source.Outcome(err)
	page.Reason = withoutPath(err).Error()
	if page.State != source.Failed {
		return
	}
	if previous := f.session.Previous[page.URL]; previous != nil && previous.Inside == "" {
		page.Text, page.Links, page.Names = previous.Text, previous.Links, previous.Names
	}
	if mayPass := page.Cause != source.Damaged && page.Cause != source.TooLarge || errors.Is(err, doc.ErrTryAgain); mayPass {
		page.Stamp = 0
	}
}

// forward makes an alias of a file that only names another. A man page does so by a path from the
// folder above its own, and leaves out ".gz".
func (f *folder) forward(file *file, name string) {
	page, dir := file.page, filepath.Dir(f.path(file.relative))
	page.Stamp = 0 // what it leads to may come and go
	for _, candidate := range []string{name, name + ".gz", "../" + name, "../" + name + ".gz"} {
		target, reason := f.follow(filepath.Join(dir, filepath.FromSlash(candidate)))
		if reason == "" && target != file.relative && !f.named {
			page.State, page.Target, page.ByName = source.Redirected, f.url(target), false
			return
		}
	}
	page.State, page.Cause = source.Skipped, source.NotAFile
	page.Reason = "only points to " + doc.Line(name) + ", which is not in this source"
}

// noteLinks keeps the links that describe other pages of this folder.
func (f *folder) noteLinks(page *source.Page, d *doc.Document) {
	if !f.baseURL {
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
