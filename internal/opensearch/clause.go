//go:build ignore

package opensearch

import (
	"slices"
	"strings"

	"websearch/internal/analyze"
	"websearch/internal/query"
	"websearch/internal/search"
)

func terms(field string, values ...string) object { return object{"terms": object{field: values}} }
func prefix(field, value string) object           { return object{"prefix": object{field: value}} }
func anyOf(queries ...object) object              { return object{"bool": object{"should": queries}} }
func allOf(queries ...object) object              { return object{"bool": object{"filter": queries}} }
func bestOf(queries ...object) object             { return object{"dis_max": object{"queries": queries}} }

func constant(score float32, filter object) object {
	return object{"constant_score": object{"filter": filter, "boost": score}}
}

// feature scores as the local index does: weight × frequency / (frequency + k1).
func feature(name string, weight float32) object {
	return object{"rank_feature": object{"field": "weights." + name, "saturation": object{"pivot": search.K1}, "boost": weight}}
}

// mentions scores a phrase, written as document.Text is, with weight × count / (count + 1).
// A match_phrase would weigh it by how rare its words are in one shard.
func mentions(field, text string, weight float32) object {
	return object{"intervals": object{field: object{"match": object{"query": text, "ordered": true, "max_gaps": 0}, "boost": weight}}}
}

// A clause is a query's clause with what the cluster knows about it.
type clause struct {
	query.Clause
	stems []string // in any language of the cluster, once each
	forms []string // the terms of document.Words that it accepts, if it has a Term

	weight, exactWeight float32
}

func newClause(parsed query.Clause, languages []string) *clause {
	c := &clause{Clause: parsed}
	if c.Term != "" {
		c.forms = []string{c.Term}
	}
	for _, lang := range languages {
		if !c.Stemmed {
			break
		}
		stem := analyze.Stem(lang, c.Term)
		if c.forms = append(c.forms, stemIn(lang, stem)); !slices.Contains(c.stems, stem) {
			c.stems = append(c.stems, stem)
		}
	}
	return c
}

// stack returns the terms of document.Text that the clause's Term accepts. A word of a page
// has just one of them, or a phrase would count it twice.
func (c *clause) stack() []string {
	if !c.Stemmed {
		return []string{c.Term}
	}
	var stack []string
	for _, stem := range c.stems {
		stack = append(stack, stem, stemMark+stem)
	}
	return stack
}

// isHumps reports whether the clause's sequence is the humps of one camelCase word.
func (c *clause) isHumps() bool { return len(c.Sequence) > 0 && c.Width() == 1 }

// phraseText returns the clause as a part of a phrase.
func (c *clause) phraseText() string {
	if len(c.Sequence) == 0 || c.isHumps() {
		return strings.Join(c.stack(), stacked)
	}
	words := slices.Repeat([]string{gap}, int(c.Width()))
	for _, slot := range c.Sequence {
		words[slot.Offset] = slot.Term
	}
	return strings.Join(words, " ")
}

// sequence matches the pages where the clause's slots line up.
func (c *clause) sequence() object {
	field := c.textField()
	if !c.isHumps() {
		return object{"match_phrase": object{field: c.phraseText()}}
	}
	// A phrase takes terms at one position for alternatives. A span can ask for them all.
	span := object{"span_term": object{field: c.Sequence[0].Term}}
	for _, slot := range c.Sequence[1:min(len(c.Sequence), mostHumps)] {
		span = object{"span_containing": object{"big": span, "little": object{"span_term": object{field: slot.Term}}}}
	}
	return span
}

// mostHumps keeps a random string in mixed case within the server's limit on nesting.
const mostHumps = 8

// term matches the pages whose words, or own words, include a form of the clause's Term.
func (c *clause) term(field string) object {
	accept := func(field string, forms []string) object {
		if c.Prefix {
			return anyOf(terms(field, forms...), prefix(field, c.Term))
		}
		return terms(field, forms...)
	}
	if c.Title {
		return allOf(accept(field, c.forms), accept("title_text", c.stack()))
	}
	return accept(field, c.forms)
}

func (c *clause) textField() string {
	if c.Title {
		return "title_text"
	}
	return "text"
}

// has matches the pages that have the clause anywhere.
func (c *clause) has() object {
	switch {
	case len(c.Sequence) == 0:
		return c.term("words")
	case c.Term == "":
		return c.sequence()
	}
	return anyOf(c.term("words"), c.sequence())
}

// owns matches the pages that have the clause in their own text, not in boilerplate or in links to them.
func (c *clause) owns() object {
	var ways []object
	if c.Term != "" {
		ways = append(ways, c.term("own"))
	}
	if len(c.Sequence) > 0 {
		words := []string{}
		for _, slot := range c.Sequence[:min(len(c.Sequence), mostSlots)] {
			words = append(words, slot.Term)
		}
		own := object{"match": object{"own": object{"query": strings.Join(words, " "), "operator": "and"}}}
		ways = append(ways, allOf(c.sequence(), own))
	}
	return anyOf(ways...)
}

// mostSlots is how many words of a phrase are enough to tell it from boilerplate.
const mostSlots = 4

// score scores a page that has the clause below the sum of its two weights. A page may get a
// little for a clause that it lacks, where a stem of one language is also one of another.
func (c *clause) score() []object {
	var ways []object
	for _, stem := range c.stems {
		ways = append(ways, feature(stemFeature(stem), c.weight))
	}
	if c.Term != "" && !c.Stemmed {
		ways = append(ways, feature(wordFeature(c.Term), c.weight))
	}
	for tier, floor := range tierFloors {
		if c.Prefix {
			ways = append(ways, constant(c.weight*floor/(floor+search.K1), prefix("tiers", tierMark(tier)+c.Term)))
		}
	}
	if len(c.Sequence) > 0 {
		weight := c.weight
		if c.Term != "" {
			weight *= search.SequenceWeight
		}
		ways = append(ways, c.sequenceScore(weight))
	}
	if c.exactWeight > 0 {
		return []object{bestOf(ways...), feature(wordFeature(c.Term), c.exactWeight)}
	}
	return []object{bestOf(ways...)}
}

// sequenceScore gives half for how often a page has the sequence, and half for how much its words
// weigh there, which tells a phrase in a heading from one in a footer.
func (c *clause) sequenceScore(weight float32) object {
	slots := c.Sequence[:min(len(c.Sequence), mostSlots)]
	var words []object
	for _, slot := range slots {
		words = append(words, feature(wordFeature(slot.Term), weight/2/float32(len(slots))))
	}
	often := constant(weight/4, c.sequence())
	if !c.isHumps() && len(c.Sequence) <= mostSlots {
		often = mentions(c.textField(), c.phraseText(), weight/2)
	}
	return object{"bool": object{"must": often, "should": words}}
}
