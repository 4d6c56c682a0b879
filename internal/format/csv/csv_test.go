package csv

import (
	"bytes"
	"encoding/csv"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
)

func mustRead(t testing.TB, text string) *doc.Document {
	t.Helper()
	d, err := Read(t.Context(), []byte(text))
	if err == nil {
		err = doctest.Check(d)
	}
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return d
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const plain = "table(tr(th(a)|th(b))|tr(td(1,5)|td(2)))"
	for text, want := range map[string]string{
		"a,b\n\"1,5\",2":                     plain,
		"a;b\r\n1,5;2\r\n\r\n;\r\n":          plain,
		"a\tb\t\r1,5\t2\t\r":                 plain,
		"sep=;\na;b\n1,5;=\"2\"":             plain,
		"a , b\n \"1,5\" , 2":                plain,
		"name\nSmith, J\nJones":              "table(tr(th(name))|tr(td(Smith, J))|tr(td(Jones)))",
		"a,b\n\"x\ny\",\"\"\"q\"\"\"":        "table(tr(th(a)|th(b))|tr(td(x\ny)|td(\"q\")))",
		"a,b\n\"open,1\n5\" pipe,\"c, d\"":   "table(tr(th(a)|th(b))|tr(td(\"open)|td(1))|tr(td(5\" pipe)|td(c, d)))",
		"Account;7\n\na;b;c;d;e\n1;;3;4;5\n": "Account | 7|table(tr(th(a)|th(b)|th(c)|th(d)|th(e))|tr(td(1)|td()|td(3)|td(4)|td(5)))",
		"2024-03-04,rent\n2024-03-05,tea":    "table(tr(td(2024-03-04)|td(rent))|tr(td(2024-03-05)|td(tea)))",
		"Report\n\na;b\n\x1b[1m1,5;2":        "Report|" + plain,
		"a,b\r\"x\ny\",2":                    "table(tr(th(a)|th(b))|tr(td(x\ny)|td(2)))",
		"":                                   "",
	} {
		if got := doctest.Outline(mustRead(t, text).Blocks); got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"w", "é", "w w", "1,5", "w;w", `"`, "w\nw"}
	for range 500 {
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Comma = rune(",;\t"[random.IntN(3)])
		want := []string{"a", "b", "c"}
		for range 3 * (1 + random.IntN(5)) {
			want = append(want, pieces[random.IntN(len(pieces))]+pieces[random.IntN(len(pieces))])
		}
		for i := 0; i < len(want); i += 3 {
			_ = w.Write(want[i : i+3])
		}
		w.Flush()
		if got := doctest.Text(mustRead(t, file.String()).Blocks); got != strings.Join(want, "\n") {
			t.Fatalf("%q gives %q", &file, got)
		}
	}
}

func TestALargeExportIsALineForEachRow(t *testing.T) {
	blocks := mustRead(t, "a,b,c\n"+strings.Repeat("1,\"2,3\n", maxGrid/2)).Blocks
	if len(blocks) != maxGrid/2+1 || blocks[0].Text != "a | b | c" || blocks[9].Text != `1 | "2 | 3` {
		t.Errorf("%d blocks, such as %q", len(blocks), blocks[9].Text)
	}
	if _, err := Read(t.Context(), bytes.Repeat([]byte(","), 2*maxColumns)); !errors.Is(err, doc.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("sep=;\na;\"b\n\"\"c\" ;d\"\r\n=\"1\"")
	f.Fuzz(func(t *testing.T, text string) { mustRead(t, strings.ToValidUTF8(text, "")) })
}
