package doc

import (
	"strings"
	"time"
)

// longestDate has room for "Wednesday, 17 September 2025 10:30:00 +0200 (CEST)".
const longestDate = 64

// timeLayouts are tried on a whole text, and dayLayouts on its first words, once those have lost
// their commas and their weekday.
const (
	timeLayouts = time.RFC3339 + "|2006-01-02T15:04:05Z0700|2006-01-02T15:04Z07:00|2006-01-02T15:04:05|" +
		"2006-01-02 15:04:05Z07:00|2006-01-02 15:04:05 Z0700|2006-01-02 15:04:05 Z07:00|2006-01-02 15:04:05"
	dayLayouts = "2006-1-2|2006/1/2|2006.1.2|2.1.2006|20060102|2006年1月2日|2-Jan-2006|" +
		"2 January 2006|2 Jan 2006|January 2 2006|Jan 2 2006|2006 January 2|2006 Jan 2|January 2006|Jan 2006|2006-01"
)

// FirstDate returns the first of some texts that is a date which a document could have, or zero.
// A month or a year stands for its first day. 03/04/2025 is none, since countries read it differently.
func FirstDate(texts ...string) time.Time {
	for _, text := range texts {
		if text == "" || len(text) > longestDate {
			continue
		}
		if date := parseDate(strings.TrimSpace(text)); IsPlausibleDate(date) {
			return date
		}
	}
	return time.Time{}
}

// IsPlausibleDate refuses the days from which clocks count, which stand for no date, and the far future.
func IsPlausibleDate(date time.Time) bool {
	const earliestYear = 1450 // of a printed book
	if date.Year() < earliestYear || date.After(time.Now().AddDate(1, 0, 0)) {
		return false
	}
	switch date.Format(time.DateOnly) {
	case "1600-12-31", "1601-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01",
		"1969-12-31", "1970-01-01", "1979-12-31", "1980-01-01":
		return false
	}
	return true
}

func parseDate(text string) time.Time {
	if strings.Contains(text, ":") {
		if date, ok := parseAny(timeLayouts, text); ok {
			return date
		}
	}
	if date, ok := parseAny("2006", text); ok {
		return date
	}
	const mostWords = 3
	words := dateWords(text)
	for count := min(len(words), mostWords); count > 0; count-- {
		if date, ok := parseAny(dayLayouts, strings.Join(words[:count], " ")); ok {
			return date
		}
	}
	return time.Time{}
}

func parseAny(layouts, text string) (time.Time, bool) {
	for layout := range strings.SplitSeq(layouts, "|") {
		if date, err := time.Parse(layout, text); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

// dateWords makes "Mar 3 2025" of "Monday, Mar. 3rd, 2025", and parts a day from its time.
func dateWords(text string) (words []string) {
	if at := len(time.DateOnly); len(text) > at && text[at] == 'T' && text[len("2006")] == '-' {
		text = text[:at]
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t,<>[]", r) }) {
		word = strings.TrimSuffix(word, ".")
		if word == "" || isWeekday(word) {
			continue
		}
		if isDigit(word[0]) && len(word) <= len("31st") {
			word = strings.TrimRight(word, "stndrh")
		}
		words = append(words, word)
	}
	return words
}

func isWeekday(word string) bool {
	_, ok := parseAny("Mon|Monday", word)
	return ok
}
