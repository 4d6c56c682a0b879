package man

import (
	"slices"
	"strings"
	"sync"
)

// The mdoc macros that may stand anywhere in a line, each with what it needs.
const (
	fontMacros = `Ad I An R Ar I Cm B Dv C Em I Er C Ev C Fa I Fl B Ft I Ic B Li C Ms B Nm B No R Pa I Sy B Tn R Va I Vt I`
	// Enclosures have their marks on both sides of a "…".
	lineEnclosures  = `Aq ⟨…⟩ Bq […] Brq {…} Dq “…” Op […] Pq (…) Ql ‘…’ Qq "…" Sq ‘…’`
	blockEnclosures = `Ao ⟨… Ac …⟩ Bo [… Bc …] Bro {… Brc …} Do “… Dc …” Oo [… Oc …] Po (… Pc …) Qo "… Qc …" So ‘… Sc …’`
	systemMacros    = `At AT&T\~UNIX Bsx BSD/OS Bx BSD Dx DragonFly Fx FreeBSD Nx NetBSD Ox OpenBSD Ux UNIX`
	otherMacros     = `Ap Ec Eo Fc Fn Fo In Lk Mt Ns Pf St Sx Ta Xc Xo Xr`
)

type phraseTables struct {
	fonts, enclosures, blocks, systems map[string]string
	others                             []string
}

var phrases = sync.OnceValue(func() phraseTables {
	return phraseTables{pairs(fontMacros), pairs(lineEnclosures), pairs(blockEnclosures), pairs(systemMacros), strings.Fields(otherMacros)}
})

func isCallable(word string) bool {
	if len(word) < 2 || len(word) > len("Brq") || word[0] < 'A' || word[0] > 'Z' {
		return false
	}
	t := phrases()
	return t.fonts[word] != "" || t.enclosures[word] != "" || t.blocks[word] != "" || t.systems[word] != "" ||
		slices.Contains(t.others, word)
}

func isClosing(word string) bool { return len(word) == 1 && strings.ContainsAny(word, ".,:;)]?!") }

func isOpening(word string) bool { return word == "(" || word == "[" }

func isPunctuation(word string) bool { return isClosing(word) || isOpening(word) || word == "|" }

// word writes one word of a phrase, after a space if it needs one.
func (p *parser) word(f font, text string) {
	if m := &p.mdoc; !m.noSpace && !m.spacingOff && !isClosing(text) {
		p.separate()
	}
	if isPunctuation(text) {
		f = p.font
	}
	p.spend(1, 0)
	p.writeIn(f, text)
	p.mdoc.noSpace = isOpening(text)
}

// attach writes text directly after the last word.
func (p *parser) attach(f font, text string) {
	p.mdoc.noSpace = true
	p.word(f, text)
}

// phrase writes words, any of which may be a macro that takes the words after it.
func (p *parser) phrase(words []string) {
	if !p.enter() {
		return
	}
	defer p.leave()
	for len(words) > 0 && p.spend(1, 0) {
		name := words[0]
		if words = words[1:]; !isCallable(name) {
			p.word(p.font, name)
			continue
		}
		if marks := phrases().enclosures[name]; marks != "" {
			words = p.enclose(marks, words)
			continue
		}
		end := slices.IndexFunc(words, isCallable)
		if end < 0 {
			end = len(words)
		}
		for _, word := range p.inline(name, words[:end], end < len(words)) {
			p.word(p.font, word)
		}
		words = words[end:]
	}
}

// enclose puts marks around the rest of a line or cell, without its last punctuation, which it returns.
func (p *parser) enclose(marks string, words []string) []string {
	end := slices.Index(words, "Ta")
	if end < 0 {
		end = len(words)
	}
	for end > 0 && isClosing(words[end-1]) {
		end--
	}
	left, right, _ := strings.Cut(marks, "…")
	p.word(p.font, left)
	p.mdoc.noSpace = true
	p.phrase(words[:end])
	p.attach(p.font, right)
	return words[end:]
}

// inline runs a macro on the words up to the next one, and returns those that it has no use for.
func (p *parser) inline(name string, words []string, macroFollows bool) []string {
	m, t := &p.mdoc, phrases()
	for len(words) > 1 && isOpening(words[0]) && name != "Pf" && name != "Ns" && t.blocks[name] == "" {
		p.word(p.font, words[0])
		words = words[1:]
	}
	if t.fonts[name] != "" {
		p.styled(name, words, macroFollows)
		return nil
	}
	count := slices.IndexFunc(words, isPunctuation)
	if count < 0 {
		count = len(words)
	}
	args, first := words[:count], argument(words[:count], 0)
	switch name {
	case "Xr":
		if p.word(bold, first); count > 1 {
			p.attach(p.font, "("+args[1]+")")
		}
		return words[min(count, 2):]
	case "Fn", "Fo":
		p.word(bold, first)
		p.attach(p.font, "(")
		m.parameters = 1
		if p.styled("Fa", args[min(count, 1):], false); name == "Fn" {
			p.endFunction()
		}
	case "Fc":
		p.endFunction()
		return words
	case "In":
		if m.inSynopsis {
			p.word(bold, "#include")
		}
		p.word(bold, "<"+strings.Join(args, " ")+">")
	case "Lk", "Mt":
		p.separate()
		p.beginLink(scheme(strings.ToUpper(name)) + p.plain(first))
		p.write(strings.Join(args[min(count, 1):], " "))
		p.endLink()
		m.noSpace = false
	case "Sx":
		heading := strings.Join(args, " ")
		p.word(p.font, "")
		p.beginLink("#" + anchorOf(p.plain(heading)))
		p.write(heading)
		p.endLink()
	case "St":
		p.word(p.font, standard(first))
		return words[min(count, 1):]
	case "Bx":
		p.word(p.font, first+"BSD")
		return words[min(count, 1):]
	case "Pf":
		p.word(p.font, argument(words, 0))
		m.noSpace = true
		return words[min(len(words), 1):]
	default:
		p.mark(name)
		return words
	}
	return words[count:]
}

// mark runs a macro that takes no words.
func (p *parser) mark(name string) {
	m, t := &p.mdoc, phrases()
	switch left, right, _ := strings.Cut(t.blocks[name], "…"); {
	case left != "":
		p.word(p.font, left)
		m.noSpace = true
	case right != "":
		p.attach(p.font, right)
	case t.systems[name] != "":
		p.word(p.font, t.systems[name])
	case name == "Ap":
		p.attach(p.font, "'")
		m.noSpace = true
	case name == "Ns":
		m.noSpace = true
	case name == "Ta":
		p.nextCell()
	case name == "Xo" || name == "Xc":
		if m.extended = name == "Xo"; !m.extended && p.afterLine != nil {
			p.endLine()
		}
	}
}

// styled writes words in the font of a macro.
func (p *parser) styled(name string, words []string, macroFollows bool) {
	m, f := &p.mdoc, fontNamed(phrases().fonts[name])
	if len(words) == 0 || isPunctuation(words[0]) {
		switch name {
		case "Nm":
			p.word(f, m.name)
		case "Ar":
			p.word(f, "file ...")
		case "Fl":
			p.word(f, "-")
			m.noSpace = macroFollows && len(words) == 0
		}
	} else if name == "Nm" && m.name == "" {
		m.name = words[0]
	}
	for _, word := range words {
		switch {
		case isPunctuation(word):
		case name == "An" && (word == "-split" || word == "-nosplit"):
			continue
		case name == "Fl":
			word = "-" + word
		case name == "Fa" && m.parameters > 0:
			if m.parameters++; m.parameters > 2 {
				p.word(p.font, ",")
			}
		}
		p.word(f, word)
	}
}

func (p *parser) endFunction() {
	p.mdoc.parameters = 0
	if p.word(p.font, ")"); p.mdoc.inSynopsis {
		p.word(p.font, ";")
		p.lineBreak()
	}
}

// standard spells out the key of a standard, such as -p1003.1-2008.
func standard(key string) string {
	key = strings.TrimPrefix(key, "-")
	if version, ok := strings.CutPrefix(key, "p1003"); ok {
		return "IEEE Std 1003" + version + " (“POSIX”)"
	}
	if version, ok := strings.CutPrefix(key, "isoC"); ok {
		return "ISO C" + strings.TrimPrefix(version, "-")
	}
	if strings.HasPrefix(key, "ansiC") {
		return "ANSI C89"
	}
	return strings.ToUpper(key)
}
