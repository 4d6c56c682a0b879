package cli

import (
	"context"
	"fmt"
	"io"

	"websearch/internal/indexer"
	"websearch/internal/printable"
)

// upgradeIndex brings the index that --index names up to the current format, if it is an older one.
func upgradeIndex(ctx context.Context, flag string, out io.Writer) error {
	dir, err := indexDir(flag)
	if err != nil || !indexer.NeedsUpgrade(dir) {
		return nil // a command that needs a directory says so itself
	}
	fmt.Fprintf(out, "Upgrading the index in %s for this version of webSearch, which happens only once\n", printable.String(dir))
	paceCollector()
	progress := startProgress(out)
	sources, err := indexer.Upgrade(ctx, dir, progress.update)
	progress.stop()
	for _, source := range sources {
		fmt.Fprintf(out, "Upgraded %s: %s\n", printable.String(source.Location), plural(source.Pages, "page"))
		printRepair(out, source.Location, source.Repair)
	}
	return err
}
