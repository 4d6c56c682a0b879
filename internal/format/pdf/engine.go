package pdf

import (
	"io"
	"maps"
	"math"
	"time"
)

const (
	// PDFium keeps every object that it has read, pictures too, so a file is opened afresh each time
	// that this much of it has been read.
	reopenAfter = 64 << 20

	// PDFium forgets a font when the last page that uses it is closed, and loading one is slow. So
	// the first page with each font stays open, while those pages have no more objects than this.
	keptObjects = 50_000
	keptPages   = 32

	maxBookmarks    = 100_000
	maxOutlineDepth = 32
)

// An engine is PDFium in its sandbox, with one file open. It lives in the child.
type engine struct {
	*sandbox
	file   *remoteFile
	reader io.SectionReader // of file

	// These are PDFium's handles. The form is 0 until a field is met.
	access, document, form, formInfo uint64

	kept  []*openPage
	fonts map[uint64]*openPage // the page that keeps each
}

type openPage struct {
	handle     uint64
	objects    int
	hasNewFont bool
}

func newEngine() (*engine, error) {
	s, err := newSandbox()
	if err != nil {
		return nil, err
	}
	e := &engine{sandbox: s, fonts: map[uint64]*openPage{}}
	access, _, err := s.library.CreateFileAccessReader(0, &e.reader)
	if err != nil {
		return nil, err
	}
	e.access = *access
	return e, nil
}

func (e *engine) open(file *remoteFile) reply {
	const wrongPassword, unknownEncryption = 4, 5
	e.close()
	e.file = file
	e.reader = *io.NewSectionReader(file, 0, file.size)
	e.setInt(e.access, uint32(file.size))
	e.document = e.call("FPDF_LoadCustomDocument", e.access, 0)
	file.read = 0
	if e.document == 0 {
		cause := e.call("FPDF_GetLastError")
		return reply{Locked: cause == wrongPassword || cause == unknownEncryption}
	}
	return reply{
		PageCount: e.callInt("FPDF_GetPageCount", e.document),
		Encrypted: e.callInt("FPDF_GetSecurityHandlerRevision", e.document) >= 0,
	}
}

func (e *engine) close() {
	for len(e.kept) > 0 {
		e.closeOldest()
	}
	if e.form != 0 {
		e.call("FPDFDOC_ExitFormFillEnvironment", e.form)
	}
	if e.document != 0 {
		e.call("FPDF_CloseDocument", e.document)
	}
	e.document, e.form = 0, 0
}

func (e *engine) closeOldest() {
	oldest := e.kept[0]
	e.kept = e.kept[1:]
	e.call("FPDF_ClosePage", oldest.handle)
	maps.DeleteFunc(e.fonts, func(_ uint64, keeper *openPage) bool { return keeper == oldest })
}

// release closes a page, unless it keeps a font.
func (e *engine) release(page *openPage) {
	if !page.hasNewFont {
		e.call("FPDF_ClosePage", page.handle)
		return
	}
	e.kept = append(e.kept, page)
	objects := 0
	for _, kept := range e.kept {
		objects += kept.objects
	}
	for len(e.kept) > keptPages || objects > keptObjects {
		objects -= e.kept[0].objects
		e.closeOldest()
	}
}

func (e *engine) pages(first, count int) reply {
	var r reply
	began := time.Now()
	for len(r.Pages) == 0 || len(r.Pages) < count && time.Since(began) < batchTime {
		r.Pages = append(r.Pages, e.page(first+len(r.Pages)))
	}
	return r
}

func (e *engine) page(number int) pageText {
	if e.file.read > reopenAfter {
		e.open(e.file)
	}
	page := &openPage{handle: e.call("FPDF_LoadPage", e.document, uint64(number-1))}
	if page.handle == 0 {
		return pageText{Unreadable: true}
	}
	defer e.release(page)
	for i := range e.callInt("FPDFPage_CountObjects", page.handle) {
		e.visit(page, e.call("FPDFPage_GetObject", page.handle, uint64(i)))
	}
	var text pageText
	text.Lines, text.Unmapped = e.linesOf(page.handle)
	e.addAnnotations(&text, page.handle)
	return text
}

// visit prepares the text in one of a page's objects, and notes its fonts.
func (e *engine) visit(page *openPage, object uint64) {
	const textObject, formObject = 1, 5
	page.objects++
	switch e.call("FPDFPageObj_GetType", object) {
	case formObject: // PDFium bounds their nesting
		for i := range e.callInt("FPDFFormObj_CountObjects", object) {
			e.visit(page, e.call("FPDFFormObj_GetObject", object, uint64(i)))
		}
	case textObject:
		e.outlineIfBlank(object)
		if font := e.call("FPDFTextObj_GetFont", object); e.fonts[font] == nil {
			e.fonts[font] = page
			page.hasNewFont = true
		}
	}
}

// outlineIfBlank gives a width to text that has none, which PDFium would pass over. A character
// that is drawn by itself has none if its font is not in the file, or has only blank glyphs, as
// the fonts of scanners do.
func (e *engine) outlineIfBlank(text uint64) {
	const strokeMode, leastWidth = 1, 0.01
	e.call("FPDFPageObj_GetBounds", text, e.out, e.out+4, e.out+8, e.out+12)
	if e.outFloat(2)-e.outFloat(0) >= leastWidth {
		return
	}
	e.call("FPDFTextObj_SetTextRenderMode", text, strokeMode)
	e.call("FPDFPageObj_SetStrokeWidth", text, uint64(math.Float32bits(1)))
	one := math.Float64bits(1)
	e.call("FPDFPageObj_Transform", text, one, 0, 0, one, 0, 0) // moves nothing, but measures it again
}

func (e *engine) describe() reply {
	meta := func(key string) string { return e.entry("FPDF_GetMetaText", e.document, key) }
	r := reply{
		Title: meta("Title"), Subject: meta("Subject"), Keywords: meta("Keywords"),
		Created: meta("CreationDate"), Modified: meta("ModDate"),
	}
	if e.call("FPDFBookmark_GetFirstChild", e.document, 0) != 0 {
		// PDFium walks the tree of pages for each bookmark, unless it has met that page already.
		for i := range e.callInt("FPDF_GetPageCount", e.document) {
			e.call("FPDF_GetPageSizeByIndexF", e.document, uint64(i), e.out)
		}
	}
	e.addBookmarks(&r.Outline, 0, 1)
	return r
}

// addBookmarks ends at its limits if the outline has a loop.
func (e *engine) addBookmarks(outline *[]bookmark, parent uint64, level int) {
	if level > maxOutlineDepth {
		return
	}
	entry := e.call("FPDFBookmark_GetFirstChild", e.document, parent)
	for entry != 0 && len(*outline) < maxBookmarks {
		*outline = append(*outline, e.bookmark(entry, level))
		e.addBookmarks(outline, entry, level+1)
		entry = e.call("FPDFBookmark_GetNextSibling", e.document, entry)
	}
}

// bookmark leaves the Page zero if the entry leads to none.
func (e *engine) bookmark(entry uint64, level int) bookmark {
	b := bookmark{Level: level, Title: e.callText("FPDFBookmark_GetTitle", entry)}
	destination := e.call("FPDFBookmark_GetDest", e.document, entry)
	if destination == 0 {
		return b
	}
	b.Page = e.callInt("FPDFDest_GetDestPageIndex", e.document, destination) + 1
	hasX, hasY, hasZoom, x, y, zoom := e.out, e.out+4, e.out+8, e.out+12, e.out+16, e.out+20
	if e.call("FPDFDest_GetLocationInPage", destination, hasX, hasY, hasZoom, x, y, zoom) != 0 && e.outInt(1) != 0 {
		b.Y = finite(-e.outFloat(4))
	}
	return b
}
