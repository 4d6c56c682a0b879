// Package indexer brings a source's part of an index up to date.
//
// It works in two steps. Gathering reads each new or changed page once, and stores its text.
// Indexing then knows the whole source (its duplicates, link texts and boilerplate), and writes
// segments for just the pages that would be indexed differently than before. Merging segments
// is the same step, run on the pages of the small ones.
package indexer

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/indexer/loss"
	"websearch/internal/source"
)

// Step is a part of a run.
type Step uint8

// The steps, in order.
const (
	Gathering Step = iota
	Indexing
)

// Progress is told how far a step has come. It is called concurrently.
type Progress func(step Step, done, total int)

func (p Progress) of(step Step) func(done, total int) {
	return func(done, total int) { p(step, done, total) }
}

// A Job is one source to add or refresh.
type Job struct {
	Spec
	Header   http.Header // sent to a site, and never saved
	Progress Progress

	// Erase has the index keep no earlier copy, and no trace of any other old version of a page.
	// Without it, those traces go when a page is removed.
	Erase bool

	// AcceptLosses lets a refresh remove or replace any number of pages, and drops the earlier copies.
	AcceptLosses bool

	// Paths, unless nil, are the only ones below a folder that may have changed, relative to it. The
	// job then does no more than it must: it checks for no damage, and leaves erasing for later.
	Paths []string
	Cache *Cache // may be nil
}

// ErrNeedsCredentials is the error of a job that lacks the credentials which its site was added with.
// Without them a site may answer 404 or a sign-in page, and lose every page.
var ErrNeedsCredentials = errors.New("it was added with credentials, which are never saved; " +
	"to refresh it, name it again with its --header or its user and password (or remove it first, if it needs none now)")

// Run repairs a source if it is damaged, then gathers it and commits it. After an error the index
// is as it was, apart from the repair and the erasing, which are all that the report then has.
func Run(ctx context.Context, w *index.Writer, job Job) (report *Report, err error) {
	report = &Report{}
	if job.Erase {
		if err := w.EraseSetAside(job.Location); err != nil {
			return report, err
		}
	}
	if saved, known := w.Source(job.Location); known && job.Paths == nil {
		report.Repair, err = restoreAndCommit(ctx, w, saved, job.Progress)
		if err != nil {
			return &Report{}, err
		}
	}
	err = ErrNeedsCredentials
	if !job.Private || len(job.Header) > 0 {
		job.Private = len(job.Header) > 0
		err = refresh(ctx, w, job, report)
	}
	if saved, known := w.Source(job.Location); known && job.Erase && err != nil && ctx.Err() == nil {
		failure := eraseStored(ctx, w, saved, job.Progress)
		report.Erased = failure == nil
		err = errors.Join(err, failure)
	}
	return report, err
}

func restoreAndCommit(ctx context.Context, w *index.Writer, saved index.Source, progress Progress) (*Repair, error) {
	restored, repair, err := restore(ctx, w, saved, progress)
	if err != nil || restored.Sequence == saved.Sequence {
		return nil, err
	}
	return repair, w.Put(restored)
}

func refresh(ctx context.Context, w *index.Writer, job Job, report *Report) (err error) {
	saved, known := w.Source(job.Location)
	old, err := w.Open(saved)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, old.Close()) }()
	if old.Damage != nil {
		return old.Damage
	}
	before, err := job.Cache.read(old)
	if err != nil {
		return err
	}
	before.updated = saved.Updated
	listed := old
	if job.Paths != nil { // the few texts that it needs are looked up later
		listed = &index.OpenSource{Source: saved}
	}
	store, err := openStore(w, listed, job.Kind().IsRemote())
	if err != nil {
		return err
	}
	defer func() {
		_, refused := errors.AsType[*loss.Error](err) // what it read is not to be carried on from
		err = errors.Join(err, store.Close(err == nil || refused))
	}()

	read := gather
	if job.Paths != nil {
		read = gatherPaths
	}
	after, err := read(ctx, job, before, store)
	if err != nil {
		return err
	}
	if !known && !slices.ContainsFunc(after.Pages, func(page *source.Page) bool { return page.HasText() || page.ByName }) {
		return nothingToIndex(after)
	}
	saved.Updated = time.Now().UTC().Truncate(time.Second)
	if job.Paths == nil {
		saved.RealPath = job.realPath()
	}
	r := newRevision(job, before, after)
	if !job.Kind().IsRemote() && !job.AcceptLosses && slices.ContainsFunc(r.changes, change.losesText) {
		if err := loss.GuardFiles(job.Location, before.Pages, after.Pages); err != nil {
			return err
		}
	}
	if r.isNeeded() {
		u := update{writer: w, store: store, old: old.Open, progress: job.Progress, report: report}
		if saved, err = r.save(ctx, &u, saved); err != nil {
			return err
		}
	}
	if r.isNeeded() || job.Paths == nil {
		if err := w.Put(saved); err != nil {
			return err
		}
	}
	if r.isNeeded() {
		job.Cache.keep(saved, after)
	}
	report.finish(saved.Pages(), after)
	return nil
}

func newSession(job Job, before *Catalog, store *textStore, previous source.Pages) source.Session {
	return source.Session{
		Previous:        previous,
		PreviousOptions: before.Spec.Options,
		Resumed:         store.Resumed,
		Save:            store.Save,
		Progress:        job.Progress.of(Gathering),
		AcceptLosses:    job.AcceptLosses,
		DropsEarlier:    job.AcceptLosses || job.Erase,
		PreviousRun:     doc.DateOf(before.updated.Local()),
		PreviousNotes:   before.Notes,
	}
}

func gather(ctx context.Context, job Job, before *Catalog, store *textStore) (*Catalog, error) {
	session := newSession(job, before, store, before.Pages)
	var result source.Result
	var err error
	if job.Kind().IsRemote() {
		result, err = fetchGuarded(ctx, job, store, session)
	} else {
		result, err = job.Kind().read(ctx, job, session)
	}
	if session.DropsEarlier {
		result.Pages = dropEarlier(result.Pages)
	}
	sortByURL(result.Pages)
	return &Catalog{Spec: job.Spec, Scope: result.Scope, Notes: result.Notes, Pages: result.Pages}, err
}

// nothingToIndex explains why a new source has no page, by the first one that was left out.
func nothingToIndex(catalog *Catalog) error {
	message := "found nothing to index"
	for _, page := range catalog.Pages {
		if page.Reason != "" {
			return errors.New(message + " (" + page.URL + ": " + page.Reason + ")")
		}
	}
	return errors.New(message)
}
