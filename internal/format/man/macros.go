package man

import (
	"strings"
	"time"

	"websearch/internal/doc"
)

// A page's title is its first level of heading.
const (
	sectionLevel    = 2
	subsectionLevel = 3
)

// isExtension reports whether a macro is one that pages define only for the sake of older
// formatters. Ours says more about the text.
func isExtension(name string) bool {
	switch name {
	case "EX", "EE", "UR", "UE", "MT", "ME", "TQ", "SY", "YS", "MR", "URL", "MTO", "TS", "TE":
		return true
	}
	return false
}

// manMacro runs one of the man macros. Any other is ignored, as it is by roff.
func (p *parser) manMacro(name string, args []string) {
	switch name {
	case "TH":
		p.setTitle(args)
		p.setDate(argument(args, 2))
	case "ND", "DA": // of a paper
		p.setDate(strings.Join(args, " "))
	case "SH":
		p.beginSection(sectionLevel, args)
	case "SS":
		p.beginSection(subsectionLevel, args)
	case "PP", "P", "LP", "HP", "YS":
		p.beginParagraph()
	case "TP", "TQ":
		p.flush()
		p.font = 0
		p.afterLine = p.endTag
	case "IP":
		if p.font = 0; p.plain(argument(args, 0)) == "" {
			p.space()
			break
		}
		p.flush()
		p.write(args[0])
		p.endTag()
	case "RS":
		p.moveIn()
	case "RE":
		p.moveOut()
		if level, _ := number(argument(args, 0)); level > 0 && level <= p.indent {
			p.indent = level
			p.moveOut()
		}
	case "EX", "EE":
		p.setFill(name == "EE")
	case "B", "SB":
		p.fontLine(bold, args)
	case "I":
		p.fontLine(italic, args)
	case "SM":
		p.fontLine(p.font, args)
	case "BI", "BR", "IB", "IR", "RB", "RI":
		for i, arg := range args {
			p.writeIn(fontNamed(name[i%2:i%2+1]), arg)
		}
		p.endLine()
	case "MR":
		p.writeIn(italic, argument(args, 0))
		p.textLine("(" + argument(args, 1) + ")" + argument(args, 2))
	case "SY":
		p.beginParagraph()
		p.fontLine(bold, args)
	case "OP":
		p.textLine(`[\fB` + argument(args, 0) + strings.TrimSuffix(`\fI `+argument(args, 1), " ") + `\fR]`)
	case "UR", "MT":
		p.beginLink(scheme(name) + p.plain(argument(args, 0)))
	case "UE", "ME":
		p.endLink()
		p.write(strings.Join(args, " "))
		p.endLine()
	case "URL", "MTO":
		p.beginLink(scheme(name) + p.plain(argument(args, 0)))
		p.write(argument(args, 1))
		p.endLink()
		p.write(argument(args, 2))
		p.endLine()
	}
}

func argument(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func scheme(macro string) string {
	if strings.HasPrefix(macro, "MT") {
		return "mailto:"
	}
	return ""
}

func (p *parser) setTitle(args []string) {
	if p.name == "" {
		p.name, p.section = p.plain(argument(args, 0)), p.plain(argument(args, 1))
	}
}

// setDate also reads the "$Mdocdate: March 4 2024 $" that version control keeps up to date.
func (p *parser) setDate(text string) {
	if !p.date.IsZero() {
		return
	}
	text = strings.TrimPrefix(strings.Trim(p.plain(text), "$"), "Mdocdate:")
	if date, err := time.Parse("01/02/2006", text); err == nil { // DocBook's style sheets put the month first
		text = date.Format(time.DateOnly)
	}
	p.date = doc.FirstDate(text)
}

func (p *parser) beginSection(level int, args []string) {
	p.endSection()
	p.afterLine = func() { p.heading(level) }
	if len(args) > 0 {
		p.write(strings.Join(args, " "))
		p.endLine()
	}
}

func (p *parser) beginParagraph() {
	p.font, p.afterLine = 0, nil
	if last := len(p.lists) - 1; last >= 0 && !p.lists[last].ended && p.lists[last].rank >= p.tagRank() {
		p.endLists(p.tagRank())
	} else {
		p.space()
	}
}

func (p *parser) endTag() {
	p.item(p.tagRank())
	p.font = 0
}

// fontLine sets its arguments in a font or, if there are none, the next line.
func (p *parser) fontLine(f font, args []string) {
	if len(args) > 0 {
		p.writeIn(f, strings.Join(args, " "))
		p.endLine()
		return
	}
	p.setFont(f)
	if p.afterLine == nil { // a tag or a heading restores the font itself
		p.afterLine = func() {
			p.setFont(0)
			p.endLine()
		}
	}
}
