package opensearch

import (
	"math"

	"websearch/internal/index"
	"websearch/internal/walk"
)

// format changes whenever published pages and queries would disagree: with the local format, as
// the outlines and stored documents are the same, and with this package's fields.
const format = 100*index.FormatVersion + 3

// A field of words has them in order, with a gap between blocks. The field of stems has each with
// its fit, and again under each other mark that applies:
//
//	flushes G writerXwriter.flushX flush
//	Sen:flushX412 Ren:flush Sen:writerX260 Sen:writer.flushX260
//
// Terms are folded, so capitals are the only characters that none of them can hold.
const (
	stacked = "X" // follows each of the terms at one position
	gap     = "G"

	anyMark      = "S"
	frameMark    = "F" // the page has the stem only in its frame
	otherMark    = "O" // only where NOT does not look
	repeatedMark = "R" // more than once in its own words

	// fitScale makes a whole number of a rank.Query's Fit, which the server takes for a term's frequency.
	fitScale = 1000
)

func stemTerm(mark, lang, stem string) string { return mark + lang + ":" + stem }

// A stamp, in an index's mapping, says who made it and for which alias.
type stamp struct {
	Alias     string            `json:"alias"`
	Publisher string            `json:"publisher"`
	Format    int               `json:"format,omitempty"`
	Analyses  map[string]string `json:"analyses,omitempty"` // by language
}

func (s stamp) isCurrent() bool {
	for lang, analysis := range s.Analyses {
		if analysis != walk.Analysis(lang) {
			return false
		}
	}
	return s.Format == format
}

// definition returns the settings and mapping of a new index. With no shards, the cluster decides.
func definition(made stamp, shards int) object {
	const longestText = 1 << 20 // the most that the server allows for the terms at one position
	settings := object{
		"max_regex_length": longestText, "max_terms_count": math.MaxInt32, "mapping.nested_objects.limit": math.MaxInt32,
		"refresh_interval": -1, // it is refreshed once, when it is full
		"similarity":       object{"fit": object{"type": "scripted", "script": object{"source": "return query.boost * doc.freq;"}}},
		"analysis": object{
			"tokenizer": object{"spaces": object{"type": "whitespace", "max_token_length": longestText}},
			"filter": object{
				"gaps": object{"type": "stop", "stopwords": []string{gap}},
				// Few words are stacks, and splitting would copy every one.
				"stacks": object{"type": "condition", "filter": []string{"split"}, "script": object{
					"source": "token.term.charAt(token.term.length() - 1) == (char) '" + stacked + "'",
				}},
				"split": object{"type": "pattern_capture", "patterns": []string{"([^" + stacked + "]+)"}, "preserve_original": false},
				"fits":  object{"type": "delimited_term_freq", "delimiter": stacked},
			},
			"analyzer": object{
				"default": object{"tokenizer": "spaces", "filter": []string{"gaps", "stacks"}},
				"stems":   object{"tokenizer": "spaces", "filter": []string{"fits"}},
			},
		},
	}
	if shards > 0 {
		settings["number_of_shards"] = shards
	}
	keyword, unlisted := object{"type": "keyword"}, object{"type": "keyword", "doc_values": false}
	words, binary := object{"type": "text", "norms": false}, object{"type": "binary", "doc_values": true}
	return object{"settings": settings, "mappings": object{
		"_meta":   object{"websearch": made},
		"dynamic": "strict",
		"_source": object{"enabled": false},
		"properties": object{
			"format": object{"type": "integer"}, "length": object{"type": "float"}, "updated": object{"type": "date", "format": "epoch_millis"},
			"id": keyword, "source": keyword, "base_url": keyword, "lang": keyword, "analysis": keyword,

			"edition":   keyword,                   // see survey
			"keys":      unlisted,                  // the digest of each key that search.Backend's Find may ask for
			"digests":   object{"type": "long"},    // that its duplicates share
			"shared":    object{"type": "boolean"}, // it has several entries
			"untitled":  object{"type": "boolean"},
			"spellings": keyword, // for each that is not its folded word: the stem, the word and the spelling
			"entries": object{"type": "nested", "properties": object{ // see entryDocument
				"address": unlisted, "facets": unlisted, "date": object{"type": "long"},
			}},

			"stems":  object{"type": "text", "analyzer": "stems", "index_options": "freqs", "norms": false, "similarity": "fit"},
			"own":    words, // those that NOT looks at
			"other":  words, // the rest
			"labels": words, // again, those that name the page or its parts
			"title":  words, // again, those that title: looks at, with their stems

			"page": binary, "outline": binary, "forward": binary, "record": binary, // see partsScript
		},
	}}
}
