package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/search"
)

// A source has a short name, which stands for it on pages and in addresses.
type source struct {
	search.Source
	Name string
}

func (h *handler) sources(ctx context.Context) ([]source, error) {
	found, err := h.engine.Sources(ctx)
	if err != nil {
		return nil, err
	}
	sources := make([]source, len(found))
	choices, uses := make([][]string, len(found)), map[string]int{}
	for i, s := range found {
		choices[i] = possibleNames(s.Location)
		for _, name := range choices[i] {
			uses[name]++
		}
	}
	for i, s := range found {
		sources[i] = source{s, s.Location}
		if first := slices.IndexFunc(choices[i], func(name string) bool { return uses[name] == 1 }); first >= 0 {
			sources[i].Name = choices[i][first]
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

func (h *handler) findSource(sources []source, name string) (source, error) {
	for _, s := range sources {
		if s.Name == name || s.Location == name && h.showsLocation(s) {
			return s, nil
		}
	}
	return source{}, &refusal{http.StatusNotFound, "That source is not in the index. Search again to look in all of them."}
}

// showsLocation keeps a folder that was indexed under a base URL from telling the world where it is.
func (h *handler) showsLocation(s source) bool { return !h.Public || isWebAddress(s.Location) }

func nameOf(sources []source, location string) string {
	for _, s := range sources {
		if s.Location == location {
			return s.Name
		}
	}
	return "" // it was added a moment ago
}

// isWebAddress reports whether an address may become a link.
func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// readable returns an address as a person would write it: a file as its path, and without escapes
// unless they hide something that could disguise it.
func readable(address string) string {
	address = strings.TrimPrefix(address, "file://")
	plain, err := url.PathUnescape(address)
	if err != nil || !utf8.ValidString(plain) || strings.ContainsFunc(plain, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return address
	}
	return plain
}

// place says where a page is, leaving out what the name of its source says already.
func place(address, location, name string) string {
	text := readable(address)
	if _, rest, ok := strings.Cut(text, "://"); ok && isWebAddress(address) {
		if below, ok := strings.CutPrefix(rest, name+"/"); ok {
			return below
		}
		return rest
	}
	if _, below, ok := strings.Cut(text, strings.ReplaceAll(location, `\`, "/")+"/"); ok {
		return below
	}
	return text
}
