package search

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"websearch/internal/weburl"
)

// ShortNames returns a name for each source that no other has. With hideFolders, the name of a
// folder that has a base URL tells nothing of the folders above it.
func ShortNames(sources []Source, hideFolders bool) []string {
	names := make([]string, len(sources))
	choices, uses := make([][]string, len(sources)), map[string]int{}
	for i, s := range sources {
		names[i], choices[i] = s.Location, possibleNames(s.Location)
		if hideFolders && !isSite(s.Location) && s.BaseURL != "" {
			own := choices[i][:min(1, len(choices[i]))]
			choices[i] = slices.Concat(own, possibleNames(s.BaseURL))
			names[i] = fmt.Sprintf("%s (%d)", choices[i][0], i+1)
		}
		for _, name := range choices[i] {
			uses[name]++
		}
	}
	for i, choice := range choices {
		if first := slices.IndexFunc(choice, func(name string) bool { return uses[name] == 1 }); first >= 0 {
			names[i] = choice[first]
		}
	}
	return names
}

// possibleNames lists what a source might be called, shortest first.
func possibleNames(location string) []string {
	if isSite(location) {
		_, rest, _ := strings.Cut(location, "://")
		host, _, _ := strings.Cut(rest, "/")
		return slices.Compact([]string{host, strings.TrimSuffix(rest, "/")})
	}
	folders := strings.FieldsFunc(strings.ToValidUTF8(location, "\uFFFD"), func(r rune) bool { return r == '/' || r == '\\' })
	if len(folders) == 0 {
		return nil
	}
	last := len(folders) - 1
	for last > 0 && isOutputFolder(folders[last]) {
		last--
	}
	names := []string{folders[last]}
	for first := last; first >= 0; first-- {
		names = append(names, strings.Join(folders[first:], "/"))
	}
	return slices.Compact(names)
}

// isOutputFolder lists the names that documentation tools give to everyone's pages.
func isOutputFolder(name string) bool {
	return slices.Contains([]string{"html", "_build", "build", "_site", "dist", "public"}, name)
}

func isSite(location string) bool {
	return strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://")
}

// FindSource returns the source that a user on this machine means: by its short name, or by its
// location as one might type it.
func FindSource(ctx context.Context, e Engine, typed string) (Source, error) {
	sources, err := e.Sources(ctx)
	if err != nil {
		return Source{}, err
	}
	if source, ok := SourceNamed(sources, typed); ok {
		return source, nil
	}
	return Source{}, fmt.Errorf("that source is not in the index; choose one of %q", ShortNames(sources, false))
}

// SourceNamed returns the one source that has a location or a short name, or else whose short name begins so.
func SourceNamed(sources []Source, typed string) (Source, bool) {
	names := ShortNames(sources, false)
	location, isURL := weburl.Normalize(typed)
	if !isURL {
		location, _ = filepath.Abs(typed) // with no working directory, only a name can match
	}
	name := strings.TrimSuffix(typed, "/")
	for _, matches := range []func(i int) bool{
		func(i int) bool { return names[i] == typed },
		func(i int) bool { return sources[i].Location == location },
		func(i int) bool {
			return strings.TrimSuffix(sources[i].Location, "/") == strings.TrimSuffix(location, "/")
		},
		func(i int) bool { return strings.EqualFold(names[i], name) },
		func(i int) bool {
			return name != "" && strings.HasPrefix(strings.ToLower(names[i]), strings.ToLower(name))
		},
	} {
		var found []Source
		for i := range sources {
			if matches(i) {
				found = append(found, sources[i])
			}
		}
		if len(found) > 0 {
			return found[0], len(found) == 1
		}
	}
	return Source{}, false
}

// CutSourceName splits an address as a result shows it, such as "python3.11/library", into a folder
// source and the path below that.
func CutSourceName(sources []Source, address string) (source Source, below string, ok bool) {
	for end := len(address); end > 0; end = strings.LastIndexByte(address[:end], '/') { // a name may have slashes
		source, ok := SourceNamed(sources, address[:end])
		if ok && !isSite(source.Location) {
			return source, strings.TrimPrefix(address[end:], "/"), true
		}
	}
	return Source{}, "", false
}

// Root returns the URL, ending in a slash, that the pages of a folder begin with.
func (s Source) Root() string {
	return strings.TrimSuffix(cmp.Or(s.BaseURL, weburl.FileURL(s.Location)), "/") + "/"
}

// File returns the path that one of a source's pages was read from, or "" if it came from the web.
func (s Source) File(address string) string {
	if below, ok := strings.CutPrefix(address, strings.TrimSuffix(s.BaseURL, "/")+"/"); ok && s.BaseURL != "" {
		below = weburl.Unescape(below)
		if s.Pages <= 1 && below == filepath.Base(s.Location) { // the source is that one file
			return s.Location
		}
		return filepath.Join(s.Location, below)
	}
	escaped, ok := strings.CutPrefix(address, "file://")
	if !ok {
		return ""
	}
	path := filepath.FromSlash(weburl.Unescape(escaped))
	if _, onDrive, _ := strings.Cut(path, `\`); filepath.VolumeName(onDrive) != "" { // \C:\notes
		return onDrive
	}
	return path
}
