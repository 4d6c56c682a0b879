//go:build ignore

package opensearch

import (
	"encoding/hex"
	"strings"

	"websearch/internal/index"
)

// format changes whenever published pages and queries would disagree: with the local format, as
// the terms and weights are the same, and with this file.
const format = 100*index.FormatVersion + 1

// A document is a page as it is published. Its fields of terms have spaces between them.
type document struct {
	Format  int    `json:"format"`
	Key     string `json:"key"` // the document's _id, which sorting cannot use
	URL     string `json:"url"`
	Title   string `json:"title"`
	Source  string `json:"source"`
	Updated int64  `json:"updated"` // of the source, in milliseconds
	Lang    string `json:"lang"`
	TextID  string `json:"text_id"` // the same for copies of a page
	Stored  []byte `json:"stored"`  // see storedPage

	// Places is what site: looks at; see places.
	Places []string `json:"places"`
	// Text and TitleText have the terms in order, for phrases. A bar joins those at one position,
	// and a gap stands between blocks:
	//
	//	writer|writer.flushall flushall|flush|all flushes|~flush _ next
	Text      string `json:"text"`
	TitleText string `json:"title_text"`
	// Words has each word once, and its stem with the language: "flushes ~en~flush".
	Words string `json:"words"`
	// Own is Words without those that only boilerplate or other pages' links have.
	Own string `json:"own"`
	// Weights has BM25F's term frequency for each word, stem and name; see the feature functions.
	Weights map[string]float32 `json:"weights"`
	// Tiers has each word after a digit that says roughly how much it weighs, for prefix*.
	Tiers string `json:"tiers"`
}

const (
	// None of these can be a term, or part of one, save an underscore inside it.
	gap      = "_"
	stacked  = "|"
	stemMark = "~"
)

func stemIn(lang, stem string) string { return stemMark + lang + stemMark + stem }

// featureName avoids dots, which the server reads as a path, and names that JSON would make equal.
func featureName(term string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(term, ".", ","), "\ufffd")
}

func wordFeature(word string) string { return "=" + featureName(word) }
func stemFeature(stem string) string { return stemMark + featureName(stem) }

func nameFeature(digest uint64) string {
	return "#" + hex.EncodeToString([]byte(index.NameKey(digest)))
}

// tierFloors holds the least frequency of each tier, one for each digit.
var tierFloors = [...]float32{1.0 / 256, 0.125, 0.75, 1.5, 3, 6, 12, 24, 50, 120}

func tierMark(tier int) string { return string(rune('0' + tier)) }

// A stamp, in an index's mapping, says who made it and for which alias.
type stamp struct {
	Alias     string `json:"alias"`
	Publisher string `json:"publisher"`
}

// definition returns the settings and mapping of a new index. With no shards, the cluster decides.
func definition(made stamp, shards int) object {
	const longestStack = 4096 // a word with all its humps and wholes
	settings := object{
		"analysis": object{
			"tokenizer": object{"spaces": object{"type": "whitespace", "max_token_length": longestStack}},
			"filter": object{
				"gaps":   object{"type": "stop", "stopwords": []string{gap}},
				"stacks": object{"type": "pattern_capture", "patterns": []string{"([^|]+)"}, "preserve_original": false},
			},
			"analyzer": object{
				"terms":     object{"tokenizer": "spaces"},
				"positions": object{"tokenizer": "spaces", "filter": []string{"gaps", "stacks"}},
			},
		},
	}
	if shards > 0 {
		settings["number_of_shards"] = shards
	}
	keyword := object{"type": "keyword"}
	kept := object{"type": "keyword", "index": false, "doc_values": false}
	terms := object{"type": "text", "analyzer": "terms", "index_options": "docs", "norms": false}
	positions := object{"type": "text", "analyzer": "positions", "norms": false}
	return object{"settings": settings, "mappings": object{
		"_meta":   object{"websearch": made},
		"dynamic": "strict",
		"_source": object{"includes": []string{"url", "title", "source", "lang", "stored"}},
		"properties": object{
			"format":     object{"type": "integer"},
			"key":        object{"type": "keyword", "index": false},
			"url":        keyword,
			"title":      kept,
			"source":     keyword,
			"updated":    object{"type": "date", "format": "epoch_millis"},
			"lang":       keyword,
			"text_id":    keyword,
			"stored":     object{"type": "binary"},
			"places":     object{"type": "keyword", "doc_values": false},
			"text":       positions,
			"title_text": positions,
			"words":      terms,
			"own":        terms,
			"weights":    object{"type": "rank_features"},
			"tiers":      terms,
		},
	}}
}
