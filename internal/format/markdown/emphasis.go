package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"websearch/internal/doc"
)

// A delimiter is what is left of a run of one of "*_~=" that may begin or end a style.
type delimiter struct {
	start, end        int
	length            int // of the whole run
	sign              byte
	canOpen, canClose bool
}

func (p *parser) delimiterRun(start int) int {
	d := delimiter{start: start, length: runLength(p.text[start:]), sign: p.text[start]}
	d.end = start + d.length
	if (d.sign == '~' || d.sign == '=') && d.length != 2 {
		return d.end
	}
	before, after := ' ', ' '
	if start > 0 {
		before, _ = utf8.DecodeLastRune(p.text[:start])
	}
	if d.end < len(p.text) {
		after, _ = utf8.DecodeRune(p.text[d.end:])
	}
	d.canOpen, d.canClose = flanks(after, before), flanks(before, after)
	if d.sign == '_' || d.sign == '=' { // not inside a word, as in snake_case or a==b
		d.canOpen, d.canClose = d.canOpen && (!d.canClose || isSign(before)), d.canClose && (!d.canOpen || isSign(after))
	}
	if d.canOpen || d.canClose {
		p.delimiters = append(p.delimiters, d)
	}
	return d.end
}

// flanks reports whether a run leans on the character at its inner side. Text without spaces
// between its words has none to put at the outer side of **「this」**.
func flanks(inner, outer rune) bool {
	return !unicode.IsSpace(inner) && (!isSign(inner) || unicode.IsSpace(outer) || isSign(outer) || doc.RunsOn(outer))
}

func isSign(r rune) bool {
	if r < utf8.RuneSelf {
		return isPunctuation(byte(r))
	}
	return unicode.IsPunct(r) || unicode.IsSymbol(r)
}

// pairDelimiters makes marks of the delimiters from a place on, and drops them. It is
// CommonMark's "process emphasis", with a stack of openers in place of the linked list.
func (p *parser) pairDelimiters(from int) {
	closers := p.delimiters[from:]
	if p.delimiters = p.delimiters[:from]; len(closers) < 2 {
		return
	}
	openers := closers[:0]
	var searched [closerKinds]int // for each kind of closer, the place in the text before which no opener suits it
	for _, closer := range closers {
		for i := len(openers) - 1; closer.canClose && closer.start < closer.end; i-- {
			if i < 0 || openers[i].start < searched[closer.kind()] {
				searched[closer.kind()] = closer.start
				break
			}
			if !openers[i].suits(closer) {
				continue
			}
			p.pair(&openers[i], &closer)
			if openers = openers[:i+1]; openers[i].start == openers[i].end {
				openers = openers[:i]
			}
			i = len(openers)
		}
		if closer.canOpen && closer.start < closer.end {
			openers = append(openers, closer)
		}
	}
}

const closerKinds = len("*_~=") * 3 * 2

// kind is the same for closers that the same openers suit.
func (d delimiter) kind() int {
	kind := (strings.IndexByte("*_~=", d.sign)*3 + d.length%3) * 2
	if d.canOpen {
		kind++
	}
	return kind
}

// suits applies the "rule of three", which keeps the ** of *a**b**c* from closing its *.
func (d delimiter) suits(closer delimiter) bool {
	clash := (d.canClose || closer.canOpen) && (d.length+closer.length)%3 == 0 && d.length%3 != 0
	return d.sign == closer.sign && !clash
}

func (p *parser) pair(opener, closer *delimiter) {
	size, style := min(opener.end-opener.start, closer.end-closer.start, 2), doc.Strong
	if opener.sign == '~' {
		style = doc.Struck
	} else if size == 1 {
		style = doc.Emphasis
	}
	if len(p.marks) > 2*mostMarks { // two runs of millions
		size = min(opener.end-opener.start, closer.end-closer.start)
	}
	opener.end -= size
	closer.start += size
	p.wrap(opener.end, closer.start, size, size, style, "")
}
