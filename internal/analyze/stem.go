package analyze

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
)

// shortestStemmed is in bytes, and lets "try" meet "tries".
const shortestStemmed = 3

// Stem returns the folded stem of a term that stands in a page of some language. Terms with
// anything but letters are their own stems.
func Stem(code, term string) string {
	if len(term) < shortestStemmed || strings.ContainsFunc(term, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		return term
	}
	i := languageOf(code, term)
	language := &languages[i]
	switch {
	case language.endings != "":
		return language.trim(term, tablesOf(i).endings)
	case language.snowball == nil:
		return term
	}
	word := term
	if language.accented != "" {
		for _, ending := range tablesOf(i).accented {
			if root, ok := strings.CutSuffix(term, ending.folded); ok {
				word = root + ending.spelled
			}
		}
	}
	env := snowballstem.NewEnv(word)
	if language.snowball(env); env.Current() == "" {
		return term
	}
	if word != term {
		return Fold(env.Current())
	}
	return env.Current()
}

// Stems remembers the stems that it has worked out, up to a limit. The zero value is ready.
type Stems struct{ known map[[2]string]string }

// Stem is the function of that name.
func (s *Stems) Stem(code, term string) string {
	const mostKept = 1 << 13
	if stem, ok := s.known[[2]string{code, term}]; ok {
		return stem
	}
	if s.known == nil || len(s.known) == mostKept {
		s.known = map[[2]string]string{}
	}
	kept := strings.Clone(term) // so that the caller's may stay on its stack
	stem := Stem(code, kept)
	s.known[[2]string{code, kept}] = stem
	return stem
}

// trim takes off a word's prefix and endings, as far as that leaves a root.
func (l *language) trim(term string, endings map[string]bool) string {
	shortestRoot := 3
	if l.script == devanagari {
		shortestRoot = 2 // a consonant has its vowel built in
	}
	for prefix := range strings.FieldsSeq(l.prefixes) {
		if root, ok := strings.CutPrefix(term, prefix); ok && utf8.RuneCountInString(root) >= shortestRoot {
			term = root
		}
	}
	for {
		root := withoutEnding(term, endings, shortestRoot)
		if root == term || !l.stacks {
			return root
		}
		term = root
	}
}

func withoutEnding(term string, endings map[string]bool, shortestRoot int) string {
	letters := 0
	for at := range term {
		if letters >= shortestRoot && endings[term[at:]] {
			return term[:at]
		}
		letters++
	}
	return term
}

// MayHaveStem reports whether a term might have a stem, in much less time than Stem takes.
func MayHaveStem(code string, term []byte, stem string) bool {
	if first, _ := utf8.DecodeRune(term); isArabic(first) || scriptOf(first) == tamilScript { // their words take prefixes too
		return true
	}
	mostRewritten := 3 // bytes at a stem's end: "dying" gives "die"
	if code == English && stem[0] < utf8.RuneSelf && !strings.HasSuffix(stem, "ie") {
		mostRewritten = 1
	}
	root := max(1, len(stem)-mostRewritten)
	return len(term) >= root && string(term[:root]) == stem[:root]
}

// tables are a language's lists of words, folded as terms are.
type tables struct {
	once           sync.Once
	small, endings map[string]bool
	accented       []accentedEnding
}

type accentedEnding struct{ folded, spelled string }

var allTables [len(languages)]tables

// tablesOf makes a language's tables the first time that they are needed.
func tablesOf(i int) *tables {
	t := &allTables[i]
	t.once.Do(func() {
		language := &languages[i]
		t.small, t.endings = foldedSet(smallWords(language.code)), foldedSet(language.endings)
		for ending := range strings.FieldsSeq(language.accented) {
			t.accented = append(t.accented, accentedEnding{Fold(ending), ending})
		}
	})
	return t
}

func foldedSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[Fold(word)] = true
	}
	return set
}
