package export

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escape keeps text from being read as Markdown. People and programs also read the result as it
// is, so signs that can do no harm, as in snake_case, a[0] and a < b, are left alone.
func escape(text string, inBrackets bool) string {
	var out strings.Builder
	// Spaces at the ends may be moved out of a style, so they shield nothing.
	start, end := len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace)), len(strings.TrimRightFunc(text, unicode.IsSpace))
	for i := range len(text) {
		if start <= i && i < end && needsEscape(text[start:i], text[i], text[i+1:end], inBrackets) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// needsEscape assumes the worst of whatever comes before and after the text.
func needsEscape(before string, c byte, after string, inBrackets bool) bool {
	switch c {
	case '`':
		return true
	case '\\':
		return !isAlphanumeric(firstRune(after))
	case '*', '~':
		return lastRune(before) != ' ' || firstRune(after) != ' '
	case '_':
		return !isAlphanumeric(lastRune(before)) || !isAlphanumeric(firstRune(after))
	case '[': // it could begin a link's definition or, to some readers, a wikilink or a footnote
		return inBrackets || before == "" && !closesPlainly(after) || firstRune(after) == '[' || firstRune(after) == '^'
	case ']':
		return inBrackets || endsLabel(after)
	case '<':
		return !strings.HasPrefix(strings.TrimPrefix(after, "="), " ")
	case '&':
		return isEntity(after)
	}
	return false
}

// endsLabel reports whether the text after a closing bracket would make a link, or define one.
func endsLabel(after string) bool { return firstRune(after) == '(' || firstRune(after) == ':' }

// closesPlainly reports whether the text after an opening bracket closes it, and makes no link.
func closesPlainly(after string) bool {
	_, rest, closed := strings.Cut(after, "]")
	return closed && !endsLabel(rest)
}

// isEntity reports whether the text after an ampersand could name a character.
func isEntity(after string) bool {
	return strings.HasPrefix(strings.TrimLeftFunc(strings.TrimPrefix(after, "#"), isAlphanumeric), ";")
}

// escapeStart keeps a line of escaped text from beginning a block of another kind.
func escapeStart(line string) string {
	word, _, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
	switch afterDigits := strings.TrimLeft(word, "0123456789"); {
	case line == "":
	case afterDigits != word && (afterDigits == "." || afterDigits == ")"):
		digits := len(word) - 1
		return line[:digits] + `\` + line[digits:]
	case line[0] == '>', word == "-", word == "+", word == "*", strings.Trim(word, "#") == "",
		strings.Trim(line, "-=:| \t") == "": // a rule, or what underlines a heading or a table's first row
		return `\` + line
	}
	return line
}

// escapeAddress makes a URL fit between a link's parentheses. It escapes as URLs do, so that the
// address still works when it is copied from the Markdown.
func escapeAddress(url string) string {
	keepParentheses := isBalanced(url)
	var out strings.Builder
	for i := range len(url) {
		switch c := url[i]; {
		case c <= ' ' || c > '~' || strings.IndexByte("<>\\`|\"", c) >= 0 || (c == '(' || c == ')') && !keepParentheses:
			fmt.Fprintf(&out, "%%%02X", c)
		case c == '&' && isEntity(url[i+1:]):
			out.WriteString("&amp;")
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// isBalanced reports whether parentheses come in pairs, none inside another.
func isBalanced(text string) bool {
	open := false
	for _, r := range text {
		if r == '(' || r == ')' {
			if open == (r == '(') {
				return false
			}
			open = !open
		}
	}
	return !open
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
