// Package bookmarks fetches the pages that a file lists, and no others. Each is indexed under the
// address that the file gives, wherever that redirects, so that it keeps its copy when the link dies.
package bookmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"websearch/internal/source"
	"websearch/internal/source/remote"
	"websearch/internal/weburl"
)

const (
	hostsAtOnce        = 32
	defaultConnections = 2 // to each host
)

// An entry is a page to fetch.
type entry struct {
	label
	url         string
	credentials string // "user:password", if the file has them in the URL
	page        *source.Page
}

// A run is one pass over a file's pages.
type run struct {
	options source.Options
	globs   source.Globs
	session source.Session
	client  *remote.Client
	stop    context.CancelCauseFunc // ends the run with an error

	mu      sync.Mutex
	servers map[string]*server // by origin
}

// Read fetches the pages that the file at a path lists.
func Read(ctx context.Context, path string, options source.Options, session source.Session) (source.Result, error) {
	return read(ctx, path, options, session, remote.UsualWaits())
}

func read(parent context.Context, path string, options source.Options, session source.Session, waits remote.Waits) (source.Result, error) {
	entries, notes, err := load(path, &session)
	if err != nil {
		return source.Result{}, err
	}
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	options.Concurrency = cmp.Or(options.Concurrency, defaultConnections)
	r := &run{options: options, globs: options.Globs(), session: session, stop: stop, servers: map[string]*server{}}
	r.client = remote.NewClient(hostsAtOnce*options.Concurrency, waits)
	defer r.client.Close()

	if r.visitAll(ctx, entries); ctx.Err() != nil {
		return source.Result{}, cmp.Or(parent.Err(), context.Cause(ctx))
	}
	pages := make([]*source.Page, len(entries))
	for i, e := range entries {
		pages[i] = e.page
	}
	return source.Result{Pages: pages, Notes: append(notes, source.Warnings(pages)...)}, nil
}

const noteUnclosed = "the file's list of bookmarks is never closed, so it may be incomplete"

// load returns each web page of a file once.
func load(path string, session *source.Session) (entries []*entry, notes []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	list, err := parse(file)
	if err != nil {
		return nil, nil, err
	}
	byURL, others := map[string]*entry{}, 0
	for _, mark := range list.marks {
		address, ok := weburl.Normalize(mark.href)
		if !ok || !isWebAddress(address) {
			others++
			continue
		}
		e := byURL[address]
		if e == nil {
			e = &entry{url: address, credentials: weburl.Credentials(mark.href)}
			byURL[address], entries = e, append(entries, e)
		}
		e.add(mark)
	}
	if list.isUnclosed {
		notes = append(notes, noteUnclosed)
		// A file that has always ended so was written that way.
		isCutShort := list.endsInTag || !slices.Contains(session.PreviousNotes, noteUnclosed)
		if missing := countMissing(session.Previous, byURL); isCutShort && missing > 0 && !session.AcceptLosses {
			return nil, nil, fmt.Errorf("the file is incomplete: it is cut short, and lacks %d of the bookmarks that it had; export them again", missing)
		}
	}
	if len(entries) == 0 {
		return nil, nil, errors.New("it lists no http or https address")
	}
	if others > 0 {
		notes = append(notes, fmt.Sprintf("passed over %d of the bookmarks, as no valid http or https address", others))
	}
	return entries, notes, nil
}

func countMissing(previous source.Pages, listed map[string]*entry) (missing int) {
	for _, page := range previous {
		if listed[page.URL] == nil {
			missing++
		}
	}
	return missing
}

// visitAll gives each host workers of its own, so that a slow one holds up no other.
func (r *run) visitAll(ctx context.Context, entries []*entry) {
	var origins []string
	byOrigin := map[string][]*entry{}
	for _, e := range entries {
		origin := weburl.Origin(e.url)
		if byOrigin[origin] = append(byOrigin[origin], e); len(byOrigin[origin]) == 1 {
			origins = append(origins, origin)
		}
	}
	var done atomic.Int64
	inTurn(ctx, origins, hostsAtOnce, func(origin string) {
		inTurn(ctx, byOrigin[origin], r.options.Concurrency, func(e *entry) {
			e.page = r.visit(ctx, e)
			r.session.Progress(int(done.Add(1)), len(entries))
		})
	})
}

// inTurn has some workers take the items in order, until none is left or ctx ends.
func inTurn[T any](ctx context.Context, items []T, workers int, do func(T)) {
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(workers, len(items)) {
		group.Go(func() {
			for n := taken.Add(1); n <= int64(len(items)) && ctx.Err() == nil; n = taken.Add(1) {
				do(items[n-1])
			}
		})
	}
	group.Wait()
}
