package pdf

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"websearch/internal/doc/doctest"
	"websearch/internal/format/pdf/pdftest"
)

func TestSampleFiles(t *testing.T) {
	for name, want := range map[string]string{
		"cjk-radicals":      "人口が多い長崎へ行きました。",
		"cjk-spaces":        "我们明天去图书馆借三本书",
		"columns":           "old observatory every evening and he lit the great brass lamp before the boats came home to the bay.\nIn the valley",
		"drop-cap":          "Marigolds grow well",
		"form-and-comments": "Name of the boat: Kittiwake\nAsk about the mooring",
		"ja-each":           "請求書の送付について",
		"letter-spacing":    "HARVEST REPORT\nORCHARD\nVINEYARD\nIt was a good year",
		"loose-accents":     "Le général a vu la fenêtre de la Brücke.",
		"page-break":        "for the morning ferry, which",
		"real-hyphen":       "10.5555/moss-2019-04-771203 in the library, and was written by the well-known keeper",
		"rotate180":         "The quick brown fox jumps over the lazy dog 180 and then it runs far away home",
		"zh-each":           "年度报告财务事项",
	} {
		data, err := os.ReadFile(filepath.Join("testdata", name+".pdf"))
		if err != nil {
			t.Fatal(err)
		}
		d, err := readBytes(t.Context(), data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := doctest.Text(d.Blocks); !strings.Contains(got, want) || d.Partial != "" {
			t.Errorf("%s: got %q, partial %q; want %q", name, got, d.Partial, want)
		}
	}
}

type layoutTest struct {
	name string
	file pdftest.File
	want string
}

func checkLayouts(t *testing.T, tests []layoutTest) {
	t.Helper()
	for _, test := range tests {
		if got := sketch(mustRead(t, test.file)); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}

func pages(contents ...string) pdftest.File { return pdftest.File{Pages: contents} }

// spaced draws letters with room between them, in thousandths of an em. A space is a wider gap.
func spaced(room int, letters string) string {
	content := "BT /F 10 Tf 72 700 Td ["
	for _, letter := range letters {
		if letter == ' ' {
			content += "-300 "
		} else {
			content += fmt.Sprintf("(%c) %d ", letter, -room)
		}
	}
	return content + "] TJ ET"
}

func TestLettersMakeWords(t *testing.T) {
	tests := []layoutTest{
		{"an alphabet is no word", pages(text(72, 700, 10, "Choose a b c d e or x y")), "1 Choose a b c d e or x y"},
		{"a spaced heading has a year", pages(spaced(300, "REPORT 2024")), "1 REPORT 2024"},
		{"numbers are no word", pages(text(72, 700, 10, "Scores 3 1 4 1 5")), "1 Scores 3 1 4 1 5"},
		{"letters in a table are no word", pages(spaced(2000, "SMTWTFS")), "1 S M T W T F S"},
		{"the accent of a capital is drawn apart", pages(
			"BT /F 10 Tf 73.7 702 Td (\\264) Tj -1.7 -2 Td (Ecole du soir) Tj ET"), "1 École du soir"},
		{"a cedilla follows its letter", pages("BT /F 10 Tf 72 700 Td [(gar) (c) 420 (\\270) -87 (on)] TJ ET"), "1 garçon"},
		{"an accent beside a letter stays", pages(text(72, 700, 10, "Type `a` or x^a")), "1 Type `a` or x^a"},
	}
	for room := 60; room <= 420; room += 40 {
		tests = append(tests, layoutTest{fmt.Sprint("tracking of ", room), pages(spaced(room, "WILLIAM of Milltown")), "1 WILLIAM of Milltown"})
	}
	checkLayouts(t, tests)
}

func TestDroppedCapitals(t *testing.T) {
	const rest = "in the shallows beside the bank"
	capital := func(letter string) string { return text(72, 688, 28, letter) }
	checkLayouts(t, []layoutTest{
		{"drawn last", pages(text(94, 700, 10, "erons wade and wait for the fish", rest) + capital("H")),
			"1 Herons wade and wait for the fish " + rest},
		{"on the first line's baseline", pages(text(72, 700, 28, "H") + text(93, 700, 10, "erons wade")), "1 Herons wade"},
		{"a word by itself", pages(capital("A") + text(94, 700, 10, "heron waits, as any heron will,", rest)),
			"1 A heron waits, as any heron will, " + rest},
		{"part of a word", pages(capital("A") + text(94, 700, 10, "utumn finds the herons wading", rest)),
			"1 Autumn finds the herons wading " + rest},
		{"the letter of an appendix", pages(capital("B") + text(94, 700, 10, "Herons wade and wait for the fish", rest)),
			"1 B Herons wade and wait for the fish " + rest},
	})
}

func TestHyphenAtALinesEnd(t *testing.T) {
	for _, test := range []struct{ elsewhere, before, after, want string }{
		{"", "obser", "vatory", ""},
		{"", "self", "contained", "-"},
		{"", "long", "est", ""},
		{"", "evidence", "based", "-"},
		{"", "mother-in", "law", "-"},
		{"", "2019", "04", "-"},
		{"", "COVID", "19", "-"},
		{"", "Ein", "und Ausgang", "- "},
		{"a dry-stone wall", "dry", "stone", "-"},
		{"our wellbeing", "well", "being", ""},
		{"JavaScript", "Java", "Script", ""},
		{"salt-marsh and water", "salt", "water", "-"},
	} {
		v := vocabularyOf([][]line{{{Text: test.elsewhere}, {Text: test.before, Hyphen: true}, {Text: test.after}}})
		if got := v.hyphenBetween(test.before, test.after); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

// across draws columns a row at a time.
func across(columns ...[]string) string {
	var content string
	for row := range columns[0] {
		for i, column := range columns {
			if row < len(column) {
				content += text(40+180*i, 700-12*row, 10, column[row])
			}
		}
	}
	return content
}

func TestColumns(t *testing.T) {
	herons := []string{"Herons wade in the shallows and", "wait for a fish to pass them by, and", "then they strike at it very quickly."}
	otters := []string{"Otters swim after the same fish and", "carry them off to the bank, where", "they eat them."}
	voles := []string{"Voles keep to the reeds and hope", "that nobody has seen them there."}
	paragraph := func(lines []string) string { return "1 " + strings.Join(lines, " ") }
	checkLayouts(t, []layoutTest{
		{"three, drawn in rows under a title", pages(text(40, 730, 10, strings.Repeat("River ", 12)) + across(herons, otters, voles)),
			"1" + strings.Repeat(" River", 12) + "\n" + paragraph(herons) + "\n" + paragraph(otters) + "\n" + paragraph(voles)},
		{"the right one drawn first", pages(text(220, 700, 10, otters...) + text(40, 700, 10, herons...)),
			paragraph(herons) + "\n" + paragraph(otters)},
		{"with baselines that differ", pages(text(40, 700, 10, herons[0]) + text(220, 693, 10, otters[0]) + text(40, 688, 10, herons[1]) +
			text(220, 681, 10, otters[1]) + text(40, 676, 10, herons[2]) + text(220, 669, 10, otters[2])), paragraph(herons) + "\n" + paragraph(otters)},
		{"a table keeps its rows", pages(across(
			[]string{"Paid to the plumber in March", "Paid to the roofer in August"}, []string{"Approved by the committee", "Refused by the committee"})),
			"1 Paid to the plumber in March Approved by the committee Paid to the roofer in August Refused by the committee"},
	})
}

func TestTurnedPagesAndText(t *testing.T) {
	const pieces = "BT /F 10 Tf 200 400 Td (Herons wade ) Tj (in the shallows) Tj 0 -12 Td (and wait there ) Tj (for a fish.) Tj ET"
	for rotate := 0; rotate < 360; rotate += 90 {
		for _, matrix := range []string{"1 0 0 1 0 0", "0 1 -1 0 612 0", "-1 0 0 -1 612 792", "0 -1 1 0 0 792"} {
			file := pdftest.File{Page: fmt.Sprint("/Rotate ", rotate), Pages: []string{matrix + " cm " + pieces}}
			checkLayouts(t, []layoutTest{{fmt.Sprint(rotate, " degrees, ", matrix), file, "1 Herons wade in the shallows and wait there for a fish."}})
		}
	}
}

func TestScannersTextIsReadACharacterAtATime(t *testing.T) {
	draw := func(acrossStep, downStep, lineAcross, lineDown int) pdftest.File {
		var content string
		for i, line := range []string{"我们明天去图书", "馆借三本书"} {
			for j, char := range []rune(line) {
				content += fmt.Sprintf("BT 3 Tr /C 12 Tf %d %d Td <%04x> Tj ET\n", 300+j*acrossStep+i*lineAcross, 700-j*downStep-i*lineDown, char)
			}
		}
		return pdftest.File{Pages: []string{"/X Do"}, Resources: "/XObject << /X 6 0 R >>", Extra: []string{
			pdftest.Stream("/Subtype /Form /BBox [0 0 612 792] /Resources << /Font << /C 7 0 R >> >>", content),
			"<< /Type /Font /Subtype /Type0 /BaseFont /SimSun /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font /Subtype " +
				"/CIDFontType2 /BaseFont /SimSun /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>",
		}}
	}
	const want = "1 我们明天去图书馆借三本书"
	checkLayouts(t, []layoutTest{{"close", draw(12, 0, 0, 15), want}, {"apart", draw(16, 0, 0, 15), want}, {"downward", draw(0, 12, -15, 0), want}})
}

func TestParagraphGoesOnOverAPageBreak(t *testing.T) {
	foot := func(n int) string { return text(300, 30, 10, fmt.Sprint(n)) }
	checkLayouts(t, []layoutTest{
		{"past a footnote and the page's number", pages(
			text(72, 700, 10, "It was early.")+text(72, 660, 10, "They all went down for the morning")+text(72, 100, 8, "A footnote.")+foot(1),
			text(72, 700, 10, "Ferry, and it was late in coming to", "the pier where the people stood.", "So they waited for the afternoon")+foot(2),
			text(72, 700, 10, "boat instead.")+foot(3)),
			"1 It was early.\n1 A footnote.\n1~ 1\n1 They all went down for the morning \n" +
				"2+ Ferry, and it was late in coming to the pier where the people stood.\n2~ 2\n2 So they waited for the afternoon \n" +
				"3+ boat instead.\n3~ 3"},
		{"not after a sentence's end", pages(text(72, 700, 10, "They all went down to the shore."), text(72, 700, 10, "ferries were late")),
			"1 They all went down to the shore.\n2 ferries were late"},
	})
}

func TestFieldsAndNotes(t *testing.T) {
	widget := func(y int, entries string) string {
		return fmt.Sprintf("<< /Subtype /Widget /Rect [150 %d 300 %d] %s >>", y-4, y+12, entries)
	}
	checkLayouts(t, []layoutTest{{"a form", pdftest.File{
		Pages:   []string{text(72, 700, 10, "Boat:") + text(72, 660, 10, "Port:") + text(72, 620, 10, "Code:") + text(72, 580, 10, "Owner:")},
		Catalog: "/AcroForm << /Fields [6 0 R 8 0 R 9 0 R 10 0 R] >>",
		Page:    "/Annots [7 0 R 8 0 R 9 0 R 10 0 R 11 0 R 12 0 R 13 0 R 14 0 R]",
		Extra: []string{
			"<< /FT /Tx /T (boat) /V <feff004d00f600770065> /Kids [7 0 R] >>",
			widget(700, "/Parent 6 0 R"),
			widget(660, "/FT /Ch /Ff 131072 /T (port) /V (Oban)"),
			widget(620, "/FT /Tx /Ff 8192 /T (code) /V (secret)"),
			widget(620, "/FT /Btn /T (box) /V /Off"),
			widget(580, "/FT /Tx /T (unlisted) /V (The club)"),
			"<< /Subtype /Highlight /Rect [0 0 9 9] /Contents (Check\\rthis) >>",
			"<< /Subtype /Popup /Rect [0 0 9 9] /Contents (Check this) >>",
			"<< /Subtype /FreeText /F 2 /Rect [0 0 9 9] /Contents (hidden) >>",
		},
	}, "1 Boat: Möwe\n1 Port: Oban\n1 Code:\n1 Owner: The club\n1 Check this"}})
}

func TestHeadingKeepsItsOwnHyphen(t *testing.T) {
	content := text(72, 700, 16, "Herons and self-", "help in the shal-", "lows") + text(72, 600, 10, "They wade there, and wait for a fish to pass.")
	checkLayouts(t, []layoutTest{{"broken twice", pages(content), "1## Herons and self-help in the shallows\n1 They wade there, and wait for a fish to pass."}})
}

func TestContentsAreNoHeadings(t *testing.T) {
	entry := text(72, 700, 16, "River birds") + text(500, 700, 16, "2")
	body := text(72, 600, 10, "They wade in the shallows, and wait for a fish to pass.")
	const want = "1~ River birds … 2\n1 They wade in the shallows, and wait for a fish to pass."
	checkLayouts(t, []layoutTest{
		{"a link", pdftest.File{Pages: []string{entry + body}, Page: "/Annots [<< /Subtype /Link /Rect [70 696 160 716] /Dest [6 0 R /Fit] >>]"}, want},
		{"among dots", pages(entry + text(72, 670, 10, "Herons . . . . . 2", "Egrets . . . . . 3") + body),
			strings.Replace(want, "\n", "\n1~ Herons … 2\n1~ Egrets … 3\n", 1)},
	})
}

func TestDate(t *testing.T) {
	for info, want := range map[string]string{
		"/CreationDate (D:20190412233000-05'00')":             "2019-04-12T23:30:00-05:00",
		"/CreationDate (D:2019) /ModDate (D:20200102030405Z)": "2020-01-02T03:04:05Z",
		"/CreationDate (20190412) /ModDate (D:29990101)":      "2019-04-12T00:00:00Z",
		"/ModDate (D:201904120930+02)":                        "2019-04-12T09:30:00+02:00",
		"/ModDate (D:19700101000000Z)":                        "",
		"/ModDate (D:20191341)":                               "",
		"/ModDate (2019-04-12)":                               "",
		"/ModDate (last week)":                                "",
	} {
		date, got := mustRead(t, pdftest.File{Info: info, Pages: []string{text(72, 700, 10, "Herons")}}).Date, ""
		if !date.IsZero() {
			got = date.Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", info, got, want)
		}
	}
}
