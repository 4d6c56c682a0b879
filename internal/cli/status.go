package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/printable"
	"websearch/internal/search"
	"websearch/internal/source"
)

func newStatusCommand(streams Streams) *cobra.Command {
	var location string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status [PAGE | SOURCE]",
		Short: "List what is indexed, or say why a page is not",
		Long: `List the sources of the saved index, and check it for damage.

Given a PAGE, by its URL or its path, say whether it is indexed (exit status 0)
or why it is not (exit status 1). Given a SOURCE, also list its options, what
was skipped and why, the pages that failed, and the earlier copies.`,
		Example: `  webSearch status
  webSearch status https://docs.example.org/guide/old.html
  webSearch status --json ~/notes`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSources,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := indexDir(location)
			if err != nil {
				return err
			}
			reader, err := index.Open(dir)
			if errors.Is(err, index.ErrEmptied) {
				reader = &index.Reader{}
			} else if err != nil {
				return err
			}
			defer reader.Close()
			s := &status{dir: dir}
			if len(args) == 0 {
				s.checkAll(reader)
			} else if err := s.lookUp(reader, pageNamed(cmd.Context(), dir, withSourcesNamed(dir, args)[0])); err != nil {
				return err
			}
			if asJSON {
				err = s.printJSON(streams.Out)
			} else {
				err = s.print(streams.Out)
			}
			return cmp.Or(err, s.outcome())
		},
	}
	addIndexFlag(cmd, &location)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

// A status is the answer about a whole index, a source or a page. A site's location is both of the last.
type status struct {
	dir         string
	sources     []sourceStatus
	page        string
	explanation *indexer.Explanation
}

type sourceStatus struct {
	index.Source
	damage  error
	catalog *indexer.Catalog // of a source that was named
}

// earlier returns how many earlier copies a source has, and the bytes that they take.
func (s sourceStatus) earlier() (count, size int) {
	for _, segment := range s.Segments {
		if segment.Tier == index.Earlier {
			size += segment.DiskSize()
		}
	}
	return s.Count(index.Earlier), size
}

func (s *status) checkAll(reader *index.Reader) {
	for _, open := range reader.Sources {
		s.sources = append(s.sources, sourceStatus{Source: open.Source, damage: open.Verify()})
	}
}

func (s *status) lookUp(reader *index.Reader, arg string) (err error) {
	if s.page, _, err = parseSource(arg); err != nil {
		return err
	}
	for _, open := range reader.Sources {
		if open.Location != s.page {
			continue
		}
		catalog, err := indexer.ReadCatalog(&open)
		s.sources = []sourceStatus{{open.Source, cmp.Or(open.Verify(), err), catalog}}
		if err != nil || catalog.Spec.Kind() != (indexer.Site{}) {
			return nil
		}
	}
	explanation, err := indexer.Explain(reader, s.page)
	s.explanation = &explanation
	return err
}

func (s *status) outcome() (err error) {
	for _, source := range s.sources {
		if source.damage != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", printable.String(source.Location), source.damage))
		}
	}
	if err == nil && s.explanation != nil && !s.explanation.Found {
		return &exitError{status: statusNothingFound}
	}
	return err
}

func (s *status) print(out io.Writer) error {
	if s.page == "" {
		fmt.Fprintf(out, "Index: %s\n\n", printable.String(s.dir))
	}
	if s.page == "" || s.sources != nil {
		if err := s.printSources(out); err != nil {
			return err
		}
	}
	if s.page == "" {
		printSetAside(out, index.SetAsideFiles(s.dir))
	}
	e := s.explanation
	if e == nil {
		return nil
	}
	if s.sources != nil {
		fmt.Fprintln(out)
	}
	line := s.page + " is indexed"
	if e.ByName {
		line = s.page + " is found by its name only; its text is not indexed"
	} else if !e.Found {
		line = s.page + " is not indexed"
	}
	if e.Detail != "" {
		line += ": " + e.Detail
	}
	fmt.Fprintln(out, printable.String(line))
	if e.Source != "" {
		fmt.Fprintf(out, "  source: %s\n", printable.String(e.Source))
	}
	if e.Referrer != "" {
		fmt.Fprintf(out, "  linked from: %s\n", printable.String(e.Referrer))
	}
	return nil
}

func (s *status) printSources(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "SOURCE\tPAGES\tSIZE\tINDEXED")
	for _, source := range s.sources {
		indexed := age(time.Since(source.Updated))
		if source.damage != nil {
			indexed += " (damaged)"
		}
		if count, size := source.earlier(); count > 0 {
			indexed += fmt.Sprintf("; with %s, %s", earlierCopies(count), search.Size(int64(size)))
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", printable.String(source.Location), source.Pages(), search.Size(int64(source.DiskSize())), indexed)
	}
	err := table.Flush()
	for _, source := range s.sources {
		if source.catalog == nil {
			continue
		}
		if flags := optionFlags(source.catalog.Spec.Options); len(flags) > 0 {
			fmt.Fprintf(out, "  options: %s\n", printable.String(strings.Join(flags, " ")))
		}
		tally := source.catalog.Tally(source.Pages())
		printDetails(out, tally, source.catalog.Notes, false)
		for _, page := range tally.Earlier {
			fmt.Fprintf(out, "  %s: %s\n", search.EarlierCopy(page.Details().LastSeen.String()), printable.String(page.URL))
		}
	}
	return err
}

// optionFlags writes options as the flags that set them.
func optionFlags(o source.Options) (flags []string) {
	add := func(set bool, format string, value any) {
		if set {
			flags = append(flags, fmt.Sprintf(format, value))
		}
	}
	for _, glob := range o.Include {
		add(true, "--include '%s'", glob)
	}
	for _, glob := range o.Also {
		add(true, "--also '%s'", glob)
	}
	for _, glob := range o.Exclude {
		add(true, "--exclude '%s'", glob)
	}
	add(o.BaseURL != "", "--base-url %s", o.BaseURL)
	add(o.MaxPages != 0, "--max-pages %d", o.MaxPages)
	if o.MaxDepth != nil {
		add(true, "--max-depth %d", *o.MaxDepth)
	}
	add(o.Concurrency != 0, "--concurrency %d", o.Concurrency)
	add(o.Delay != 0, "--delay %s", o.Delay)
	if o.NoIgnore {
		flags = append(flags, "--no-ignore")
	}
	if o.FollowLinks {
		flags = append(flags, "--follow-links")
	}
	if o.IgnoreTraps {
		flags = append(flags, "--ignore-traps")
	}
	if o.Bookmarks {
		flags = append(flags, "--bookmarks")
	}
	return flags
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return plural(int(d.Minutes()), "minute") + " ago"
	case d < 48*time.Hour:
		return plural(int(d.Hours()), "hour") + " ago"
	}
	return plural(int(d.Hours()/24), "day") + " ago"
}
