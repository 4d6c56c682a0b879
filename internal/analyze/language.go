package analyze

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
)

// English is also the language of pages in a language that is not listed here.
const English = "en"

type script uint8

const (
	latin script = iota
	arabicScript
	cyrillic
	devanagari
	greek
	tamilScript
	otherScript
)

type language struct {
	code       string
	script     script
	version    int  // see Version
	joinsNouns bool // as in Wasserrechnung

	snowball func(*snowballstem.Env) bool
	// accented endings get back the accents that folding took, without which Snowball misses them.
	accented string

	// Without Snowball, a word loses each of these prefixes in turn, and the longest of
	// these endings: again and again, if the language stacks them.
	prefixes, endings string
	stacks            bool
}

// The first language of each script serves for that script's words in pages of other scripts:
// the Latin words in a Russian manual are English ones.
var languages = [...]language{
	{code: English, snowball: english.Stem},
	{code: "cs", endings: czechEndings},
	{code: "da", joinsNouns: true, snowball: danish.Stem},
	{code: "de", joinsNouns: true, snowball: german.Stem},
	{code: "es", snowball: spanish.Stem, accented: "ción sión ía ías"},
	{code: "fi", joinsNouns: true, snowball: finnish.Stem},
	{code: "fr", snowball: french.Stem, accented: "ée ées ité ités ière ières"},
	{code: "ga", snowball: irish.Stem, accented: "íocht aíocht íochta aíochta úil"},
	{code: "hu", joinsNouns: true, snowball: hungarian.Stem, accented: "ból ből ról ről tól től nál nél ként"},
	{code: "it", snowball: italian.Stem, accented: "ità"},
	{code: "nl", joinsNouns: true, snowball: dutch.Stem},
	{code: "no", joinsNouns: true, snowball: norwegian.Stem},
	{code: "pl", endings: polishEndings},
	{code: "pt", snowball: portuguese.Stem, accented: "ação ações ência ências ável ível"},
	{code: "ro", snowball: romanian.Stem},
	{code: "sv", joinsNouns: true, snowball: swedish.Stem},
	{code: "tr", endings: turkishEndings, stacks: true},
	{code: "vi"}, // its words have one form each
	{code: "ar", script: arabicScript, prefixes: arabicPrefixes, endings: arabicEndings, stacks: true},
	{code: "fa", script: arabicScript, endings: persianEndings},
	{code: "ru", script: cyrillic, snowball: russian.Stem},
	{code: "uk", script: cyrillic, endings: ukrainianEndings},
	{code: "hi", script: devanagari, endings: hindiEndings},
	{code: "el", script: greek, endings: greekEndings},
	{code: "ta", script: tamilScript, snowball: tamil.Stem},
	{code: "zh", script: otherScript},
}

// find returns a language's place in languages, or that of English.
func find(code string) int {
	for i := range languages {
		if languages[i].code == code {
			return i
		}
	}
	return 0
}

// languageOf returns the place in languages of a term that stands in a page of some language.
func languageOf(code, term string) int {
	first, _ := utf8.DecodeRuneInString(term)
	script := scriptOf(first)
	if own := find(code); languages[own].script == script {
		return own
	}
	i := 0
	for languages[i].script != script {
		i++
	}
	return i
}

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf || unicode.Is(unicode.Latin, r):
		return latin
	case isArabic(r):
		return arabicScript
	case unicode.Is(unicode.Cyrillic, r):
		return cyrillic
	case unicode.Is(unicode.Devanagari, r):
		return devanagari
	case unicode.Is(unicode.Greek, r):
		return greek
	case unicode.Is(unicode.Tamil, r):
		return tamilScript
	}
	return otherScript
}

// Language picks the stemmer for a page from its declared tag, such as "pt-BR", or, when the tag
// is empty, from the small words in a sample of its text.
func Language(tag, sample string) string {
	code, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(strings.ReplaceAll(tag, "_", "-"))), "-")
	switch code {
	case "", "und":
		// The first few lines settle it for most pages.
		const firstLines, clearLead = 400, 4
		code, lead := guess(sample[:min(len(sample), firstLines)])
		if lead < clearLead && len(sample) > firstLines {
			code, _ = guess(sample)
		}
		return code
	case "nb", "nn":
		code = "no"
	}
	if language := &languages[find(code)]; language.script != otherScript {
		return language.code
	}
	return English
}

// A voter is a small word, and the languages that it is one of.
type voter struct {
	word      string
	languages []int
}

// voters sorts the small words by a cheap hash. A map would take longer than splitting the sample does.
var voters = sync.OnceValue(func() *[voterBuckets][]voter {
	var buckets [voterBuckets][]voter
	for i, language := range languages {
		for word := range strings.FieldsSeq(smallWords(language.code)) {
			if len(word) == 1 || language.script == otherScript { // a lone letter may be a variable
				continue
			}
			bucket := &buckets[bucketOf(word)]
			at := slices.IndexFunc(*bucket, func(v voter) bool { return v.word == word })
			if at < 0 {
				at, *bucket = len(*bucket), append(*bucket, voter{word: word})
			}
			(*bucket)[at].languages = append((*bucket)[at].languages, i)
		}
	}
	return &buckets
})

const voterBuckets = 1 << 13

func bucketOf[T string | []byte](word T) int {
	last := len(word) - 1
	return (((last*31+int(word[0]))*31+int(word[last/2]))*31 + int(word[last])) % voterBuckets
}

var splitters = sync.Pool{New: func() any { return new(Splitter) }}

// guess returns the likeliest language, and how many more of its small words the sample has than of any other.
func guess(sample string) (code string, lead int) {
	// Different words are counted, so a table that repeats "die" or "est" convinces nobody. And in
	// real prose, small words are never rare.
	const fewestWords, mostBetween = 2, 16
	splitter, _ := splitters.Get().(*Splitter)
	defer splitters.Put(splitter)
	var different, all [len(languages)]int
	seen, buckets := make([]*voter, 0, 64), voters()
	tokens, words := splitter.Split(sample)
	for _, token := range tokens {
		word := splitter.Spelling(token)
		bucket := buckets[bucketOf(word)]
		at := slices.IndexFunc(bucket, func(v voter) bool { return v.word == string(word) })
		if at < 0 || token.Kind != Word {
			continue
		}
		isNew := !slices.Contains(seen, &bucket[at])
		if isNew {
			seen = append(seen, &bucket[at])
		}
		for _, i := range bucket[at].languages {
			if all[i]++; isNew {
				different[i]++
			}
		}
	}
	best := 0
	for i, count := range different {
		if count >= fewestWords && all[i]*mostBetween >= words && count > different[best] {
			best = i
		}
	}
	lead, different[best] = different[best], 0
	return languages[best].code, lead - slices.Max(different[:])
}
