package pdf

import (
	"bytes"
	"compress/zlib"
	"encoding/ascii85"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"websearch/internal/doc/doctest"
	"websearch/internal/format/pdf/pdftest"
)

func deflated(content string) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return packed.Bytes()
}

var encodings = map[string]func(string) string{
	"plain": nil,
	"Flate": func(content string) string { return pdftest.Stream("/Filter /FlateDecode", string(deflated(content))) },
	"ASCII85": func(content string) string {
		packed := deflated(content)
		digits := make([]byte, ascii85.MaxEncodedLen(len(packed)))
		return pdftest.Stream("/Filter [ /ASCII85Decode /FlateDecode ]", string(digits[:ascii85.Encode(digits, packed)])+"~>")
	},
}

const bookPages = 12

func book(encode func(string) string) []byte {
	file := pdftest.File{Encode: encode}
	for page := range bookPages {
		file.Pages = append(file.Pages, text(72, 700, 10, fmt.Sprintf("Leaf%d (of a book).", page)))
	}
	file.Pages = append(file.Pages, "", "q Q % a blank page")
	return file.Bytes()
}

func TestGarbledFileNeverLosesPagesUnsaid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	overwrite := func(with func() byte) func([]byte, int, int) []byte {
		return func(data []byte, start, end int) []byte {
			for i := start; i < end; i++ {
				data[i] = with()
			}
			return data
		}
	}
	harms := []func(data []byte, start, end int) []byte{
		overwrite(func() byte { return 0 }),
		overwrite(func() byte { return 'X' }),
		overwrite(func() byte { return byte(random.Uint32()) }),
		func(data []byte, start, end int) []byte { return append(data[:start], data[end:]...) },
		func(data []byte, start, _ int) []byte { return data[:start] },
	}
	partial := 0
	for _, name := range []string{"plain", "Flate", "ASCII85"} {
		whole := book(encodings[name])
		if d, err := readBytes(t.Context(), whole); err != nil || d.Partial != "" || len(d.Blocks) != bookPages {
			t.Fatalf("%s, unharmed: got %+v, %v", name, d, err)
		}
		for round := range 50 {
			start := random.IntN(len(whole))
			end := min(start+40<<random.IntN(6), len(whole))
			d, err := readBytes(t.Context(), harms[round%len(harms)](bytes.Clone(whole), start, end))
			switch {
			case errors.Is(err, errNotPDF):
			case err != nil:
				t.Errorf("%s, harm %d at %d to %d: %v", name, round%len(harms), start, end, err)
			case d.Partial != "":
				partial++
			case strings.Count(doctest.Text(d.Blocks), "Leaf") < bookPages:
				t.Errorf("%s, harm %d at %d to %d lost pages unsaid: %q", name, round%len(harms), start, end, whole[start:end])
			}
		}
	}
	if partial < 25 {
		t.Errorf("only %d files were read in part", partial)
	}
}

func TestDamageThatCostsNoTextIsNotReported(t *testing.T) {
	picture := pdftest.Stream("/Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8 /Filter /FlateDecode", "garbled")
	data := pdftest.File{Pages: []string{text(72, 700, 10, "Herons")}, Extra: []string{picture}, Resources: "/XObject << /X 6 0 R >>"}.Bytes()
	data = bytes.Replace(data, []byte("startxref"), []byte("garbled!!"), 1)
	if d, err := readBytes(t.Context(), data); err != nil || d.Partial != "" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestFontThatNamesNoLettersIsReported(t *testing.T) {
	d := mustRead(t, pdftest.File{
		Resources: "/Font << /F 3 0 R /G 6 0 R >>",
		Extra: []string{"<< /Type /Font /Subtype /Type0 /BaseFont /Subset /Encoding /Identity-H /DescendantFonts " +
			"[<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Subset >>] >>"},
		Pages: []string{text(72, 700, 10, "Herons."), "BT /G 10 Tf 72 700 Td <" + strings.Repeat("0044005600030057004b00480003", 5) + "> Tj ET"},
	})
	if want := "on 1 of its 2 pages"; !strings.HasPrefix(d.Partial, want) {
		t.Errorf("got %q, want %q", d.Partial, want)
	}
}

func TestInspectionReadsAcrossItsWindows(t *testing.T) {
	for padding := windowSize - 500; padding < windowSize; padding += 7 {
		file := pdftest.File{Pages: []string{text(72, 700, 10, "Herons")}, Extra: []string{pdftest.Stream("", strings.Repeat(" ", padding))}}
		data := file.Bytes()
		if damaged, err := isDamaged(t.Context(), bytes.NewReader(data), int64(len(data)), false); damaged || err != nil {
			t.Fatalf("after %d bytes: got %v, %v", padding, damaged, err)
		}
	}
}

func FuzzInspection(f *testing.F) {
	for _, encode := range encodings {
		f.Add(pdftest.File{Encode: encode, Pages: []string{text(72, 700, 10, "Herons")}}.Bytes())
	}
	f.Add([]byte("1 0 obj <</Type/ObjStm/First 4>> stream\n2 0 <</Contents[3 0 R]>>endstream endobj"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := isDamaged(t.Context(), bytes.NewReader(data), int64(len(data)), false); err != nil {
			t.Fatal(err)
		}
	})
}
