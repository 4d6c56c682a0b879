package web

import (
	"cmp"
	"context"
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
	onDisk bool // visitors may open its files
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
	for i, name := range search.ShortNames(found, h.Public) {
		isFolder := !isWebAddress(found[i].Location)
		sources[i] = source{Source: found[i], Name: name, secret: h.Public && isFolder, onDisk: isFolder && !h.Public && !h.Remote}
	}
	slices.SortFunc(sources, func(a, b source) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return sources, nil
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

// holding returns the folder source that an address is in, or else the likely one.
func (l sourceList) holding(address string, likely source) source {
	isIn := func(s source) bool { return !isWebAddress(s.Location) && strings.HasPrefix(address+"/", s.Root()) }
	if i := slices.IndexFunc(l, isIn); i >= 0 && !isIn(likely) {
		return l[i]
	}
	return likely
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
