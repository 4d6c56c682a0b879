package office

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"websearch/internal/doc"
	"websearch/internal/doc/doctest"
	"websearch/internal/format/zipped/ziptest"
)

func read(t *testing.T, file *bytes.Reader) *doc.Document {
	t.Helper()
	d, err := Read(t.Context(), file, file.Size())
	if err == nil {
		err = doctest.Check(d)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func expect(t *testing.T, parts ziptest.Parts, want string) *doc.Document {
	t.Helper()
	d := read(t, parts.Zip(t))
	if got := doctest.Outline(d.Blocks); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	return d
}

func readError(t *testing.T, file *bytes.Reader) error {
	_, err := Read(t.Context(), file, file.Size())
	return err
}

func TestFilesThatLibreOfficeWroteReadAlikeInBothFormats(t *testing.T) {
	for names, want := range map[string]string{
		"notes.odt notes.docx": "Head\nText 2^31 bold^1 link\none\ninner\ntwo\na\n  b\nH\nt\n\nz\nPermafrost",
		"deck.odp deck.pptx":   "Herons\nDiet\nFish^1\nEels\nCarp code\nFrogs\nMention voles\nTable\nh1\nh2\na\n\nNotes\n1. A note with link.",
		"book.ods book.xlsx":   "\n15 Mar 2023\n",
	} {
		var texts []string
		for name := range strings.FieldsSeq(names) {
			data, err := os.ReadFile("testdata/" + name)
			if err != nil {
				t.Fatal(err)
			}
			d := read(t, bytes.NewReader(data))
			if !strings.HasSuffix(name, "."+string(d.Type)) {
				t.Errorf("%s is of type %s", name, d.Type)
			}
			texts = append(texts, doctest.Text(d.Blocks))
		}
		if texts[0] != texts[1] || !strings.Contains(texts[0], want) {
			t.Errorf("%s: got %q, want %q", names, texts, want)
		}
	}
}

func TestMetadataDescribesTheDocument(t *testing.T) {
	const common = `<dc:title>Field notes</dc:title><dc:language>de-CH</dc:language><dc:description>On birds</dc:description>`
	for _, parts := range []ziptest.Parts{
		docx(para("", "x")).With("docProps/core.xml", `<cp:coreProperties>`+common+`<cp:keywords>heron; grey egret</cp:keywords></cp:coreProperties>`),
		odf("text", `<text:p>x</text:p>`).With("meta.xml", `<o><office:meta>`+common+`<meta:keyword>heron</meta:keyword><meta:keyword>grey egret</meta:keyword></office:meta></o>`),
	} {
		d := read(t, parts.Zip(t))
		if d.Title != "Field notes" || d.Lang != "de-CH" || d.Description != "On birds" || !slices.Equal(d.Keywords, []string{"heron", "grey egret"}) {
			t.Errorf("got %+v", d)
		}
	}
}

func TestFilesWithoutADocumentSayWhy(t *testing.T) {
	compound := "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 1016)
	streamName := strings.Join(strings.Split("EncryptedPackage", ""), "\x00") + "\x00"
	for name, c := range map[string]struct {
		file *bytes.Reader
		want error
	}{
		"Office password": {bytes.NewReader([]byte(compound + streamName)), doc.ErrLocked},
		"Office 97":       {bytes.NewReader([]byte(compound)), doc.ErrUnknownType},
		"ODF password":    {odf("text", "").With("META-INF/manifest.xml", `<m><f><manifest:encryption-data/></f></m>`).Zip(t), doc.ErrLocked},
		"ODF password for the whole package": {ziptest.Parts{"encrypted-package": "x",
			"META-INF/manifest.xml": `<m><f><manifest:encryption-data/></f></m>`}.Zip(t), doc.ErrLocked},
		"empty file":     {bytes.NewReader(nil), doc.ErrEmpty},
		"empty document": {docx(`<w:p/>`).Zip(t), doc.ErrNoText},
		"deep nesting":   {docx(strings.Repeat(`<w:tbl><w:tr><w:tc>`, 1000)).Zip(t), doc.ErrTooLarge},
		"a repeated text": {odf("spreadsheet", `<table:table><table:table-row table:number-rows-repeated="1000000">`+
			`<table:table-cell table:number-columns-repeated="16384"><text:p>`+strings.Repeat("word ", 1000)+
			`</text:p></table:table-cell></table:table-row></table:table>`).Zip(t), doc.ErrTooLarge},
	} {
		if err := readError(t, c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestACutOffFileIsAnErrorAndNeverAShorterDocument(t *testing.T) {
	whole, err := io.ReadAll(docx(para("", "x")).Zip(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []*bytes.Reader{
		bytes.NewReader(whole[:len(whole)/2]),
		docx("").With("word/document.xml", `<w:document><w:body>`+para("", "x")).Zip(t),
		ziptest.Parts{"other.txt": "x"}.Zip(t),
	} {
		if err := readError(t, file); err == nil || errors.Is(err, doc.ErrNoText) {
			t.Errorf("got %v", err)
		}
	}
}

// FuzzRead changes one part of a file at a time, since a changed zip file only fails its checksum.
func FuzzRead(f *testing.F) {
	files := []ziptest.Parts{docx(wordLists + wordTable + wordNotes), slides(), workbookOf(cellsOfEveryType), odf("text", odfText),
		odf("presentation", odfSlides), odf("spreadsheet", odfSheets)}
	for i, parts := range files {
		for name, content := range parts {
			f.Add(uint8(i), name, content)
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, name, content string) {
		parts := files[int(i)%len(files)]
		if parts[name] == "" {
			return
		}
		file := parts.With(name, content).Zip(t)
		if d, err := Read(t.Context(), file, file.Size()); err == nil {
			if err := doctest.Check(d); err != nil {
				t.Error(err)
			}
		}
	})
}
