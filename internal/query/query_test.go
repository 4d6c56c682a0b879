package query

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"websearch/internal/doc"
)

// sketch writes each clause as its role's sign, its term and its sequence.
func sketch(q *Query) string {
	var out []string
	for _, c := range q.Clauses {
		s := [...]string{"", "+", "?", "!"}[c.Role]
		if c.Title {
			s += "title:"
		}
		if s += c.Term; c.Prefix {
			s += "*"
		}
		if len(c.Sequence) > 0 {
			var slots []string
			for _, slot := range c.Sequence {
				slots = append(slots, slot.Term)
			}
			s += fmt.Sprint(slots)
		}
		out = append(out, s)
	}
	return strings.Join(out, " ")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`Write "ahead LOG" inst* NOT wal`:    "!wal write +[ahead log] inst*",
		`title:wal NOT Title:"a b" “c d”`:    "!title:[a b] +title:wal +[c d]",
		`rebase -i --dry-run`:                "rebase -i i --dry-run dry run",
		`dry-air /etc/hosts`:                 "dry air ?[dry air] etc hosts ?[etc hosts]",
		`e-mail O'Malley l'été`:              "email[e mail] omalley[o malley] l ete ?[l ete]",
		`Türkiye'de NOT Wi-Fi`:               "!wifi[wi fi] turkiye ?turkiyede[turkiye de] de ?[turkiye de]",
		`#todo NOT #done`:                    "!#done #todo todo",
		`🦊 ->> "@>" x -`:                     "🦊 ->> +@> x",
		`type:pdf after:lunch`:               "after lunch ?[after lunch]",
		`우산을 책을 사과`:                          "우산 ?산을 책 ?책을 사과",
		`猫 NOT 新幹線 title:切符 NOT 東京abc`:       "![新幹 幹線] ![東京 abc] 猫 +title:切符",
		`error: x std::map foo( 5" title:`:   "error x std::map[std map] foo 5 title",
		`ssh_command byId pg_st* title::x`:   "ssh_command[ssh command] byid[by id] pg_st*[pg st] title::x[title x]",
		`how to vacuum the vacuum`:           "how to vacuum the",
		`to be NOT`:                          "to be not",
		`to the`:                             "to the",
		`a NOT dry-run NOT --force`:          "![dry run] !--force a",
		`新幹線の切符`:                             "[新幹 幹線] ?線の ?の切 切符",
		`安装软件 "新幹線 apt" "切符"`:                "安装 装软 软件 ?[安装 装软 软件] +[新幹 幹線 apt] +切符",
		`thủ đô Hà`:                          "thu do ha ?[thu do] ?[do ha]",
		"Daten\u00adbank * \"\" site:h.test": "datenbank",
	} {
		q, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := sketch(q); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestVariants(t *testing.T) {
	for text, want := range map[string]string{
		"12480": "[12 480]", "0042": "", "12,480.00": "12480 [12480 00] [12 480]", "7,45": "", "0,500": "", "123456.5": "[123 456 5] [1 23 456 5]",
		"1,2,3": "", "2019,2020": "[2 019] 20192020", "020 7946 0958": "02079460958", "check-list": "checklist", "check list": "",
		"Müller": "mueller", "Steuererhoehung": "steuererhohung steurerhoehung steurerhohung", `"Mueller"`: "",
		"lease.pdf": "[lease .pdf]", "a.tar.gz": "[a tar .gz] [a .tar] [a tar]", "v1.2": "", "pdf": "", "pdf a": "[a .pdf] [a .pdf] [a .pdf]",
	} {
		q, _ := Parse(text)
		if got := sketch(&Query{Clauses: q.Clauses[0].Variants}); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAStarIsAWildcardAtOneEndOfAWord(t *testing.T) {
	for text, want := range map[string]string{
		"*meter *photo* spec*, (dry-*)": "*meter *photo* spec* dry*", "width*height **kwargs *p": "width height kwargs p", "title:*meter": "title:*meter",
	} {
		q, _ := Parse(text)
		var labels []string
		for _, c := range q.Clauses {
			if c.IsTyped() {
				labels = append(labels, c.Label())
			}
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestLimits(t *testing.T) {
	if _, err := Parse(strings.Repeat("x", MaxLength+1)); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
	text := ""
	for i := range MaxClauses + 1 {
		text += fmt.Sprintf("w%d ", i)
	}
	if q, _ := Parse(text); len(q.Notes) != 1 || len(q.Clauses) != MaxClauses {
		t.Errorf("%d clauses, notes %q", len(q.Clauses), q.Notes)
	}
}

func TestWhatNarrowsAQueryIsNeverDropped(t *testing.T) {
	var words, phrases strings.Builder
	for i := range MaxClauses + 1 {
		fmt.Fprintf(&words, "w%d/x%d ", i, i)
		fmt.Fprintf(&phrases, `"w %d" `, i)
	}
	q, _ := Parse(words.String() + `NOT banned "a phrase" site:h.test type:pdf`)
	got := sketch(q)
	if !strings.HasPrefix(got, "!banned w0 x0 w1") || !strings.HasSuffix(got, "+[a phrase]") || len(q.Clauses) != MaxClauses+1 {
		t.Errorf("got %s", got)
	}
	if len(q.Filters) != 2 || len(q.Notes) != 1 {
		t.Errorf("filters %v, notes %v", q.Filters, q.Notes)
	}
	if _, err := Parse(phrases.String()); !errors.Is(err, ErrTooLong) {
		t.Errorf("too many phrases gave %v", err)
	}
}

func TestAPrefixIsStemmedOnlyWhileItIsTyped(t *testing.T) {
	if q, _ := Parse("indexing*"); !q.Clauses[0].Prefix || q.Clauses[0].Stemmed {
		t.Errorf("got %+v", q.Clauses)
	}
	if q, _ := ParseTyping("running* indexing*"); q.Clauses[0].Stemmed || !q.Clauses[1].Stemmed || !q.Clauses[1].Prefix {
		t.Errorf("while typing, got %+v", q.Clauses)
	}
}

func TestAClauseKnowsItsSpellingCountAndPosition(t *testing.T) {
	q, _ := Parse(`NOT x "a b" Père c pere`)
	if c := q.Clauses[2]; c.Spelling != "père" || c.Count != 2 || c.Position != 2 || q.Words[c.Position] != "pere" {
		t.Errorf("got %+v", c)
	}
}

func TestTypes(t *testing.T) {
	q, _ := Parse("Type:PDF type:.md x")
	if !q.Allows(&doc.Entry{Type: doc.PDF}) || !q.Allows(&doc.Entry{Type: doc.Markdown}) || q.Allows(&doc.Entry{Type: doc.HTML}) {
		t.Errorf("got %v", q.Filters)
	}
	if q, _ = Parse("x NOT type:pdf"); q.Allows(&doc.Entry{Type: doc.PDF}) || !q.Allows(&doc.Entry{Type: doc.HTML}) {
		t.Errorf("got all but %v", q.Filters)
	}
}

func TestSymbolsThatAreNotSearchedAreNoted(t *testing.T) {
	for text, noted := range map[string]bool{"@": true, "?": true, "price in €": true, "{} json": true, "a - b ?": false, "->>": false} {
		if q, _ := Parse(text); (len(q.Notes) > 0) != noted {
			t.Errorf("%q has the notes %q", text, q.Notes)
		}
	}
}

func TestAMistypedDateIsNoted(t *testing.T) {
	for text, noted := range map[string]bool{"after:2025-13": true, "tea date:14/03/2025": true, "after:2025-12": false, "after:lunch": false} {
		if q, _ := Parse(text); (len(q.Notes) > 0) != noted {
			t.Errorf("%q has the notes %q", text, q.Notes)
		}
	}
}

func TestSites(t *testing.T) {
	for _, c := range []struct {
		query, url string
		want       bool
	}{
		{"site:h.test", "https://docs.h.test:8443/a", true},
		{"site:h.test", "https://path.test/h.test", false},
		{"site:h.test:80", "http://h.test:8080/", false},
		{"site:https://H.test/Docs", "http://h.test/docs/a", true},
		{"site:h.test/docs", "http://h.test/docs-old/a", false},
		{"site:h.test/sql-", "http://h.test/sql-select.html", true},
		{"site:a.test site:b.test", "http://b.test/", true},
		{"NOT site:h.test/old", "http://h.test/old/a", false},
		{"site:manuals/pg", "file:///home/manuals/pg/a.html", true},
		{`site:"/my notes"`, "file:///home/my%20notes/a.md", true},
		// As results show them.
		{"site:https://h.test/a%20b.html#:~:text=x", "https://h.test/a%20b.html", true},
		{"site:guide/start.html", "https://h.test/v2/guide/start.html", true},
		{"site:start.html", "https://h.test/start.html", true},
		{"site:3.11/library", "https://h.test/3.11/library/os.html", true},
		{"site:guide/start.html", "https://h.test/old-guide/start.html", false},
		{"site:notes/C#", "file:///notes/C%23/a.md", true},
		{"site:notes/C#", "file:///notes/C/a.md", false},
		{"site:~/notes/café.md", "file:///home/u/notes/cafe%CC%81.md", true},
		{`site:C:\notes`, "file:///C:/notes/a.md", true},
		{"site:file:///home/man", "file:///home/manuals/a.html", false},
	} {
		if q, _ := Parse(c.query); q.Allows(&doc.Entry{URL: c.url}) != c.want {
			t.Errorf("%s on %s: want %v", c.query, c.url, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`NOT title:"a b" c* site:d/e "f --g-h i.j_k 新幹線切符`)
	f.Add("12,480.00 1 234,5 GB29 NWBK 6016 *abc* a.tar.gz pdf check-list Mueller データベース")
	f.Fuzz(func(t *testing.T, text string) {
		q, err := Parse(text)
		if err != nil {
			if len(text) <= MaxLength {
				t.Fatal(err)
			}
			return
		}
		q.Allows(&doc.Entry{URL: "http://h.test/a"})
		for _, c := range WithCompounds(q.Clauses) {
			for _, v := range c.Variants {
				if v.Term == "" && len(v.Sequence) < 2 || v.Split && len(v.Term) > longestSplit {
					t.Fatalf("bad variant %+v", v)
				}
			}
			if c.Term == "" && len(c.Sequence) == 0 || q.Text[c.Start:c.End] != c.Text || c.Text == "" {
				t.Fatalf("bad clause %+v", c)
			}
		}
	})
}
