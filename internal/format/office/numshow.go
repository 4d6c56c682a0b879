package office

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

func isPlace(t token) bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func indexOf(tokens []token, codes ...string) int {
	if i := slices.IndexFunc(tokens, func(t token) bool { return slices.Contains(codes, t.code) }); i >= 0 {
		return i
	}
	return len(tokens)
}

func countPlaces(tokens []token) int {
	count := 0
	for _, t := range tokens {
		if isPlace(t) {
			count++
		}
	}
	return count
}

// literal returns what a token shows that is not a place for a digit.
func (t token) literal() string {
	if t.code == "%" || t.code == "." || t.code == "/" {
		return t.code
	}
	return t.text
}

// number shows a value that is not negative.
func (s section) number(value float64) string {
	tokens := s.tokens
	if indexOf(tokens, "%") < len(tokens) {
		value *= 100
	}
	if countPlaces(tokens) == 0 {
		var text strings.Builder
		for _, t := range tokens {
			if text.WriteString(t.literal()); t.code == "general" {
				text.WriteString(general(value))
			}
		}
		return text.String()
	}
	if slash := indexOf(tokens, "/"); slash > 0 && slash < len(tokens) && tokens[slash-1].code == "?" {
		return fraction(value, tokens[slash+1:])
	}
	exponent := ""
	if e := indexOf(tokens, "e+", "e-"); e < len(tokens) {
		power := 0
		if value > 0 {
			power = int(math.Floor(math.Log10(value)))
		}
		if step := countPlaces(tokens[:min(e, indexOf(tokens, "."))]); step > 1 { // as engineers write it
			power -= (power%step + step) % step
		}
		value /= math.Pow10(power)
		tokens, exponent = tokens[:e], fmt.Sprintf("E%+0*d", 1+countPlaces(tokens[e:]), power)
	}
	grouped := false
	for i, t := range tokens {
		if t.code != "," {
			continue
		}
		if i+1 < len(tokens) && isPlace(tokens[i+1]) {
			grouped = true
		} else if countPlaces(tokens[:i]) > 0 { // a comma after the digits shows thousands
			value /= 1000
		}
	}
	point := indexOf(tokens, ".")
	whole, decimals, _ := strings.Cut(rounded(value, countPlaces(tokens[point:])), ".")
	return wholePart(strings.TrimLeft(whole, "0"), tokens[:point], grouped) + decimalPart(decimals, tokens[point:]) + exponent
}

// rounded rounds halves up, as spreadsheets do, though 2.675 is a little less than that in binary.
func rounded(value float64, decimals int) string {
	const nudge = 1 + 4e-16
	if value != math.Trunc(value) {
		value *= nudge
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// wholePart fills places from the right. The first takes all the digits that are left.
func wholePart(digits string, tokens []token, grouped bool) string {
	const group = 3
	var pieces []string
	written, first := 0, slices.IndexFunc(tokens, isPlace)
	for i, t := range slices.Backward(tokens) {
		if !isPlace(t) {
			pieces = append(pieces, t.literal())
			continue
		}
		if digits == "" && t.code == "0" {
			digits = "0"
		}
		for more := true; more && digits != ""; more = i == first {
			if grouped && written > 0 && written%group == 0 {
				pieces = append(pieces, ",")
			}
			pieces, digits = append(pieces, digits[len(digits)-1:]), digits[:len(digits)-1]
			written++
		}
	}
	slices.Reverse(pieces)
	return strings.Join(pieces, "") + digits
}

func decimalPart(digits string, tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		if !isPlace(t) {
			text.WriteString(t.literal())
		} else if digits != "" && (t.code == "0" || strings.Trim(digits, "0") != "") {
			text.WriteByte(digits[0])
			digits = digits[1:]
		}
	}
	return text.String()
}

// fraction shows a value like 1 3/4, with the given denominator or the best that fits its places.
func fraction(value float64, below []token) string {
	const mostPlaces = 3
	whole, part := math.Modf(value)
	var written string
	for _, t := range below {
		written += t.text + t.code
	}
	best, err := strconv.Atoi(strings.TrimSpace(written))
	if err != nil || best <= 0 {
		best = 1
		miss := func(d int) float64 { return math.Abs(part - math.Round(part*float64(d))/float64(d)) }
		for d := 2; d < int(math.Pow10(min(countPlaces(below), mostPlaces))); d++ {
			if miss(d) < miss(best) {
				best = d
			}
		}
	}
	above := int(math.Round(part * float64(best)))
	if above == 0 || above == best {
		return general(math.Round(value))
	}
	return strings.TrimPrefix(fmt.Sprintf("%s %d/%d", general(whole), above, best), "0 ")
}

// date shows a count of days as a date or a time.
func (s section) date(days float64, from1904 bool) string {
	const (
		lastDay       = 2_958_465 // of the year 9999
		leapDay1900   = 60        // Excel counts it, though there was none
		secondsPerDay = 24 * 60 * 60
	)
	if days < 0 || days > lastDay {
		return general(days)
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < leapDay1900 {
		epoch = epoch.AddDate(0, 0, 1)
	}
	milliseconds := int64(math.Round(days * secondsPerDay * 1000))
	moment := time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC()
	if countPlaces(s.tokens) == 0 {
		moment = moment.Round(time.Second)
	}
	elapsed := moment.Unix() - epoch.Unix()
	decimals := fmt.Sprintf("%03d", milliseconds%1000)
	var text strings.Builder
	for i, t := range s.tokens {
		switch name, isName := s.locale.calendarText(t.code, moment); {
		case isName:
			text.WriteString(name)
		case t.code == "[h]":
			fmt.Fprint(&text, elapsed/(60*60))
		case t.code == "[m]":
			fmt.Fprint(&text, elapsed/60)
		case t.code == "[s]":
			fmt.Fprint(&text, elapsed)
		case t.code == "0" && decimals != "":
			text.WriteByte(decimals[0])
			decimals = decimals[1:]
		case t.code == "h" && s.layout(i) == "15":
			fmt.Fprint(&text, moment.Hour())
		case s.layout(i) != "":
			text.WriteString(moment.Format(s.layout(i)))
		default:
			text.WriteString(t.text + t.code)
		}
	}
	return text.String()
}

// layout returns the time package's layout for a token, or "".
func (s section) layout(i int) string {
	code := s.tokens[i].code
	var byLength []string
	switch {
	case code == "am/pm" || code == "a/p":
		return "PM"
	case code == "":
		return ""
	case code[0] == 'y':
		byLength = []string{"06", "06", "2006"}
	case code[0] == 'd':
		byLength = []string{"2", "02", "Mon", "Monday"}
	case code[0] == 's':
		byLength = []string{"5", "05"}
	case code[0] == 'h' && indexOf(s.tokens, "am/pm", "a/p") < len(s.tokens):
		byLength = []string{"3", "03"}
	case code[0] == 'h':
		return "15"
	case code[0] == 'm' && len(code) <= 2 && (s.unitBeside(i, -1) == 'h' || s.unitBeside(i, 1) == 's'):
		byLength = []string{"4", "04"}
	case code[0] == 'm':
		byLength = []string{"1", "01", "Jan", "January"}
	default:
		return ""
	}
	return byLength[min(len(code), len(byLength))-1]
}

// unitBeside returns the letter of the nearest unit in some direction, which tells minutes from months.
func (s section) unitBeside(i, step int) byte {
	for i += step; i >= 0 && i < len(s.tokens); i += step {
		if code := strings.TrimPrefix(s.tokens[i].code, "["); code != "" && strings.ContainsAny(code[:1], "ymdhs") {
			return code[0]
		}
	}
	return 0
}
