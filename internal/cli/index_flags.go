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

	"websearch/internal/build"
	"websearch/internal/printable"
	"websearch/internal/source"
	"websearch/internal/weburl"
)

// mostConnections is far beyond what any site's owner would welcome.
const mostConnections = 256

// sourceFlags are the flags of `index` that describe a source.
type sourceFlags struct {
	source.Options
	maxDepth int
	headers  []string
}

func (f *sourceFlags) add(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringArrayVar(&f.Include, "include", nil, "index only paths that match this `GLOB` (may be repeated)")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out paths that match this `GLOB` (may be repeated)")
	flags.StringVar(&f.BaseURL, "base-url", "", "folder: begin its pages' addresses with this `URL`, not file://")
	flags.IntVar(&f.MaxPages, "max-pages", 0, "site: stop after `N` pages")
	flags.IntVar(&f.maxDepth, "max-depth", 0, "site: go at most `N` links from the start page (-1 for no limit)")
	flags.IntVar(&f.Concurrency, "concurrency", 0, "site: use at most `N` connections")
	flags.DurationVar(&f.Delay, "delay", 0, "site: wait this `TIME` between requests, such as 500ms")
	flags.StringArrayVar(&f.headers, "header", nil, "site: send this `'NAME: VALUE'` to it alone; never saved (may be repeated)")
}

// jobs checks the arguments and flags, before the index is touched, and returns a job for each source.
func (f *sourceFlags) jobs(flags *pflag.FlagSet, args []string) ([]build.Job, error) {
	header, err := f.check()
	if err != nil {
		return nil, err
	}
	var jobs []build.Job
	var origins []string
	folders := 0
	for _, arg := range args {
		location, authorization, err := parseSource(arg)
		if err != nil {
			return nil, err
		}
		job := build.Job{Spec: build.Spec{Location: location}}
		if build.IsSite(location) {
			origins, job.Header = append(origins, weburl.Origin(location)), header.Clone()
			if authorization != "" {
				job.Header.Set("Authorization", authorization)
			}
		} else if !utf8.ValidString(location) {
			return nil, fmt.Errorf("%s: this path is not UTF-8, so it cannot be saved; index a folder above it, or a link to it", printable.String(location))
		} else if _, err := os.Stat(location); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%s: no such folder (a site begins with http:// or https://); nothing was changed", withoutCredentials(arg))
		} else {
			folders++
		}
		jobs = append(jobs, job)
	}

	flags.Visit(func(flag *pflag.Flag) {
		switch kind, _, _ := strings.Cut(flag.Usage, ":"); {
		case !isRunFlag(flag.Name) && len(args) == 0:
			err = fmt.Errorf("--%s needs the SOURCE that it is for", flag.Name)
		case kind == "site" && len(origins) == 0, kind == "folder" && folders == 0:
			err = fmt.Errorf("--%s is for a %s, and no %[2]s is named", flag.Name, kind)
		}
	})
	if len(header) > 0 && len(slices.Compact(origins)) > 1 {
		return nil, errors.New("--header would go to more than one site; index them one at a time")
	}
	return jobs, err
}

// check validates and tidies the flags' values, and returns the headers.
func (f *sourceFlags) check() (http.Header, error) {
	isEmpty := func(glob string) bool { return glob == "" } // --include '' clears the saved list
	f.Include, f.Exclude = slices.DeleteFunc(f.Include, isEmpty), slices.DeleteFunc(f.Exclude, isEmpty)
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
	if f.Concurrency < 0 || f.Concurrency > mostConnections {
		return nil, fmt.Errorf("--concurrency must be from 1 to %d", mostConnections)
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
func (f *sourceFlags) withSaved(flags *pflag.FlagSet, jobs []build.Job, saved []build.Spec) []build.Job {
	if len(jobs) == 0 {
		for _, spec := range saved {
			jobs = append(jobs, build.Job{Spec: spec})
		}
		return jobs
	}
	for i := range jobs {
		job := &jobs[i]
		if at := slices.IndexFunc(saved, func(s build.Spec) bool { return s.Location == job.Location }); at >= 0 {
			job.Spec = saved[at]
		}
		flags.Visit(func(flag *pflag.Flag) { f.apply(flag.Name, &job.Options, build.IsSite(job.Location)) })
	}
	return jobs
}

func (f *sourceFlags) apply(flag string, options *source.Options, site bool) {
	switch {
	case flag == "include":
		options.Include = f.Include
	case flag == "exclude":
		options.Exclude = f.Exclude
	case flag == "base-url" && !site:
		options.BaseURL = f.BaseURL
	case flag == "max-pages" && site:
		options.MaxPages = f.MaxPages
	case flag == "max-depth" && site:
		if options.MaxDepth = &f.maxDepth; f.maxDepth < 0 {
			options.MaxDepth = nil
		}
	case flag == "concurrency" && site:
		options.Concurrency = f.Concurrency
	case flag == "delay" && site:
		options.Delay = f.Delay
	}
}
