package export

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"websearch/internal/doc"
	"websearch/internal/search"
	"websearch/internal/weburl"
)

// urlsBelowSource returns what an address means as a result shows it, after its source's short name.
func urlsBelowSource(address string, sources []search.Source) (urls []string) {
	if source, below, ok := search.CutSourceName(sources, address); ok {
		urls = append(urls, source.Root()+weburl.EscapePath(below))
	}
	if !strings.Contains(address, "://") { // a web address is shown without its scheme
		urls = append(urls, "https://"+address, "http://"+address)
	}
	return urls
}

// urlOfName returns the URL of the one page that has a title or a file name, or else that begins so.
func urlOfName(ctx context.Context, engine search.Engine, name string) (string, error) {
	const mostCompared, mostListed = 50, 10
	words := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"“”„:*`, r) {
			return ' '
		}
		return r
	}, strings.ToLower(name))
	var whole, begun []string
	for _, request := range []search.Request{{Query: words}, {Query: words + "*", Typing: true}} {
		request.Top = mostCompared
		response, err := engine.Search(ctx, request)
		if err != nil {
			return "", err
		}
		for _, result := range response.Results {
			for _, own := range []string{result.Title, doc.FileName(result.URL), doc.NameOf(result.URL)} {
				rest, begins := strings.CutPrefix(strings.ToLower(own), strings.ToLower(name))
				if begins && rest == "" {
					whole = append(whole, result.URL)
				} else if begins {
					begun = append(begun, result.URL)
				}
			}
		}
	}
	if whole == nil {
		whole = begun
	}
	slices.Sort(whole)
	switch whole = slices.Compact(whole); len(whole) {
	case 0:
		return "", search.ErrNoPage
	case 1:
		return whole[0], nil
	}
	return "", fmt.Errorf("several pages go by that name, so give one's URL: %s", strings.Join(whole[:min(len(whole), mostListed)], " "))
}
