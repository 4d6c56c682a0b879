package opensearch

import (
	"math"

	"websearch/internal/index"
	"websearch/internal/index/postings"
)

// format changes whenever published pages and queries would disagree: with the local format, as
// the terms and stored documents are the same, and with this package's fields.
const format = 100*index.FormatVersion + 2

// A field of words has them in order, each with its stem up to mostCounted times. A gap
// stands between blocks:
//
//	flushesXSen:flush G writerXSen:writerXwriter.flushXSen:writer.flush flushXSen:flush
//
// Terms are folded, so these capitals are the only characters that none of them can hold.
const (
	stacked  = "X" // joins the terms at one position
	stemMark = "S" // begins a stem, so that no word or prefix matches one
	gap      = "G"
)

func stemTerm(lang, stem string) string { return stemMark + lang + ":" + stem }

// fieldNames has the field that holds the words of each postings.Field.
var fieldNames = [...]string{
	postings.Body: "body", postings.Title: "title", postings.Heading: "heading", postings.Link: "link", postings.Frame: "frame",
}

// A stamp, in an index's mapping, says who made it and for which alias.
type stamp struct {
	Alias     string `json:"alias"`
	Publisher string `json:"publisher"`
	Format    int    `json:"format,omitempty"`
}

// definition returns the settings and mapping of a new index. With no shards, the cluster decides.
func definition(made stamp, shards int) object {
	const longestText = 1 << 20 // the most that the server allows for the terms at one position
	settings := object{"max_regex_length": longestText, "max_terms_count": math.MaxInt32, "analysis": object{
		"tokenizer": object{"spaces": object{"type": "whitespace", "max_token_length": longestText}},
		"filter": object{
			"gaps":   object{"type": "stop", "stopwords": []string{gap}},
			"stacks": object{"type": "pattern_capture", "patterns": []string{"([^" + stacked + "]+)"}, "preserve_original": false},
		},
		"analyzer": object{"default": object{"tokenizer": "spaces", "filter": []string{"gaps", "stacks"}}},
	}}
	if shards > 0 {
		settings["number_of_shards"] = shards
	}
	keyword := object{"type": "keyword"}
	copiedTo := func(fields ...string) object { return object{"type": "text", "index": false, "copy_to": fields} }
	return object{"settings": settings, "mappings": object{
		"_meta":   object{"websearch": made},
		"dynamic": "strict",
		"_source": object{"includes": []string{"page"}},
		"properties": object{
			"format": object{"type": "integer"}, "length": object{"type": "float"}, "updated": object{"type": "date", "format": "epoch_millis"},
			"id": keyword, "url": keyword, "source": keyword, "base_url": keyword, "lang": keyword, "type": keyword, "face": keyword,
			"entries": object{"type": "keyword", "index": false}, "digests": object{"type": "long"},

			"page":      object{"type": "object", "enabled": false}, // see stored
			"keys":      keyword,                                    // the digest of each key that search.Backend's Find may ask for
			"address":   keyword,                                    // for site:, the host, a space and the path
			"spellings": keyword,                                    // each word, a space, and a way that the page spells it

			// Each word is sent once, and the server copies it to the fields that are searched.
			"body": copiedTo("text", "own"), "title": copiedTo("text", "own", "labels"), "heading": copiedTo("text", "own", "labels"),
			"link": copiedTo("text", "labels"), "frame": copiedTo("text"),

			"text":     object{"type": "text"},                          // all of its words
			"own":      object{"type": "text"},                          // those that NOT looks at
			"labels":   object{"type": "text"},                          // those that name it or its parts
			"titled":   object{"type": "text", "copy_to": "text"},       // those that title: looks at
			"repeated": object{"type": "text", "index_options": "docs"}, // the words and stems that its own words have more than once
		},
	}}
}
