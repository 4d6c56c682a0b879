package query

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"websearch/internal/analyze"
	"websearch/internal/doc"
)

// A Period is the dates from its start up to, but not including, its end.
type Period struct{ Start, End doc.Date }

// Has reports whether a date is in the period. An entry that has no date is in none.
func (p Period) Has(date doc.Date) bool { return date != 0 && p.Start <= date && date < p.End }

// side returns what a field makes of a period: after: begins at its start, and before: ends there.
func (p Period) side(field Field) Period {
	switch field {
	case AfterField:
		return Period{p.Start, math.MaxInt64}
	case BeforeField:
		return Period{math.MinInt64, p.Start}
	}
	return p
}

func periodFrom(start time.Time, years, months, days int) Period {
	return Period{doc.DateOf(start), doc.DateOf(start.AddDate(years, months, days))}
}

// parsePeriod reads a year, a month or a day, such as 2025-03, or the time since some days, weeks,
// months or years ago, such as 7d.
func parsePeriod(text string, now time.Time) (Period, bool) {
	text = strings.NewReplacer("/", "-", ".", "-").Replace(strings.ToLower(text))
	if year, err := time.Parse("2006", text); err == nil {
		return periodFrom(year, 1, 0, 0), true
	}
	if month, err := time.Parse("2006-1", text); err == nil {
		return periodFrom(month, 0, 1, 0), true
	}
	if day, err := time.Parse("2006-1-2", text); err == nil {
		return periodFrom(day, 0, 0, 1), true
	}
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	switch text {
	case "":
		return Period{}, false
	case "today":
		return periodFrom(today, 0, 0, 1), true
	case "yesterday":
		return periodFrom(today.AddDate(0, 0, -1), 0, 0, 1), true
	}
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 16)
	n := int(count)
	start, known := map[byte]time.Time{
		'd': today.AddDate(0, 0, -n), 'w': today.AddDate(0, 0, -7*n), 'm': today.AddDate(0, -n, 0), 'y': today.AddDate(-n, 0, 0),
	}[text[len(text)-1]]
	return Period{doc.DateOf(start), doc.DateOf(today.AddDate(0, 0, 1))}, known && err == nil
}

// monthNames has a line for each month, in English, German, French, Spanish, Italian, Portuguese and Dutch, as folded.
//
//nolint:misspell // most are not English
const monthNames = `january jan januar janvier enero gennaio janeiro januari
february feb februar fevrier febrero febbraio fevereiro februari
march mar marz mars marzo marco maart
april apr avril abril aprile
may mai mayo maggio maio mei
june jun juni juin junio giugno junho
july jul juli juillet julio luglio julho
august aug aout agosto augustus
september sep sept septembre septiembre settembre setembro
october oct oktober octobre octubre ottobre outubro
november nov novembre noviembre novembro
december dec dezember decembre diciembre dicembre dezembro`

// monthAt reads "March 2025", "2025-03" or "03/2025" at the start of some fields, and says how many it took.
func monthAt(fields []string) (month Period, used int) {
	for _, layout := range []string{"2006-01", "01/2006"} {
		if start, err := time.Parse(layout, fields[0]); err == nil {
			return periodFrom(start, 0, 1, 0), 1
		}
	}
	if len(fields) < 2 {
		return month, 0
	}
	for _, order := range [][2]string{{fields[0], fields[1]}, {fields[1], fields[0]}} {
		year, err := time.Parse("2006", order[1])
		if err != nil {
			continue
		}
		name := analyze.Fold(strings.ToLower(order[0]))
		for n, line := range strings.Split(monthNames, "\n") {
			if slices.Contains(strings.Fields(line), name) {
				return periodFrom(year.AddDate(0, n, 0), 0, 1, 0), 2
			}
		}
	}
	return month, 0
}

// InMonth returns, for a query such as "invoice March 2025", the one that finds that month's entries
// which have all of its other words. It returns nil if the query names no month, or no other word or filter.
func (q *Query) InMonth() *Query {
	if !strings.ContainsAny(q.Text, "12") {
		return nil
	}
	var fields []string
	var starts []int
	at := 0
	for field := range strings.FieldsSeq(q.Text) {
		at += strings.Index(q.Text[at:], field)
		fields = append(fields, strings.TrimRight(field, ".,?*"))
		starts = append(starts, at)
		at += len(field)
	}
	for i := range fields {
		if month, used := monthAt(fields[i:]); used > 0 {
			last := i + used - 1
			return q.within(month, starts[i], starts[last]+len(fields[last]))
		}
	}
	return nil
}

// within returns the query with a filter in place of the words between two places in its text.
func (q *Query) within(month Period, start, end int) *Query {
	narrow := *q
	narrow.EveryWord = true
	narrow.Clauses = slices.Clone(q.Clauses)
	narrow.Filters = append(slices.Clip(q.Filters), Filter{Field: MonthField, Period: month})
	named, others := false, false
	for i := range narrow.Clauses {
		c := &narrow.Clauses[i]
		inside := c.Start >= start && c.End <= end
		if inside && c.Role == Wanted {
			c.Role, named = Optional, true
		}
		others = others || c.Role == Wanted || c.Role == Required
	}
	if !named || !others && len(q.Filters) == 0 {
		return nil
	}
	if !others { // "type:image March 2025" lists them all
		narrow.Clauses = slices.DeleteFunc(narrow.Clauses, func(c Clause) bool { return c.Role != Excluded })
	}
	return &narrow
}
