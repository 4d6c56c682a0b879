package indexer

import (
	"context"

	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/indexer/loss"
	"websearch/internal/source"
)

// fetchGuarded gathers a source whose pages come from servers, under the guard against loss.
func fetchGuarded(ctx context.Context, job Job, store *textStore, session source.Session) (result source.Result, err error) {
	guard := loss.NewGuard(job.Location, job.Options, session.Previous, func(id doc.ID) (d *doc.Document, err error) {
		err = index.Guard(func() error {
			packed, err := store.Load(id)
			if err == nil {
				d = packed.Unpack()
			}
			return err
		})
		return d, err
	})
	if err := guard.Distrust(ctx, session.Resumed); err != nil {
		return result, err
	}
	result, err = job.Kind().read(ctx, job, session)
	if err == nil && !job.AcceptLosses {
		result.Pages, err = guard.Check(ctx, result)
	}
	return result, err
}
