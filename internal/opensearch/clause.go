package opensearch

import (
	"maps"
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/query"
)

const (
	// mostSlots is how many words of a sequence are counted, or nested in one another, which keeps
	// a query within the server's limits.
	mostSlots = 8
	// otherWays is how much the lesser ways to match add to the best. Their plain sum would put one
	// word in many fields above several words.
	otherWays = 0.3
)

// terms matches no page if there are no values, which the server wants as [] and not null.
func terms[T any](field string, values ...T) object {
	return object{"terms": object{field: append([]T{}, values...)}}
}

func allOf(queries ...object) object { return object{"bool": object{"must": queries}} }

// anyOf matches no page if there are no queries.
func anyOf(queries ...object) object {
	return object{"dis_max": object{"queries": append(queries, object{"match_none": object{}}), "tie_breaker": otherWays}}
}

// has matches the pages that have a clause in any of some fields, or in their title if it asks
// for that. Its score is the cluster's BM25.
func (m *matches) has(c query.Clause, fields ...string) object {
	if c.Title {
		fields = []string{"titled"}
	}
	forms := []string{c.Term}
	if c.Stemmed {
		forms = nil
		for _, lang := range slices.Sorted(maps.Keys(m.stats.Languages)) {
			forms = append(forms, stemTerm(lang, analyze.Stem(lang, c.Term)))
		}
	}
	var ways []object
	for _, field := range fields {
		ways = append(ways, object{"match": object{field: strings.Join(forms, stacked)}}) // as synonyms
		if c.Suffix {
			ways = append(ways, suffix(c, field))
		} else if c.Prefix {
			ways = append(ways, object{"prefix": object{field: c.Term}})
		}
		if len(c.Sequence) > 0 {
			ways = append(ways, sequence(c, field))
		}
	}
	for _, variant := range c.Variants {
		if variant.Accents == "" { // this field cannot tell "tru" from "trü"
			ways = append(ways, m.has(variant, fields...))
		}
	}
	return anyOf(ways...)
}

// suffix matches the words that a clause with a leading star accepts, and no stem or extension.
func suffix(c query.Clause, field string) object {
	pattern := `([^.` + stemMark + `].*)?"` + c.Term + `"`
	if c.Prefix {
		pattern += ".*"
	}
	return object{"regexp": object{field: pattern}}
}

// sequence matches the pages where a clause's slots line up.
func sequence(c query.Clause, field string) object {
	if c.Width() > 1 {
		words := slices.Repeat([]string{gap}, int(c.Width()))
		for _, slot := range c.Sequence {
			words[slot.Offset] = slot.Term
		}
		return object{"match_phrase": object{field: strings.Join(words, " ")}}
	}
	// A phrase would take the humps of one word for alternatives. A span can ask for them all.
	span := object{"span_term": object{field: c.Sequence[0].Term}}
	for _, slot := range c.Sequence[1:min(len(c.Sequence), mostSlots)] {
		span = object{"span_containing": object{"big": span, "little": object{"span_term": object{field: slot.Term}}}}
	}
	return span
}

// onSites matches the pages that query.Site.Has does for any of the sites.
func onSites(sites []query.Site) object {
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `"\""`) + `"` }
	below := func(folder string) string {
		if folder == "" || strings.ContainsAny(folder[len(folder)-1:], "/-_.") {
			return quote(folder) + ".*"
		}
		return quote(folder) + "([/.?].*)?"
	}
	var ways []object
	for _, site := range sites {
		run, inWebPages := site.Folders()
		runHost, host := "", "[^ ]+"
		if inWebPages {
			runHost = "[^ ]*"
		}
		if site.Host != "" {
			host = `([^ ]*\.)?` + quote(site.Host) + "(:[0-9]+)?"
		}
		ways = append(ways, object{"regexp": object{"address": runHost + " .*" + below(run) + "|" + host + " " + below(site.Path)}})
	}
	return anyOf(ways...)
}
