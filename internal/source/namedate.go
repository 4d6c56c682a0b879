package source

import (
	"slices"
	"strings"
	"time"
)

// earliestYear keeps most serial numbers from passing for dates.
const earliestYear = 1900

// A token is a run of digits or of ASCII letters in a name.
type token struct {
	gap  string // what stands between it and the token before
	text string
}

// dateInName returns the first date in a file's name, or the zero time. It takes 2025-03-14, 20250314,
// 20250314_101500, 14.03.2025, 14 March 2025, Mar 14th, 2025, 2025-03 and March 2025.
func dateInName(name string) time.Time {
	if !strings.Contains(name, "20") && !strings.Contains(name, "19") {
		return time.Time{}
	}
	const lookahead = 4
	var buffer [24]token
	tokens := appendTokens(buffer[:0], name)
	count := len(tokens)
	tokens = append(tokens, make([]token, lookahead)...)
	for i := range count {
		if date := dateAt(tokens[i:]); !date.IsZero() {
			return date
		}
	}
	return time.Time{}
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// appendTokens leaves out the ending of an ordinal, as in "14th".
func appendTokens(tokens []token, name string) []token {
	gapStart := 0
	for at := 0; at < len(name); {
		start, belongs := at, isDigit
		if isLetter(name[at]) {
			belongs = isLetter
		}
		for at < len(name) && belongs(name[at]) {
			at++
		}
		if at == start {
			at++
			continue
		}
		t := token{gap: name[gapStart:start], text: name[start:at]}
		if t.gap != "" || !slices.Contains([]string{"st", "nd", "rd", "th"}, t.text) {
			tokens = append(tokens, t)
		}
		gapStart = at
	}
	return tokens
}

// number returns the value of a token that has so many digits, or -1.
func (t token) number(fewest, most int) int {
	if len(t.text) < fewest || len(t.text) > most || !isDigit(t.text[0]) {
		return -1
	}
	value := 0
	for _, digit := range t.text {
		value = value*10 + int(digit-'0')
	}
	return value
}

// month returns the number of the month that a token names in English, or -1.
func (t token) month() int {
	const shortName = 3
	for month := time.January; month <= time.December && len(t.text) >= shortName; month++ {
		name := month.String()
		if strings.EqualFold(t.text, name) || strings.EqualFold(t.text, name[:shortName]) {
			return int(month)
		}
	}
	return -1
}

// dateAt returns the date that some tokens begin with.
func dateAt(t []token) time.Time {
	first, second, third := t[0], t[1], t[2]
	year, lastYear := first.number(4, 4), third.number(4, 4)
	a, b, c := first.number(1, 2), second.number(1, 2), third.number(1, 2)
	sameGaps := second.gap == third.gap && len(second.gap) == 1 || second.gap == "年" && third.gap == "月"
	switch {
	case len(first.text) >= len("20250314"):
		return compactDate(first, second)
	case year >= 0 && b >= 0 && c >= 0 && sameGaps:
		return validDate(year, b, c)
	case year >= 0 && b >= 0:
		isSpan := b == (year+1)%100 // as the tax year 2011-12 is
		isWhole := third.text == "" || third.gap != "" && !isDigit(third.text[0])
		if second.gap == "年" || len(second.text) == 2 && slices.Contains([]string{"-", "_", "."}, second.gap) && isWhole && !isSpan {
			return validDate(year, b, 1)
		}
	case year >= 0:
		return validDate(year, second.month(), max(c, 1))
	case a >= 0 && b >= 0 && sameGaps:
		if a > 12 || a == b { // otherwise either may be the month
			return validDate(lastYear, b, a)
		} else if b > 12 {
			return validDate(lastYear, a, b)
		}
	case a >= 0:
		return validDate(lastYear, second.month(), a)
	case b >= 0:
		return validDate(lastYear, first.month(), b)
	case second.number(4, 4) >= 0:
		return validDate(second.number(4, 4), first.month(), 1)
	}
	return time.Time{}
}

// compactDate reads a date with no separators, and the time of day that cameras put after it.
func compactDate(digits, next token) time.Time {
	const dateLength = len("20250314")
	n := token{text: digits.text[:dateLength]}.number(dateLength, dateLength)
	date := validDate(n/10000, n/100%100, n%100)
	isInCode := next.gap == "" && next.text != "" && next.text != "T" // as in a hash
	if date.IsZero() || isInCode {
		return time.Time{}
	}
	if rest := digits.text[dateLength:]; rest != "" {
		return atClock(date, rest)
	}
	if exact := atClock(date, next.text); !exact.IsZero() {
		return exact
	}
	return date
}

// atClock adds 1015, 101500 or 101500123 to a date. It returns the zero time if that is no time of day.
func atClock(date time.Time, digits string) time.Time {
	const milliseconds = len("101500123")
	if len(digits) == milliseconds {
		digits = digits[:len("101500")]
	} else if len(digits) == len("1015") {
		digits += "00"
	}
	n := token{text: digits}.number(6, 6)
	hour, minute, second := n/10000, n/100%100, n%100
	if n < 0 || hour > 23 || minute > 59 || second > 59 {
		return time.Time{}
	}
	return time.Date(date.Year(), date.Month(), date.Day(), hour, minute, second, 0, time.UTC)
}

// validDate returns the zero time for a day that no file is likely to be named after.
func validDate(year, month, day int) time.Time {
	if year < earliestYear || month < 1 || month > 12 {
		return time.Time{}
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if date.Day() != day || isFarAhead(date) {
		return time.Time{}
	}
	return date
}

// isFarAhead allows for notes about what is planned.
func isFarAhead(t time.Time) bool {
	const mostYearsAhead = 5
	return t.Year() > time.Now().UTC().Year()+mostYearsAhead
}
