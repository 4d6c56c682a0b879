package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"websearch/internal/build"
	"websearch/internal/index"
	"websearch/internal/printable"
)

// statusInterrupted is what a shell reports for a command that Ctrl-C ended.
const statusInterrupted = 130

// Go lets the heap double between collections, which for a source of many pages wastes a gigabyte.
const (
	manyPages        = 100_000
	thriftyGCPercent = 35
)

// failuresShown keeps a broken site from flooding a terminal. Other output gets them all.
const failuresShown = 20

func newIndexCommand(streams Streams) *cobra.Command {
	var location string
	var flags sourceFlags
	cmd := &cobra.Command{
		Use:   "index [SOURCE...]",
		Short: "Add folders and sites to the saved index, or refresh them",
		Long: `Add each SOURCE to the saved index, or refresh it. A source is a folder of HTML,
Markdown and text files, or the URL of a site. With no SOURCE, refresh them all.

A source keeps the options that it was last given, but never its credentials.`,
		Example: `  webSearch index ~/manuals/postgres
  webSearch index https://docs.example.org/guide/
  webSearch index ~/notes --exclude drafts --exclude '*.txt'
  webSearch index`,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := indexDir(location)
			if err != nil {
				return err
			}
			jobs, err := flags.jobs(cmd.Flags(), args)
			if err != nil {
				return err
			}
			if len(jobs) == 0 {
				if err := index.Exists(dir); err != nil {
					return err
				}
			}
			writer, err := index.OpenWriter(dir)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
			if writer.Recovered {
				streams.warnLine("the index's list of sources was damaged, and has been recovered; each must be indexed again")
			}
			saved, err := build.Specs(writer.Sources())
			if err == nil {
				err = runJobs(ctx, writer, flags.withSaved(cmd.Flags(), jobs, saved), streams)
			}
			return errors.Join(err, writer.Close())
		},
	}
	addIndexFlag(cmd, &location)
	flags.add(cmd.Flags())
	return cmd
}

// runJobs runs every job, even after one has failed.
func runJobs(ctx context.Context, writer *index.Writer, jobs []build.Job, streams Streams) error {
	if len(jobs) == 0 {
		return errors.New("no source to refresh; name one: `webSearch index FOLDER` or `webSearch index URL`")
	}
	var failure error
	saveMemory := sync.OnceFunc(func() { debug.SetGCPercent(thriftyGCPercent) })
	for _, job := range jobs {
		start, progress := time.Now(), startProgress(streams.Err)
		job.Progress = func(step build.Step, done, total int) {
			if progress.update(step, done, total); total >= manyPages {
				saveMemory()
			}
		}
		report, err := build.Run(ctx, writer, job)
		progress.stop()
		switch {
		case err == nil:
			printReport(streams, job.Location, report, time.Since(start))
		case ctx.Err() != nil:
			return &exitError{statusInterrupted, errors.New("interrupted; the index is whole, and the same command carries on")}
		default:
			fmt.Fprintf(streams.Err, "webSearch: %s\n", printable.String(fmt.Sprintf("%s: %s; nothing was changed",
				job.Location, strings.ReplaceAll(err.Error(), "\n", "; "))))
			failure = &exitError{status: statusError}
		}
	}
	return failure
}

func printReport(streams Streams, location string, report *build.Report, took time.Duration) {
	out := streams.Out
	fmt.Fprintf(out, "Indexed %s: %s in %.1f s\n", printable.String(location), plural(report.Pages, "page"), took.Seconds())
	fmt.Fprintf(out, "  %d added, %d changed, %d removed, %d skipped, %d failed\n",
		report.Added, report.Changed, report.Removed, report.Skipped, len(report.Failed))
	if report.Repaired {
		fmt.Fprintln(out, "  Damaged files of the index were rebuilt.")
	}
	for _, note := range report.Notes {
		fmt.Fprintf(out, "  %s\n", printable.String(note))
	}
	for i, page := range report.Failed {
		if i == failuresShown && isTerminalStream(out) {
			fmt.Fprintf(out, "  and %d more; `webSearch status SOURCE` lists them all\n", len(report.Failed)-i)
			break
		}
		printFailure(out, page)
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
