package epub

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
	"websearch/internal/format/zipped/ziptest"
)

func page(body string) string {
	return `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head><body>` + body + `</body></html>`
}

func example() ziptest.Parts {
	return ziptest.Parts{
		containerPart: `<container><rootfiles><rootfile full-path="Book/book.opf"/></rootfiles></container>`,
		"Book/book.opf": `<package><metadata><dc:title>Marsh Birds</dc:title><dc:language>en</dc:language><dc:subject>Herons</dc:subject>
			<dc:description>&lt;p&gt;A &lt;b&gt;short&lt;/b&gt; guide&lt;/p&gt;</dc:description></metadata>
			<manifest><item id="a" href="text/a%20b.xhtml"/><item id="z" href="z.xhtml"/><item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
			<spine><itemref idref="z"/><itemref idref="a"/><itemref idref="z"/></spine></package>`,
		"Book/toc.ncx":        `<ncx><navMap><navPoint><navLabel><text>Nests</text></navLabel><content src="text/a%20b.xhtml#n"/></navPoint></navMap></ncx>`,
		"Book/z.xhtml":        page(`<h1 id="n">Eggs</h1><p><a href="text/a%20b.xhtml#n">on</a> <a href="#n">up</a> <a href="egg.png">egg</a></p>`),
		"Book/text/a b.xhtml": page(`<p id="n"><a href="../z.xhtml">back</a> <a href="https://example.com/">out</a></p>`),
	}
}

func read(t *testing.T, parts ziptest.Parts) (*doc.Document, error) {
	t.Helper()
	file := parts.Zip(t)
	d, err := Read(t.Context(), file, file.Size())
	if err == nil {
		if err := doctest.Check(d); err != nil {
			t.Error(err)
		}
	}
	return d, err
}

func TestChaptersFollowTheSpineAndLinkToOneAnother(t *testing.T) {
	d, err := read(t, example())
	if err != nil {
		t.Fatal(err)
	}
	const want = "h1#ch1-n#ch1:Eggs|<a #ch2-n>on</a> <a #ch1-n>up</a> egg|h2#ch2:Nests|#ch2-n:<a #ch1>back</a> <a https://example.com/>out</a>"
	if got := doctest.Outline(d.Blocks); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if d.Title != "Marsh Birds" || d.Lang != "en" || d.Description != "A short guide" || !slices.Equal(d.Keywords, []string{"Herons"}) || len(d.Links) != 1 {
		t.Errorf("got %+v", d)
	}
}

func TestANotesNumberIsNoPartOfTheWordBeforeIt(t *testing.T) {
	d, err := read(t, example().With("Book/z.xhtml", page(`<p>glacier<a epub:type="noteref" href="#f">1</a></p>`)))
	if err != nil || d.Blocks[0].Text != "glacier 1" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestOnlyEncryptedChaptersLockABook(t *testing.T) {
	for part, want := range map[string]error{"Book/z.xhtml": doc.ErrLocked, "Book/font.otf": nil} {
		_, err := read(t, example().With("META-INF/encryption.xml", `<encryption><CipherData><CipherReference URI="`+part+`"/></CipherData></encryption>`))
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", part, err, want)
		}
	}
}

func TestABookWithAMissingChapterOrDamagedContentsKeepsTheRest(t *testing.T) {
	parts := example().With("Book/toc.ncx", "<ncx><")
	delete(parts, "Book/z.xhtml")
	if d, err := read(t, parts); err != nil || d.Partial != "book/z.xhtml is missing" || doctest.Text(d.Blocks) != "back out" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestABookIsDatedByItsPublication(t *testing.T) {
	const changed = `<meta property="dcterms:modified">2024-03-04T10:00:00Z</meta>`
	for published, want := range map[string]int{"1997-06": 1997, "0101-01-01T00:00:00+00:00": 2024} {
		parts := example()
		parts["Book/book.opf"] = strings.Replace(parts["Book/book.opf"], "<metadata>", "<metadata>"+changed+"<dc:date>"+published+"</dc:date>", 1)
		if d, err := read(t, parts); err != nil || d.Date.Year() != want {
			t.Errorf("%s: got %+v, %v", published, d, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for name, content := range example() {
		f.Add(name, content)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		if example()[name] != "" {
			_, _ = read(t, example().With(name, content)) // which checks any document
		}
	})
}
