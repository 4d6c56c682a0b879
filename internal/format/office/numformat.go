package office

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// longestFormat is Excel's own limit.
const longestFormat = 255

// A numberFormat is a parsed code such as `#,##0.00 "kg";(0)`. Its sections are for positive
// numbers, negative ones and zero. With none, it is General.
type numberFormat []section

type section struct {
	tokens    []token
	condition string // such as ">=100"
	isDate    bool
	locale    locale
}

// A token is a code, such as "0", "." or "yyyy", or else text.
type token struct{ code, text string }

// builtInFormat returns a format that files give only by its number. The short date follows the
// settings of the user's computer, so it is written in the order that nobody misreads.
func builtInFormat(id int) string {
	formats := [...]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "#,##0", 6: "#,##0", 7: "#,##0.00", 8: "#,##0.00",
		9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
		14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
		18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
		32: "h:mm", 33: "h:mm:ss",
		37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: "#,##0;(#,##0)", 42: "#,##0;(#,##0)", 43: "#,##0.00;(#,##0.00)", 44: "#,##0.00;(#,##0.00)",
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
	}
	switch {
	case id < len(formats) && formats[id] != "":
		return formats[id]
	case id >= 27 && id <= 36 || id >= 50 && id <= 58: // the dates of Chinese, Japanese and Korean
		return "yyyy-mm-dd"
	}
	return ""
}

func parseFormat(code string) numberFormat {
	if code == "" || len(code) > longestFormat {
		return nil
	}
	format := numberFormat{{}}
	for code != "" {
		if code[0] == ';' {
			format, code = append(format, section{}), code[1:]
		} else {
			code = format[len(format)-1].parseToken(code)
		}
	}
	for i := range format {
		format[i].settleCalendarCodes()
	}
	return format
}

// settleCalendarCodes tells the "g" of an era from that of `0 kg`, where it is only a letter.
func (s *section) settleCalendarCodes() {
	isNumber := !s.isDate && (countPlaces(s.tokens) > 0 || indexOf(s.tokens, "general") < len(s.tokens))
	for i, t := range s.tokens {
		switch {
		case t.code == "" || t.text == "":
		case isNumber || t.code[0] == 'a' && len(t.code) < len("aaa"):
			s.tokens[i].code = ""
		default:
			s.tokens[i].text, s.isDate = "", true
			if t.code[0] == 'g' && s.locale == 0 {
				s.locale = japanese
			}
		}
	}
}

// parseToken reads one token, and returns the rest of the code.
func (s *section) parseToken(code string) string {
	for _, word := range [...]string{"general", "am/pm", "a/p", "e+", "e-"} {
		if len(code) >= len(word) && strings.EqualFold(code[:len(word)], word) {
			s.tokens = append(s.tokens, token{code: word})
			return code[len(word):]
		}
	}
	for _, word := range [...]string{"Standard", "G/標準", "G/通用格式", "G/표준"} { // General, as some programs translate it
		if rest, ok := strings.CutPrefix(code, word); ok {
			s.tokens = append(s.tokens, token{code: "general"})
			return rest
		}
	}
	_, size := utf8.DecodeRuneInString(code)
	first, rest := code[:size], code[size:]
	_, size = utf8.DecodeRuneInString(rest)
	var t token
	switch lower := strings.ToLower(first); lower {
	case `"`:
		t.text, rest, _ = strings.Cut(rest, `"`)
	case `\`:
		t.text, rest = rest[:size], rest[size:]
	case "_", "*": // room for a character, or a row of it
		t.text, rest = " ", rest[size:]
	case "[":
		var inside string
		inside, rest, _ = strings.Cut(rest, "]")
		t = s.parseBrackets(inside)
	case "y", "m", "d", "h", "s":
		rest = strings.TrimLeft(rest, lower+strings.ToUpper(lower))
		t.code, s.isDate = strings.Repeat(lower, len(code)-len(rest)), true
	case "g", "e", "b", "a":
		rest = strings.TrimLeft(rest, lower+strings.ToUpper(lower))
		t.text = code[:len(code)-len(rest)]
		t.code = strings.ToLower(t.text)
	case "0", "#", "?", ".", ",", "%", "/":
		t.code = first
	case "@":
		t.code = "general"
	default:
		t.text = first
	}
	s.tokens = append(s.tokens, t)
	return rest
}

// parseBrackets reads a currency, a locale, a condition or a unit of elapsed time. Colours are dropped.
func (s *section) parseBrackets(inside string) token {
	switch lower := strings.ToLower(inside); {
	case inside == "":
	case inside[0] == '$':
		symbol, place, _ := strings.Cut(inside[1:], "-")
		number, _ := strconv.ParseUint(place, 16, 32) // its higher digits name a calendar and numerals
		s.locale = locale(number & math.MaxUint16)
		if strings.HasPrefix(place, "ja") {
			s.locale = japanese
		}
		return token{text: symbol}
	case strings.ContainsAny(inside[:1], "<>="):
		s.condition = inside
	case strings.Trim(lower, "hms") == "":
		s.isDate = true
		return token{code: "[" + lower[:1] + "]"}
	}
	return token{}
}

func (f numberFormat) show(value float64, from1904 bool) string {
	if len(f) == 0 || math.IsInf(value, 0) || math.IsNaN(value) {
		return general(value)
	}
	s, sign := f[0], ""
	if value < 0 {
		sign = "-"
	}
	switch {
	case s.condition != "":
		for i := 1; i < len(f) && !s.takes(value); i++ {
			s = f[i]
		}
	case value < 0 && len(f) > 1 && !s.isDate:
		s, sign = f[1], ""
	case value == 0 && len(f) > 2:
		s = f[2]
	}
	if s.isDate {
		return s.date(value, from1904)
	}
	return sign + strings.TrimSpace(s.number(math.Abs(value)))
}

func (s section) takes(value float64) bool {
	number := strings.TrimLeft(s.condition, "<>=")
	bound, err := strconv.ParseFloat(number, 64)
	relation := "="
	if value < bound {
		relation = "<"
	} else if value > bound {
		relation = ">"
	}
	return err != nil || strings.Contains(s.condition, relation)
}

// general shows the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is 0.3.
func general(value float64) string {
	const digits, smallest, largest = 15, 1e-9, 1e15
	text := strconv.FormatFloat(value, 'G', digits, 64)
	if size := math.Abs(value); size >= smallest && size < largest && strings.Contains(text, "E") {
		value, _ = strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return text
}
