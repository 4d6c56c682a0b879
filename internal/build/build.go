// Package build brings a source's part of an index up to date.
//
// It works in two steps. Gathering reads each new or changed page once, and stores its text.
// Indexing then knows the whole source (its duplicates, link texts and boilerplate), and writes
// segments for just the pages that would be indexed differently than before. Merging segments
// is the same step, run on the pages of the small ones.
package build

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/source"
	"websearch/internal/source/folder"
	"websearch/internal/source/site"
)

// Step is a part of a run.
type Step uint8

// The steps, in order.
const (
	Gathering Step = iota
	Indexing
)

// A Job is one source to add or refresh.
type Job struct {
	Spec
	Header   http.Header                      // sent to a site, and never saved
	Progress func(step Step, done, total int) // called concurrently
}

// A Report says what a run did.
type Report struct {
	Pages                            int // that can now be found
	Added, Changed, Removed, Skipped int
	Failed                           []*source.Page
	Notes                            []string
	Repaired                         bool // damaged files were rebuilt
}

// Run gathers a source and commits it. After an error the index is as it was.
func Run(ctx context.Context, w *index.Writer, job Job) (report *Report, err error) {
	// Without its credentials a site may answer 404 or a login page, and lose every page.
	if job.Private && len(job.Header) == 0 {
		return nil, errors.New("it was added with credentials, which are never saved; " +
			"to refresh it, name it again with its --header or its user and password (or remove it first, if it needs none now)")
	}
	job.Private = len(job.Header) > 0
	old, whole := &index.OpenSource{Source: index.Source{Location: job.Location}}, true
	if i := slices.IndexFunc(w.Sources(), func(s index.Source) bool { return s.Location == job.Location }); i >= 0 {
		if old, whole, err = w.OpenIntact(w.Sources()[i]); err != nil {
			return nil, err
		}
	}
	defer func() { err = errors.Join(err, old.Close()) }()
	before, err := ReadCatalog(old)
	if err != nil {
		return nil, err
	}
	store, err := openStore(w, old, IsSite(job.Location))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, store.Close(err == nil)) }()

	after, err := gather(ctx, job, before, store)
	if err != nil {
		return nil, err
	}
	source := job.applyTo(old.Source)
	source.Updated = time.Now().UTC().Truncate(time.Second)
	report = &Report{Notes: after.Notes, Repaired: !whole}
	if !whole || !sameCatalog(before, after) {
		u := update{writer: w, store: store, old: old.Open, progress: job.Progress, report: report}
		if source.Segments, err = u.run(ctx, before, after); err != nil {
			return nil, err
		}
		if source.Pages() == 0 && old.Catalog.Name == "" {
			return nil, nothingToIndex(after)
		}
		if source.Catalog, err = writeCatalog(w, after); err != nil {
			return nil, err
		}
	}
	report.count(source.Pages(), after.Pages)
	return report, w.Put(source)
}

func gather(ctx context.Context, job Job, before *Catalog, store *textStore) (*Catalog, error) {
	session := source.Session{
		Previous: make(map[string]*source.Page, len(before.Pages)),
		Resumed:  store.Resumed,
		Save:     store.Save,
		Progress: func(done, known int) { job.Progress(Gathering, done, known) },
	}
	for _, page := range before.Pages {
		if !hasText(page) || store.Has(page.Text) { // a text lost to damage is read again
			session.Previous[page.URL] = page
		}
	}
	var result source.Result
	var err error
	if IsSite(job.Location) {
		result, err = site.Crawl(ctx, job.Location, job.Header, job.Options, session)
	} else {
		result, err = folder.Read(ctx, job.Location, job.Options, session)
	}
	slices.SortFunc(result.Pages, func(a, b *source.Page) int { return strings.Compare(a.URL, b.URL) })
	return &Catalog{Spec: job.Spec, Scope: result.Scope, Notes: result.Notes, Pages: result.Pages}, err
}

func hasText(page *source.Page) bool { return page.Text != doc.ID{} }

func sameCatalog(a, b *Catalog) bool {
	return a.Spec.equal(b.Spec) && a.Scope == b.Scope && slices.Equal(a.Notes, b.Notes) &&
		slices.EqualFunc(a.Pages, b.Pages, func(p, q *source.Page) bool {
			return p == q || bytes.Equal(appendPage(nil, p), appendPage(nil, q))
		})
}

// nothingToIndex explains why a new source has no page, by the first one that was left out.
func nothingToIndex(catalog *Catalog) error {
	message := "found no HTML, Markdown or plain text to index"
	for _, page := range catalog.Pages {
		if page.Reason != "" {
			return errors.New(message + " (" + page.URL + ": " + page.Reason + ")")
		}
	}
	return errors.New(message)
}

// count works out the totals: whatever is not found, failed or redirected was skipped.
func (r *Report) count(found int, pages []*source.Page) {
	r.Pages, r.Skipped = found, -found
	for _, page := range pages {
		if page.State == source.Failed {
			r.Failed = append(r.Failed, page)
		}
		if hasText(page) || page.State == source.Fetched || page.State == source.Skipped {
			r.Skipped++
		}
	}
}
