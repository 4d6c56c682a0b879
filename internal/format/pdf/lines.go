package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// PDFium puts one of these, and no line end, in place of a hyphen that ends a line.
const hyphenMarks = "\ufffe\x02"

// It leaves these, with which browsers and others break words, as they are.
const otherHyphens = "\u2010\u00ad"

// A digit is a superscript if its baseline is above its neighbour's by this share of the letters' size.
const leastRise = 0.2

// A textPage reads the characters of one page, which PDFium has put in order with their spaces and
// line ends. Asking where one lies is slow, so that is done for few.
type textPage struct {
	*engine
	handle references.FPDF_TEXTPAGE
	chars  []rune
	err    error
}

func (e *engine) linesOf(page references.FPDF_PAGE) ([]line, error) {
	loaded, err := e.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: requests.Page{ByReference: &page}})
	if err != nil {
		return nil, err
	}
	p := textPage{engine: e, handle: loaded.TextPage}
	if err := p.readChars(); err != nil {
		return nil, err
	}
	var lines []line
	start := 0
	for i := 0; i <= len(p.chars); i++ {
		hyphen := i < len(p.chars) && strings.ContainsRune(hyphenMarks, p.chars[i])
		if i == len(p.chars) || hyphen || p.chars[i] == '\n' {
			if l := p.line(start, i); l.Text != "" {
				whole := strings.TrimRight(l.Text, otherHyphens)
				if l.Hyphen = hyphen; whole != l.Text && whole != "" && !strings.HasSuffix(whole, " ") {
					l.Text, l.Hyphen = whole, true
				}
				lines = append(lines, l)
			}
			start = i + 1
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	_, err = e.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: p.handle})
	return lines, err
}

func (p *textPage) readChars() error {
	count, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.handle})
	if err != nil || count.Count <= 0 {
		return err
	}
	text, err := p.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: p.handle, Count: count.Count})
	if err != nil {
		return err
	}
	if p.chars = []rune(text.Text); len(p.chars) == count.Count {
		return nil
	}
	// The text as a whole leaves some characters out, and then its places are not theirs.
	p.chars = make([]rune, count.Count)
	for i := range p.chars {
		char, err := p.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.handle, Index: i})
		if err != nil {
			return err
		}
		p.chars[i] = rune(char.Unicode)
	}
	return nil
}

func (p *textPage) line(start, end int) line {
	isBlank := func(i int) bool { return unicode.IsSpace(p.chars[i]) || unicode.IsControl(p.chars[i]) }
	for start < end && isBlank(start) {
		start++
	}
	for start < end && isBlank(end-1) {
		end--
	}
	if start == end {
		return line{}
	}
	middle := (start + end) / 2 // the first may be a bullet, a footnote's number or a dropped capital
	for isBlank(middle) {
		middle++
	}
	along, size := p.font(middle)
	first, _ := p.place(start, along)
	last, _ := p.place(end-1, along)
	_, y := p.place(middle, along)
	l := line{Left: min(first, last), Right: max(first, last) + size/2, Y: y, Size: size}
	if !slices.ContainsFunc(p.chars[start:end], isRightToLeft) {
		l.Text = p.text(start, end, along, size)
		return l
	}
	glyphs := make([]glyph, end-start)
	for i := range glyphs {
		x, _ := p.place(start+i, along)
		glyphs[i], l.Left, l.Right = glyph{p.chars[start+i], x}, min(l.Left, x), max(l.Right, x)
	}
	l.Text = logicalText(glyphs)
	return l
}

// text spells a line, and marks its raised numbers, so that 2 to the 31st is not read as 231.
func (p *textPage) text(start, end int, along direction, size float32) string {
	text := make([]byte, 0, end-start)
	isRaised := false
	for i := start; i < end; i++ {
		char := p.chars[i]
		if isDigit := '0' <= char && char <= '9'; isRaised && !isDigit {
			text, isRaised = append(text, lower), false
		} else if !isRaised && isDigit && i > start && !unicode.IsSpace(p.chars[i-1]) {
			_, before := p.place(i-1, along)
			if _, y := p.place(i, along); before-y > leastRise*size {
				text, isRaised = append(text, raise), true
			}
		}
		if utf16.IsSurrogate(char) && i+1 < end {
			i++
			char = utf16.DecodeRune(char, p.chars[i])
		}
		if char == '\t' {
			char = ' '
		}
		if !unicode.IsControl(char) && char != utf8.RuneError {
			text = utf8.AppendRune(text, char)
		}
	}
	if isRaised {
		text = append(text, lower)
	}
	return string(text)
}

// A direction is a vector of length 1.
type direction struct{ x, y float64 }

// font returns the way in which a character is written, and its size on the page.
func (p *textPage) font(index int) (direction, float32) {
	font, err := p.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: p.handle, Index: index})
	if err != nil {
		p.err = err
		return direction{}, 0
	}
	matrix, err := p.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: p.handle, Index: index})
	if err != nil {
		p.err = err
		return direction{}, 0
	}
	m := matrix.Matrix
	angle := math.Atan2(float64(m.B), float64(m.A))
	return direction{math.Cos(angle), math.Sin(angle)}, finite(math.Abs(font.FontSize) * math.Hypot(float64(m.C), float64(m.D)))
}

// place returns where a character begins, as if its line ran from left to right.
func (p *textPage) place(index int, along direction) (x, y float32) {
	at, err := p.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: p.handle, Index: index})
	if err != nil {
		p.err = err
		return 0, 0
	}
	return finite(at.X*along.x + at.Y*along.y), finite(at.X*along.y - at.Y*along.x)
}

// finite keeps a damaged page's measures within what JSON can say.
func finite(points float64) float32 {
	const farthest = 1e6
	if math.Abs(points) < farthest {
		return float32(points)
	}
	return 0
}
