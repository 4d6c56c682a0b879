package opensearch

import (
	"strings"

	"websearch/internal/doc"
	"websearch/internal/query"
)

// longestFacet is the most bytes of a run of folders or of names that a filter compares.
const longestFacet = 512

const extensionFacet, wholePathFacet query.Field = "extension", "path"

func facet(field query.Field, value string) string {
	return string(field) + ":" + strings.ToValidUTF8(value[:min(len(value), longestFacet)], "")
}

func personFacet(words []string) string { return " " + strings.Join(words, " ") }

// entryDocument returns what filters look at. A run of folders or of names may begin anywhere, so each
// ending is a facet, and a filter is a prefix.
func entryDocument(e *doc.Entry) object {
	facets := []string{facet(query.URLField, digest(e.URL)), facet(query.TypeField, string(e.Type)), facet(extensionFacet, doc.Extension(e.URL))}
	addEndings := func(field query.Field, text string, separator byte) {
		for i := range len(text) - 1 {
			if text[i] == separator {
				facets = append(facets, facet(field, text[i:]))
			}
		}
	}
	addEndings(query.InField, query.FolderPath(e, false), '/')
	addEndings(wholePathFacet, query.FolderPath(e, true), '/')
	addEndings(query.FromField, personFacet(query.PersonWords(e.From)), ' ')
	addEndings(query.ToField, personFacet(query.PersonWords(e.To)), ' ')
	host, path := query.SplitURL(e.URL)
	d := object{"address": host + " " + path, "facets": facets}
	if e.Date != 0 {
		d["date"] = e.Date
	}
	return d
}

// allowedBy matches the entries that query.Query.Allows does.
func allowedBy(filters []query.Filter) object {
	byField := map[query.Field][]object{}
	var fields []query.Field
	var wanted, unwanted []object
	for i := range filters {
		f := &filters[i]
		if f.Not {
			unwanted = append(unwanted, namedBy(f))
			continue
		}
		if byField[f.Field] == nil {
			fields = append(fields, f.Field)
		}
		byField[f.Field] = append(byField[f.Field], namedBy(f))
	}
	for _, field := range fields {
		wanted = append(wanted, anyOf(byField[field]...))
	}
	return without(allOf(wanted...), unwanted...)
}

// namedBy matches the entries that query.Filter.Matches does.
func namedBy(f *query.Filter) object {
	var facets []string
	switch f.Field {
	case query.SiteField:
		return onSite(f.Site)
	case query.InField:
		if f.Absolute {
			return prefixOf("entries.facets", facet(wholePathFacet, f.Folder))
		}
		return prefixOf("entries.facets", facet(f.Field, f.Folder))
	case query.FromField, query.ToField:
		return prefixOf("entries.facets", facet(f.Field, personFacet(f.Person)))
	case query.TypeField:
		for _, t := range f.Types {
			facets = append(facets, facet(f.Field, string(t)))
		}
		for _, extension := range f.Extensions {
			facets = append(facets, facet(extensionFacet, extension))
		}
	case query.URLField:
		for _, url := range f.URLs {
			facets = append(facets, facet(f.Field, digest(url)))
		}
	default:
		return object{"range": object{"entries.date": object{"gte": f.Period.Start, "lt": f.Period.End}}}
	}
	return terms("entries.facets", facets...)
}

// onSite matches the entries that query.Site.Has does.
func onSite(site query.Site) object {
	below := func(folder string) string {
		if folder == "" || strings.ContainsAny(folder[len(folder)-1:], "/-_.") {
			return quote(folder) + ".*"
		}
		return quote(folder) + "([/.?].*)?"
	}
	run, inWebPages := site.Folders()
	runHost, host := "", "[^ ]+"
	if inWebPages {
		runHost = "[^ ]*"
	}
	if site.Host != "" {
		host = `([^ ]*\.)?` + quote(site.Host) + "(:[0-9]+)?"
	}
	return regexpOf("entries.address", runHost+" .*"+below(run)+"|"+host+" "+below(site.Path))
}
