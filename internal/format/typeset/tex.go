package typeset

import (
	"bytes"
	"context"
	"strings"
	"time"

	"websearch/internal/decode"
	"websearch/internal/doc"
)

// A texReader reads TeX or Texinfo. In both, a command is a sign and a name, and braces group.
type texReader struct {
	doc.Builder
	sign    byte
	rest    []byte
	groups  int // how many are open
	heading int // how many were open outside the heading that is being read, or noHeading
	inCode  bool
	inFront bool // the settings before \begin{document} are being read
	isTitle bool
	title   string
	date    time.Time
}

const noHeading = -1

// ReadTeX reads TeX or LaTeX in UTF-8.
func ReadTeX(ctx context.Context, text []byte) (*doc.Document, error) {
	front, _, begins := bytes.Cut(text, []byte(`\begin{document}`))
	isExample := bytes.Contains(front, []byte(`\begin{verbatim}`)) || !bytes.Contains(front, []byte(`\documentclass`))
	r := texReader{sign: '\\', inFront: begins && !isExample}
	return r.read(ctx, text)
}

// ReadTexinfo reads Texinfo in UTF-8.
func ReadTexinfo(ctx context.Context, text []byte) (*doc.Document, error) {
	r := texReader{sign: '@'}
	if bytes.HasPrefix(text, []byte(`\input`)) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return r.read(ctx, text)
}

func (r *texReader) read(ctx context.Context, text []byte) (*doc.Document, error) {
	special := "@{}\n"
	if r.sign == '\\' {
		special = "\\{}\n%~&$"
	}
	r.rest, r.heading = decode.WithLineFeeds(text), noHeading
	for step := 0; ; step++ {
		if step%stepsPerCheck == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		at := bytes.IndexAny(r.rest, special)
		if at < 0 {
			r.write(r.rest)
			return &doc.Document{Title: r.title, Blocks: r.Finish(), Hints: doc.Hints{Date: r.date}}, nil
		}
		r.write(r.rest[:at])
		c := r.rest[at]
		r.rest = r.rest[at+1:]
		r.special(c)
	}
}

func (r *texReader) write(text []byte) {
	if !r.inFront || r.heading != noHeading {
		r.Bytes(text)
	}
}

func (r *texReader) special(c byte) {
	switch c {
	case r.sign:
		r.command()
	case '{':
		r.groups++
	case '}':
		if r.groups--; r.sign == '\\' && r.groups <= r.heading {
			r.endHeading()
		} else if bytes.HasPrefix(r.rest, []byte("{")) {
			r.Gap() // between two arguments
		}
		r.groups = max(r.groups, 0)
	case '%':
		r.cut("\n")
	case '\n':
		isBlank := bytes.HasPrefix(bytes.TrimLeft(r.rest, " \t"), []byte("\n"))
		if r.heading != noHeading && (r.sign == '@' || isBlank) {
			r.endHeading()
		} else if isBlank && !r.inCode {
			r.End()
		}
		r.write([]byte("\n"))
	case '$':
		r.Gap()
	default:
		r.write([]byte(" "))
	}
}

// cut takes the text up to an ending, or else all of it.
func (r *texReader) cut(ending string) (text []byte) {
	text, r.rest, _ = bytes.Cut(r.rest, []byte(ending))
	return text
}

// argument takes what lies between two brackets, if the first comes next.
func (r *texReader) argument(opening, closing byte) []byte {
	if len(r.rest) == 0 || r.rest[0] != opening {
		return nil
	}
	end := 0
	for depth := 0; end < len(r.rest); end++ {
		if r.rest[end] == opening {
			depth++
		} else if r.rest[end] == closing {
			if depth--; depth == 0 {
				break
			}
		}
	}
	inside := r.rest[1:end]
	r.rest = r.rest[min(end+1, len(r.rest)):]
	return inside
}

func (r *texReader) command() {
	rest := bytes.TrimLeftFunc(r.rest, func(c rune) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' })
	name := string(r.rest[:len(r.rest)-len(rest)])
	if r.rest = rest; name == "" {
		r.symbol()
		return
	}
	r.rest = bytes.TrimPrefix(r.rest, []byte("*"))
	if level := headingLevel(name); level > 0 {
		r.argument('[', ']')
		r.Start(doc.Heading, level)
		r.heading, r.isTitle = r.groups, level == 1
	} else if r.sign == '@' {
		r.texinfoCommand(name)
	} else {
		r.texCommand(name)
	}
}

func headingLevel(name string) int {
	switch name {
	case "title", "settitle":
		return 1
	case "part", "chapter", "unnumbered", "appendix":
		return 2
	case "section", "unnumberedsec", "appendixsec", "heading", "frametitle":
		return 3
	case "subsection", "unnumberedsubsec", "appendixsubsec", "subheading":
		return 4
	case "subsubsection", "subsubheading", "paragraph":
		return 5
	}
	return 0
}

func (r *texReader) endHeading() {
	if r.isTitle && r.title == "" {
		r.title = doc.ShortLine(r.Current())
	}
	r.End()
	r.heading = noHeading
}

// symbol reads a command that has no name: an accent, a line break, or a sign meant as itself.
func (r *texReader) symbol() {
	const signs, accents = "`'^~\"", "\u0300\u0301\u0302\u0303\u0308"
	if len(r.rest) == 0 || r.rest[0] > '~' {
		return
	}
	sign := r.rest[:1]
	r.rest = r.rest[1:]
	switch accent := strings.IndexByte(signs, sign[0]); {
	case accent >= 0:
		letter := r.argument('{', '}')
		if letter == nil && len(r.rest) > 0 && r.rest[0] <= '~' {
			letter, r.rest = r.rest[:1], r.rest[1:]
		}
		r.write(bytes.TrimPrefix(letter, []byte{r.sign}))
		r.write([]byte(string([]rune(accents)[accent])))
	case strings.IndexByte("%&$#_{}@.", sign[0]) >= 0:
		r.write(sign)
	case sign[0] != '-' && sign[0] != '/': // which only help to set a word
		r.write([]byte(" "))
	}
}

func (r *texReader) texCommand(name string) {
	switch name {
	case "begin":
		r.beginEnvironment(string(r.argument('{', '}')))
	case "end":
		r.argument('{', '}')
		r.End()
	case "item", "par", "bibitem", "caption":
		r.End()
	case "date":
		const longest = 64
		date, _, _ := bytes.Cut(r.rest[:min(len(r.rest), longest)], []byte("}"))
		r.date = doc.FirstDate(strings.NewReplacer("{", "", "~", " ").Replace(string(date)))
		r.Gap()
	case "footnote", "cite":
		r.write([]byte(" "))
	case "label", "ref", "eqref", "pageref", "index", "includegraphics", "input", "include", "vspace", "hspace", "bibliographystyle":
		r.argument('[', ']')
		r.argument('{', '}')
	case "def", "newcommand", "renewcommand", "setlength", "setcounter":
		r.cut("\n")
	case "verb":
		if len(r.rest) > 0 && r.rest[0] <= '~' {
			fence := string(r.rest[:1])
			r.rest = r.rest[1:]
			r.write(r.cut(fence))
		}
	case "TeX", "LaTeX":
		r.write([]byte(name))
	case "ss":
		r.write([]byte("ß"))
	default:
		r.Gap()
	}
}

func (r *texReader) beginEnvironment(name string) {
	r.End()
	r.argument('[', ']')
	switch name {
	case "document":
		r.inFront = false
	case "verbatim", "lstlisting", "minted":
		r.Start(doc.Code, 0)
		r.write(r.cut(`\end{` + name + `}`))
		r.End()
	case "tabular", "array":
		r.argument('{', '}')
	}
}

func (r *texReader) texinfoCommand(name string) {
	switch name {
	case "example", "smallexample", "lisp":
		r.cut("\n")
		r.Start(doc.Code, 0)
		r.inCode = true
	case "verbatim":
		r.Add(doc.Code, 0, string(r.cut("@end verbatim")))
	case "menu", "ignore", "direntry", "tex", "macro":
		r.cut("@end " + name)
	case "end":
		if string(r.cut("\n")) != " group" {
			r.End()
			r.inCode = false
		}
	case "item", "itemx":
		r.End()
	case "c", "comment", "node", "set", "include", "setfilename", "dircategory", "cindex", "findex", "vindex", "kindex",
		"pindex", "tindex", "table", "itemize", "enumerate", "multitable", "sp", "vskip", "need":
		r.cut("\n")
	case "anchor":
		r.argument('{', '}')
	case "dots":
		r.Text("…")
	default:
		r.Gap()
	}
}
