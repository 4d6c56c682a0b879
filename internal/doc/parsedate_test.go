package doc

import (
	"testing"
	"time"
)

func TestDatesAsDocumentsWriteThem(t *testing.T) {
	for _, text := range []string{"2025-03-04", " 2025-3-4 ", "2025-03-04T23:30:00-08:00", "2025-03-04T00:30:00.123+0900",
		"2025-03-04T10:00", "2025-03-04 10:00", "2025-03-04 10:00:00 +0100", "2025/03/04", "04.03.2025", "20250304", "2025年3月4日",
		"4 March 2025", "March 4th, 2025", "MAR. 4, 2025", "Tue, 04 Mar 2025 10:00:00 GMT", "<2025-03-04 Tue 10:00>"} {
		if got := FirstDate("soon", text).Format(time.DateOnly); got != "2025-03-04" {
			t.Errorf("%q is %s", text, got)
		}
	}
	for _, text := range []string{"2025", "2025-01", "January 2025"} {
		if got := FirstDate(text).Format(time.RFC3339); got != "2025-01-01T00:00:00Z" {
			t.Errorf("%q is %s", text, got)
		}
	}
	for _, text := range []string{"", "03/04/2025", "{{date}}", "2025-13-01", "0101-01-01T00:00:00+00:00", "1601-01-01T00:00:00Z",
		"1970-01-01", "9999-12-31", "2000 copies", "."} {
		if got := FirstDate(text); !got.IsZero() {
			t.Errorf("%q is %s", text, got)
		}
	}
}

func FuzzFirstDate(f *testing.F) {
	f.Add("Tue, 4th Mar. 2025T10:00")
	f.Fuzz(func(t *testing.T, text string) {
		if date := FirstDate(text); !date.IsZero() && !IsPlausibleDate(date) {
			t.Error(date)
		}
	})
}
