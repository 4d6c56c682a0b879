package cli

import (
	"context"
	"fmt"
	"io"

	"websearch/internal/build"
	"websearch/internal/index"
	"websearch/internal/printable"
)

// upgradeIndex brings the index that --index names up to the current format, if it is an older one.
func upgradeIndex(ctx context.Context, flag string, out io.Writer) error {
	dir, err := indexDir(flag)
	if err != nil || !build.NeedsUpgrade(dir) {
		return nil // a command that needs a directory says so itself
	}
	fmt.Fprintf(out, "Upgrading the index in %s to format %d, which happens only once\n", printable.String(dir), index.FormatVersion)
	progress := startProgress(out)
	sources, err := build.Upgrade(ctx, dir, progress.update)
	progress.stop()
	for _, source := range sources {
		fmt.Fprintf(out, "Upgraded %s: %s\n", printable.String(source.Location), plural(source.Pages, "page"))
		printRepair(out, source.Location, source.Repair)
	}
	return err
}
