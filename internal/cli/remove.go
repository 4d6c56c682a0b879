package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"websearch/internal/index"
	"websearch/internal/printable"
)

func newRemoveCommand(streams Streams) *cobra.Command {
	var location string
	cmd := &cobra.Command{
		Use:               "remove SOURCE...",
		Short:             "Drop a source from the saved index",
		Long:              "Drop each SOURCE from the saved index. The folder or site itself is not touched.",
		Example:           "  webSearch remove ~/manuals/postgres",
		ValidArgsFunction: completeSources,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the source to remove; `webSearch status` lists them")
			}
			dir, err := indexDir(location)
			if err != nil {
				return err
			}
			if err := index.Exists(dir); err != nil {
				return err
			}
			writer, err := openWriter(dir, streams)
			if err != nil {
				return err
			}
			for _, arg := range withSourcesNamed(dir, args) {
				err = errors.Join(err, removeSource(writer, arg, streams))
			}
			return errors.Join(err, writer.Close())
		},
	}
	addIndexFlag(cmd, &location)
	return cmd
}

func removeSource(writer *index.Writer, arg string, streams Streams) error {
	location, _, err := parseSource(arg)
	if err != nil {
		return err
	}
	for _, spelling := range []string{location, location + "/", strings.TrimSuffix(location, "/")} {
		if removed, err := writer.Remove(spelling); err != nil {
			return err
		} else if removed {
			fmt.Fprintf(streams.Out, "Removed %s\n", printable.String(spelling))
			return nil
		}
	}
	return fmt.Errorf("%s is not a source of this index; `webSearch status` lists them", printable.String(location))
}
