package man

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A terminal's cell, in roff's basic units.
const (
	charWidth  = 24
	lineHeight = 40
	inch       = 240
)

// expand fills in a line's strings (\*), registers (\n) and arguments (\$). Other escapes are kept.
func (p *parser) expand(line string) string {
	var out []byte
	done := 0 // how much of the line is in out
	for i := 0; i < len(line); {
		n := strings.IndexByte(line[i:], '\\')
		if i += n; n < 0 || i+1 == len(line) {
			break
		}
		kind, rest := line[i+1], line[i+2:]
		if kind != '*' && kind != 'n' && kind != '$' {
			i += 2
			continue
		}
		if kind == 'n' {
			rest = strings.TrimLeft(rest, "+-")
		}
		name, rest := escapeName(rest)
		if !p.enter() {
			return ""
		}
		value := p.expand(p.value(kind, p.expand(name)))
		p.leave()
		if len(out)+len(value) > maxLine {
			p.exceed("%d MB in one line", maxLine>>20)
		}
		p.spend(0, 1+len(name)+len(value))
		out = append(append(out, line[done:i]...), value...)
		i = len(line) - len(rest)
		done = i
	}
	if done == 0 {
		return line
	}
	return string(append(out, line[done:]...))
}

func (p *parser) value(kind byte, name string) string {
	switch kind {
	case 'n':
		return strconv.Itoa(p.register(name))
	case '*':
		name, _ = cutName(name)
		if value, ok := p.defined[name]; ok {
			return value
		}
		return standardString(name)
	}
	args := p.in.args
	switch n, err := strconv.Atoi(name); {
	case len(args) < 2:
	case name == "*":
		return strings.Join(args[1:], " ")
	case name == "@":
		return `"` + strings.Join(args[1:], `" "`) + `"`
	case err == nil && n >= 0 && n < len(args):
		return args[n]
	}
	return ""
}

// register answers as groff does on a terminal.
func (p *parser) register(name string) int {
	switch name {
	case ".g":
		return 1
	case ".H":
		return charWidth
	case ".V":
		return lineHeight
	case ".$":
		return max(len(p.in.args)-1, 0)
	}
	return p.registers[name]
}

// escapeName cuts a name in any of its three spellings: x, (xy or [xyz].
func escapeName(text string) (name, rest string) {
	switch {
	case strings.HasPrefix(text, "("):
		_, first := utf8.DecodeRuneInString(text[1:])
		_, second := utf8.DecodeRuneInString(text[1+first:])
		return text[1 : 1+first+second], text[1+first+second:]
	case strings.HasPrefix(text, "["):
		open := 0
		for i := range len(text) {
			switch text[i] {
			case '[':
				open++
			case ']':
				if open--; open == 0 {
					return text[1:i], text[i+1:]
				}
			}
		}
		return text[1:], ""
	}
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], text[size:]
}

// delimited cuts what lies between the first character and its next use, as in '3n'.
func delimited(text string) (inside, rest string) {
	if text == "" {
		return "", ""
	}
	open := 1
	for i := 1; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], `\w`) && i+2 < len(text) && text[i+2] == text[0]:
			open++
			i += 2
		case strings.HasPrefix(text[i:], `\(`):
			i += len(`(xy`)
		case text[i] == '\\':
			i++
		case text[i] == text[0]:
			if open--; open == 0 {
				return text[1:i], text[i+1:]
			}
		}
	}
	return text[1:], ""
}

// condition tests the start of an .if, and returns what follows it.
func (p *parser) condition(text string) (holds bool, body string) {
	text, negated := strings.CutPrefix(text, "!")
	if text == "" {
		return false, ""
	}
	switch kind := text[0]; {
	case strings.IndexByte("notev", kind) >= 0: // a terminal, an odd page, a typesetter, and so on
		holds, body = kind == 'n' || kind == 'o', text[1:]
	case kind == 'd' || kind == 'r':
		var name string
		name, body = cutName(text[1:])
		if _, holds = p.registers[name]; kind == 'd' {
			_, holds = p.defined[name]
		}
	case strings.IndexByte("cmFS", kind) >= 0: // whether a character, colour, font or style exists
		_, body, _ = strings.Cut(trimBlanks(text[1:]), " ")
		holds = true
	case strings.IndexByte(`0123456789(+-.\`, kind) >= 0:
		var value int
		value, body = number(text)
		holds = value > 0
	default:
		left, rest := delimited(text)
		var right string
		right, body = delimited(text[:1] + rest)
		holds = p.plain(left) == p.plain(right)
	}
	return holds != negated, body
}

// number evaluates the expression that begins a text. Roff has no precedence but brackets.
func number(text string) (value int, rest string) { return expression(text, 0) }

func expression(text string, depth int) (value int, rest string) {
	value, rest = operand(text, depth)
	for {
		if depth > 0 {
			rest = trimBlanks(rest)
		}
		if rest == "" || strings.IndexByte("+-*/%<>=&:", rest[0]) < 0 {
			return value, rest
		}
		operator := rest[:1]
		if len(rest) > 1 && (rest[1] == '=' || rest[1] == '?') {
			operator = rest[:2]
		}
		var right int
		right, rest = operand(rest[len(operator):], depth)
		value = apply(value, operator, right)
	}
}

func operand(text string, depth int) (value int, rest string) {
	if depth > 0 {
		text = trimBlanks(text)
	}
	sign := 1
	if strings.HasPrefix(text, "-") {
		sign = -1
	}
	var amount float64
	switch text = strings.TrimLeft(text, "+-|"); {
	case strings.HasPrefix(text, "(") && depth < maxNesting:
		value, rest = expression(text[1:], depth+1)
		amount, rest = float64(value), strings.TrimPrefix(rest, ")")
	case strings.HasPrefix(text, `\w`):
		text, rest = delimited(text[2:])
		amount = float64(charWidth * len(strings.ReplaceAll(text, `\&`, "")))
	default:
		rest = strings.TrimLeft(text, "0123456789.")
		amount, _ = strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	}
	if rest != "" && unit(rest[0]) > 0 {
		amount, rest = amount*unit(rest[0]), rest[1:]
	}
	return sign * int(amount), rest
}

func unit(letter byte) float64 {
	switch letter {
	case 'u':
		return 1
	case 'n', 'm':
		return charWidth
	case 'v', 'P':
		return lineHeight
	case 'i':
		return inch
	case 'c':
		return inch / 2.54
	case 'p':
		return inch / 72.0
	}
	return 0
}

func apply(left int, operator string, right int) int {
	holds := false
	switch operator {
	case "+":
		return left + right
	case "-":
		return left - right
	case "*":
		return left * right
	case "/":
		return left / max(right, 1)
	case "%":
		return left % max(right, 1)
	case "<?":
		return min(left, right)
	case ">?":
		return max(left, right)
	case "<":
		holds = left < right
	case ">":
		holds = left > right
	case "<=":
		holds = left <= right
	case ">=":
		holds = left >= right
	case "=", "==":
		holds = left == right
	case "&":
		holds = left > 0 && right > 0
	case ":":
		holds = left > 0 || right > 0
	}
	if holds {
		return 1
	}
	return 0
}
