package doc

import "time"

// A Date is what the clock read where something was written, in seconds from 1970 as if that were
// UTC. So it keeps its day wherever it is shown. Zero means none.
type Date int64

// DateOf returns the date of a time in its own zone.
func DateOf(t time.Time) Date {
	if t.IsZero() {
		return 0
	}
	_, offset := t.Zone()
	return Date(t.Unix() + int64(offset))
}

// Time returns the date in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d), 0).UTC() }

// String returns the day as YYYY-MM-DD, or "" if there is none.
func (d Date) String() string {
	if d == 0 {
		return ""
	}
	return d.Time().Format(time.DateOnly)
}
