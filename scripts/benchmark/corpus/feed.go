package corpus

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"websearch/internal/parallel"
)

// pagesPerFeedFile is small, so that threads which share the files end together.
const pagesPerFeedFile = 100

// WriteFeed extracts the text of a folder's pages, for peers that read no files themselves. A feed
// is a folder of files in which each line is a page: its name, title and body, with tabs between.
func WriteFeed(feed, folder string) error {
	names, err := List(folder, "")
	if err != nil {
		return err
	}
	flat := strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")
	groups := slices.Collect(slices.Chunk(names, pagesPerFeedFile))
	return parallel.Each(context.Background(), len(groups), func(i int) error {
		var lines []byte
		for _, name := range groups[i] {
			d, err := Read(filepath.Join(folder, name))
			if err != nil {
				return err
			}
			lines = fmt.Appendf(lines, "%s\t%s\t", name, flat.Replace(d.Title))
			for _, block := range d.Blocks {
				lines = append(append(lines, flat.Replace(block.Text)...), ' ')
			}
			lines = append(lines, '\n')
		}
		return WriteFile(filepath.Join(feed, strconv.Itoa(i)), lines)
	})
}
