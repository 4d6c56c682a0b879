package opensearch

import (
	"websearch/internal/index"
	"websearch/internal/index/postings"
)

// format changes whenever published pages and queries would disagree: with the local format, as
// the terms and stored documents are the same, and with this package's fields.
const format = 100*index.FormatVersion + 1

// A field of words has each with its stem, in order. A gap stands between blocks:
//
//	flushesXSflush G writerXSwriterXwriter.flushXSwriter.flush flushXSflush
//
// Terms are folded, so these capitals are the only characters that none of them can hold.
const (
	stacked  = "X" // joins the terms at one position
	stemMark = "S"
	gap      = "G"
)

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
	settings := object{"max_regex_length": longestText, "analysis": object{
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
	keyword, sought, binary := object{"type": "keyword"}, object{"type": "keyword", "doc_values": false}, object{"type": "binary"}
	ownWords := object{"type": "text", "index_options": "freqs", "copy_to": []string{"text", "own"}}
	otherWords := object{"type": "text", "copy_to": "text"}
	unscored := object{"type": "text", "norms": false}
	return object{"settings": settings, "mappings": object{
		"_meta":   object{"websearch": made},
		"dynamic": "strict",
		"_source": object{"includes": []string{"id", "lang", "listed_as", "outline", "mentions", "record"}},
		"properties": object{
			"format": object{"type": "integer"}, "length": object{"type": "float"}, "updated": object{"type": "date", "format": "epoch_millis"},
			"id": keyword, "url": keyword, "source": keyword, "base_url": keyword, "lang": keyword, "type": keyword, "face": keyword,

			"keys":    keyword, // the digest of each key that search.Backend's Find may ask for
			"address": sought,  // for site:, the host, a space and the path

			"body": ownWords, "title": ownWords, "heading": ownWords, "link": otherWords, "frame": otherWords,

			"titled":    otherWords, // what title: looks at
			"text":      unscored,   // all of those, which the server copies here
			"own":       unscored,   // and those that NOT looks at
			"repeated":  sought,     // the words and stems that its own words have more than once
			"spellings": keyword,    // each word, a space, and a way that the page spells it

			"listed_as": binary, "outline": binary, "mentions": binary, "record": binary, // see stored
		},
	}}
}
