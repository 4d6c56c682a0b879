package opensearch

import (
	"fmt"
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/index/codec"
	"websearch/internal/query"
)

// mostSlots is how many words of a sequence are counted, or nested in one another, which keeps
// a query within the server's limits.
const mostSlots = 8

// terms matches no page if there are no values, which the server wants as [] and not null.
func terms[T any](field string, values ...T) object {
	if len(values) == 1 {
		return object{"term": object{field: values[0]}}
	}
	return object{"terms": object{field: append([]T{}, values...)}}
}

func prefixOf(field, prefix string) object  { return object{"prefix": object{field: prefix}} }
func regexpOf(field, pattern string) object { return object{"regexp": object{field: pattern}} }

// quote returns the regular expression that matches a text.
func quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `"\""`) + `"` }

func allOf(queries ...object) object {
	switch len(queries) {
	case 0:
		return object{"match_all": object{}}
	case 1:
		return queries[0]
	}
	return object{"bool": object{"filter": queries}}
}

// anyOf scores a page by the best of the queries.
func anyOf(queries ...object) object {
	switch len(queries) {
	case 0:
		return object{"match_none": object{}}
	case 1:
		return queries[0]
	}
	return object{"dis_max": object{"queries": queries}}
}

func without(wanted object, unwanted ...object) object {
	if len(unwanted) == 0 {
		return wanted
	}
	return object{"bool": object{"must": wanted, "must_not": unwanted}}
}

// A scope is some parts of a page: the fields of their words, and the mark of a stem that is in none of them.
type scope struct {
	fields  []string
	outside string
}

var (
	anywhere   = scope{fields: []string{"own", "other"}}
	ownWords   = scope{[]string{"own"}, otherMark}
	pastFrames = scope{[]string{"own", "labels"}, frameMark}
)

// stems returns a word's stem in each language, under a mark.
func (m *matches) stems(mark, word string) (stems []string) {
	for _, lang := range m.languages {
		stems = append(stems, stemTerm(mark, lang, analyze.Stem(lang, word)))
	}
	return stems
}

// root returns the start that a word shares with its stems.
func (m *matches) root(word string) string {
	root := word
	for _, lang := range m.languages {
		root = root[:codec.SharedPrefix(root, analyze.Stem(lang, word))]
	}
	if root = strings.ToValidUTF8(root, ""); root == "" {
		return word
	}
	return root
}

// has matches the pages that have a clause in a scope, or in their title if it asks for that. For a
// compound noun or a word in pieces it may match a few more; see isRough.
func (m *matches) has(c *query.Clause, in scope) object {
	if c.Title {
		in = scope{fields: []string{"title"}}
	}
	var ways []object
	for _, way := range m.ways(c) {
		if way.Term != "" {
			ways = append(ways, m.hasTerm(way, in, c.Title))
		}
		for i := 0; i < len(in.fields) && len(way.Sequence) > 0; i++ {
			ways = append(ways, m.sequence(way, in.fields[i]))
		}
		if len(way.Sequence) > 0 && in.outside == "" && !c.Title { // a title may run on into its site's name
			ways = append(ways, m.sequence(way, "title"))
		}
	}
	return anyOf(ways...)
}

func (m *matches) hasTerm(c *query.Clause, in scope, inTitle bool) object {
	var ways []object
	switch stems := m.stems(anyMark, c.Term); {
	case !c.Stemmed:
	case inTitle:
		ways = append(ways, terms("title", stems...))
	case in.outside == "":
		ways = append(ways, terms("stems", stems...))
	default:
		ways = append(ways, without(terms("stems", stems...), terms("stems", m.stems(in.outside, c.Term)...)))
	}
	ways = append(ways, m.hasWord(c, in.fields...)...)
	if c.Accents == "" {
		return anyOf(ways...)
	}
	return allOf(anyOf(ways...), regexpOf("spellings", "[^ ]* [^ ]*"+quote(m.root(c.Term))+"[^ ]* .*["+c.Accents+"].*"))
}

// hasWord matches, in each field, the words that a clause accepts whatever their stems.
func (m *matches) hasWord(c *query.Clause, fields ...string) (ways []object) {
	for _, field := range fields {
		switch {
		case c.Compound:
			ways = append(ways, m.compounds(c.Term, field)...)
		case c.Suffix && c.Prefix:
			ways = append(ways, regexpOf(field, "([^."+anyMark+"].*)?"+quote(c.Term)+".*"))
		case c.Suffix: // of no stem or extension
			ways = append(ways, regexpOf(field, "([^."+anyMark+"].*)?"+quote(c.Term)))
		case c.Prefix:
			ways = append(ways, prefixOf(field, c.Term))
		case !c.Stemmed:
			ways = append(ways, terms(field, c.Term))
		}
	}
	return ways
}

// compounds matches the words that have a term's root, and room for another part before or after it.
func (m *matches) compounds(term, field string) (ways []object) {
	for _, lang := range m.languages {
		if root := analyze.NewCompoundPart(lang, term).Root; root != "" {
			pattern := fmt.Sprintf("[^.%s]{2,}%s.*|%[2]s.{%d,}", anyMark, quote(root), analyze.ShortestCompoundPart)
			ways = append(ways, allOf(terms("lang", lang), regexpOf(field, pattern)))
		}
	}
	return ways
}

// isRough reports whether only a page's own words can settle that it has a clause.
func (m *matches) isRough(c *query.Clause) bool {
	return slices.ContainsFunc(m.ways(c), func(way *query.Clause) bool { return way.Compound || way.Term == "" && way.Stemmed })
}

// sequence matches the pages where a clause's slots line up.
func (m *matches) sequence(c *query.Clause, field string) object {
	if c.Width() > 1 {
		words := slices.Repeat([]string{gap}, int(c.Width()))
		for _, slot := range c.Sequence {
			words[slot.Offset] = slot.Term
		}
		if last := len(words) - 1; c.Term == "" && c.Stemmed { // the last piece may have another ending
			words[last] = m.root(words[last])
			return object{"match_phrase_prefix": object{field: strings.Join(words, " ")}}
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

// fit scores a page for a clause, from 0 to fitScale. A stem has the local index's own score. Words in
// a row and wildcards have only a guess by where they are.
func (m *matches) fit(c *query.Clause) object {
	const inText, inLabel = 0.3 * fitScale, 0.7 * fitScale
	var ways []object
	guess := func(field string, score float32, way *query.Clause) {
		var found []object
		if way.Prefix || way.Suffix || way.Compound {
			found = m.hasWord(way, field)
		}
		if len(way.Sequence) > 0 {
			found = append(found, m.sequence(way, field))
		}
		if found != nil {
			ways = append(ways, object{"constant_score": object{"filter": anyOf(found...), "boost": score}})
		}
	}
	for _, way := range m.ways(c) {
		if way.Term != "" && !way.Compound {
			for _, stem := range m.stems(anyMark, way.Term) {
				ways = append(ways, terms("stems", stem))
			}
		}
		guess("own", inText, way)
		guess("labels", inLabel, way)
	}
	return anyOf(ways...)
}
