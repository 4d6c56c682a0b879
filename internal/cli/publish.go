package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"websearch/internal/index"
	"websearch/internal/indexer"
	"websearch/internal/opensearch"
)

const publishHelp = `Copy the saved index to an OpenSearch cluster. URL is http(s)://host:9200/NAME,
and search and serve take the same URL as their --index.

Each publish replaces, in one step, what this index last published under NAME.
Other machines and other indexes can publish under the same NAME.

Credentials come from OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD, and a private
certificate authority from the PEM file that OPENSEARCH_CA_FILE names.`

func newPublishCommand(streams Streams) *cobra.Command {
	var location string
	var withdraw bool
	var job opensearch.Job
	cmd := &cobra.Command{
		Use:   "publish URL",
		Short: "Copy the saved index to an OpenSearch cluster",
		Long:  publishHelp,
		Example: `  webSearch publish https://search.example.org:9200/docs
  webSearch search --index https://search.example.org:9200/docs write ahead log`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one URL to publish to, such as https://host:9200/docs")
			}
			if cmd.Flags().Changed("shards") && job.Shards < 1 {
				return fmt.Errorf("--shards must be at least 1, not %d", job.Shards)
			}
			cluster, err := opensearch.New(args[0], os.Getenv)
			if err != nil {
				return err
			}
			defer cluster.Close()
			named := cmd.Flags().Changed("as")
			if withdraw && named { // the index may be gone, with its machine
				return publish(cmd.Context(), cluster, job, streams)
			}
			dir, err := indexDir(location)
			if err != nil {
				return err
			}
			switch {
			case withdraw:
			case index.IsEmpty(dir):
				// A new index whose first crawl failed is empty too, and no reason to drop pages.
				if !opensearch.HasPublisher(dir) {
					return errors.New("the index has no sources; index one, or take its pages out of the cluster with --withdraw")
				}
			default:
				reader, err := index.Open(dir)
				if err != nil {
					return err
				}
				defer reader.Close()
				job.Sources = reader.Sources
			}
			if !named {
				if job.Publisher, err = opensearch.PublisherOf(dir); err != nil {
					return fmt.Errorf("%w; name the publisher with --as", err)
				}
			}
			return publish(cmd.Context(), cluster, job, streams)
		},
	}
	addIndexFlag(cmd, &location)
	cmd.Flags().StringVar(&job.Publisher, "as", "", "publish as `PUBLISHER` (default: a name made from this machine and DIR)")
	cmd.Flags().IntVar(&job.Shards, "shards", 0, "split the pages into `N` shards (default: as the cluster decides)")
	cmd.Flags().BoolVar(&withdraw, "withdraw", false, "take the publisher's pages out of NAME, and publish none")
	return cmd
}

func publish(ctx context.Context, cluster *opensearch.Cluster, job opensearch.Job, streams Streams) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C does not wait

	paceCollector()
	start, progress := time.Now(), startProgress(streams.meter())
	job.Progress = func(done, total int) { progress.update(indexer.Indexing, done, total) }
	report, err := cluster.Publish(ctx, job)
	progress.stop()
	switch {
	case errors.Is(err, context.Canceled):
		return &exitError{statusInterrupted, errors.New(strings.Replace(err.Error(), context.Canceled.Error(), "interrupted", 1))}
	case err != nil:
		return err
	case report.Pages > 0:
		fmt.Fprintf(streams.Out, "Published %s to %s as %s in %.1f s\n", plural(report.Pages, "page"), cluster, job.Publisher, time.Since(start).Seconds())
	case report.Replaced:
		fmt.Fprintf(streams.Out, "Withdrew the pages of %s from %s\n", job.Publisher, cluster)
	default:
		err = fmt.Errorf("no pages to publish, and %s has none at %s to withdraw", job.Publisher, cluster)
	}
	if len(report.Others) > 0 {
		fmt.Fprintf(streams.Out, "  Other publishers there: %s\n", strings.Join(report.Others, ", "))
	}
	if len(report.Outdated) > 0 {
		fmt.Fprintf(streams.Out, "  Searches fail until these publish again with this release, or are withdrawn: %s\n", strings.Join(report.Outdated, ", "))
	}
	return err
}
