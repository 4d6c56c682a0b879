package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"websearch/internal/indexer"
	"websearch/internal/printable"
	"websearch/internal/source"
	"websearch/internal/source/site"
	"websearch/internal/weburl"
)

// sourceFlags are the flags of `index` that describe a source.
type sourceFlags struct {
	source.Options
	maxDepth     int
	headers      []string
	bookmarks    []string
	acceptLosses bool
}

func (f *sourceFlags) add(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringArrayVar(&f.bookmarks, "bookmarks", nil, "fetch the pages that this `FILE` lists: exported bookmarks, or URLs (may be repeated)")
	flags.BoolVar(&f.acceptLosses, "accept-losses", false, "go ahead, this once, with a refresh that loses many pages, and delete the earlier copies")
	flags.StringArrayVar(&f.Include, "include", nil, "index only paths that match this `GLOB` (may be repeated)")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out paths that match this `GLOB` (may be repeated)")
	flags.StringArrayVar(&f.Also, "also", nil, "folder: also read the text files that match this `GLOB`, such as '*.go' (may be repeated)")
	flags.BoolVar(&f.NoIgnore, "no-ignore", false, "folder: also read what .gitignore files name, and dependencies, caches and applications' data")
	flags.BoolVar(&f.FollowLinks, "follow-links", false, "folder: follow symbolic links that lead out of it")
	flags.StringVar(&f.BaseURL, "base-url", "", "folder: begin its pages' addresses with this `URL`, not file://")
	flags.IntVar(&f.MaxPages, "max-pages", 0, "site: stop after `N` pages")
	flags.IntVar(&f.maxDepth, "max-depth", 0, "site: go at most `N` links from the start page (-1 for no limit)")
	flags.IntVar(&f.Concurrency, "concurrency", 0, "site, bookmarks: use at most `N` connections to a host")
	flags.DurationVar(&f.Delay, "delay", 0, "site, bookmarks: wait this `TIME` between requests to a host, such as 500ms")
	flags.BoolVar(&f.IgnoreTraps, "ignore-traps", false, "site: follow even the links that seem to have no end")
	flags.StringArrayVar(&f.headers, "header", nil, "site: send this `'NAME: VALUE'` header to that site only; it is never saved (may be repeated)")
}

// jobs checks the arguments and flags, before the index is touched, and returns a job for each source.
func (f *sourceFlags) jobs(flags *pflag.FlagSet, args []string, mayBeGone func(indexer.Job) bool) ([]indexer.Job, error) {
	header, err := f.check()
	if err != nil {
		return nil, err
	}
	var jobs []indexer.Job
	var origins []string
	for i, arg := range slices.Concat(args, f.bookmarks) {
		job, err := newJob(arg, header, i >= len(args), mayBeGone)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
		if job.Kind().Takes("header") {
			origins = append(origins, weburl.Origin(job.Location))
		}
	}
	flags.Visit(func(flag *pflag.Flag) {
		kinds := slices.DeleteFunc(indexer.Kinds(), func(kind indexer.Kind) bool { return !kind.Takes(flag.Name) })
		switch {
		case isRunFlag(flag.Name):
		case len(jobs) == 0:
			err = fmt.Errorf("--%s needs the SOURCE that it is for", flag.Name)
		case !slices.ContainsFunc(jobs, func(job indexer.Job) bool { return job.Kind().Takes(flag.Name) }):
			err = fmt.Errorf("--%s is for a %s, and no %[2]s is named", flag.Name, kinds[0])
		}
	})
	if len(header) > 0 && len(slices.Compact(origins)) > 1 {
		return nil, errors.New("--header would go to more than one site; index them one at a time")
	}
	return jobs, err
}

func newJob(arg string, header http.Header, bookmarks bool, mayBeGone func(indexer.Job) bool) (indexer.Job, error) {
	location, authorization, err := parseSource(arg)
	job := indexer.Job{Spec: indexer.Spec{Location: location, Options: source.Options{Bookmarks: bookmarks}}}
	switch {
	case err != nil:
		return job, err
	case indexer.IsSite(location) && bookmarks:
		return job, errors.New("--bookmarks takes a file that lists URLs, and not a URL")
	case indexer.IsSite(location):
		if job.Header = header.Clone(); authorization != "" {
			job.Header.Set("Authorization", authorization)
		}
		return job, nil
	case !utf8.ValidString(location):
		return job, fmt.Errorf("%s: this path is not UTF-8, so it cannot be saved; index a folder above it, or a link to it", printable.String(location))
	}
	switch _, err := os.Stat(location); {
	case !errors.Is(err, os.ErrNotExist), mayBeGone(job):
		return job, nil
	case bookmarks:
		return job, fmt.Errorf("%s: no such file; nothing was changed", withoutCredentials(arg))
	}
	return job, fmt.Errorf("%s: no such folder (a site begins with http:// or https://); nothing was changed", withoutCredentials(arg))
}

// check validates and tidies the flags' values, and returns the headers.
func (f *sourceFlags) check() (http.Header, error) {
	isEmpty := func(glob string) bool { return glob == "" } // --include '' clears the saved list
	f.Include, f.Exclude = slices.DeleteFunc(f.Include, isEmpty), slices.DeleteFunc(f.Exclude, isEmpty)
	f.Also = slices.DeleteFunc(f.Also, isEmpty)
	if err := f.CheckGlobs(); err != nil {
		return nil, err
	}
	if f.BaseURL != "" {
		normal, ok := weburl.Normalize(f.BaseURL)
		if !ok || strings.Contains(normal, "?") {
			return nil, errors.New("--base-url must be a whole URL with no query, such as https://docs.example.org/guide/")
		}
		f.BaseURL = normal
	}
	if f.MaxPages < 0 || f.Delay < 0 || f.maxDepth < -1 {
		return nil, errors.New("--max-pages, --max-depth and --delay cannot be negative")
	}
	if f.Concurrency < 0 || f.Concurrency > site.MaxConcurrency {
		return nil, fmt.Errorf("--concurrency must be from 1 to %d", site.MaxConcurrency)
	}
	header := http.Header{}
	for i, line := range f.headers {
		name, value, ok := strings.Cut(strings.TrimSpace(line), ":")
		if !ok || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("--header number %d is not of the form 'Name: value'", i+1) // its text may be a secret
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}

// withSaved gives each job the options that its source has, changed by the flags that were
// given. With no job, it returns one for every source.
func (f *sourceFlags) withSaved(flags *pflag.FlagSet, jobs []indexer.Job, saved []indexer.Spec) []indexer.Job {
	if len(jobs) == 0 {
		for _, spec := range saved {
			jobs = append(jobs, indexer.Job{Spec: spec})
		}
		return jobs
	}
	jobs = slices.Clone(jobs) // --watch goes on with the first ones, and must not accept losses
	for i := range jobs {
		job := &jobs[i]
		job.AcceptLosses = f.acceptLosses
		bookmarks := job.Options.Bookmarks
		if at := slices.IndexFunc(saved, func(s indexer.Spec) bool { return s.Location == job.Location }); at >= 0 {
			job.Spec = saved[at]
		}
		job.Options.Bookmarks = job.Options.Bookmarks || bookmarks
		flags.Visit(func(flag *pflag.Flag) {
			if job.Kind().Takes(flag.Name) {
				f.apply(flag.Name, &job.Options)
			}
		})
	}
	return jobs
}

func (f *sourceFlags) apply(flag string, options *source.Options) {
	switch flag {
	case "include":
		options.Include = f.Include
	case "exclude":
		options.Exclude = f.Exclude
	case "also":
		options.Also = f.Also
	case "no-ignore":
		options.NoIgnore = f.NoIgnore
	case "follow-links":
		options.FollowLinks = f.FollowLinks
	case "base-url":
		options.BaseURL = f.BaseURL
	case "max-pages":
		options.MaxPages = f.MaxPages
	case "max-depth":
		if options.MaxDepth = &f.maxDepth; f.maxDepth < 0 {
			options.MaxDepth = nil
		}
	case "concurrency":
		options.Concurrency = f.Concurrency
	case "delay":
		options.Delay = f.Delay
	case "ignore-traps":
		options.IgnoreTraps = f.IgnoreTraps
	}
}
