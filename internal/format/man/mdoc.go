package man

import (
	"slices"
	"strconv"
	"strings"

	"websearch/internal/doc"
)

type mdocState struct {
	inUse      bool
	name       string // of the first .Nm
	inSynopsis bool
	lists      []mdocList
	noSpace    bool // before the next word
	spacingOff bool
	extended   bool // an item's tag runs on to .Xc
	parameters int  // inside .Fo, one more than it has had so far
}

type mdocList struct {
	kind  string // such as "-tag"
	items int
	outer []list // those around a table, which its cells must not close
}

// mdocMacro runs a macro that begins a line.
func (p *parser) mdocMacro(name string, args []string) {
	m := &p.mdoc
	m.inUse = true
	switch name {
	case "Dt":
		p.setTitle(args)
	case "Sh", "Ss":
		for len(m.lists) > 0 {
			p.endMdocList()
		}
		p.endSection()
		m.extended, m.spacingOff = false, false
		p.phrase(args)
		if name == "Ss" {
			p.heading(subsectionLevel)
			break
		}
		m.inSynopsis = argument(args, 0) == "SYNOPSIS"
		p.heading(sectionLevel)
	case "Pp", "Lp", "Rs", "Re":
		p.space()
	case "Nd":
		p.put("— ")
		p.phraseLine(args)
	case "Bd":
		p.flush()
		p.setFill(!slices.Contains(args, "-literal") && !slices.Contains(args, "-unfilled"))
	case "Ed":
		p.flush()
		p.setFill(true)
	case "D1", "Dl":
		noFill := p.noFill
		p.flush()
		p.noFill = name == "Dl"
		p.phrase(args)
		p.flush()
		p.noFill = noFill
	case "Bl":
		p.beginMdocList(args)
	case "It":
		p.mdocItem(args)
	case "El":
		p.endMdocList()
	case "Bf":
		p.setFont(fontOfBlock(argument(args, 0)))
	case "Ef":
		p.setFont(0)
	case "Sm":
		m.spacingOff = argument(args, 0) == "off" || len(args) == 0 && !m.spacingOff
		p.separate()
	case "Ex":
		p.textLine(`The \fB` + m.subject(args) + `\fR utility exits 0 on success, and >0 if an error occurs.`)
	case "Rv":
		p.textLine(`The \fB` + m.subject(args) + `\fR() function returns 0 if successful; otherwise it returns -1 and sets \fIerrno\fR to indicate the error.`)
	case "Lb":
		p.textLine("library " + argument(args, 0) + " (-l" + strings.TrimPrefix(argument(args, 0), "lib") + ")")
	case "Fd", "Cd":
		p.phraseLine(args)
		p.lineBreak()
	default:
		if strings.HasPrefix(name, "%") { // a part of a reference
			p.phraseLine(append(args, ","))
		} else if isCallable(name) {
			p.beginSynopsisLine(name)
			p.phraseLine(append([]string{name}, args...))
		}
	}
}

// beginSynopsisLine sets each command or declaration of a synopsis apart.
func (p *parser) beginSynopsisLine(macro string) {
	switch {
	case !p.mdoc.inSynopsis:
	case macro == "Ft":
		p.flush()
	case macro == "Nm" || macro == "In" || macro == "Vt":
		p.lineBreak()
	}
}

func (m *mdocState) subject(args []string) string {
	if len(args) > 1 { // after -std
		return strings.Join(args[1:], ", ")
	}
	return m.name
}

func fontOfBlock(option string) font {
	switch option {
	case "-emphasis", "Em":
		return italic
	case "-symbolic", "Sy":
		return bold
	}
	return fixed
}

func (p *parser) phraseLine(args []string) {
	p.phrase(args)
	if m := &p.mdoc; !m.spacingOff && !m.noSpace && m.parameters == 0 && !m.extended {
		p.endLine()
	}
}

func (p *parser) beginMdocList(args []string) {
	p.flush()
	p.closeEnded()
	l := mdocList{kind: "-tag"}
	for _, arg := range args {
		switch arg {
		case "-bullet", "-dash", "-hyphen", "-item", "-enum", "-column":
			l.kind = arg
		}
	}
	if l.kind == "-column" {
		p.out.Open(doc.Container{Shape: doc.Table})
		l.outer, p.lists = p.lists, nil
	}
	p.indent++
	p.mdoc.lists = append(p.mdoc.lists, l)
}

func (p *parser) endMdocList() {
	last := len(p.mdoc.lists) - 1
	if last < 0 {
		return
	}
	p.moveOut()
	p.closeEnded()
	if l := p.mdoc.lists[last]; l.kind == "-column" {
		p.closeRow(l)
		p.out.Close()
		p.lists = l.outer
	}
	p.mdoc.lists = p.mdoc.lists[:last]
}

func (p *parser) closeRow(l mdocList) {
	if l.items > 0 {
		p.out.Close()
		p.out.Close()
	}
}

func (p *parser) mdocItem(args []string) {
	m := &p.mdoc
	if p.flush(); len(m.lists) == 0 {
		p.phraseLine(args)
		return
	}
	l := &m.lists[len(m.lists)-1]
	switch l.kind {
	case "-column":
		p.closeRow(*l)
		p.out.Open(doc.Container{Shape: doc.Row})
		p.out.Open(doc.Container{Shape: doc.Cell})
		p.phraseLine(tabsAsCells(args))
	case "-tag":
		p.afterLine = p.endTag
		p.phrase(args)
		if !m.extended {
			p.endLine()
		}
	case "-enum":
		p.put(strconv.Itoa(l.items+1) + ".")
		p.endTag()
	default:
		p.put("•")
		p.endTag()
		p.phraseLine(args)
	}
	l.items++
}

func tabsAsCells(args []string) []string {
	var words []string
	for _, arg := range args {
		for i, word := range strings.Split(arg, "\t") {
			if i > 0 {
				words = append(words, "Ta")
			}
			words = append(words, word)
		}
	}
	return words
}

func (p *parser) nextCell() {
	if lists := p.mdoc.lists; len(lists) > 0 && lists[len(lists)-1].kind == "-column" {
		p.flush()
		p.out.Close()
		p.out.Open(doc.Container{Shape: doc.Cell})
	}
}
