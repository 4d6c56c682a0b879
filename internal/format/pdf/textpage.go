package pdf

import (
	"math"
	"unicode"

	"websearch/internal/doc"
)

// A textPage is the characters of one page, which PDFium has put in order with their spaces and
// line ends. Asking where one lies takes time, so that is done for few in each word.
type textPage struct {
	*sandbox
	handle uint64
	chars  []rune
}

// These stand among a page's characters.
const (
	// seam is a place where the text may have a space, a line end or nothing. Measures decide.
	seam = '\n'
	// removed takes the place of a character that has become part of another.
	removed = '\x7f'
	// lineEndHyphen is what PDFium puts, with no line end, in place of a hyphen that ends a line.
	lineEndHyphen = '\ufffe'
)

func (e *engine) loadText(page uint64) *textPage {
	p := &textPage{sandbox: e.sandbox, handle: e.call("FPDFText_LoadPage", page)}
	p.readChars()
	for i, char := range p.chars {
		switch {
		case char == '\r' || char == '\n':
			if p.isGenerated(i) {
				p.chars[i] = seam
			} else {
				p.chars[i] = ' '
			}
		case (char == '\ufffe' || char == '\x02') && p.callInt("FPDFText_IsHyphen", p.handle, uint64(i)) == 1:
			p.chars[i] = lineEndHyphen
		case char == '\ufffe':
			p.chars[i] = unicode.ReplacementChar
		}
	}
	return p
}

func (p *textPage) close() { p.call("FPDFText_ClosePage", p.handle) }

func (p *textPage) readChars() {
	count := p.callInt("FPDFText_CountChars", p.handle)
	if count <= 0 {
		return
	}
	buffer := p.allocate(4 * uint64(count+1))
	defer p.call("free", buffer)
	written := p.callInt("FPDFText_GetText", p.handle, 0, uint64(count), buffer)
	if p.err != nil {
		return
	}
	p.chars = make([]rune, count)
	if written == count+1 {
		for i, unit := range p.units(buffer, uint64(count)) {
			p.chars[i] = rune(unit)
		}
		return
	}
	// The text as a whole leaves some characters out, and then its places are not theirs.
	for i := range p.chars {
		p.chars[i] = rune(p.callInt("FPDFText_GetUnicode", p.handle, uint64(i)))
	}
}

// isGenerated reports whether a space or a line end is PDFium's guess, and is not in the file.
func (p *textPage) isGenerated(index int) bool {
	return p.callInt("FPDFText_IsGenerated", p.handle, uint64(index)) == 1
}

// isUnmapped reports whether much of the page is in a font that does not say which letters its
// glyphs are. PDFium then gives their numbers. Those are right if they are ASCII, as in old files
// from TeX, and otherwise many are control characters, the space among them.
func (p *textPage) isUnmapped() bool {
	const leastCount, oneIn = 4, 10
	count := 0
	for _, char := range p.chars {
		if char < ' ' && char != seam && char != '\t' || char == unicode.ReplacementChar {
			count++
		}
	}
	return count >= leastCount && count*oneIn > len(p.chars)
}

// A direction is a vector of length 1.
type direction struct{ x, y float64 }

// quarters are the directions of text after each quarter turn to the left.
var quarters = [4]direction{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

// measure returns where a point lies, as if its line ran from left to right.
func (d direction) measure(pageX, pageY float64) (x, y float32) {
	return finite(pageX*d.x + pageY*d.y), finite(pageX*d.y - pageY*d.x)
}

// onPage undoes measure.
func (d direction) onPage(x, y float32) (pageX, pageY float64) {
	return float64(x)*d.x + float64(y)*d.y, float64(x)*d.y - float64(y)*d.x
}

// font returns the way in which a character is written, the nearest of quarters to that, and its
// size on the page.
func (p *textPage) font(index int) (along direction, quarter int, size float32) {
	const mostSkew = 0.1 // in radians; the lines of a scan are seldom level
	points := p.callDouble("FPDFText_GetFontSize", p.handle, uint64(index))
	p.call("FPDFText_GetMatrix", p.handle, uint64(index), p.out)
	size = finite(math.Abs(points) * math.Hypot(p.outFloat(2), p.outFloat(3)))
	sign := math.Copysign(1, points)
	angle := math.Atan2(sign*p.outFloat(1), sign*p.outFloat(0))
	if math.IsNaN(angle) {
		angle = 0
	}
	turns := math.Round(angle / (math.Pi / 2))
	quarter = (int(turns) + len(quarters)) % len(quarters)
	if math.Abs(angle-turns*math.Pi/2) > mostSkew {
		return direction{math.Cos(angle), math.Sin(angle)}, quarter, size
	}
	return quarters[quarter], quarter, size
}

// origin returns where a character begins on its baseline.
func (p *textPage) origin(index int, along direction) (x, y float32) {
	p.call("FPDFText_GetCharOrigin", p.handle, uint64(index), p.out, p.out+8)
	return along.measure(p.outDouble(0), p.outDouble(1))
}

// extent returns the stretch of its line that a character takes up. A blank glyph's is a guess.
func (p *textPage) extent(index int, along direction, size float32) (left, right float32) {
	p.call("FPDFText_GetLooseCharBox", p.handle, uint64(index), p.out)
	from, _ := along.measure(p.outFloat(0), p.outFloat(1))
	to, _ := along.measure(p.outFloat(2), p.outFloat(3))
	switch {
	case from != to:
		return min(from, to), max(from, to)
	case doc.RunsOn(p.chars[index]) || isFullWidth(p.chars[index]) || unicode.Is(unicode.Hangul, p.chars[index]):
		return from, from + size
	}
	return from, from + size/2
}

// finite keeps a damaged page's measures within what JSON can say.
func finite(points float64) float32 {
	const farthest = 1e6
	if math.Abs(points) < farthest {
		return float32(points)
	}
	return 0
}
