package indexer

import (
	"context"
	"errors"
	"slices"

	"websearch/internal/index"
	"websearch/internal/source"
)

// eraseStored does what Job.Erase asks with nothing but the index, for a source that cannot be read.
func eraseStored(ctx context.Context, w *index.Writer, saved index.Source, progress Progress) (err error) {
	old, err := w.Open(saved)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, old.Close()) }()
	before, err := ReadCatalog(old)
	if err != nil {
		return err
	}
	texts, err := openStore(w, old, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, texts.Close(err == nil)) }()

	after := *before
	after.Pages = dropEarlier(slices.Clone(before.Pages))
	u := update{writer: w, store: texts, old: old.Open, progress: progress, report: &Report{}}
	if saved, err = newRevision(Job{Erase: true}, before, &after).save(ctx, &u, saved); err != nil {
		return err
	}
	return w.Put(saved)
}

// dropEarlier takes the earlier copies from some pages, and drops the pages that were nothing else.
func dropEarlier(pages []*source.Page) []*source.Page {
	kept := pages[:0]
	for _, page := range pages {
		switch {
		case !page.HasEarlier():
			kept = append(kept, page)
		case page.Cause != source.Unlinked:
			kept = append(kept, page.WithoutEarlier())
		}
	}
	return kept
}
