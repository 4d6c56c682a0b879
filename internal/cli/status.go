package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"websearch/internal/build"
	"websearch/internal/doc"
	"websearch/internal/index"
	"websearch/internal/printable"
	"websearch/internal/source"
)

func newStatusCommand(streams Streams) *cobra.Command {
	var location string
	cmd := &cobra.Command{
		Use:   "status [URL]",
		Short: "List what is indexed, or say why a page is not",
		Long: `List the sources of the saved index, and check it for damage.

Given a page's URL or path, say whether it is indexed (exit status 0) or why it
is not (1). Given a source, also list its options and the pages that failed.`,
		Example: `  webSearch status
  webSearch status https://docs.example.org/guide/old.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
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
			if len(args) == 1 {
				return pageStatus(streams.Out, reader, args[0])
			}
			if err := reader.Verify(); err != nil {
				return err
			}
			fmt.Fprintf(streams.Out, "Index: %s\n\n", printable.String(dir))
			return listSources(streams.Out, reader.Sources)
		},
	}
	addIndexFlag(cmd, &location)
	return cmd
}

func listSources(out io.Writer, sources []index.OpenSource) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "SOURCE\tPAGES\tSIZE\tINDEXED")
	for _, source := range sources {
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", printable.String(source.Location), source.Pages(),
			byteSize(source.DiskSize()), age(time.Since(source.Updated)))
	}
	return table.Flush()
}

func pageStatus(out io.Writer, reader *index.Reader, arg string) error {
	page, _, err := parseSource(arg)
	if err != nil {
		return err
	}
	for i := range reader.Sources {
		if source := &reader.Sources[i]; source.Location == page {
			err := errors.Join(listSources(out, reader.Sources[i:i+1]), sourceStatus(out, source))
			if err != nil || !build.IsSite(page) {
				return err
			}
			fmt.Fprintln(out) // a site's location is a page too
		}
	}
	e, err := build.Explain(reader, page)
	if err != nil {
		return err
	}
	line := page + " is indexed"
	if !e.Found {
		line = page + " is not indexed"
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
	if !e.Found {
		return &exitError{status: statusNothingFound}
	}
	return nil
}

func sourceStatus(out io.Writer, open *index.OpenSource) error {
	catalog, err := build.ReadCatalog(open)
	if err != nil {
		return err
	}
	if flags := optionFlags(catalog.Spec.Options); len(flags) > 0 {
		fmt.Fprintf(out, "  options: %s\n", printable.String(strings.Join(flags, " ")))
	}
	for _, note := range catalog.Notes {
		fmt.Fprintf(out, "  %s\n", printable.String(note))
	}
	for _, page := range catalog.Pages {
		if page.State == source.Failed {
			printFailure(out, page)
		}
	}
	return nil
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
	return flags
}

func printFailure(out io.Writer, page *source.Page) {
	line := page.URL + ": " + page.Reason
	if page.Text != (doc.ID{}) {
		line += "; the earlier copy is kept"
	}
	if page.Referrer != "" {
		line += " (linked from " + page.Referrer + ")"
	}
	fmt.Fprintf(out, "  failed: %s\n", printable.String(line))
}

func byteSize(bytes int) string {
	size, units := float64(bytes)/1000, []string{"kB", "MB", "GB", "TB"}
	for size >= 1000 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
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
