package watch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"websearch/internal/indexer"
)

const (
	// A burst of changes ends after a quiet time, or when it has gone on too long to wait for.
	quietTime    = 300 * time.Millisecond
	longestBurst = 2 * time.Second

	// eraseDelay keeps the slow erasing of deleted pages out of the way of further changes.
	eraseDelay = 3 * time.Second

	// resizeDelay is how long the sizes and dates of files that are not read may be out of date.
	resizeDelay = time.Minute

	// A failed refresh is tried again after a wait that doubles.
	firstRetry   = 2 * time.Second
	longestRetry = 5 * time.Minute

	// Polling rests this many times as long as it works, so that it takes under 1% of a core.
	pollRest     = 200
	shortestPoll = 1500 * time.Millisecond
	longestPoll  = 10 * time.Minute
)

// wholeFolder is the path that has every other below it.
const wholeFolder = ""

// A folderKeeper refreshes a folder when its tree reports changes, and has chores in between.
type folderKeeper struct {
	*keeper
	tree  *tree
	cache indexer.Cache

	// These say when a chore is due, or are zero.
	checkAt, pollAt, eraseAt, resizeAt time.Time
	retry, poll                        time.Duration
}

func (k *keeper) keepFolder(ctx context.Context, tree *tree) {
	f := &folderKeeper{keeper: k, tree: tree, retry: firstRetry, poll: shortestPoll}
	defer func() { f.tree.close() }()
	f.check(ctx)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-f.tree.changed:
			f.awaitQuiet(ctx)
			f.run(ctx, indexer.Job{Paths: f.tree.take()})
		case <-time.After(lookInterval):
			f.doChore(ctx)
		}
	}
}

func (f *folderKeeper) awaitQuiet(ctx context.Context) {
	for deadline := time.After(longestBurst); ; {
		select {
		case <-f.tree.changed:
			continue
		case <-time.After(quietTime):
		case <-deadline:
		case <-ctx.Done():
		}
		return
	}
}

func (f *folderKeeper) doChore(ctx context.Context) {
	isDue := func(at time.Time) bool { return !at.IsZero() && time.Now().After(at) }
	switch {
	case f.tree.isReplaced():
		f.tree.close()
		f.tree = openTree(f.spec)
		f.check(ctx)
	case isDue(f.checkAt):
		f.check(ctx)
	case isDue(f.eraseAt):
		f.erase(ctx)
	case f.tree.trouble() != nil && f.failure == nil && time.Now().After(f.pollAt):
		f.pollOnce(ctx)
	case time.Now().After(f.resizeAt):
		f.resizeAt = time.Now().Add(resizeDelay)
		if paths := f.tree.takeResized(); len(paths) > 0 {
			f.run(ctx, indexer.Job{Paths: paths})
		}
	}
}

// check is a full refresh, as `index` makes, which also repairs damage.
func (f *folderKeeper) check(ctx context.Context) {
	if f.run(ctx, indexer.Job{}).Err == nil {
		f.checkAt, f.retry = time.Now().Add(f.Every).Round(0), firstRetry
	}
}

// erase gives way to any change, and is tried again after it.
func (f *folderKeeper) erase(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer start(ctx, func(ctx context.Context) {
		defer cancel()
		select {
		case <-f.tree.changed:
			f.tree.wake()
		case <-ctx.Done():
		}
	})()
	f.eraseAt = time.Time{}
	f.run(ctx, indexer.Job{Paths: []string{}, Erase: true})
}

func (f *folderKeeper) pollOnce(ctx context.Context) {
	if trouble := f.tree.trouble(); !errors.Is(trouble, errNoWatches) {
		f.outOfWatches.Do(func() {
			f.warn(fmt.Errorf("the system cannot watch all of %s (%w), so changes are looked for from time to time", f.spec.Location, trouble))
		})
	}
	if r := f.run(ctx, indexer.Job{Paths: []string{wholeFolder}}); !r.Report.HasChanges() {
		f.poll = min(max(pollRest*r.Took, shortestPoll), longestPoll)
	}
	f.pollAt = time.Now().Add(f.poll)
}

// run refreshes the folder, and plans the chores that follow from that.
func (f *folderKeeper) run(ctx context.Context, job indexer.Job) Refresh {
	job.Cache = &f.cache
	job.AcceptLosses = f.tree.isFileDeleted() // its going was seen, so it is no missing disk
	r := f.refresh(ctx, job)
	if r.Err != nil && ctx.Err() == nil {
		f.checkAt, f.retry = time.Now().Add(f.retry), min(2*f.retry, longestRetry)
	}
	if r.Report.Unerased && (f.eraseAt.IsZero() || r.Report.HasChanges()) {
		f.eraseAt = time.Now().Add(eraseDelay)
	}
	return r
}
