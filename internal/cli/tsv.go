package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"websearch/internal/printable"
	"websearch/internal/search"
)

// printTSV prints a line for each result. All else goes to standard error, where no script takes it for one.
func (s *searcher) printTSV(ctx context.Context, response *search.Response) error {
	_, _ = io.WriteString(s.streams.Err, styleOf(s.streams.Err).remarks(response))
	if len(response.Results) == 0 {
		return nil
	}
	sources, err := s.engine.Sources(ctx)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, result := range response.Results {
		file := ""
		if i := slices.IndexFunc(sources, func(source search.Source) bool { return source.Location == result.Source }); i >= 0 {
			file = sources[i].File(result.URL)
		}
		fields := []string{printable.String(result.Link), tsvText(result.Title), tsvText(result.Section), tsvText(result.Snippet), printable.String(file)}
		text.WriteString(strings.Join(fields, "\t") + "\n")
	}
	_, err = io.WriteString(s.streams.Out, text.String())
	return err
}

func tsvText(text string) string { return inert(strings.Join(strings.Fields(text), " ")) }
