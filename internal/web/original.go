package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/format"
	"websearch/internal/index"
	"websearch/internal/search"
)

const (
	pdfType = "application/pdf"

	// sandboxPolicy gives a file an origin of its own, in which it runs and requests nothing.
	sandboxPolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'none'"
	// pdfPolicy has no sandbox, as that shuts out plug-ins, which some viewers are. A viewer has its own origin.
	pdfPolicy = "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'"
)

// pictureTypes are those that every browser shows, by extension.
var pictureTypes = map[string]string{
	"avif": "image/avif", "bmp": "image/bmp", "gif": "image/gif", "ico": "image/x-icon", "jpeg": "image/jpeg",
	"jpg": "image/jpeg", "png": "image/png", "svg": "image/svg+xml", "webp": "image/webp",
}

// An original is the way to the file that an entry was read from. The zero value means that there is none.
type original struct {
	Href   string
	name   string // to save it under
	media  string // its media type, if it is a PDF or a picture
	member string // its place in the file that holds it, if one does
	path   string // of the file on disk
}

func originalOf(root string, from source, e doc.Entry) original {
	o := original{name: doc.Line(doc.FileName(e.URL)), member: memberOf(e.URL, e.Inside)}
	o.path = from.File(cmp.Or(e.Inside, e.URL))
	isArchivedPage := e.Inside != "" && o.member == ""
	if !from.onDisk || o.path == "" || isArchivedPage {
		return original{}
	}
	extension := doc.Extension(e.URL)
	o.media = pictureTypes[extension]
	if extension == "pdf" || e.Type == doc.PDF && extension != "gz" {
		o.media = pdfType
	}
	// The name is only for the browser to show.
	o.Href = root + "/original/" + url.PathEscape(strings.Trim(o.name, ".")) + "?" + entryParameters(e.URL, from)
	return o
}

// memberOf returns an entry's place in the file that holds it. A page of a web archive has none.
func memberOf(address, inside string) string {
	if member, ok := strings.CutPrefix(address, inside+"/"); ok && inside != "" {
		return member
	}
	return ""
}

func (o original) IsPicture() bool { return strings.HasPrefix(o.media, "image/") }

// isShown reports whether a browser shows the file. It saves any other.
func (o original) isShown() bool { return o.media != "" && o.member == "" }

// HasPages reports whether a page's number may follow Href.
func (o original) HasPages() bool { return o.isShown() && o.media == pdfType }

// link leads to a page of the original, if it has pages.
func (o original) link(page int) link {
	switch {
	case !o.isShown():
		return link{Text: "Download original", Href: o.Href}
	case o.HasPages() && page > 0:
		return link{Text: "Open original", Href: o.Href + "#" + pageID + strconv.Itoa(page)}
	}
	return link{Text: "Open original", Href: o.Href}
}

// serveOriginal sends the file of an entry. Its path comes from the index, and never from the request.
func (h *handler) serveOriginal(w http.ResponseWriter, r *http.Request) {
	params, err := parameters(r)
	if !h.admitBrowser(w, r, params) {
		return
	}
	v := &view{SignedIn: h.Token != ""}
	var found original
	var file *os.File
	if err == nil {
		err = h.inTurn(r.Context(), func(ctx context.Context) (err error) {
			found, file, err = h.findOriginal(ctx, params, v)
			return err
		})
	}
	if err == nil {
		defer file.Close()
		err = found.send(w, r, file)
	}
	if err != nil {
		v.Problem = h.explain(err)
		v.Title = v.Problem.What
		h.render(w, v.Problem.status, v)
	}
}

// findOriginal opens an entry's file. It gives the view something to offer if that cannot be sent.
func (h *handler) findOriginal(ctx context.Context, params url.Values, v *view) (original, *os.File, error) {
	sources, err := h.sources(ctx)
	if err != nil {
		return original{}, nil, err
	}
	preferred, _ := sources.named(params.Get("from"))
	page, err := h.engine.Page(ctx, search.PageRequest{URL: params.Get("url"), Source: preferred.Location})
	if err != nil {
		return original{}, nil, err
	}
	from := sources.at(page.Source)
	if page.Tier != index.NameOnly {
		v.Instead = link{Text: "Read the stored copy", Href: storedAddress(h.Path, page.URL, from)}
	}
	found := originalOf(h.Path, from, page.Entry)
	if found.Href == "" {
		return original{}, nil, &refusal{http.StatusNotFound, "That page has no file on this machine.", "The index has only its text."}
	}
	if page.Mail != nil && !strings.HasPrefix(doc.Extension(page.URL), "eml") { // in a mailbox, it has only a code
		found.name = page.Heading() + ".eml"
	}
	file, err := h.openInSource(ctx, from, found)
	return found, file, err
}

func (o original) send(w http.ResponseWriter, r *http.Request, file *os.File) error {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return errFileGone
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // a film takes as long as it takes
	if o.member == "" {
		o.describe(w.Header())
		http.ServeContent(w, r, "", info.ModTime(), file)
		return nil
	}
	body := &memberBody{ResponseWriter: w, original: o}
	holder := format.File{Name: filepath.ToSlash(o.path), MayBeMailbox: true}
	err = format.Extract(r.Context(), holder, io.NewSectionReader(file, 0, info.Size()), o.member, body)
	switch {
	case err == nil:
		body.begin() // it may be empty
		return nil
	case body.begun:
		panic(http.ErrAbortHandler) // or half a file would pass for the whole
	case errors.Is(err, fs.ErrNotExist):
		return errFileGone
	}
	return &refusal{http.StatusUnprocessableEntity, "The original cannot be unpacked.", "The file that holds it is locked or damaged."}
}

func (o original) describe(header http.Header) {
	disposition := "attachment"
	if o.isShown() {
		disposition = "inline"
	}
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": o.name}))
	header.Set("Content-Type", cmp.Or(o.media, "application/octet-stream"))
	if o.HasPages() {
		header.Set("Content-Security-Policy", pdfPolicy)
		return
	}
	header.Set("Content-Security-Policy", sandboxPolicy)
	header.Del("Cross-Origin-Opener-Policy") // browsers may refuse a sandbox that has one
}

// A memberBody sets a file's headers only once the member is found, so that a page can say if it is not.
type memberBody struct {
	http.ResponseWriter
	original
	begun bool
}

func (b *memberBody) begin() {
	if !b.begun {
		b.describe(b.Header())
	}
	b.begun = true
}

func (b *memberBody) Write(data []byte) (int, error) {
	b.begin()
	return b.ResponseWriter.Write(data)
}
