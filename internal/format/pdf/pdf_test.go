package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
	"websearch/internal/format/pdf/pdftest"
)

func TestMain(m *testing.M) {
	if IsChild() {
		Serve(os.Stdin, os.Stdout)
		return
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		Close()
		os.Exit(status)
	}))
}

var text = pdftest.Text

func readBytes(ctx context.Context, data []byte) (*doc.Document, error) {
	return Read(ctx, bytes.NewReader(data), int64(len(data)))
}

func mustRead(t *testing.T, file pdftest.File) *doc.Document {
	t.Helper()
	d, err := readBytes(t.Context(), file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if err := doctest.Check(d); err != nil {
		t.Error(err)
	}
	return d
}

// sketch writes a block on each line, after its page. A heading begins with "#", a frame with "~",
// and the rest of a paragraph with "+".
func sketch(d *doc.Document) string {
	var lines []string
	for _, b := range d.Blocks {
		mark := strings.Repeat("#", int(b.Level)) + strings.Repeat("~", int(b.Role))
		if b.Continued {
			mark += "+"
		}
		lines = append(lines, fmt.Sprintf("%d%s %s", b.Page, mark, strings.ReplaceAll(b.Text, "\n", " / ")))
	}
	return strings.Join(lines, "\n")
}

func TestLayout(t *testing.T) {
	head := func(n int) string { return text(72, 760, 10, "Field Guide") + text(300, 30, 10, fmt.Sprint(n+10)) }
	tests := []struct {
		name string
		file pdftest.File
		want string
	}{
		{"lines run on, and a gap ends a paragraph", pdftest.File{Pages: []string{
			text(72, 700, 10, "Herons wade in the shallows and", "wait for a fish to pass them by.") + text(72, 660, 10, "Otters swim."),
		}}, "1 Herons wade in the shallows and wait for a fish to pass them by.\n1 Otters swim."},
		{"an indent opens a paragraph", pdftest.File{Pages: []string{
			text(72, 700, 10, "Herons wade in the shallows and", "wait for a fish.") + text(90, 676, 10, "Otters swim after the fish and") +
				text(72, 664, 10, "catch them."),
		}}, "1 Herons wade in the shallows and wait for a fish.\n1 Otters swim after the fish and catch them."},
		{"a line that was ended early stays so", pdftest.File{Pages: []string{
			text(72, 700, 10, "To", "The keeper of the northern lighthouse"),
		}}, "1 To / The keeper of the northern lighthouse"},
		{"columns are read in turn", pdftest.File{Pages: []string{
			text(72, 700, 10, "The left column goes on", "to its foot and then it") + text(320, 700, 10, "carries on at the head of", "the right one."),
		}}, "1 The left column goes on to its foot and then it carries on at the head of the right one."},
		{"hyphenation is undone, but a word's own hyphen stays", pdftest.File{Pages: []string{
			text(72, 700, 10, "A well-known sort of perma-", "frost is a really quite well-", "known thing to the many anti-", "Stokes people."),
		}}, "1 A well-known sort of permafrost is a really quite well-known thing to the many anti-Stokes people."},
		{"a word that a browser broke with U+2010 is mended", pdftest.File{
			Extra:     []string{"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [126 /uni2010] >> >>"},
			Resources: "/Font << /F 6 0 R >>",
			Pages:     []string{text(72, 700, 10, "The ground is perma~", "frost all the year.")},
		}, "1 The ground is permafrost all the year."},
		{"a word is mended across pages, past their running heads", pdftest.File{Pages: []string{
			head(1) + text(72, 700, 10, "The ground is perma-"), head(2) + text(72, 700, 10, "frost all year."),
		}}, "1~ Field Guide\n1~ 11\n1 The ground is permafrost \n2+ all year.\n2~ Field Guide\n2~ 12"},
		{"a page's only line is no running head", pdftest.File{Pages: []string{
			text(72, 700, 10, "Sheet 1"), text(72, 700, 10, "Sheet 2"),
		}}, "1 Sheet 1\n2 Sheet 2"},
		{"a raised number is kept apart", pdftest.File{Pages: []string{
			"BT /F 10 Tf 72 700 Td (Up to 2) Tj /F 7 Tf 30.6 3.6 Td (31) Tj /F 10 Tf 7.8 -3.6 Td ( rows, or 231) Tj ET",
		}}, "1 Up to 2^31 rows, or 231"},
		{"the contents are kept out of the way", pdftest.File{Pages: []string{
			text(72, 700, 10, "Herons . . . . . . . . 3", "Otters............ 12, 14", "So it goes... 3"),
		}}, "1~ Herons … 3\n1~ Otters … 12, 14\n1 So it goes... 3"},
		{"sideways text is read like any other", pdftest.File{Pages: []string{
			"0 1 -1 0 612 0 cm " + text(72, 500, 10, "Herons wade in the shallows and", "wait for a fish.") + text(72, 460, 10, "Otters swim."),
		}}, "1 Herons wade in the shallows and wait for a fish.\n1 Otters swim."},
		{"the outline names the headings", pdftest.File{
			Outline: []pdftest.Bookmark{{Title: "Herons", Page: 1}, {Title: "Not on the page", Page: 2}},
			Pages: []string{
				text(72, 730, 10, "See also herons") + text(72, 700, 10, "1.1 Herons") + text(72, 670, 10, "They wade."),
				text(72, 700, 10, "Otters swim."),
			},
		}, "1 See also herons\n1# 1.1 Herons\n1 They wade.\n2# Not on the page\n2 Otters swim."},
		{"a bookmark whose words are not a line goes where it leads", pdftest.File{
			Outline: []pdftest.Bookmark{{Title: "wade", Page: 1, Y: 680}, {Title: "Otters", Page: 1, Y: 620}},
			Pages:   []string{text(72, 700, 10, "Before.") + text(72, 660, 10, "wade Walk in water") + text(72, 600, 10, "They swim.")},
		}, "1 Before.\n1# wade Walk in water\n1# Otters\n1 They swim."},
		{"text that was drawn late is read in its place", pdftest.File{Pages: []string{
			text(72, 600, 10, "Third.") + text(72, 650, 10, "Second.") + text(72, 700, 10, "First."),
		}}, "1 First.\n1 Second.\n1 Third."},
		{"with no outline, large lines are headings", pdftest.File{Pages: []string{
			text(72, 700, 20, "Birds") + text(72, 670, 14, "Herons") + text(72, 640, 10, "They wade in the shallows."),
		}}, "1# Birds\n1## Herons\n1 They wade in the shallows."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := sketch(mustRead(t, test.file)); got != test.want {
				t.Errorf("got\n%s\nwant\n%s", got, test.want)
			}
		})
	}
}

func TestTitle(t *testing.T) {
	body := text(72, 600, 10, "They wade in the shallows, and wait for a fish.")
	cover := text(72, 700, 20, "River", "Birds") + body
	for _, test := range []struct{ declared, page, want string }{
		{"A Field Guide", cover, "A Field Guide"},
		{"", cover, "River Birds"},
		{"Microsoft Word - draft3.doc", cover, "River Birds"},
		{"Untitled-1", body, ""},
		{"", cover + text(72, 500, 20, "Sea Birds"), ""},
	} {
		if got := mustRead(t, pdftest.File{Title: test.declared, Pages: []string{test.page}}).Title; got != test.want {
			t.Errorf("declared as %q: got %q, want %q", test.declared, got, test.want)
		}
	}
}

func TestLongFileKeepsItsPagesInOrder(t *testing.T) {
	var file pdftest.File
	var want []string
	for page := 1; page <= 10*pagesPerWorker; page++ {
		file.Pages = append(file.Pages, text(72, 700, 10, fmt.Sprint("Leaf ", page)))
		want = append(want, fmt.Sprint(page, " Leaf ", page))
	}
	if got := sketch(mustRead(t, file)); got != strings.Join(want, "\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestOutlineWithALoopIsReadOnce(t *testing.T) {
	data := pdftest.File{Pages: []string{text(72, 700, 10, "They wade.")}, Outline: []pdftest.Bookmark{{Title: "Herons", Page: 1}}}.Bytes()
	d, err := readBytes(t.Context(), bytes.Replace(data, []byte("/Next 9 0 R"), []byte("/First 8 0 R"), 1))
	if err != nil || sketch(d) != "1# Herons\n1 They wade." {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestFilesWithoutTextSayWhy(t *testing.T) {
	digest := "<" + strings.Repeat("ab", 32) + ">"
	locked := pdftest.File{
		Pages:   []string{text(72, 700, 10, "secret")},
		Trailer: "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O " + digest + " /U " + digest + " >>",
	}
	scan := pdftest.File{Title: "A scan", Pages: []string{"0 0 612 792 re f"}, Outline: []pdftest.Bookmark{{Title: "Page 1", Page: 1}}}
	for name, test := range map[string]struct {
		data []byte
		want error
	}{
		"a password": {locked.Bytes(), doc.ErrLocked},
		"a scan":     {scan.Bytes(), doc.ErrNoText},
		"no bytes":   {nil, errNotPDF},
		"HTML":       {[]byte("<p>Not found"), errNotPDF},
		"cut off":    {scan.Bytes()[:40], errNotPDF},
	} {
		if _, err := readBytes(t.Context(), test.data); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

// endless returns a file whose forms each draw the next one many times.
func endless() []byte {
	const depth = 20
	file := pdftest.File{Pages: []string{"/X Do"}, Resources: fmt.Sprintf("/XObject << /X %d 0 R >>", pdftest.FirstExtra)}
	for i := range depth {
		entries := fmt.Sprintf("/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /X %d 0 R >> >>", pdftest.FirstExtra+i+1)
		file.Extra = append(file.Extra, pdftest.Stream(entries, strings.Repeat("q Q ", 20_000)+strings.Repeat("/X Do ", 10)))
	}
	return file.Bytes()
}

func TestEndlessFileIsStoppedAndTheNextIsRead(t *testing.T) {
	data := endless()
	_, err := read(t.Context(), bytes.NewReader(data), int64(len(data)), limits{step: 200 * time.Millisecond, file: time.Minute})
	if !errors.Is(err, errTimeLimit) || !errors.Is(err, doc.ErrTryAgain) {
		t.Errorf("got %v", err)
	}
	if got := sketch(mustRead(t, pdftest.File{Pages: []string{text(72, 700, 10, "next")}})); got != "1 next" {
		t.Errorf("the next file gave %q", got)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := readBytes(ctx, data); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("after its context ended, got %v", err)
	}
}

func TestBusyChildEndsWhenItsParentGoes(t *testing.T) {
	w, err := start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	data, deadline := endless(), time.Now().Add(time.Minute)
	if _, err := w.ask(t.Context(), deadline, bytes.NewReader(data), request{Open: int64(len(data))}); err != nil {
		t.Fatal(err)
	}
	pipe, _ := w.requests.(io.Closer)
	time.AfterFunc(200*time.Millisecond, func() { _ = pipe.Close() })
	if _, err := w.ask(t.Context(), deadline, bytes.NewReader(data), request{Page: 1}); !errors.Is(err, errKilled) {
		t.Errorf("got %v", err)
	}
	if err := w.command.Wait(); err != nil {
		t.Errorf("the child did not end by itself: %v", err)
	}
}

func TestChildIsUsedAgain(t *testing.T) {
	Close()
	for range 3 {
		mustRead(t, pdftest.File{Pages: []string{text(72, 700, 10, "again")}})
	}
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	if len(pool.idle) != 1 {
		t.Errorf("%d children are left, want 1", len(pool.idle))
	}
}

func FuzzCompose(f *testing.F) {
	f.Add("Head\nperma-\nfrost \x0e31\x0f", "Head", []byte{0, 10, 20, 1, 0, 22, 10, 3, 9, 34, 10, 0})
	f.Fuzz(func(t *testing.T, words, title string, numbers []byte) {
		pages := make([][]line, 3)
		for text := range strings.SplitSeq(strings.ToValidUTF8(words, ""), "\n") {
			if len(numbers) < 4 {
				break
			}
			page := numbers[3] / 2 % 3
			pages[page] = append(pages[page], line{
				Text: text, Left: float32(numbers[0]), Right: float32(len(text)), Y: float32(numbers[1]), Size: float32(numbers[2]), Hyphen: numbers[3]%2 == 1,
			})
			numbers = numbers[4:]
		}
		var about reply
		for entry := range strings.FieldsSeq(title) {
			about.Outline = append(about.Outline, bookmark{Title: entry, Level: 1, Page: len(entry) % 5})
		}
		last := int32(1)
		for _, b := range compose(about, pages, make([][]string, len(pages))).Blocks {
			if b.Page < last || b.Text == "" || strings.ContainsAny(b.Text, string([]rune{raise, lower})) {
				t.Fatalf("bad block %+v", b)
			}
			last = b.Page
		}
	})
}
