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
		"Writer.flushAll()":            "writer@0 flushall@1 flush@1 all@1 writer.flushall@0",
		"GIT_SSH, end. Next":           "git@0 ssh@1 git_ssh@0 end@2 next@3",
		"a.b_c __init__ ___":           "a@0 b@1 c@2 b_c@1 a.b_c@0 init@3 __init__@3",
		"std::map v2.4.1":              "std@0 map@1 std::map@0 v2@2 2@2 4@3 1@4 v2.4.1@2",
		"HTTPServer CPUs IPv6":         "httpserver@0 http@0 server@0 cpus@1 ipv6@2",
		"C, C++17, C#, libc++ a#b":     "c@0 c++@1 17@2 c#@3 libc@4 libc++@4 a@5 b@6",
		"rebase -i --dry-run a-b":      "rebase@0 -i@1 i@1 --dry-run@2 dry@2 run@3 a@4 ab@4 b@5",
		"père pe\u0300re PÈRE":         "pere@0 pere@1 pere@2",
		"Größe GRÖSSE ﬁn":              "grosse@0 grosse@1 fin@2",
		"ｓｙｓｔｅｍｄ Java™":                "systemd@0 java@1",
		"Мой ЁЖ Ελλάς":                 "мой@0 еж@1 ελλασ@2",
		"新幹線。のaptｶﾞ":                   "新@0 幹@1 新幹@0 線@2 幹線@1 の@4 apt@5 ガ@6",
		"\u1112\u1161\u11ab 한":         "한@0 한@1 한한@0",
		"हिन्दी":                       "हिन्दी@0",
		"l’été don't":                  "l@0 ete@1 don@2 dont@2 t@3",
		"Wi-Fi e‑mail SHA-256":         "wi@0 wifi@0 fi@1 e@2 email@2 mail@3 sha@4 sha256@4 256@5",
		"write-ahead 1-2 up-to-date":   "write@0 ahead@1 1@2 2@3 up@4 upto@4 to@5 date@6",
		"Ann's L’Oréal":                "ann@0 s@1 l@2 loreal@2 oreal@3",
		"#todo a#b #1 (#to-read)":      "#todo@0 todo@0 a@1 b@2 1@3 #to-read@4 to@4 toread@4 read@5",
		"a ->> b p->q ---- x?! (@>)":   "a@0 ->>@0 b@1 p@2 q@3 x@4 @>@4",
		"RE48213 scan0042 500mg":       "re48213@0 re@0 48213@0 scan0042@1 scan@1 0042@1 500mg@2 500@2 mg@2",
		"TaxReturn2023 page3":          "taxreturn2023@0 tax@0 return@0 2023@0 page3@1 page@1 3@1",
		"utf8 0x1000 3fa9210 a1b2c345": "utf8@0 0x1000@1 3fa9210@2 a1b2c345@3",
		"🦊":                            "🦊@0",
		"ok👍🏽 🇳🇴 ❤️ ─":                 "ok@0 👍@0 🇳🇴@0 ❤@0",
		"کتاب\u200cهای ۱۲ ١٢":          "كتاب@0 كتابهاي@0 هاي@1 12@2 12@3",
		"เวลา":                         "เว@0 ลา@1 เวลา@0",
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
		{"", "Hà Nội là thủ đô của Việt Nam.", "vi"},
		{"", "Η Αθήνα είναι η πρωτεύουσα της Ελλάδας.", "el"},
		{"", "दिल्ली भारत की राजधानी है।", "hi"},
		{"", "این کتاب را از تهران خریدم", "fa"},
		{"", "Київ є столицею, і це місто, яке стоїть на Дніпрі.", "uk"},
		{"", "Warszawa jest stolicą i leży nad Wisłą, która płynie do morza.", "pl"},
		{"", "Locales: de el es la " + strings.Repeat("register offset mask ", 40), "en"},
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
		{"en", "try", "tries"}, {"en", "fly", "flying"}, {"el", "άνθρωπος", "ΑΝΘΡΩΠΩΝ"}, {"el", "πρόβλημα", "προβλήματα"},
		{"hi", "लड़का", "लड़कों"}, {"hi", "किताब", "किताबें"}, {"fa", "کتاب", "کتابهای"}, {"ar", "الكتاب", "کتاب"}, {"ar", "الوزير", "وزير"},
		{"pl", "książka", "książkami"}, {"cs", "hrad", "hradech"}, {"uk", "книга", "книгою"}, {"tr", "kitap", "kitapları"},
		// A word in another script than its page's is stemmed all the same.
		{"ru", "servers", "server"}, {"en", "книги", "книгой"},
	} {
		if a, b := Stem(c[0], Fold(spell(c[1]))), Stem(c[0], Fold(spell(c[2]))); a != b {
			t.Errorf("%v: %q and %q", c, a, b)
		} else if !MayHaveStem(c[0], []byte(Fold(spell(c[1]))), a) || !MayHaveStem(c[0], []byte(Fold(spell(c[2]))), a) {
			t.Errorf("%v: the stem %q is ruled out", c, a)
		}
	}
}

func TestEveryApostropheGivesTheSameTerms(t *testing.T) {
	for _, apostrophe := range "'’‘ʼʻ`´′＇" {
		if got := terms("O" + string(apostrophe) + "Malley"); got != "o@0 omalley@0 malley@1" {
			t.Errorf("%c gives %s", apostrophe, got)
		}
	}
}

func TestASpellingKeepsItsAccents(t *testing.T) {
	var s Splitter
	var got []string
	tokens, _ := s.Split("Verschlu\u0308sselung MÁ ﬁn ΟΔΌΣ İzmir")
	for _, token := range tokens {
		got = append(got, string(s.Spelling(token)))
	}
	if want := "verschlüsselung má fin οδός izmir"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachLanguageHasSmallWordsThatGiveItAway(t *testing.T) {
	for _, language := range languages {
		words := smallWords(language.code)
		if first := strings.Fields(words)[0]; !IsSmallWord(language.code, Fold(first)) {
			t.Errorf("%s: %q is not small", language.code, first)
		}
		if got := Language("", words); got != Language(language.code, "") {
			t.Errorf("the small words of %s are taken for %s", language.code, got)
		}
	}
	if IsSmallWord(English, "die") || !IsSmallWord("ru", "the") {
		t.Error("a word is small in the language that stems it, and no other")
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Writer.flushAll --dry-run C++ 新幹線 père _a_::b Wi-Fi O’Malley #tag ->> 🦊 เวลา کتاب\u200cها")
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
			if folded := Fold(string(s.Spelling(token))); folded != term {
				t.Fatalf("the spelling of %q folds to %q", term, folded)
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
