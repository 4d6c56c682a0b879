package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"websearch/internal/index"
	"websearch/internal/printable"
	"websearch/internal/search"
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
			locations, err := sourcesToRemove(dir, args)
			if err != nil {
				return err
			}
			writer, err := openWriter(dir, streams)
			if err != nil {
				return err
			}
			for _, arg := range locations {
				err = errors.Join(err, removeSource(writer, arg, streams))
			}
			return errors.Join(err, writer.Close())
		},
	}
	addIndexFlag(cmd, &location)
	return cmd
}

// sourcesToRemove is withSourcesNamed, but takes the start of a name only where a mistake would cost
// little: the source is a folder that can be indexed again, and the start is no name in itself, as
// "notes" is beside "notes-old".
func sourcesToRemove(dir string, args []string) ([]string, error) {
	locations, sources := withSourcesNamed(dir, args), savedSources(dir)
	for i, name := range search.ShortNames(sources, false) {
		n := slices.Index(locations, sources[i].Location)
		if n < 0 {
			continue
		}
		rest, isStart := strings.CutPrefix(strings.ToLower(name), strings.ToLower(strings.TrimSuffix(args[n], "/")))
		if !isStart || rest == "" || locations[n] == args[n] {
			continue
		}
		if info, err := os.Stat(locations[n]); err != nil || !info.IsDir() || strings.ContainsAny(rest[:1], " -_./") {
			return nil, fmt.Errorf("%s is only the start of %s; to remove that, give its whole name", printable.String(args[n]), printable.String(name))
		}
	}
	return locations, nil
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
