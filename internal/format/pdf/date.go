package pdf

import (
	"strings"
	"time"
)

// dateOf returns when a file says that it was last revised, or else made. A date from before there
// were PDFs, or from the future, is that of a clock that was not set.
func dateOf(about reply, now time.Time) time.Time {
	const firstYear = 1990
	for _, text := range []string{about.Modified, about.Created} {
		if date := parseDate(text); date.Year() >= firstYear && date.Before(now.AddDate(0, 0, 2)) {
			return date
		}
	}
	return time.Time{}
}

// parseDate reads the likes of "D:20190412093000+02'00'", which may end after any part.
func parseDate(text string) time.Time {
	const layout = "20060102150405"
	text = strings.TrimPrefix(strings.TrimSpace(text), "D:")
	zone := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(zone)]
	if len(digits) > len(layout) || strings.HasPrefix(zone, "-") && len(digits) < len("2006010215") {
		return time.Time{}
	}
	zone = strings.NewReplacer("'", "", ":", "").Replace(zone)
	for _, zoneLayout := range []string{"-0700", "-07"} {
		if date, err := time.Parse(layout[:len(digits)]+zoneLayout, digits+zone); err == nil {
			return date
		}
	}
	date, _ := time.Parse(layout[:len(digits)], digits) // zero if it is no date
	return date
}
