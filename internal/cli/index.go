package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/printable"
)

// statusInterrupted is what a shell reports for a command that Ctrl-C ended.
const statusInterrupted = 130

func newIndexCommand(streams Streams) *cobra.Command {
	var location string
	var flags sourceFlags
	var watching watchFlags
	run := &indexRun{Streams: streams}
	cmd := &cobra.Command{
		Use:   "index [SOURCE...]",
		Short: "Add folders and sites to the saved index, or refresh them",
		Long: `Add each SOURCE to the saved index, or refresh it. A source is a folder, a file
or the URL of a site. With no SOURCE, refresh them all.

It reads web pages, Markdown, text, PDFs, office files, EPUB books, notebooks,
man pages and web archives. A source keeps the options that it was last given,
but never its credentials.

Exit status: 0 if every source was indexed, even with some failed pages, 130
after Ctrl-C, 2 on an error.`,
		Example: `  webSearch index ~
  webSearch index ~/code --also '*.go'
  webSearch index https://docs.example.org/guide/
  webSearch index ~/notes --exclude drafts --exclude '*.txt'
  webSearch index --bookmarks ~/bookmarks.html
  webSearch index
  webSearch index --watch`,
		ValidArgsFunction: completeSources,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := indexDir(location)
			if err != nil {
				return err
			}
			mayBeGone := func(job indexer.Job) bool { return run.erase && areIndexed(dir, []indexer.Job{job}) }
			jobs, err := flags.jobs(cmd.Flags(), withSourcesNamed(dir, args), mayBeGone)
			if err := cmp.Or(err, watching.check(cmd.Flags())); err != nil {
				return err
			}
			if len(jobs) == 0 {
				if err := index.Exists(dir); err != nil {
					return err
				}
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait
			if !watching.on || len(jobs) > 0 || run.erase {
				err = run.once(ctx, dir, func(saved []indexer.Spec) []indexer.Job { return flags.withSaved(cmd.Flags(), jobs, saved) })
			}
			// A source that is in the index is tried again later, but a new one would be forgotten.
			if watching.on && errors.Is(err, errSourceFailed) && areIndexed(dir, jobs) {
				err = nil
			}
			if !watching.on || err != nil {
				return err
			}
			watching.run(ctx, dir, jobs, run)
			return nil
		},
	}
	addIndexFlag(cmd, &location)
	flags.add(cmd.Flags())
	watching.add(cmd.Flags())
	cmd.Flags().BoolVar(&run.erase, "erase", false, "delete earlier copies, old versions of changed pages, and damaged files that were set aside")
	cmd.Flags().BoolVarP(&run.quiet, "quiet", "q", false, "print only errors and warnings")
	return cmd
}

func areIndexed(dir string, jobs []indexer.Job) bool {
	sources, err := index.Sources(dir)
	return err == nil && !slices.ContainsFunc(jobs, func(job indexer.Job) bool {
		return !slices.ContainsFunc(sources, func(s index.Source) bool { return s.Location == job.Location })
	})
}

// isRunFlag tells the flags of `index` that apply to a whole run from those that describe a source.
func isRunFlag(name string) bool {
	return slices.Contains([]string{"index", "quiet", "erase", "watch", "every"}, name)
}

// openWriter opens the index for a command that changes it.
func openWriter(dir string, streams Streams) (*index.Writer, error) {
	writer, err := index.OpenWriter(dir)
	if err == nil && writer.Recovered {
		streams.warnLine("the index's list of sources was damaged, and has been recovered with " + plural(len(writer.Sources()), "source"))
		printSetAside(streams.Err, writer.Strays)
	}
	return writer, err
}

// An indexRun refreshes sources, and tells the user.
type indexRun struct {
	Streams
	quiet, erase bool
}

// errSourceFailed ends a run that has already said which sources failed.
var errSourceFailed error = &exitError{status: statusError}

// once locks the index, and runs the jobs that plan makes of its sources.
func (r *indexRun) once(ctx context.Context, dir string, plan func(saved []indexer.Spec) []indexer.Job) error {
	writer, err := openWriter(dir, r.Streams)
	if err != nil {
		return err
	}
	saved, err := indexer.Specs(writer.Sources())
	if err == nil && r.erase && !writer.Recovered { // or nobody would have had the chance to save them
		err = writer.EraseSetAside("")
	}
	if err == nil {
		err = r.all(ctx, writer, plan(saved))
	}
	return errors.Join(err, writer.Close())
}

// all runs every job, even after one has failed.
func (r *indexRun) all(ctx context.Context, writer *index.Writer, jobs []indexer.Job) (failure error) {
	if len(jobs) == 0 {
		return errors.New("no source to refresh; name one: `webSearch index FOLDER` or `webSearch index URL`")
	}
	paceCollector()
	meter := r.meter()
	if r.quiet {
		meter = io.Discard
	}
	for _, job := range jobs {
		start, progress := time.Now(), startProgress(meter)
		job.Progress, job.Erase = progress.update, r.erase
		report, err := indexer.Run(ctx, writer, job)
		progress.stop()
		printRepair(r.Err, job.Location, report.Repair)
		switch {
		case err == nil && r.quiet:
		case err == nil:
			printReport(r.Out, job.Location, report, time.Since(start))
		case ctx.Err() != nil:
			return &exitError{statusInterrupted, errors.New("interrupted; the index is whole, and the same command carries on")}
		default:
			r.printFailure(job.Location, report, err)
			failure = errSourceFailed
		}
	}
	return failure
}

func (r *indexRun) printFailure(location string, report *indexer.Report, err error) {
	outcome := "nothing was changed"
	switch {
	case report.Erased:
		outcome = "it was not refreshed, but its earlier copies and old versions were erased"
	case report.Repair != nil:
		outcome = "it was repaired, but not refreshed"
	}
	fmt.Fprintf(r.Err, "webSearch: %s\n", printable.String(fmt.Sprintf("%s: %s; %s", location, strings.ReplaceAll(err.Error(), "\n", "; "), outcome)))
}
