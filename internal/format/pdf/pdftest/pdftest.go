// Package pdftest writes small PDF files for tests.
package pdftest

import (
	"bytes"
	"fmt"
	"strings"
)

// A File is a PDF in Helvetica, on pages of 612 by 792 points.
type File struct {
	Title   string
	Pages   []string // content streams
	Outline []Bookmark

	// Extra objects are numbered from FirstExtra, and the rest may refer to them.
	Extra               []string
	Resources, Trailer  string
	Catalog, Info, Page string // more entries for those dictionaries; every page has the same

	// Encode returns the stream object for a page's content. The default is a plain one.
	Encode func(content string) string
}

// A Bookmark leads to a page, counted from 1.
type Bookmark struct {
	Title string
	Page  int
	Y     int // from the bottom; 0 for the page as a whole
}

// FirstExtra follows the catalog, the page tree, the font, the file's information and the outline.
const FirstExtra = 6

// Text returns content that sets lines from a point, which is measured from the bottom left.
func Text(x, y, size int, lines ...string) string {
	const leading = 1.2
	content := fmt.Sprintf("BT /F %d Tf %g TL %d %d Td ", size, float64(size)*leading, x, y)
	for _, line := range lines {
		content += literal(line) + " Tj T* "
	}
	return content + "ET\n"
}

func literal(text string) string {
	return "(" + strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(text) + ")"
}

// Stream returns a stream object, with more entries for its dictionary.
func Stream(entries, content string) string {
	return fmt.Sprintf("<< %s /Length %d >>\nstream\n%s\nendstream", entries, len(content), content)
}

// Bytes returns the file.
func (f File) Bytes() []byte {
	firstPage := FirstExtra + len(f.Extra)
	pageObject := func(page int) int { return firstPage + 2*(page-1) }
	firstBookmark := pageObject(len(f.Pages) + 1)
	var kids strings.Builder
	var rest []string
	for i, content := range f.Pages {
		stream := Stream("", content)
		if f.Encode != nil {
			stream = f.Encode(content)
		}
		fmt.Fprintf(&kids, "%d 0 R ", pageObject(i+1))
		rest = append(rest, fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R "+
			"/Resources << /Font << /F 3 0 R >> %s >> %s >>", pageObject(i+1)+1, f.Resources, f.Page), stream)
	}
	for i, b := range f.Outline {
		rest = append(rest, fmt.Sprintf("<< /Title %s /Parent 5 0 R /Next %d 0 R /Dest [%d 0 R /XYZ 0 %d 0] >>",
			literal(b.Title), firstBookmark+i+1, pageObject(b.Page), b.Y))
	}
	objects := append([]string{
		"<< /Type /Catalog /Pages 2 0 R /Outlines 5 0 R " + f.Catalog + " >>",
		fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", &kids, len(f.Pages)),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
		"<< /Title " + literal(f.Title) + f.Info + " >>",
		fmt.Sprintf("<< /Type /Outlines /First %d 0 R >>", firstBookmark),
	}, f.Extra...)
	objects = append(objects, rest...)

	out, table := bytes.NewBufferString("%PDF-1.4\n"), new(bytes.Buffer)
	for i, object := range objects {
		fmt.Fprintf(table, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<< /Size %[1]d /Root 1 0 R /Info 4 0 R %[3]s >>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, table, f.Trailer, out.Len())
	return out.Bytes()
}
