package export

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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

// findNamed opens the page that goes by a name. A name may hold a "#", as "C# notes" does, or else
// a section follows it, after a "#" or as a result's first line has it.
func findNamed(ctx context.Context, engine search.Engine, text string, request search.PageRequest) (page *search.Page, fragment string, err error) {
	url, err := urlOfName(ctx, engine, text)
	for _, separator := range []string{" › ", "#"} {
		if end := strings.LastIndex(text, separator); end > 0 && errors.Is(err, search.ErrNoPage) {
			fragment = text[end+len(separator):]
			url, err = urlOfName(ctx, engine, text[:end])
		}
	}
	if err != nil {
		return nil, "", err
	}
	page, err = first(ctx, engine, []string{url}, request)
	return page, fragment, err
}

// urlOfName returns the URL of the one document that has a name, or else that alias, or else a name that begins so.
func urlOfName(ctx context.Context, engine search.Engine, name string) (string, error) {
	const mostCompared, mostListed = 50, 10
	name = folded(name)
	words := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"“”„:*`, r) {
			return ' '
		}
		return r
	}, name)
	folders := strings.Count(name, "/")
	var whole, aliased, begun []string
	for _, request := range []search.Request{{Query: words}, {Query: words + "*", Typing: true}} {
		request.Top = mostCompared
		response, err := engine.Search(ctx, request)
		if err != nil {
			return "", err
		}
		for _, result := range response.Results {
			whole = appendNamed(whole, &result, folders, func(own string) bool { return own == name })
			if hasAlias(&result, name) && !slices.Contains(aliased, result.URL) {
				aliased = append(aliased, result.URL)
			}
			begun = appendNamed(begun, &result, folders, func(own string) bool { return strings.HasPrefix(own, name) })
		}
	}
	if whole == nil {
		whole = aliased
	}
	if whole == nil {
		whole = begun
	}
	slices.Sort(whole)
	switch len(whole) {
	case 0:
		return "", search.ErrNoPage
	case 1:
		return whole[0], nil
	}
	return "", fmt.Errorf("several pages go by that name, so give one's URL: %s", strings.Join(whole[:min(len(whole), mostListed)], " "))
}

// appendNamed appends the first member of a result's group that has a wanted name, unless one is there already.
// A page goes by its title, its name, and its file's name after some number of its folders.
func appendNamed(urls []string, result *search.Result, folders int, isWanted func(name string) bool) []string {
	members := append([]string{result.URL}, result.Copies...)
	if slices.ContainsFunc(members, func(url string) bool { return slices.Contains(urls, url) }) {
		return urls
	}
	for i, url := range members {
		names := []string{doc.NameOf(url)}
		if i == 0 {
			names = append(names, result.Title)
		}
		path := strings.Split(weburl.Unescape(weburl.WithoutQuery(url)), "/")
		names = append(names, strings.Join(path[max(0, len(path)-1-folders):], "/"))
		if slices.ContainsFunc(names, func(name string) bool { return isWanted(folded(name)) }) {
			return append(urls, url)
		}
	}
	return urls
}

// hasAlias also takes a manual page's alias with its section, as in "openat(2)".
func hasAlias(result *search.Result, name string) bool {
	if i := strings.LastIndexByte(result.Title, '('); i > 0 && result.Type == doc.Man {
		name = strings.TrimSuffix(name, folded(result.Title[i:]))
	}
	return slices.ContainsFunc(result.Aliases, func(alias string) bool { return folded(alias) == name })
}

func folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }
