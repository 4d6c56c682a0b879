package indexer

import (
	"cmp"
	"context"
	"sync"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/indexer/loss"
	"websearch/internal/source"
)

// fetchGuarded gathers a source whose pages come from servers, and keeps what they lose.
func fetchGuarded(ctx context.Context, job Job, store *textStore, session source.Session) (source.Result, error) {
	texts := &textLoader{store: store}
	refresh := &loss.Refresh{Location: job.Location, Bookmarks: job.Kind() == Bookmarks{},
		Previous: session.Previous, Updated: session.PreviousRun, Load: texts.load}
	refresh.Distrust(session.Resumed)
	result, err := job.Kind().read(ctx, job, session)
	if err == nil && !job.AcceptLosses {
		result.Pages, err = refresh.Settle(ctx, result)
	}
	return result, cmp.Or(texts.err, err)
}

// A textLoader reads documents from a store, and keeps its first error for the end.
type textLoader struct {
	store *textStore
	once  sync.Once
	err   error
}

func (l *textLoader) load(id doc.ID) *doc.Document {
	d := &doc.Document{}
	err := index.Guard(func() error {
		packed, err := l.store.Load(id)
		if err == nil {
			d = packed.Unpack()
		}
		return err
	})
	if err != nil {
		l.once.Do(func() { l.err = err })
	}
	return d
}
