package folder

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"websearch/internal/doc"
	"websearch/internal/source"
)

// A rig is a folder, and an index that remembers its pages from run to run.
type rig struct {
	t            *testing.T
	root         string
	options      source.Options
	acceptLosses bool

	pages       map[string]*source.Page
	lastOptions source.Options
	notes       []string

	mutex sync.Mutex
	saved []string // in the last run
	texts map[doc.ID]string
}

// newRig takes names and contents in turn.
func newRig(t *testing.T, files ...string) *rig {
	t.Helper()
	r := &rig{t: t, root: filepath.Join(t.TempDir(), "docs"), texts: map[doc.ID]string{}}
	r.write(files...)
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) write(files ...string) {
	r.t.Helper()
	for file := range slices.Chunk(files, 2) {
		r.must(os.MkdirAll(filepath.Dir(r.path(file[0])), 0o755))
		r.must(os.WriteFile(r.path(file[0]), []byte(file[1]), 0o644))
	}
}

func (r *rig) remove(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.must(os.RemoveAll(r.path(name)))
	}
}

// settle waits until the files that were just written have stamps.
func settle() { time.Sleep(30 * time.Millisecond) }

func (r *rig) short(address string) string {
	return strings.TrimPrefix(address, URL(r.root, r.options))
}

func (r *rig) session(previous map[string]*source.Page) source.Session {
	r.saved = nil
	return source.Session{
		Previous: slices.SortedFunc(maps.Values(previous), source.ByURL), PreviousOptions: r.lastOptions, AcceptLosses: r.acceptLosses, Progress: func(int, int) {},
		Save: func(page *source.Page, d *doc.Document) error {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.saved = append(r.saved, r.short(page.URL))
			var words []string
			for _, block := range d.Blocks {
				words = append(words, block.Text)
			}
			if text := strings.Join(words, " "); text != "" {
				digest := sha256.Sum256([]byte(text))
				page.Text = doc.ID(digest[:])
				r.texts[page.Text] = text
			}
			return nil
		},
	}
}

func (r *rig) keep(pages []*source.Page) {
	r.t.Helper()
	r.pages, r.lastOptions = map[string]*source.Page{}, r.options
	for _, page := range pages {
		if r.pages[page.URL] != nil {
			r.t.Errorf("%s is there twice", page.URL)
		}
		r.pages[page.URL] = page
	}
}

func (r *rig) try() error {
	r.t.Helper()
	result, err := Read(r.t.Context(), r.root, r.options, r.session(r.pages))
	if err == nil {
		r.keep(result.Pages)
		r.notes = result.Notes
	}
	return err
}

// index refreshes the folder, and checks which pages can then be found.
func (r *rig) index(want string) {
	r.t.Helper()
	r.must(r.try())
	var found []string
	for _, address := range slices.Sorted(maps.Keys(r.pages)) {
		if hasAnyText(r.pages[address]) {
			found = append(found, r.short(address))
		}
	}
	if got := strings.Join(found, " "); got != want {
		r.t.Fatalf("found %q, want %q\n%s", got, want, r.describe())
	}
}

func (r *rig) wantRead(want string) {
	r.t.Helper()
	if got := strings.Join(slices.Sorted(slices.Values(r.saved)), " "); got != want {
		r.t.Errorf("read %q, want %q", got, want)
	}
}

func (r *rig) page(name string) *source.Page {
	r.t.Helper()
	for address, page := range r.pages {
		if r.short(address) == name {
			return page
		}
	}
	r.t.Fatalf("no page %s in\n%s", name, r.describe())
	return nil
}

func (r *rig) wantCause(name string, state source.State, cause source.Cause) {
	r.t.Helper()
	if page := r.page(name); page.State != state || page.Cause != cause || page.Reason == "" {
		r.t.Errorf("%s: got %+v, want state %d and cause %d", name, page, state, cause)
	}
}

func (r *rig) wantEarlier(name, text string) {
	r.t.Helper()
	if page := r.page(name); r.texts[page.Details().Earlier] != text || text != "" && page.HasText() {
		r.t.Errorf("%s: got %+v, want the earlier copy %q", name, page, text)
	}
}

// links lists the links of a page that have a text and lead somewhere.
func (r *rig) links(page *source.Page) string {
	var links []string
	for address, text := range page.Links.All() {
		if len(address) > 0 && len(text) > 0 {
			links = append(links, fmt.Sprintf("%s=%s", text, r.short(string(address))))
		}
	}
	return strings.Join(links, " ")
}

// describe says all that the index takes from the pages.
func (r *rig) describe() string {
	var out strings.Builder
	for _, address := range slices.Sorted(maps.Keys(r.pages)) {
		p := r.pages[address]
		fmt.Fprintln(&out, r.short(address), p.State, p.Cause, p.Reason, r.short(p.Inside), r.short(p.Target), r.texts[p.Text], r.links(p))
	}
	return out.String()
}

// archive takes URLs and their texts in turn.
func archive(year int, pages ...string) string {
	var out strings.Builder
	for page := range slices.Chunk(pages, 2) {
		fmt.Fprintf(&out, "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Date: %d-01-01T00:00:00Z\r\nWARC-Target-URI: %s\r\n"+
			"Content-Type: text/html\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", year, page[0], len(page[1]), page[1])
	}
	return out.String()
}
