package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"websearch/internal/search"
)

// A source has a short name, which stands for it on pages and in addresses.
type source struct {
	search.Source
	Name   string
	secret bool // visitors are not told its location
}

// label is a source's location or, if that is secret, its name.
func (s source) label() string {
	if s.secret {
		return s.Name
	}
	return s.Location
}

type sourceList []source

func (h *handler) sources(ctx context.Context) (sourceList, error) {
	found, err := h.engine.Sources(ctx)
	if err != nil {
		return nil, err
	}
	sources := make(sourceList, len(found))
	choices, uses := make([][]string, len(found)), map[string]int{}
	for i, s := range found {
		sources[i] = source{s, s.Location, h.Public && !isWebAddress(s.Location)}
		choices[i] = possibleNames(s.Location)
		if sources[i].secret && s.BaseURL != "" {
			// The folders above it must not be what tells it from another.
			own := choices[i][:min(1, len(choices[i]))]
			choices[i] = slices.Concat(own, possibleNames(s.BaseURL))
			sources[i].Name = fmt.Sprintf("%s (%d)", choices[i][0], i+1)
		}
		for _, name := range choices[i] {
			uses[name]++
		}
	}
	for i, names := range choices {
		if first := slices.IndexFunc(names, func(name string) bool { return uses[name] == 1 }); first >= 0 {
			sources[i].Name = names[first]
		}
	}
	slices.SortFunc(sources, func(a, b source) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return sources, nil
}

// possibleNames lists what a source might be called, shortest first.
func possibleNames(location string) []string {
	if isWebAddress(location) {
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

// named returns the source that a visitor chose. No name gives the zero source, which stands for all.
func (l sourceList) named(name string) (source, error) {
	if name == "" {
		return source{}, nil
	}
	for _, s := range l {
		if s.Name == name || s.label() == name {
			return s, nil
		}
	}
	return source{}, &refusal{http.StatusNotFound, "That source is not in the index.", "Search again to look in all of them."}
}

// at returns the source at a location, or the zero source if it was added a moment ago.
func (l sourceList) at(location string) source {
	for _, s := range l {
		if s.Location == location {
			return s
		}
	}
	return source{}
}

// withoutSecrets returns an engine's notes with each secret location replaced by its source's name.
func (l sourceList) withoutSecrets(notes []string) (safe []string) {
	// One folder may be inside another, so the longer location goes first.
	byLength := slices.SortedFunc(slices.Values(l), func(a, b source) int { return len(b.Location) - len(a.Location) })
	for _, note := range notes {
		for _, s := range byLength {
			note = strings.ReplaceAll(note, s.Location, s.label())
		}
		safe = append(safe, note)
	}
	return safe
}
