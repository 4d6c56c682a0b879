package man

import (
	"strings"
	"unicode/utf8"
)

// An input is the page, or a macro that is running.
type input struct {
	rest string
	args []string // the macro's name, and then its arguments
}

func (p *parser) run(text string, args []string) {
	if !p.enter() {
		return
	}
	defer p.leave()
	outer := p.in
	p.in = &input{text, args}
	for p.more() {
		p.line(p.expand(p.next()))
	}
	p.in = outer
}

func (p *parser) more() bool { return p.in.rest != "" && p.err == nil }

// next returns the next line without its comment, joined to those that continue it.
func (p *parser) next() string {
	var joined []byte
	for {
		var line string
		line, p.in.rest, _ = strings.Cut(p.in.rest, "\n")
		if len(joined)+len(line) > maxLine {
			p.exceed("%d MB in one line", maxLine>>20)
		}
		if !p.spend(1, len(line)) {
			return ""
		}
		line, continues := cutComment(strings.TrimSuffix(line, "\r"))
		if !continues && joined == nil {
			return line
		}
		if joined = append(joined, line...); !continues || !p.more() {
			return string(joined)
		}
	}
}

func cutComment(line string) (text string, continues bool) {
	for i := 0; i < len(line); i += 2 {
		n := strings.IndexByte(line[i:], '\\')
		if n < 0 {
			break
		}
		if i += n; i+1 == len(line) || line[i+1] == '#' {
			return line[:i], true
		} else if line[i+1] == '"' {
			return line[:i], false
		}
	}
	return line, false
}

// control splits a line that begins with a request or a macro.
func control(line string) (name, rest string, ok bool) {
	if line == "" || line[0] != '.' && line[0] != '\'' {
		return "", "", false
	}
	name, rest = cutName(line[1:])
	return name, rest, true
}

func cutName(text string) (name, rest string) {
	text = trimBlanks(text)
	for i := range len(text) {
		if c := text[i]; c == ' ' || c == '\t' || c == '\\' {
			return text[:i], trimBlanks(text[i:])
		}
	}
	return text, ""
}

func trimBlanks(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// line acts on one expanded line.
func (p *parser) line(line string) {
	name, rest, ok := control(line)
	if !ok {
		p.textLine(line)
		return
	}
	if body, ok := p.defined[name]; ok && !isExtension(name) {
		p.run(body, append([]string{name}, arguments(copied(rest))...))
		return
	}
	if p.request(name, rest) {
		return
	}
	args := arguments(rest)
	if name == "Dd" {
		p.setDate(strings.Join(args, " "))
	}
	if p.mdoc.inUse || name == "Dd" || name == "Dt" {
		p.mdocMacro(name, args)
	} else {
		p.manMacro(name, args)
	}
}

// request runs one of roff's own commands, and reports whether the name was one.
func (p *parser) request(name, rest string) bool {
	first, second := cutName(rest)
	switch name {
	case "de", "de1":
		p.defined[first] = p.body(second)
	case "am", "am1":
		p.extend(first, p.body(second))
	case "ig":
		p.body(first)
	case "ds", "ds1":
		p.defined[first] = copied(strings.TrimPrefix(second, `"`))
	case "as", "as1":
		p.extend(first, copied(strings.TrimPrefix(second, `"`)))
	case "als":
		if body, ok := p.defined[strings.TrimSpace(second)]; ok {
			p.defined[first] = body
		}
	case "rm":
		for name := range strings.FieldsSeq(rest) {
			delete(p.defined, name)
		}
	case "nr":
		value, _ := number(second)
		if strings.HasPrefix(second, "+") || strings.HasPrefix(second, "-") {
			value += p.registers[first]
		}
		p.registers[first] = value
	case "rr":
		delete(p.registers, first)
	case "if", "ie":
		holds, body := p.condition(rest)
		if name == "ie" {
			p.elses = append(p.elses, !holds)
		}
		p.branch(holds, body)
	case "el":
		holds := false
		if last := len(p.elses) - 1; last >= 0 {
			holds, p.elses = p.elses[last], p.elses[:last]
		}
		p.branch(holds, rest)
	case "while": // pages loop only to draw
		p.branch(false, rest)
	case "do":
		p.branch(true, "."+rest)
	case "nop":
		p.branch(true, rest)
	case "shift":
		if args := p.in.args; len(args) > 1 {
			count, _ := number(rest)
			count = min(max(count, 1), len(args)-1)
			args[count] = args[0]
			p.in.args = args[count:]
		}
	case "return":
		if p.in.args != nil {
			p.in.rest = ""
		}
	case "so":
		p.include = p.plain(rest)
	case "tr":
		p.setTranslation(rest)
	case "br", "ti", "in":
		p.lineBreak()
	case "sp":
		p.space()
	case "nf":
		p.setFill(false)
	case "fi":
		p.setFill(true)
	case "ft":
		p.selectFont(first)
	case "TS":
		p.table()
	default:
		return false
	}
	return true
}

// body reads the lines of a definition, up to ".." or the given macro.
func (p *parser) body(end string) string {
	if end, _ = cutName(end); end == "" {
		end = "."
	}
	var body strings.Builder
	for p.more() {
		line := p.next()
		if name, _, _ := control(line); name == end {
			break
		}
		body.WriteString(copied(p.expand(line)))
		body.WriteByte('\n')
	}
	return body.String()
}

// extend adds to a definition of the page's own. What is added to a standard macro is only layout.
func (p *parser) extend(name, more string) {
	if body, ok := p.defined[name]; ok && p.spend(0, len(body)+len(more)) {
		p.defined[name] = body + more
	}
}

// copied returns text as roff stores it, with one level of escaping removed.
func copied(text string) string { return strings.ReplaceAll(text, `\\`, `\`) }

// branch runs or skips the body of a conditional, which goes on to later lines inside \{ and \}.
func (p *parser) branch(taken bool, body string) {
	if !taken {
		for open := braces(body); open > 0 && p.more(); {
			open += braces(p.next())
		}
		return
	}
	body = trimBlanks(strings.TrimPrefix(trimBlanks(body), `\{`))
	if body != "" && p.enter() {
		p.line(body)
		p.leave()
	}
}

func braces(line string) int { return strings.Count(line, `\{`) - strings.Count(line, `\}`) }

func (p *parser) setTranslation(pairs string) {
	table := p.translate
	if table == nil {
		table = map[rune]rune{}
	}
	p.translate = nil
	for pairs = p.plain(pairs); pairs != ""; {
		from, size := utf8.DecodeRuneInString(pairs)
		to, toSize := utf8.DecodeRuneInString(pairs[size:])
		if toSize == 0 {
			to = ' '
		}
		table[from], pairs = to, pairs[size+toSize:]
	}
	p.translate = table
}

// arguments splits at spaces, except inside double quotes, where two of those stand for one.
func arguments(text string) []string {
	var args []string
	for text = trimBlanks(text); text != ""; text = trimBlanks(text) {
		end := 0
		if text[0] != '"' {
			for ; end < len(text) && text[end] != ' '; end++ {
				if text[end] == '\\' && end+1 < len(text) {
					end++
				}
			}
			args, text = append(args, text[:end]), text[end:]
			continue
		}
		for end = 1; end < len(text); end++ {
			if strings.HasPrefix(text[end:], `""`) {
				end++
			} else if text[end] == '"' {
				break
			}
		}
		args = append(args, strings.ReplaceAll(text[1:end], `""`, `"`))
		text = text[min(end+1, len(text)):]
	}
	return args
}
