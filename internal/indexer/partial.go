package indexer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"websearch/internal/format"
	"websearch/internal/source"
	"websearch/internal/source/folder"
	"websearch/internal/weburl"
)

// gatherPaths is gather for a folder in which only the job's paths may have changed.
func gatherPaths(ctx context.Context, job Job, before *Catalog, store *textStore) (*Catalog, error) {
	if len(job.Paths) == 0 {
		after := *before
		return &after, nil
	}
	paths := make([]string, len(job.Paths))
	for i, changed := range job.Paths {
		paths[i] = folder.Affected(changed, job.Options)
	}
	if slices.Contains(paths, "") {
		return gather(ctx, job, before, store)
	}
	previous := map[string]*source.Page{}
	for _, path := range paths {
		address := folder.URL(job.Location, job.Options) + weburl.EscapePath(path)
		if page := before.Pages.At(address); page != nil {
			previous[address] = page
		}
		for _, page := range before.Pages.WithPrefix(address + "/") {
			previous[page.URL] = page
		}
	}
	// Web archives may hold one another's URLs, so only a walk of the whole folder can settle them.
	for _, page := range previous {
		if mayBeArchive(page) {
			return gather(ctx, job, before, store)
		}
	}
	session := newSession(job, before, store, slices.SortedFunc(maps.Values(previous), source.ByURL))
	result, err := folder.ReadPaths(ctx, job.Location, job.Options, session, paths)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(result.Pages, mayBeArchive) {
		return gather(ctx, job, before, store)
	}

	after := &Catalog{Spec: job.Spec, Pages: folder.Connect(replace(before.Pages, previous, result.Pages))}
	// The warnings are worked out from the pages, and other notes stand until the next whole walk.
	notes := slices.Concat(without(before.Notes, source.Warnings(before.Pages)), without(result.Notes, source.Warnings(result.Pages)))
	slices.Sort(notes)
	after.Notes = append(slices.Compact(notes), source.Warnings(after.Pages)...)
	return after, nil
}

func mayBeArchive(page *source.Page) bool {
	return format.IsWebArchive(format.File{Name: cmp.Or(page.Inside, page.URL)})
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
