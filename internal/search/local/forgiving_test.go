package local

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/query"
	"websearch/internal/search"
)

// expectWhole checks, for each query, the marks in the snippet of each result, in any order, and that none lacks a word.
func (l *library) expectWhole(want map[string]string) {
	l.t.Helper()
	for text, marks := range want {
		response := l.search(text)
		var got []string
		for _, result := range response.Results {
			if len(result.Missing) > 0 {
				continue
			}
			var own []string
			for _, mark := range result.Marks {
				own = append(own, result.Snippet[mark.Start:mark.End])
			}
			got = append(got, strings.Join(own, "+"))
		}
		slices.Sort(got)
		if strings.Join(got, " | ") != marks || marks != "" && response.Missing != nil {
			l.t.Errorf("%s: marked %q, want %q; missing %q", text, got, marks, response.Missing)
		}
	}
}

// pagesOf makes a page of each text.
func pagesOf(texts ...string) map[string]string {
	files := map[string]string{}
	for i, text := range texts {
		files[fmt.Sprintf("%c.html", 'a'+i)] = text
	}
	return files
}

func TestANumberIsFoundWithAnySeparators(t *testing.T) {
	const all = "12 480 | 12'480 | 12,480.00 | 12.480,00 | 12480 | 12480.00"
	newLibrary(t, pagesOf("Rent 12,480.00 due", "Tax 12480 paid", "Sum: 12480.00", "Miete 12.480,00 €", "Loyer 12 480 €", "Zins 12'480",
		"Just 124.80 for 480", "Tee 7,45 €", "Tea $7.45", "7 pears, 45 figs, 745 nuts", "Flat 12,34,567 rupees", "Big 1,234,567.89")).
		expectWhole(map[string]string{
			"12480": "12 480 | 12'480 | 12,480 | 12.480 | 12480 | 12480", "12480.00": all, "$12,480.00": all, "12.480,00": all, "12 480,00": all,
			"7,45": "7,45 | 7.45", "745": "745", "1234567": "1,234,567 | 12,34,567", "1234567.89": "1,234,567.89", "12480.50": "",
			`"12480"`: "12480 | 12480",
		})
}

func TestACodeIsFoundByItsDigitsAndWithAnySpaces(t *testing.T) {
	const phone, account = "020 7946 0958 | 0207-946-0958 | 02079460958", "GB29 NWBK 6016 1331 9268 19 | GB29NWBK60161331926819"
	newLibrary(t, pagesOf("Bill RE48213.", "Order PO-77120", "Call 020 7946 0958 now", "Fax 02079460958", "Or 0207-946-0958 24 hours",
		"Not 0958 7946 020", "Ring +1 (555) 123-4567", "Pay GB29 NWBK 6016 1331 9268 19", "To GB29NWBK60161331926819", "ISBN 978-0-306-40615-7")).
		expectWhole(map[string]string{
			"48213": "48213", "re48213": "RE48213", "RE-48213": "RE48213", "RE 48213": "RE48213", "PO77120": "PO-77120",
			"02079460958": phone, "0207 9460958": phone, "5551234567": "555) 123-4567", "+15551234567": "1 (555) 123-4567",
			"GB29NWBK60161331926819": account, "gb29 nwbk 6016 1331 9268 19": account, "9780306406157": "978-0-306-40615-7", "02079460959": "",
		})
}

func TestALongNumberIsFoundHoweverItIsGrouped(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	group := func(digits string) string {
		var groups []string
		for len(digits) > 5 {
			size := 2 + random.IntN(3)
			groups, digits = append(groups, digits[:size]), digits[size:]
		}
		return strings.Join(append(groups, digits), []string{" ", "-", "/"}[random.IntN(3)])
	}
	var numbers, texts []string
	for range 20 {
		numbers = append(numbers, fmt.Sprintf("%012b", random.IntN(1<<12))+"0") // of few digits, so that their groups are alike
		texts = append(texts, "Call "+group(numbers[len(numbers)-1]))
	}
	l := newLibrary(t, pagesOf(texts...))
	for i, number := range numbers {
		for _, text := range []string{number, group(number)} {
			if !slices.ContainsFunc(l.search(text).Results, func(r search.Result) bool { return r.Snippet == texts[i] && r.Missing == nil }) {
				t.Errorf("%s does not find %s", text, texts[i])
			}
		}
		if got := l.search(number).Results; slices.ContainsFunc(got, func(r search.Result) bool { return numbers[r.URL[len(site)]-'a'] != number }) {
			t.Errorf("%s finds %+v", number, got)
		}
	}
}

func TestWordsAreFoundJoinedSplitAndWithoutUmlauts(t *testing.T) {
	newLibrary(t, pagesOf("A checklist", "My time-sheet", "Two timesheets", "One backup", "For tune", "A fortune tru",
		"<html lang=de>Der Schlüssel", "<html lang=de>Alle Schluessel", "<html lang=de>Die Steuererhöhung", "Mr Møller")).
		expectWhole(map[string]string{
			"check-list": "checklist", "check-lists": "checklist", "back-up": "backup", "fortune": "fortune", "true": "",
			"timesheet": "time-sheet | timesheets", "timesheets": "time-sheet | timesheets", "time-sheet": "time-sheet | timesheets",
			"Schluessel": "Schluessel | Schlüssel", "Schlüssel": "Schluessel | Schlüssel", `"Schluessel"`: "Schluessel",
			"Steuererhoehungen": "Steuererhöhung", "Moeller": "Møller",
		})
}

func TestACompoundNounIsFoundBelowTheWordItself(t *testing.T) {
	const de = "<html lang=de>"
	l := newLibrary(t, pagesOf(de+"<title>Wasserrechnung</title><h1>Wasserrechnung</h1><p>Die Wasserrechnung kam.",
		de+"<title>Brief</title><p>"+strings.Repeat("Das Wetter ist gut. ", 40)+"Anbei eine Rechnung.", de+"Ihre Rechnungsnummer",
		de+"Zwei Krankenhäuser", de+"Der Haustürschlüssel", "<html lang=nl>De waterrekening", "<html lang=en>A notebook"))
	l.expect(map[string]string{"Rechnung": "b a c", "Rechnungen": "b a c", `"Rechnung"`: "b", "book": "", "Wetter NOT Rechnung": ""})
	l.expectWhole(map[string]string{
		"Rechnung": "Rechnung | Rechnungsnummer | Wasserrechnung", "Wasser": "Wasserrechnung", "Haus": "Haustürschlüssel | Krankenhäuser",
		"Schluessel": "Haustürschlüssel", "rekening": "waterrekening", "Rechnung kam sort:date": "Wasserrechnung+kam",
	})
	l.update(map[string]string{"Stromvertrag.jpg": "\x00"})
	l.expect(map[string]string{"Vertrag": "Stromvertrag.jpg"})
}

func TestALeadingStar(t *testing.T) {
	l := newLibrary(t, pagesOf("A spectrophotometer", "The photometers", "Set pi to 2", "An html page"))
	l.expectWhole(map[string]string{
		"*photometer": "spectrophotometer", "(*photomet*)": "photometers | spectrophotometer", "*photomet": "", "2*pi": "pi+2", "*tml": "html",
	})
	l.expect(map[string]string{"*photomet* NOT *ophotometer": "b", "*tml": "d"})
	if r := l.search("*pi"); len(r.Notes) != 1 || len(r.Results) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestAJapaneseWordComesBeforeItsPairs(t *testing.T) {
	l := newLibrary(t, pagesOf("<title>データとスペース</title><p>データの量とベースの色。", "<title>長い話</title><p>"+strings.Repeat("今日は晴れです。", 40)+"<p>データベースを使う。",
		"プロセスのユーザー", "サーバを止める", "软件很好，安装软"))
	results := l.search("データベース").Results
	if len(results) < 2 || results[0].URL != site+"b.html" || !strings.Contains(marked(results[0]), "[データベース]") || results[0].Missing != nil {
		t.Fatalf("found %+v", results)
	}
	if other := results[1]; marked(other) != "[データ]の量と[ベース]の色。" || len(other.TitleMarks) != 1 || !slices.Equal(other.Missing, []string{"データベース"}) {
		t.Errorf("the second is %+v", other)
	}
	for _, result := range l.search("データベースのユーザー").Results {
		if result.URL == site+"c.html" && marked(result) != "プロセス[のユーザー]" && marked(result) != "プロセ[スのユーザー]" {
			t.Errorf("marked %s", marked(result))
		}
	}
	for text, want := range map[string]string{"安装软盘": "软盘", "安装硬盘": "硬盘", "データを調べる": "調べる", "データの量る": "", "色と猫の量": "猫"} {
		if got := strings.Join(l.search(text).Missing, " "); got != want {
			t.Errorf("%s: missing %q", text, got)
		}
	}
	l.update(map[string]string{"f.html": "<title>目次</title><p><a href=b.html>データベースの話</a>"})
	if got := l.names("データベース"); !strings.HasPrefix(got, "b f a") {
		t.Errorf("found %s", got)
	}
}

func TestAFileIsFoundByItsWholeName(t *testing.T) {
	files := map[string]string{"note.md": "# Lease notes\n\nThe lease is in lease.pdf, a PDF. Keep the lease.", "lease.md": "Rent.", "page.html": "Hello."}
	for _, name := range []string{"lease.pdf", "old lease.pdf", "passport-scan.jpg", "Tax Return 2023.pdf", "IMG_2041.JPG", "scan0042.pdf",
		"TaxReturn2022.xlsx", "archive.tar.gz", "Deed (1).pdf", "契約書.pdf", "model.blend", "photo.jpg"} {
		files[name] = "\x00" + name
	}
	l := newLibrary(t, files)
	for name, texts := range map[string][]string{
		"lease.pdf": {"lease.pdf", "LEASE.PDF", `"lease.pdf"`, "lease pdf", "pdf lease", "title:lease.pdf"}, "lease.md": {"lease.md"},
		"passport-scan.jpg": {"passport-scan.jpg", "passport scan jpg", "passport jpg"}, "IMG_2041.JPG": {"IMG_2041.JPG", "img 2041", "img2041", "2041.jpg"},
		"Tax Return 2023.pdf": {"Tax Return 2023.pdf", `"Tax Return 2023.pdf"`, "tax return pdf", "taxreturn2023"},
		"scan0042.pdf":        {"scan0042.pdf", "scan 0042", "0042"}, "TaxReturn2022.xlsx": {"TaxReturn2022.xlsx", "tax return 2022", "tax 2022 xlsx"},
		"archive.tar.gz": {"archive.tar.gz", "archive", "archive.tar", "archive tar gz"}, "Deed (1).pdf": {"Deed (1).pdf", `"Deed (1).pdf"`},
		"契約書.pdf": {"契約書.pdf", `"契約書.pdf"`}, "model.blend": {"model.blend", "*.blend"},
	} {
		for _, text := range texts {
			r := l.search(text)
			if len(r.Results) == 0 || doc.FileName(r.Results[0].URL) != name || r.Results[0].Missing != nil || r.Missing != nil || r.Suggestion != "" {
				t.Errorf("%s: found %s; missing %q, suggested %q", text, l.names(text), r.Missing, r.Suggestion)
			}
		}
	}
	l.expect(map[string]string{"html": "", "jpg": "", "pdf": "note.md", "photo.jpg": "photo.jpg", "photo jpg": "photo.jpg", "photo NOT photo.jpg": "", "*jpg": ""})
	for text, want := range map[string]string{"pasport": "passport", "passp": "passp*", "fhoto.jpg": "photo.jpg", "jpg": "", "xjpg": "", "blen": "", "xlsx": ""} {
		if r := l.ask(search.Request{Query: text, Top: 1, Fallback: true}); r.Searched != want || (len(r.Results) > 0) != (want != "") || r.Suggestion != "" {
			t.Errorf("%s: got %+v", text, r)
		}
	}
}

func TestTheFallback(t *testing.T) {
	l := newLibrary(t, pagesOf("The plumber came for the boiler.", "A spectrophotometer, and its spectra.", "Invoice 4821377 of the invocation.", "Les élèves", "Москва"))
	for text, want := range map[string]struct {
		searched string
		found    bool
	}{
		"plumer boilr": {"plumber boiler", false}, "Spectro, please": {"Spectro*, please", false}, "photomet came": {"*photomet* came", true},
		"spectroph": {"spectroph*", false}, "spectrofotometer": {"spectrophotometer", false}, "48213": {"48213*", false}, "elvees": {"élèves", false},
		"Сосква": {"Москва", false}, "plumer NOT boilr type:html": {"plumber NOT boilr type:html", false},
		`"plumer"`: {}, `"the plumer"`: {}, "plumer*": {}, "482": {}, "zzzzzz": {}, "plumber": {"", true},
	} {
		strict, r := l.search(text), l.ask(search.Request{Query: text, Top: 10, Fallback: true})
		if r.Searched != want.searched || r.Found != want.found || r.Query != text || !slices.Equal(r.Missing, strict.Missing) {
			t.Errorf("%s: got %+v", text, r)
		}
		if strict.Searched != "" || (len(strict.Results) > 0) != want.found || (len(r.Results) > 0) != (want.found || want.searched != "") {
			t.Errorf("%s: strictly %+v, and else %+v", text, strict, r)
		}
	}
	if r := l.ask(search.Request{Query: `"the plumer"`, Fallback: true}); r.Suggestion != `"the plumber"` {
		t.Errorf("got %+v", r)
	}
	l.update(map[string]string{"b.html": ""})
	if r := l.ask(search.Request{Query: "photomet", Fallback: true}); r.Searched != "" {
		t.Errorf("a deleted page gave %+v", r)
	}
}

func TestATypoThatSharesAStemGetsASuggestion(t *testing.T) {
	l := newLibrary(t, pagesOf("An invoice", "An invocation", "We walked", "They were talking"))
	for text, want := range map[string]string{"invoce": "invoice", "invocations": "", "walking": ""} {
		if r := l.ask(search.Request{Query: text, Top: 1, Fallback: true}); r.Suggestion != want || r.Searched != "" || len(r.Results) != 1 {
			t.Errorf("%s: got %+v", text, r)
		}
	}
}

func TestAWordThatOnlyAnotherSourceHas(t *testing.T) {
	l := newLibrary(t, pagesOf("A grey heron"))
	l.folder = t.TempDir()
	l.update(map[string]string{"z.html": "A heroine in grey"})
	r := l.ask(search.Request{Query: `heron "grey heron" stork`, Source: l.folder, Fallback: true})
	if len(r.Missing) != 3 || !slices.Equal(r.Elsewhere, []string{"heron", "grey heron"}) || r.Searched != "" || r.Absence("heron") == r.Absence("stork") {
		t.Errorf("got %+v", r)
	}
}

func TestALargeIndexIsSampledUntilAWordIsNear(t *testing.T) {
	backend := New(newLibrary(t, pagesOf("A plumber", "<html lang=de>Ein Klempner, plumper", "<html lang=fr>Un plombier")).dir)
	defer backend.Close()
	must(t, backend.Match(t.Context(), &query.Query{}, "", func(m search.Matches) error {
		p := m.(*plan)
		large := *p.view
		large.stats.Pages = 3 * samplePages // so that each language's segment is a sample
		p.view = &large
		for typo, want := range map[string]string{"plumber": "plumber", "plumper": "plumper", "klemner": "klempner", "plombie": "plombier", "lumber": "plumber"} {
			if words, err := p.Near(typo, 1); err != nil || !slices.Equal(words, []search.Word{{Spelling: want, Pages: 1}}) {
				t.Errorf("near %s: %v, %v", typo, words, err)
			}
		}
		part := []query.Clause{{Term: "emp", Prefix: true, Suffix: true}}
		if _, err := p.matchAll(part); err != nil || p.having(&part[0], p.matches[0]).Pages != 1 {
			t.Errorf("got %+v, %v", p.matches, err)
		}
		return nil
	}))
}
