package analyze

import (
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

// English is also the language of pages that have no stemmer of their own: the Latin words in a
// Japanese manual are English ones.
const English = "en"

type language struct {
	code string
	stem func(*snowballstem.Env) bool
	// common words give away the language of a page that declares none.
	common string
	// endings get back the accents that folding took, without which the stemmer misses them.
	endings []string
}

var languages = [...]language{
	{English, english.Stem, "the and of to is that with for this are you it in a an on be as or by", nil},
	{"ar", arabic.Stem, "في من على الى هذا التي", nil},
	{"da", danish.Stem, "og ikke af til det er som har hvis efter", nil},
	{"de", german.Stem, "der die das und ist nicht mit von den eine werden sie fur auf zu dem", nil},
	{"es", spanish.Stem, "el los las que del por para una con es y se", []string{"ción", "sión", "ía", "ías"}},
	{"fi", finnish.Stem, "ja ei etta ovat tai kun jos myos", nil},
	{"fr", french.Stem, "le les des est une dans pour que pas sur et du vous", []string{"ée", "ées", "ité", "ités", "ière", "ières"}},
	{"hu", hungarian.Stem, "az hogy nem egy vagy meg", nil},
	{"it", italian.Stem, "il di che della per non sono una con gli del", []string{"ità"}},
	{"nl", dutch.Stem, "het een van niet voor zijn dat met worden", nil},
	{"no", norwegian.Stem, "og ikke av til det er som har hvis etter", nil},
	{"pt", portuguese.Stem, "nao uma que para com dos das em sao", []string{"ação", "ações", "ência", "ências", "ável", "ível"}},
	{"ro", romanian.Stem, "si este pentru sunt cu din sau", nil},
	{"ru", russian.Stem, "и в не на что для это как с по", nil},
	{"sv", swedish.Stem, "och att inte ar som det av till", nil},
	{"tr", turkish.Stem, "bir ve bu icin ile olarak", nil},
}

func find(code string) *language {
	for i := range languages {
		if languages[i].code == code {
			return &languages[i]
		}
	}
	return &languages[0]
}

// Language picks the stemmer for a page from its declared tag, such as "pt-BR", or, when the tag
// is empty, from the common words in a sample of its text.
func Language(tag, sample string) string {
	code, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(strings.ReplaceAll(tag, "_", "-"))), "-")
	switch code {
	case "":
		return guess(sample)
	case "nb", "nn":
		code = "no"
	}
	return find(code).code
}

var commonWords = sync.OnceValue(func() map[string][]int {
	words := map[string][]int{}
	for i, language := range languages {
		for word := range strings.FieldsSeq(language.common) {
			words[word] = append(words[word], i)
		}
	}
	return words
})

var splitters = sync.Pool{New: func() any { return new(Splitter) }}

func guess(sample string) string {
	splitter, _ := splitters.Get().(*Splitter)
	defer splitters.Put(splitter)
	// Distinct words are counted, so a table that repeats "die" or "est" convinces nobody.
	var votes [len(languages)]int
	seen, common := map[string]bool{}, commonWords()
	tokens, _ := splitter.Split(sample)
	for _, token := range tokens {
		term := splitter.Term(token)
		if voters := common[string(term)]; voters != nil && token.Kind == Word && !seen[string(term)] {
			seen[string(term)] = true
			for _, i := range voters {
				votes[i]++
			}
		}
	}
	best := 0
	for i, count := range votes {
		if count >= 2 && count > votes[best] {
			best = i
		}
	}
	return languages[best].code
}

// Stem returns the folded stem of a term. Terms with anything but letters are their own stems.
func Stem(code, term string) string {
	if len(term) < 4 || strings.ContainsFunc(term, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return term
	}
	language, word := find(code), term
	for _, ending := range language.endings {
		if root, ok := strings.CutSuffix(term, foldedEndings()[ending]); ok {
			word = root + ending
		}
	}
	env := snowballstem.NewEnv(word)
	language.stem(env)
	if word != term {
		return Fold(env.Current())
	}
	return env.Current()
}

var foldedEndings = sync.OnceValue(func() map[string]string {
	folded := map[string]string{}
	for _, language := range languages {
		for _, ending := range language.endings {
			folded[ending] = Fold(ending)
		}
	}
	return folded
})

// MayHaveStem reports whether a term might have a stem, in much less time than Stem takes.
func MayHaveStem(code string, term []byte, stem string) bool {
	if code == "ar" { // its words take prefixes too
		return true
	}
	const mostRewritten = 3 // bytes at a stem's end: "dying" gives "die"
	root := max(1, len(stem)-mostRewritten)
	return len(term) >= root && string(term[:root]) == stem[:root]
}
