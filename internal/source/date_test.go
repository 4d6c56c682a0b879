package source

import (
	"testing"
	"time"

	"websearch/internal/doc"
)

func TestDatesInNames(t *testing.T) {
	for want, names := range map[string][]string{
		"2025-03-14": {
			"2025-03-14.md", "notes 2025_03_14 final.txt", "2025.3.14.pdf", "20250314.md", "IMG_20250314_101500.jpg",
			"PXL_20250314_101500123.jpg", "IMG-20250314-WA0001.jpg", "202503141015 idea.md", "20250314T101500Z.log",
			"Screenshot 2025-03-14 at 10.15.00.png", "14.03.2025 Rechnung.pdf", "03-14-2025.pdf", "14 March 2025.docx",
			"Mar 14th, 2025.md", "14Mar2025.txt", "2025-Mar-14.txt", "2025年3月14日.md", "2025-03-14 to 2025-04-01.pdf", "v2 2025-03-14.md",
		},
		"2025-03-01": {"2025-03.md", "statement_2025_03.pdf", "2025-03 invoice.pdf", "invoice March 2025.pdf", "2025 march.md", "2025年3月.md"},
		"": {
			"03-04-2025.pdf", "tax 2011-12.pdf", "2025-13.md", "2025-02-30.md", "2025-03-45.md", "9999-01-01.md", "2025.md", "2025-3.md",
			"RE48213120.pdf", "120250314.pdf", "202503149.pdf", "a20250314f9.js", "CVE-2021-1234.md", "invoice-2025-003.pdf",
			"INV-2025-03-0042.pdf", "18000101.txt", "1920x1080.png", "market 2025.md", "2025 10 things.md", "2025-03-14/notes.md", "",
		},
	} {
		for _, name := range names {
			if got := DateOf(name, nil, time.Time{}).String(); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
	if got := DateOf("IMG_20250314_101500.jpg", nil, time.Time{}).Time().Format(time.TimeOnly); got != "10:15:00" {
		t.Errorf("a camera's time of day: got %s", got)
	}
}

func TestOrderOfDates(t *testing.T) {
	year := func(n int) time.Time { return time.Date(n, time.June, 15, 12, 0, 0, 0, time.UTC) }
	for _, c := range []struct {
		name string
		kind doc.Type
		own  time.Time
		want int
	}{
		{"2002-06-15.md", doc.Markdown, year(2001), 2001},
		{"2002-06-15.md", doc.Markdown, time.Time{}, 2002},
		{"2002-06-15.pdf", doc.PDF, year(2003), 2002},
		{"a.pdf", doc.PDF, year(2003), 2003},
		{"a.pdf", doc.PDF, time.Time{}, 2004},
		{"a.pdf", doc.PDF, time.Unix(0, 0), 2004},
		{"a.pdf", doc.PDF, year(4501), 2004},
	} {
		d := &doc.Document{Type: c.kind, Hints: doc.Hints{Date: c.own}}
		if got := DateOf(c.name, d, year(2004)); got.Time().Year() != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func FuzzDateInName(f *testing.F) {
	f.Add("IMG_20250314_101500 14th March 2025年3月.jpg")
	f.Fuzz(func(t *testing.T, name string) {
		if date := dateInName(name); !date.IsZero() && (date.Year() < earliestYear || isFarAhead(date)) {
			t.Errorf("%q gave %s", name, date)
		}
	})
}
