package opensearch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/index/postings"
	"websearch/internal/query"
	"websearch/internal/rank"
)

const (
	// mostSlots is how many words of a sequence are scored, or nested in one another, which keeps
	// a query within the server's limits.
	mostSlots = 8
	// otherFields is how much a word's lesser fields add to its best. The cluster saturates each
	// field by itself, so their plain sum would put one word in many fields above several words.
	otherFields = 0.3
)

func terms[T any](field string, values ...T) object { return object{"terms": object{field: values}} }
func allOf(queries ...object) object                { return object{"bool": object{"must": queries}} }

// anyOf matches no page if there are no queries.
func anyOf(queries ...object) object {
	return object{"dis_max": object{"queries": append(queries, object{"match_none": object{}}), "tie_breaker": otherFields}}
}

func within(filter, scored object) object {
	return object{"bool": object{"filter": filter, "must": scored}}
}

// forms applies ask to each term that a clause's Term stands for: itself, or its stem in each language.
func (m *matches) forms(c query.Clause, ask func(term string) object) (ways []object) {
	if !c.Stemmed {
		return []object{ask(c.Term)}
	}
	languages := map[string][]string{}
	for _, lang := range slices.Sorted(maps.Keys(m.stats.Languages)) {
		stem := analyze.Stem(lang, c.Term)
		languages[stem] = append(languages[stem], lang)
	}
	for _, stem := range slices.Sorted(maps.Keys(languages)) {
		ways = append(ways, within(terms("lang", languages[stem]...), ask(stemMark+stem)))
	}
	return ways
}

// has matches the pages that have a clause in a field, or in their title if it asks for that.
func (m *matches) has(c query.Clause, field string) object {
	if c.Title {
		field = "titled"
	}
	ways := m.forms(c, func(term string) object { return terms(field, term) })
	if c.Prefix {
		ways = append(ways, object{"prefix": object{field: c.Term}})
	}
	if len(c.Sequence) > 0 {
		ways = append(ways, sequence(c, field))
	}
	return anyOf(ways...)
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

// score is the cluster's BM25 for a clause, with each field worth what rank gives for one mention there.
func (m *matches) score(c rank.Clause) object {
	usual := postings.NewLength(float32(m.stats.Words / float64(m.stats.Pages)))
	inBody := m.query.Fit(postings.Counts{postings.Body: 1}, usual)
	var ways []object
	var fields []string
	for field, name := range fieldNames {
		var once postings.Counts
		once[field] = 1
		fit := m.query.Fit(once, usual)
		if fields = append(fields, fmt.Sprintf("%s^%f", name, fit/inBody)); c.Prefix {
			ways = append(ways, object{"constant_score": object{"filter": object{"prefix": object{name: c.Term}}, "boost": c.FindWeight() * fit}})
		}
	}
	bm25 := func(words ...string) object {
		return object{"multi_match": object{"query": strings.Join(words, " "), "fields": fields,
			"tie_breaker": otherFields, "boost": float32(c.Count) / float32(len(words))}}
	}
	ways = append(ways, m.forms(c.Clause, func(term string) object { return bm25(term) })...)
	if len(c.Sequence) > 0 {
		var words []string
		for _, slot := range c.Sequence[:min(len(c.Sequence), mostSlots)] {
			words = append(words, slot.Term)
		}
		ways = append(ways, within(sequence(c.Clause, "text"), bm25(words...)))
	}
	return anyOf(ways...)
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
