package analyze

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func terms(text string) string {
	var s Splitter
	tokens, _ := s.Split(text)
	var out []string
	for _, token := range tokens {
		out = append(out, fmt.Sprintf("%s@%d", s.Term(token), token.Position))
	}
	return strings.Join(out, " ")
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"Writer.flushAll()":        "writer@0 flushall@1 flush@1 all@1 writer.flushall@0",
		"GIT_SSH, end. Next":       "git@0 ssh@1 git_ssh@0 end@2 next@3",
		"a.b_c __init__ ___":       "a@0 b@1 c@2 b_c@1 a.b_c@0 init@3 __init__@3",
		"std::map v2.4.1":          "std@0 map@1 std::map@0 v2@2 2@2 4@3 1@4 v2.4.1@2",
		"HTTPServer CPUs IPv6":     "httpserver@0 http@0 server@0 cpus@1 ipv6@2",
		"C, C++17, C#, libc++ a#b": "c@0 c++@1 17@2 c#@3 libc@4 libc++@4 a@5 b@6",
		"rebase -i --dry-run a-b":  "rebase@0 -i@1 i@1 --dry-run@2 dry@2 run@3 a@4 b@5",
		"père pe\u0300re PÈRE":     "pere@0 pere@1 pere@2",
		"Größe GRÖSSE ﬁn":          "grosse@0 grosse@1 fin@2",
		"ｓｙｓｔｅｍｄ Java™":            "systemd@0 java@1",
		"Мой ЁЖ Ελλάς":             "мой@0 еж@1 ελλασ@2",
		"新幹線。のaptｶﾞ":               "新@0 幹@1 線@2 の@4 apt@5 ガ@6",
		"\u1112\u1161\u11ab 한":     "한@0 한@1",
		"हिन्दी":                   "हिन्दी@0",
		"l’été don't":              "l@0 ete@1 don@2 t@3",
	} {
		if got := terms(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestLanguage(t *testing.T) {
	for _, c := range []struct{ tag, sample, want string }{
		{"pt_BR", "", "pt"},
		{"nb", "", "no"},
		{"ja", "", "en"},
		{"EN-us", "der die das und", "en"},
		{"", "Die Pakete werden mit dem Befehl installiert.", "de"},
		{"", "Les paquets sont installés dans le dossier.", "fr"},
		{"", "die die die die", "en"},
	} {
		if got := Language(c.tag, c.sample); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestFormsOfAWordShareAStem(t *testing.T) {
	for _, c := range [][3]string{
		{"en", "installing", "installation"}, {"de", "Häuser", "Haus"}, {"ru", "книги", "книгой"},
		{"es", "configuración", "configuraciones"}, {"fr", "installée", "installer"},
	} {
		if a, b := Stem(c[0], Fold(spell(c[1]))), Stem(c[0], Fold(spell(c[2]))); a != b {
			t.Errorf("%v: %q and %q", c, a, b)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Writer.flushAll --dry-run C++ 新幹線 père _a_::b")
	f.Add(strings.Repeat("é_x", 200))
	f.Fuzz(func(t *testing.T, text string) {
		var s Splitter
		tokens, positions := s.Split(text)
		last := map[string]int32{}
		for _, token := range tokens {
			term := string(s.Term(token))
			if term == "" || len(term) > MaxTerm || term[0] < ' ' || !utf8.ValidString(term) {
				t.Fatalf("bad term %q", term)
			}
			if token.Start >= token.End || !utf8.ValidString(text[token.Start:token.End]) {
				t.Fatalf("%q is at %d-%d", term, token.Start, token.End)
			}
			// Postings store the gaps between a term's positions, which must not be negative.
			if token.Position < last[term] || int(token.Position) >= positions {
				t.Fatalf("%q is at position %d of %d, after %d", term, token.Position, positions, last[term])
			}
			last[term] = token.Position
			for _, language := range languages {
				if Stem(language.code, term) == "" {
					t.Fatalf("%q has no stem in %s", term, language.code)
				}
			}
		}
	})
}
